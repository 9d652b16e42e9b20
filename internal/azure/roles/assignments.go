package roles

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-04-01/roleassignments"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Assignment gives a principal a role at a scope. Name, Role and Principal are GUIDs in lower case.
type Assignment struct {
	Scope                 resourceid.ID
	Name, Role, Principal string

	PrincipalType                            string
	Description, Condition, ConditionVersion string
	// DelegatedIdentity and Tenant are set for an assignment made across tenants. Tenant is the scope's.
	DelegatedIdentity, Tenant string

	// The rest is not Azure's. RoleName is set where the configuration or state has it.
	RoleName string
	// AssumedType is sent if neither this nor an existing assignment has a principal type.
	AssumedType string
	// AwaitsPrincipal has a write wait for an unknown principal until its timeout.
	AwaitsPrincipal bool
}

// ID is the zero ID for an assignment that has no name yet.
func (a Assignment) ID() resourceid.ID {
	id, _ := resourceid.Build(a.Scope, AssignmentType, a.Name)
	return id
}

// keys go by scope, role and principal, for which Azure holds at most one assignment.
func (a Assignment) keys() []string {
	var keys []string
	for _, role := range []string{a.Role, strings.ToLower(a.RoleName)} {
		if role != "" {
			keys = append(keys, fmt.Sprintf("%q %s %s", role, a.Principal, a.Scope.Key()))
		}
	}
	return keys
}

// SameAccess reports whether both give one principal one role at one scope.
func (a Assignment) SameAccess(other Assignment) bool {
	return a.Role == other.Role && a.Principal == other.Principal && a.Scope.Equal(other.Scope)
}

// NormalCondition overlooks a heredoc's last newline, and the line ends that a Windows checkout gives it.
func NormalCondition(condition string) string {
	return strings.TrimSpace(strings.ReplaceAll(condition, "\r\n", "\n"))
}

func (a Assignment) shows(written Assignment) bool {
	return a.SameAccess(written) && a.Description == written.Description && a.SameCondition(written)
}

// SameCondition reports whether both limit their access in the same way.
func (a Assignment) SameCondition(other Assignment) bool {
	return NormalCondition(a.Condition) == NormalCondition(other.Condition) && (a.Condition == "" || a.ConditionVersion == other.ConditionVersion)
}

func (a Assignment) sdkID() roleassignments.ScopedRoleAssignmentId {
	return roleassignments.NewScopedRoleAssignmentID(a.Scope.EscapedPath(), url.PathEscape(a.Name))
}

func (c *Client) assignmentKind() azure.Kind[Assignment] {
	return azure.Kind[Assignment]{
		Noun:         "role assignment",
		ID:           Assignment.ID,
		Keys:         Assignment.keys,
		Get:          c.getAssignment,
		Put:          c.putAssignment,
		Delete:       c.deleteAssignment,
		Listings:     c.assignmentListings,
		Shows:        Assignment.shows,
		NotFoundCode: "RoleAssignmentNotFound",
		ConflictCode: "RoleAssignmentExists",
		FindConflict: c.findByAccess,
		ReadLag:      replicationLag,
		WithAccess:   c.tree.WithAccessRetry,
		Lag:          c.assignmentLag,
		AnswerSuffices: func(a Assignment) bool {
			return a.PrincipalType != "" && (a.Condition == "" || a.ConditionVersion != "") // Azure fills these in.
		},
		Reliance: func(ctx context.Context, a Assignment) (azure.Reliance, error) {
			return c.Reliance(ctx, a, func(other Assignment) bool { return c.azure.OutcomeOf(other.ID()) == azure.Deleted })
		},
		CanUpdate: func(want, current Assignment) bool {
			return resourceid.Equal(want.DelegatedIdentity, current.DelegatedIdentity)
		},
		WithName: func(a Assignment, name string) Assignment {
			a.Name = name
			return a
		},
	}
}

func assignmentOf(model *roleassignments.RoleAssignment, tenant string) (Assignment, error) {
	name, properties := pointer.From(pointer.From(model).Name), pointer.From(pointer.From(model).Properties)
	scope, err := resourceid.Parse(pointer.From(properties.Scope))
	if err != nil {
		return Assignment{}, fmt.Errorf("reading the scope of role assignment %s: %w", name, err)
	}
	role, err := resourceid.ParseRole(properties.RoleDefinitionId)
	if err != nil {
		return Assignment{}, fmt.Errorf("reading the role of role assignment %s: %w", name, err)
	}
	return Assignment{
		Scope: scope, Name: normalGUID(name), Role: role, Principal: normalGUID(properties.PrincipalId),
		PrincipalType: pointer.FromEnum(properties.PrincipalType), Description: pointer.From(properties.Description),
		Condition: pointer.From(properties.Condition), ConditionVersion: pointer.From(properties.ConditionVersion),
		DelegatedIdentity: pointer.From(properties.DelegatedManagedIdentityResourceId), Tenant: tenant,
	}, nil
}

func (c *Client) getAssignment(ctx context.Context, at Assignment) (Assignment, error) {
	answer, err := c.assignmentAPI.Get(azure.ForSDK(ctx), at.sdkID(), roleassignments.GetOperationOptions{TenantId: optional(at.Tenant)})
	if err != nil {
		return Assignment{}, err
	}
	return assignmentOf(answer.Model, at.Tenant)
}

