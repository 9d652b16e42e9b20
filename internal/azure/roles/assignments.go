package roles

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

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
}

// ID returns the assignment's resource ID.
func (a Assignment) ID() string { return under(a.Scope, assignmentsPath+"/"+a.Name) }

// Grant is a map key for the access given. Azure holds at most one assignment for each.
func (a Assignment) Grant() string { return a.Role + " " + a.Principal + " " + a.Scope.Key() }

func (a Assignment) request(method string) azure.Request {
	request := azure.Request{Method: method, Path: a.Scope.EscapedPath() + assignmentsPath + "/" + url.PathEscape(a.Name), APIVersion: assignmentsVersion}
	if a.Tenant != "" && method != http.MethodPut {
		request.Query = url.Values{"tenantId": {a.Tenant}}
	}
	return request
}

// A PUT replaces the description and the condition, so leaving one out clears it.
type assignmentProperties struct {
	Scope             string `json:"scope,omitempty"`
	RoleDefinitionID  string `json:"roleDefinitionId"`
	PrincipalID       string `json:"principalId"`
	PrincipalType     string `json:"principalType,omitempty"`
	Description       string `json:"description,omitempty"`
	Condition         string `json:"condition,omitempty"`
	ConditionVersion  string `json:"conditionVersion,omitempty"`
	DelegatedIdentity string `json:"delegatedManagedIdentityResourceId,omitempty"`
}

func decodeAssignment(wire envelope[assignmentProperties], tenant string) (Assignment, error) {
	properties := wire.Properties
	scope, err := resourceid.Parse(properties.Scope)
	if err != nil {
		return Assignment{}, fmt.Errorf("reading the scope of role assignment %s: %w", wire.Name, err)
	}
	role, err := resourceid.ParseRole(properties.RoleDefinitionID)
	if err != nil {
		return Assignment{}, fmt.Errorf("reading the role of role assignment %s: %w", wire.Name, err)
	}
	return Assignment{
		Scope: scope, Name: normalGUID(wire.Name), Role: role, Principal: normalGUID(properties.PrincipalID),
		PrincipalType: properties.PrincipalType, Description: properties.Description,
		Condition: properties.Condition, ConditionVersion: properties.ConditionVersion,
		DelegatedIdentity: properties.DelegatedIdentity, Tenant: tenant,
	}, nil
}

func normalGUID(text string) string {
	if guid, err := resourceid.ParseGUID(text); err == nil {
		return guid
	}
	return strings.ToLower(text)
}

func (c *Client) callAssignment(ctx context.Context, request azure.Request, tenant string) (Assignment, error) {
	wire, err := azure.Call[envelope[assignmentProperties]](ctx, c.azure, request)
	if err != nil {
		return Assignment{}, err
	}
	return decodeAssignment(wire, tenant)
}

// GetAssignment reads the assignment that has the scope and name of at, asking Azure to bypass its caches.
func (c *Client) GetAssignment(ctx context.Context, at Assignment) (Assignment, error) {
	request := at.request(http.MethodGet)
	request.Fresh = true
	return c.callAssignment(ctx, request, at.Tenant)
}

// PutAssignment creates the assignment, or changes the description and condition of the one that has its name.
func (c *Client) PutAssignment(ctx context.Context, a Assignment) (Assignment, error) {
	request := a.request(http.MethodPut)
	request.Body = body(assignmentProperties{
		RoleDefinitionID: DefinitionID(a.Scope, a.Role), PrincipalID: a.Principal, PrincipalType: a.PrincipalType,
		Description: a.Description, Condition: a.Condition, ConditionVersion: a.ConditionVersion,
		DelegatedIdentity: a.DelegatedIdentity,
	})
	return c.callAssignment(ctx, request, a.Tenant)
}

// DeleteAssignment succeeds when the assignment is already gone.
func (c *Client) DeleteAssignment(ctx context.Context, a Assignment) error {
	_, err := c.azure.Do(ctx, a.request(http.MethodDelete))
	if azure.IsNotFound(err) {
		return nil
	}
	return err
}

