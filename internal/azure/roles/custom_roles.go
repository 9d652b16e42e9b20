package roles

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-05-01-preview/roledefinitions"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Azure's refusals of a write to a custom role.
const (
	NameTakenCode     = "RoleDefinitionWithSameNameExists"
	StillAssignedCode = "RoleDefinitionHasAssignments"
	ScopeInUseCode    = "RoleScopeBeingRemovedContainsAssignments"
	noSuchRoleCode    = "RoleDefinitionDoesNotExist"
)

const (
	// maxFallbackScopes bounds the assignable scopes at which a missing role is looked for.
	maxFallbackScopes = 3
	// unassignLag is allowed for Azure to notice that the last assignment of a role has gone.
	unassignLag = 3 * time.Minute
	// concurrentDeleteLimit is allowed for a delete of an assignment that Terraform is running alongside.
	concurrentDeleteLimit = 5 * time.Second
)

func (c *Client) definitionKind() azure.Kind[Definition] {
	return azure.Kind[Definition]{
		Noun:          "role",
		ID:            Definition.ID,
		Keys:          Definition.keys,
		Get:           c.getCustomRole,
		Put:           c.putCustomRole,
		Delete:        c.deleteCustomRole,
		Shows:         Definition.shows,
		NotFoundCode:  noSuchRoleCode,
		ConflictCode:  NameTakenCode,
		FindConflict:  c.findByName,
		ReadLag:       replicationLag,
		AgreeingReads: 3, // Replicas answer in turn.
		Lag:           c.definitionLag,
		Listings: func(at Definition) []azure.Listing[Definition] {
			return []azure.Listing[Definition]{azure.NewListing("the custom roles at "+at.RequestScope().Key(), Definition.ID, func(ctx context.Context) ([]Definition, error) {
				return c.listDefinitions(ctx, at.RequestScope(), "type eq "+azure.Quote(customRole))
			})}
		},
		WithName: func(role Definition, guid string) Definition {
			role.GUID = guid
			return role
		},
	}
}

// RequestScope is where the role is written and read. Azure shows a role only where it is assignable.
func (d Definition) RequestScope() resourceid.ID {
	if len(d.AssignableScopes) == 0 || slices.ContainsFunc(d.AssignableScopes, d.Scope.Equal) {
		return d.Scope
	}
	return d.AssignableScopes[0]
}

// fallbackScopes are where else to look, in case the assignable scopes were changed elsewhere, or one was deleted.
func (d Definition) fallbackScopes() []resourceid.ID {
	scopes := slices.Clone(d.AssignableScopes[:min(len(d.AssignableScopes), maxFallbackScopes)])
	if !slices.ContainsFunc(scopes, d.Scope.Equal) {
		scopes = append(scopes, d.Scope)
	}
	return append(slices.DeleteFunc(scopes, d.RequestScope().Equal), resourceid.ID{})
}

func sdkDefinitionID(scope resourceid.ID, guid string) roledefinitions.ScopedRoleDefinitionId {
	return roledefinitions.NewScopedRoleDefinitionID(scope.EscapedPath(), url.PathEscape(guid))
}

// GetDefinition reads a role afresh. One that is not assignable at the scope is not found.
func (c *Client) GetDefinition(ctx context.Context, scope resourceid.ID, guid string) (Definition, error) {
	answer, err := c.definitionAPI.Get(azure.ForSDK(ctx), sdkDefinitionID(scope, guid))
	return definitionOf(pointer.From(answer.Model)), err
}

func (c *Client) getCustomRole(ctx context.Context, at Definition) (role Definition, err error) {
	err = c.tree.WithAccessRetry(ctx, at.RequestScope(), func(ctx context.Context) (err error) {
		role, err = c.GetDefinition(ctx, at.RequestScope(), at.GUID)
		return err
	})
	// A role that this run has written is where it was put, and a miss there is lag.
	if outcome := c.azure.OutcomeOf(at.ID()); isMissing(err) && outcome != azure.Created && outcome != azure.Updated {
		for _, scope := range at.fallbackScopes() {
			if found, fallbackErr := c.GetDefinition(ctx, scope, at.GUID); !azure.IsMissingOrForbidden(fallbackErr) {
				role, err = found, fallbackErr
				break
			}
		}
	}
	if role.Scope, role.ScopeSpelling = at.Scope, at.ScopeSpelling; err == nil && !role.IsCustom() {
		err = fmt.Errorf("role %q is built in, so it cannot be managed: read it with the azscope_role_definition data source", role.Name)
	}
	return role, err
}

