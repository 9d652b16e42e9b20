package roles

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// principalLag is for a new directory group, which Azure documents as needing a few minutes.
const principalLag = 5 * time.Minute

// PrincipalAdvice names the usual cause of PrincipalNotFound.
const PrincipalAdvice = "principal_id must be an object ID. The usual mistake is an application's client ID: " +
	"use the object_id of its service principal, or a managed identity's principal_id."

func (c *Client) assignmentLag(ctx context.Context, want Assignment, err error) time.Duration {
	switch {
	case azure.HasCode(err, "PrincipalNotFound"):
		tflog.Warn(ctx, fmt.Sprintf("Azure does not know principal %s, which takes minutes if it is new. If it is not: %s", want.Principal, PrincipalAdvice))
		if want.AwaitsPrincipal {
			return azure.UntilTimeout
		}
		return principalLag
	case azure.HasCode(err, "LinkedAuthorizationFailed") && want.DelegatedIdentity != "":
		return principalLag // The managed identity of an assignment across tenants may be as new.
	case azure.HasCode(err, "RoleDefinitionDoesNotExist", "RoleAssignmentScopeNotAssignableToRoleDefinition"):
		return c.roleLag(ctx, want)
	case azure.HasCode(err, "RoleAssignmentUpdateNotPermitted"):
		return azure.BriefLag // Another resource of this apply may be about to free the name.
	}
	return 0
}

// roleLag waits long only for a role that is known to be assignable at the scope, or may be.
func (c *Client) roleLag(ctx context.Context, want Assignment) time.Duration {
	role, outcome := c.Definitions.Written(Definition{GUID: want.Role}.ID())
	switch {
	case outcome == azure.Created || outcome == azure.Updated:
		if role.mayBeAssignableAt(want.Scope) {
			return max(replicationLag, c.hierarchyLag(want.Scope))
		}
	case c.tree.ChangedThisRun(want.Scope) && c.mayInherit(ctx, want):
		return c.hierarchyLag(want.Scope)
	}
	return azure.BriefLag
}

func (c *Client) hierarchyLag(scope resourceid.ID) time.Duration {
	if c.tree.ChangedThisRun(scope) {
		return c.azure.AccessLag()
	}
	return 0
}

// mayInherit reports whether the role is a custom one that a group above the scope shows, or may hold unseen.
func (c *Client) mayInherit(ctx context.Context, want Assignment) bool {
	ancestors, _ := c.tree.Ancestors(ctx, want.Scope) // Without them it cannot be ruled out.
	for _, group := range ancestors {
		role, err := c.GetDefinition(ctx, group.ID(), want.Role)
		if err == nil {
			return role.IsCustom() && role.mayBeAssignableAt(want.Scope)
		}
		// A group that has not moved shows every role that is assignable above it too.
		if azure.IsNotFound(err) && c.azure.OutcomeOf(group.ID()) == azure.NotWritten {
			return false
		}
	}
	return true
}

// mayBeAssignableAt goes by path, so any management group among the assignable scopes may hold the scope.
func (d Definition) mayBeAssignableAt(scope resourceid.ID) bool {
	if scope.Kind() == resourceid.KindManagementGroup && d.HasDataActions() {
		return false
	}
	return slices.ContainsFunc(d.AssignableScopes, func(assignable resourceid.ID) bool {
		return assignable.Kind() == resourceid.KindManagementGroup || assignable.Contains(scope)
	})
}
