package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// The groups that Terraform does not manage. Everything lies under top, where the custom roles are assignable, so
// Azure has no reason to refuse a move.
const (
	top        = "Top"
	landing    = "Landing" // The tenant's default group.
	quarantine = "Quarantine"
)

const (
	groupType       = "management_group"
	associationType = "management_group_subscription_association"
	roleType        = "role_definition"
	grantType       = "role_assignment"
	definitionType  = "policy_definition"
	setType         = "policy_set_definition"
	setName         = "baseline"
	customRole      = "operator"
)

// estate is the model: what the configuration asks for. Each map is keyed by the resource's name.
type estate struct {
	// aliased uses azurerm's type names, with the one line.
	aliased      bool
	groups       map[string]*group
	associations map[string]*association
	roles        map[string]string // the one action
	grants       map[string]*grant
	definitions  map[string]string // the resource type that the rule audits
	members      []member
	assignments  map[string]*assignment
}

type group struct {
	parent, displayName, onRemove string
	// listed groups have subscription_ids, and so no association.
	listed        bool
	subscriptions []string
}

type association struct{ subscription, group, onDestroy string }

type grant struct {
	access
	description string
}

// access is what a grant gives. Its scope is a group's name or an ID, and its role a custom role's name or a GUID.
type access struct{ scope, role, principal string }

type member struct{ definition, tag string }

type assignment struct {
	group string
	// definition is empty for the set.
	definition        string
	enforce, identity bool
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func (e *estate) address(kind, name string) string {
	if e.aliased {
		return "azurerm_" + kind + "." + name
	}
	return "azscope_" + kind + "." + name
}

func (e *estate) assignmentType() string {
	if e.aliased {
		return "management_group_policy_assignment"
	}
	return "policy_assignment"
}

// home is the group that the configuration names for a subscription, if any.
func (e *estate) home(subscription string) string {
	for _, a := range e.associations {
		if a.subscription == subscription {
			return a.group
		}
	}
	for name, g := range e.groups {
		if slices.Contains(g.subscriptions, subscription) {
			return name
		}
	}
	return ""
}

func scopeID(scope string) string {
	if strings.HasPrefix(scope, "/") {
		return scope
	}
	return armsim.GroupID(scope)
}

// scopeExpression refers to a managed group, so that Terraform orders the two.
func (e *estate) scopeExpression(scope string) string {
	if e.groups[scope] != nil {
		return e.address(groupType, scope) + ".id"
	}
	return fmt.Sprintf("%q", scopeID(scope))
}

// blocks gives the body of each resource by its address.
func (e *estate) blocks() map[string]string {
	blocks := map[string]string{}
	add := func(kind, name, format string, arguments ...any) {
		blocks[e.address(kind, name)] += fmt.Sprintf("  "+format+"\n", arguments...)
	}
	for name, g := range e.groups {
		add(groupType, name, "name = %q\n  display_name = %q\n  parent_management_group_id = %s", name, g.displayName, e.scopeExpression(g.parent))
		if g.listed {
			add(groupType, name, "subscription_ids = %s\n  on_remove = %q", strings.ReplaceAll(fmt.Sprintf("%q", g.subscriptions), " ", ", "), g.onRemove)
		}
	}
	for name, a := range e.associations {
		add(associationType, name, "subscription_id = %q\n  management_group_id = %s\n  on_destroy = %q", a.subscription, e.scopeExpression(a.group), a.onDestroy)
	}
	for name, action := range e.roles {
		add(roleType, name, "name = %q\n  scope = %q\n  permissions { actions = [%q] }", name, scopeID(top), action)
	}
	for name, g := range e.grants {
		role := fmt.Sprintf("%q", g.role)
		if e.roles[g.role] != "" {
			role = e.address(roleType, g.role) + ".role_definition_resource_id"
		}
		add(grantType, name, "scope = %s\n  role_definition_id = %s\n  principal_id = %q\n  description = %q", e.scopeExpression(g.scope), role, g.principal, g.description)
	}

	const header = "name = %q\n  display_name = %[1]q\n  policy_type = \"Custom\"\n  management_group_id = %q"
	for name, audited := range e.definitions {
		add(definitionType, name, header, name, scopeID(top))
		add(definitionType, name, "mode = \"All\"\n  parameters = jsonencode({ tag = { type = \"String\", defaultValue = \"Owner\" } })")
		add(definitionType, name, `policy_rule = jsonencode({ if = { field = "type", in = [%q, "[parameters('tag')]"] }, then = { effect = "audit" } })`, audited)
	}
	add(setType, setName, header, setName, scopeID(top))
	for _, m := range e.members {
		add(setType, setName, "policy_definition_reference {\n    policy_definition_id = %s.id\n    parameter_values = jsonencode({ tag = { value = %q } })\n  }",
			e.address(definitionType, m.definition), m.tag)
	}
	for name, a := range e.assignments {
		scopeArgument, target := "scope", e.address(setType, setName)
		if e.aliased {
			scopeArgument = "management_group_id"
		}
		if a.definition != "" {
			target = e.address(definitionType, a.definition)
		}
		add(e.assignmentType(), name, "name = %q\n  %s = %s\n  policy_definition_id = %s.id\n  enforce = %t\n  location = \"westeurope\"",
			name, scopeArgument, e.scopeExpression(a.group), target, a.enforce)
		if a.identity {
			add(e.assignmentType(), name, `identity { type = "SystemAssigned" }`)
		}
	}
	return blocks
}

func (e *estate) configuration() string {
	var text strings.Builder
	blocks := e.blocks()
	for _, address := range sortedKeys(blocks) {
		typeName, name, _ := strings.Cut(address, ".")
		fmt.Fprintf(&text, "resource %q %q {\n%s}\n", typeName, name, blocks[address])
	}
	return acctest.WithProviderLine(text.String())
}
