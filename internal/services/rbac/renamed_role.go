package rbac

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// noteRename remembers the name that a refresh replaces, if its role is built in. Microsoft renames those, and the
// configuration that has the old name still means the role.
func noteRename(ctx context.Context, client *azure.Client, a roles.Assignment, former, name string) {
	if role, err := lookupsOf(client).roles.Definition(ctx, a.Scope, a.Role); err != nil || role.IsCustom() {
		return
	}
	private := protocol.PrivateState(ctx)
	if private.Renamed.Key != a.Role {
		private.Renamed = protocol.Renamed{Key: a.Role}
	}
	private.Renamed.Name, private.Renamed.Former = name, append(private.Renamed.Former, former)
}

// presentName returns the name that a role has now, given any that the resource has known it by.
func presentName(renamed protocol.Renamed, name string) string {
	if slices.ContainsFunc(renamed.Former, func(former string) bool { return sameName(former, name) }) {
		return renamed.Name
	}
	return name
}

// followRename plans as if the configuration had the role's new name.
func followRename(plan *protocol.Plan) {
	renamed, configured := plan.Private.Renamed, attribute.StringOf(plan.Config, roleNameAttribute)
	if !plan.Creating() && guidIn(attribute.StringOf(plan.Prior, roleIDAttribute)) != renamed.Key {
		plan.Private.Renamed = protocol.Renamed{}
		return
	}
	name := presentName(renamed, configured)
	if sameName(name, configured) {
		return
	}
	plan.Config = attribute.With(plan.Config, attribute.Map{roleNameAttribute: cty.StringVal(name)})
	if !plan.Applying {
		plan.Warn(fmt.Sprintf("The built-in role %q is now called %q", configured, name), fmt.Sprintf(
			"It is the same role, so its assignments stay as they are, but a new resource would not find it by the old name. "+
				"Set role_definition_name to the new one, or role_definition_id to %q, which never changes.", renamed.Key))
	}
}
