package rbac

import (
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const subscriptionAliasType = "Microsoft.Subscription/aliases"

// warnOfScope warns of a scope that Azure accepts, but that is not what was meant.
func warnOfScope(plan *protocol.Plan, scope resourceid.ID) {
	if scope.HasType(subscriptionAliasType) {
		plan.Warn(fmt.Sprintf("Scope %s is a subscription alias, not a subscription", scope.Name()),
			"A role that is assigned there gives no access to the subscription. In place of azurerm_subscription's id, give its subscription_id.")
	}
}

// warnOfRoleAt warns of a role that is unlikely to work at the scope.
func warnOfRoleAt(plan *protocol.Plan, scope resourceid.ID, role roles.Definition) {
	switch {
	case scope.HasType(shareType) && smbRoles[role.GUID] == "" && hasFileDataActions(role):
		plan.Warn(fileDataWarning(role, scope))
	case scope.Kind() == resourceid.KindManagementGroup && role.IsCustom() && role.HasDataActions():
		plan.Warn(fmt.Sprintf("Role %q has data actions, so Azure would refuse it at management group %s", role.Name, scope.Name()),
			"A custom role with data actions can be assigned only at a subscription or below. Assign it at each subscription, or move the data actions to a role of their own.")
	}
}

// roleMattersAt reports whether warnOfRoleAt can say anything about a role at the scope.
func roleMattersAt(scope resourceid.ID) bool {
	return scope.HasType(shareType) || scope.Kind() == resourceid.KindManagementGroup
}
