package roles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// Reliance says whether an assignment gives the signed-in identity access, directly or through a directory group, and
// whether it could assign roles at that scope by another that is not leaving. What cannot be read counts against deleting it.
func (c *Client) Reliance(ctx context.Context, a Assignment, leaving func(Assignment) bool) (_ azure.Reliance, unsure error) {
	caller, err := c.azure.Caller(ctx)
	direct := strings.EqualFold(caller.ObjectID, a.Principal)
	if err != nil || !direct && !a.mayBeToGroup() {
		return azure.NotOwnAccess, nil
	}
	listOwn := func(ctx context.Context) ([]Assignment, error) {
		return c.listAssignments(ctx, a.Scope, "atScope() and assignedTo("+azure.Quote(caller.ObjectID)+")", a.Tenant)
	}
	if !direct {
		switch own, err := c.callerAssignments.Get(ctx, a.Scope.Key(), listOwn); {
		case err != nil && !azure.IsScopeNotFound(err):
			unsure = fmt.Errorf("Azure did not say whether the identity belongs to group %s: %w", a.Principal, err)
		case !slices.ContainsFunc(own, func(other Assignment) bool { return other.Principal == a.Principal }):
			return azure.NotOwnAccess, nil
		}
	}
	if role, err := c.Definition(ctx, a.Scope, a.Role); err == nil && !role.assignsRoles() {
		return azure.OwnAccess, unsure
	}
	own, _ := listOwn(ctx) // Afresh, since this apply may have added one.
	if slices.ContainsFunc(own, func(other Assignment) bool {
		if other.Name == a.Name || other.Condition != "" || leaving(other) {
			return false
		}
		role, err := c.Definition(ctx, a.Scope, other.Role)
		return err == nil && role.assignsRoles()
	}) {
		return azure.AdminAccess, unsure
	}
	return azure.LastAdminAccess, unsure
}

// mayBeToGroup is false for an assignment that is known only by its ID, as a leftover that reads do not show is.
func (a Assignment) mayBeToGroup() bool {
	return a.Principal != "" && (a.PrincipalType == "" || strings.HasSuffix(a.PrincipalType, "Group"))
}

func (d Definition) assignsRoles() bool {
	covers := func(pattern string) bool {
		const action = "microsoft.authorization/roleassignments/write"
		prefix, suffix, wildcard := strings.Cut(strings.ToLower(pattern), "*")
		return prefix == action || wildcard && strings.HasPrefix(action, prefix) && strings.HasSuffix(action, suffix)
	}
	return slices.ContainsFunc(d.Permissions, func(p Permission) bool {
		return slices.ContainsFunc(p.Actions, covers) && !slices.ContainsFunc(p.NotActions, covers)
	})
}
