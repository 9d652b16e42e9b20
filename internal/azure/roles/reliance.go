package roles

import (
	"context"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// Reliance says whether an assignment is the signed-in identity's own, and whether it could assign roles at that
// scope by another that is not leaving. What cannot be read counts against deleting it.
func (c *Client) Reliance(ctx context.Context, a Assignment, leaving func(Assignment) bool) azure.Reliance {
	caller, err := c.azure.Caller(ctx)
	if err != nil || !strings.EqualFold(caller.ObjectID, a.Principal) {
		return azure.NotOwnAccess
	}
	if role, err := c.Definition(ctx, a.Scope, a.Role); err == nil && !role.assignsRoles() {
		return azure.OwnAccess
	}
	others, _ := c.listAssignments(ctx, a.Scope, "atScope()", a.Tenant)
	if slices.ContainsFunc(others, func(other Assignment) bool {
		if other.Principal != a.Principal || other.Name == a.Name || other.Condition != "" || leaving(other) {
			return false
		}
		role, err := c.Definition(ctx, a.Scope, other.Role)
		return err == nil && role.assignsRoles()
	}) {
		return azure.AdminAccess
	}
	return azure.LastAdminAccess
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
