package soak

import (
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// The groups that Terraform does not manage. Everything lies under top, where the custom roles are assignable, so
// Azure has no reason to refuse a move.
const (
	top        = "Top"
	landing    = "Landing" // The tenant's default group.
	quarantine = "Quarantine"
)

const (
	groupType          = "management_group"
	associationType    = "management_group_subscription_association"
	roleType           = "role_definition"
	roleAssignmentType = "role_assignment"
	definitionType     = "policy_definition"
	setType            = "policy_set_definition"
	lockType           = "management_lock"
	setName            = "baseline"
	customRole         = "operator"
)

// estate is the model: what the configuration asks for. Each map is keyed by the name of the resource and its object.
type estate struct {
	// aliased uses azurerm's type names, with the one line.
	aliased           bool
	groups            map[string]*group
	roles             map[string]string // the one action
	definitions       map[string]string // the resource type that the rule audits
	references        []reference
	associations      *instances[association]
	roleAssignments   *instances[roleAssignment]
	policyAssignments *instances[policyAssignment]
	locks             *instances[lock]
	exemptions        *instances[exemption]
	tasks             *instances[task]
	// bindings are keyed by address.
	bindings              map[string]*binding
	restrictGroupCreation bool
}

type group struct {
	parent, displayName, onRemove string
	// listed groups have subscription_ids, and so no association.
	listed        bool
	subscriptions []string
}

type association struct{ subscription, group, onDestroy string }

type roleAssignment struct {
	access
	description string
}

// access is what a role assignment gives. Its scope is a group's name or an ID, and its role a custom role's name or a GUID.
type access struct{ scope, role, principal string }

// reference is one of the set's policy definition references.
type reference struct{ definition, tag string }

type policyAssignment struct {
	name, group string
	// definition is empty for the set.
	definition        string
	enforce, identity bool
}

type lock struct{ name, scope, level, notes string }

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

func (e *estate) typeName(kind string) string {
	if e.aliased {
		return "azurerm_" + kind
	}
	return "azscope_" + kind
}

func (e *estate) address(kind, name string) string { return e.typeName(kind) + "." + name }

// configuredGroup is the group that the configuration names for a subscription, if any.
func (e *estate) configuredGroup(subscription string) string {
	for _, a := range e.associations.items {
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

func authorizationID(scope, kind, name string) string {
	return scopeID(scope) + "/providers/Microsoft.Authorization/" + kind + "/" + name
}