func isMissing(err error) bool { return azure.IsNotFound(err) || errors.Is(err, azure.ErrGone) }

func (c *Client) putCustomRole(ctx context.Context, want Definition, current *Definition) (_ Definition, err error) {
	if want.Permissions, err = withConditions(want.Permissions, pointer.From(current).Permissions); err != nil {
		return want, err
	}
	want.Type = customRole
	return want, c.tree.WithAccessRetry(ctx, want.RequestScope(), func(ctx context.Context) error {
		answer, err := c.definitionAPI.CreateOrUpdate(azure.ForSDK(ctx), sdkDefinitionID(want.RequestScope(), want.GUID), want.model())
		return azure.Sent(answer.HttpResponse, err)
	})
}

func (c *Client) deleteCustomRole(ctx context.Context, at Definition) error {
	deleteAt := func(ctx context.Context, scope resourceid.ID) error {
		answer, err := c.definitionAPI.Delete(azure.ForSDK(ctx), sdkDefinitionID(scope, at.GUID))
		return azure.Sent(answer.HttpResponse, err)
	}
	err := c.tree.WithAccessRetry(ctx, at.RequestScope(), func(ctx context.Context) error { return deleteAt(ctx, at.RequestScope()) })
	if !azure.IsScopeNotFound(err) && !errors.Is(err, azure.ErrGone) {
		return err
	}
	// Its scope is gone, but the role may live on at another.
	role, err := c.getCustomRole(ctx, at)
	if err != nil {
		return err
	}
	for _, scope := range role.fallbackScopes() {
		if err = deleteAt(ctx, scope); !azure.IsMissingOrForbidden(err) {
			return err
		}
	}
	// The cause is not wrapped, since the role is not gone whatever it says.
	return fmt.Errorf("%s no longer exists, and the role cannot be deleted from elsewhere: %s", at.RequestScope(), err.Error())
}

func (c *Client) findByName(ctx context.Context, want Definition) (Definition, error) {
	role, err := c.Named(ctx, want.RequestScope(), want.Name)
	if role.Scope = want.Scope; errors.Is(err, ErrNoSuchName) || err == nil && !role.IsCustom() {
		err = azure.ErrNotListed
	}
	return role, err
}

func (c *Client) definitionLag(ctx context.Context, role Definition, err error) time.Duration {
	switch {
	case azure.IsForbidden(err) && slices.ContainsFunc(role.AssignableScopes, c.tree.ChangedThisRun) && !c.tree.ChangedThisRun(role.RequestScope()),
		azure.HasCode(err, "LinkedAuthorizationFailed") && slices.ContainsFunc(role.AssignableScopes, c.tree.ChangedThisRun):
		return c.azure.AccessLag() // A write needs rights on every assignable scope.
	case azure.HasCode(err, NameTakenCode, ScopeInUseCode):
		return azure.BriefLag // Another resource of this apply may be about to free it.
	case !azure.HasCode(err, StillAssignedCode):
		return 0
	case len(c.AssignmentsOf(ctx, role, c.AllAssignments)) > 0:
		return concurrentDeleteLimit
	}
	return unassignLag
}

// AssignmentsOf returns the role's assignments that list shows, and that this run has not deleted.
func (c *Client) AssignmentsOf(ctx context.Context, role Definition, list func(context.Context, resourceid.ID) ([]Assignment, error)) []Assignment {
	var found []Assignment
	seen := map[string]bool{}
	for _, scope := range role.AssignableScopes {
		assignments, _ := list(ctx, scope) // The caller may lack the right to look.
		for _, a := range assignments {
			if a.Role == role.GUID && !seen[a.Name] && c.azure.OutcomeOf(a.ID()) != azure.Deleted {
				seen[a.Name], found = true, append(found, a)
			}
		}
	}
	return found
}