// AssignmentsAtAndAbove lists the assignments that apply at the scope: its own and those it inherits.
func (c *Client) AssignmentsAtAndAbove(ctx context.Context, scope resourceid.ID) ([]Assignment, error) {
	return c.listAssignments(ctx, scope, "atScope()", "")
}

// AllAssignments lists the assignments at, above and below the scope. Azure does not promise that a management group's
// list reaches into its subscriptions.
func (c *Client) AllAssignments(ctx context.Context, scope resourceid.ID) ([]Assignment, error) {
	return c.listAssignments(ctx, scope, "", "")
}

// FindGrant looks for the assignment, under any name, that gives the same access as like.
func (c *Client) FindGrant(ctx context.Context, like Assignment) (found Assignment, ok bool, err error) {
	assignments, err := c.listAssignments(ctx, like.Scope, "principalId eq "+azure.Quote(like.Principal), like.Tenant)
	for _, assignment := range assignments {
		if assignment.Grant() == like.Grant() {
			return assignment, true, nil
		}
	}
	return Assignment{}, false, err
}

func (c *Client) listAssignments(ctx context.Context, scope resourceid.ID, filter, tenant string) ([]Assignment, error) {
	request := listing(scope, assignmentsPath, assignmentsVersion, filter)
	if tenant != "" {
		request.Query.Set("tenantId", tenant)
	}
	items, err := azure.List[envelope[assignmentProperties]](ctx, c.azure, request)
	if err != nil {
		return nil, fmt.Errorf("listing the role assignments of %s: %w", scope, err)
	}
	assignments := make([]Assignment, len(items))
	for i, item := range items {
		if assignments[i], err = decodeAssignment(item, tenant); err != nil {
			return nil, err
		}
	}
	return assignments, nil
}

// ListedAssignment serves a refresh from a shared listing, which may be stale. It reports false when the assignment
// should be read singly.
func (c *Client) ListedAssignment(ctx context.Context, at Assignment) (Assignment, bool) {
	if at.Tenant != "" {
		return Assignment{}, false
	}
	var listings []azure.Listing[Assignment]
	if subscription, ok := at.Scope.Subscription(); ok {
		listings = append(listings, assignmentListing("in", subscription.ID(), c.AllAssignments))
	}
	listings = append(listings, assignmentListing("at", at.Scope, c.AssignmentsAtAndAbove))
	return c.assignmentReads.Listed(ctx, at.Name, listings...)
}

// ListedAtScope is ListedAssignment without the subscription's listing, which may be older than the scope itself.
func (c *Client) ListedAtScope(ctx context.Context, at Assignment) (Assignment, bool) {
	if at.Tenant != "" {
		return Assignment{}, false
	}
	return c.assignmentReads.Listed(ctx, at.Name, assignmentListing("at", at.Scope, c.AssignmentsAtAndAbove))
}

func assignmentListing(where string, scope resourceid.ID, list func(context.Context, resourceid.ID) ([]Assignment, error)) azure.Listing[Assignment] {
	return azure.NewListing("the role assignments "+where+" "+scope.Key(),
		func(a Assignment) string { return a.Name },
		func(ctx context.Context) ([]Assignment, error) { return list(ctx, scope) })
}

// TenantOf returns the tenant that a subscription belongs to.
func (c *Client) TenantOf(ctx context.Context, subscription resourceid.Subscription) (string, error) {
	answer, err := azure.Call[struct {
		Tenant string `json:"tenantId"`
	}](ctx, c.azure, azure.Request{Method: http.MethodGet, Path: subscription.ID().EscapedPath(), APIVersion: "2022-12-01"})
	if err != nil {
		return "", fmt.Errorf("reading the tenant of subscription %s: %w", subscription, err)
	}
	return answer.Tenant, nil
}