// putAssignment replaces the description and the condition, so leaving one out clears it.
func (c *Client) putAssignment(ctx context.Context, want Assignment, current *Assignment) (Assignment, error) {
	want.PrincipalType = cmp.Or(want.PrincipalType, pointer.From(current).PrincipalType, want.AssumedType)
	answer, err := c.assignmentAPI.Create(azure.ForSDK(ctx), want.sdkID(), roleassignments.RoleAssignmentCreateParameters{Properties: roleassignments.RoleAssignmentProperties{
		RoleDefinitionId: DefinitionID(want.Scope, want.Role), PrincipalId: want.Principal, PrincipalType: optional(roleassignments.PrincipalType(want.PrincipalType)),
		Description: optional(want.Description), Condition: optional(want.Condition), ConditionVersion: optional(want.ConditionVersion),
		DelegatedManagedIdentityResourceId: optional(want.DelegatedIdentity),
	}})
	if stored, err := assignmentOf(answer.Model, want.Tenant); err == nil {
		want.PrincipalType, want.ConditionVersion = stored.PrincipalType, stored.ConditionVersion
	}
	return want, azure.Sent(answer.HttpResponse, err)
}

func (c *Client) deleteAssignment(ctx context.Context, at Assignment) error {
	answer, err := c.assignmentAPI.Delete(azure.ForSDK(ctx), at.sdkID(), roleassignments.DeleteOperationOptions{TenantId: optional(at.Tenant)})
	return azure.Sent(answer.HttpResponse, err)
}

// findByAccess looks for the assignment, under any name, that gives the same access.
func (c *Client) findByAccess(ctx context.Context, like Assignment) (Assignment, error) {
	assignments, err := c.listAssignments(ctx, like.Scope, "principalId eq "+azure.Quote(like.Principal), like.Tenant)
	if at := slices.IndexFunc(assignments, like.SameAccess); at >= 0 {
		return assignments[at], nil
	}
	return Assignment{}, cmp.Or(err, azure.ErrNotListed)
}

// AssignmentsAtAndAbove lists the assignments that apply at the scope: its own and those it inherits.
func (c *Client) AssignmentsAtAndAbove(ctx context.Context, scope resourceid.ID) ([]Assignment, error) {
	return c.listAssignments(ctx, scope, "atScope()", "")
}

// AssignmentsAt lists those at exactly the scope. It returns azure.ErrGone if the scope is.
func (c *Client) AssignmentsAt(ctx context.Context, scope resourceid.ID) ([]Assignment, error) {
	all, err := azure.RetryStaleRead(ctx, azure.StaleReadLimit, scope.String(), func(ctx context.Context) (all []Assignment, err error) {
		err = c.tree.WithAccessRetry(ctx, scope, func(ctx context.Context) (err error) {
			all, err = c.AssignmentsAtAndAbove(ctx, scope)
			return err
		})
		return all, err
	}, func(_ []Assignment, err error) bool { return azure.IsScopeNotFound(err) })
	if azure.IsScopeNotFound(err) {
		err = fmt.Errorf("its scope %w: %w", azure.ErrGone, err)
	}
	return slices.DeleteFunc(all, func(a Assignment) bool { return !a.Scope.Equal(scope) }), err
}

// AllAssignments lists the assignments at, above and below the scope. Azure does not promise that a management group's
// list reaches into its subscriptions.
func (c *Client) AllAssignments(ctx context.Context, scope resourceid.ID) ([]Assignment, error) {
	return c.listAssignments(ctx, scope, "", "")
}

func (c *Client) listAssignments(ctx context.Context, scope resourceid.ID, filter, tenant string) ([]Assignment, error) {
	request := listing(scope, AssignmentType, assignmentsVersion, filter)
	if tenant != "" {
		request.Query.Set("tenantId", tenant)
	}
	models, err := azure.List[roleassignments.RoleAssignment](ctx, c.azure, request)
	if err != nil {
		return nil, fmt.Errorf("listing the role assignments of %s: %w", scope, err)
	}
	assignments := make([]Assignment, len(models))
	for i := range models {
		if assignments[i], err = assignmentOf(&models[i], tenant); err != nil {
			return nil, err
		}
	}
	return assignments, nil
}

// assignmentListings are the subscription's, if there is one, and then the scope's own.
func (c *Client) assignmentListings(at Assignment) []azure.Listing[Assignment] {
	if at.Tenant != "" {
		return nil
	}
	var listings []azure.Listing[Assignment]
	add := func(where string, scope resourceid.ID, list func(context.Context, resourceid.ID) ([]Assignment, error)) {
		listings = append(listings, azure.NewListing("the role assignments "+where+" "+scope.Key(), Assignment.ID,
			func(ctx context.Context) ([]Assignment, error) { return list(ctx, scope) }))
	}
	if subscription, ok := at.Scope.Subscription(); ok {
		add("in", subscription.ID(), c.AllAssignments)
	}
	add("at", at.Scope, c.AssignmentsAtAndAbove)
	return listings
}
