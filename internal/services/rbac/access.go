package rbac

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// A role assignment and a role binding share the attributes that say what access is given: the scope, role and condition.

func accessSpellings() map[string]func(string) string {
	return map[string]func(string) string{
		"scope": lifecycle.IDSpelling(resourceid.ParseScope), "effective_scope": resourceid.Key, roleIDAttribute: guidIn,
		roleNameAttribute: lifecycle.NameSpelling, "principal_type": lifecycle.NameSpelling, "condition": roles.NormalCondition,
	}
}

func expandAccess(values cty.Value) roles.Assignment {
	get := func(name string) string { return attribute.StringOf(values, name) }
	a := roles.Assignment{
		RoleName: strings.TrimSpace(get(roleNameAttribute)), Description: get("description"), Condition: get("condition"), ConditionVersion: get("condition_version"),
	}
	a.Role = cmp.Or(guidIn(get(roleIDAttribute)), smbRoleNamed(a.RoleName))
	a.Scope = effectiveScope(scopeIn(get("scope")), a.Role)
	a.PrincipalType, _ = parsePrincipalType(get("principal_type"))
	return a
}

// flattenAccess leaves the role's name as it is held, since Azure's answer lacks it.
func flattenAccess(a roles.Assignment, held cty.Value) attribute.Map {
	values := attribute.Map{
		"scope":           cty.StringVal(a.Scope.String()),
		"effective_scope": cty.StringVal(a.Scope.String()),
		roleIDAttribute:   cty.StringVal(roles.DefinitionID(a.Scope, a.Role)),
		"description":     attribute.StringValue(a.Description),
		"condition":       attribute.StringValue(a.Condition),
		// azurerm plans an update for a computed string that is null.
		"condition_version": cty.StringVal(a.ConditionVersion),
	}
	if scope := attribute.StringOf(held, "scope"); scope != "" && effectiveScope(scopeIn(scope), a.Role).Equal(a.Scope) {
		values["scope"] = cty.StringVal(scope)
	}
	if role := attribute.StringOf(held, roleIDAttribute); held.IsNull() || role != "" && guidIn(role) != a.Role {
		values[roleNameAttribute] = attribute.StringValue(a.RoleName)
	}
	return values
}

func wantAccess(plan *protocol.Plan) attribute.Map {
	followRename(plan)
	wanted := attribute.Map{leftoversAttribute: cty.ListValEmpty(cty.String)}
	condition, known := attribute.KnownString(plan.Config, "condition")
	version, versionKnown := attribute.KnownString(plan.Config, "condition_version")
	switch condition = roles.NormalCondition(condition); {
	case (version != "" || !versionKnown) && condition != "": // Without a condition it means nothing, and is not sent.
	case !known:
		wanted["condition_version"] = cty.UnknownVal(cty.String)
	case !plan.Creating() && condition == roles.NormalCondition(attribute.StringOf(plan.Prior, "condition")):
		wanted["condition_version"] = plan.Prior.GetAttr("condition_version")
	case condition != "":
		wanted["condition_version"] = cty.StringVal("2.0")
	default:
		wanted["condition_version"] = cty.StringVal("")
	}
	return wanted
}

// warnOfConditionVersion covers a version that a plan is about to send or to leave out.
func warnOfConditionVersion(plan *protocol.Plan) {
	version := attribute.StringOf(plan.Config, "condition_version")
	switch condition, known := attribute.KnownString(plan.Config, "condition"); {
	case version == "" || !known || plan.Applying || !plan.Changes("condition", "condition_version"):
	case roles.NormalCondition(condition) == "":
		plan.Warn("A condition_version has no condition", "The role is assigned with no condition. Set condition, or leave condition_version out.")
	case version != "1.0" && version != "2.0":
		plan.Warn(fmt.Sprintf("Azure may refuse condition_version %q", version), `The known versions are "1.0" and "2.0".`)
	}
}

func describeAccess(a roles.Assignment) string {
	return fmt.Sprintf("the assignment of role %s to %s at %s", cmp.Or(a.RoleName, a.Role), a.Principal, a.Scope)
}
