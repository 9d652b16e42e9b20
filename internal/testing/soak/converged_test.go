package soak

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// checkTenantMatchesModel is for an apply that succeeded, and whose plan no read could have misled.
func (s *sequence) checkTenantMatchesModel() {
	s.checkHierarchy()
	s.checkRolesAndPolicy()
	s.checkExemptions()
	stored := s.storedLocks()
	for _, l := range s.locks.items {
		expect(s, "lock "+l.name, stored[l.id()], *l)
	}
	configured := s.configured()
	for o := range s.made() {
		if configured[o] == "" {
			s.t.Errorf("%s is no longer configured, but still exists", o)
		}
	}
}

func (s *sequence) checkHierarchy() {
	for name, g := range s.groups {
		actual, _ := s.tenant.Group(name)
		expect(s, "group "+name, []string{actual.Parent, actual.DisplayName}, []string{g.parent, g.displayName})
		if g.listed && g.onRemove != "keep" {
			expect(s, "the subscriptions of "+name, actual.Subscriptions, slices.Sorted(slices.Values(g.subscriptions)))
		}
	}
	for _, subscription := range subscriptions {
		if group := s.configuredGroup(subscription); group != "" {
			expect(s, "the parent of "+subscription, s.tenant.ParentOf(subscription), group)
		}
	}
}

// storedPolicy holds what the model edits, for all three kinds of object.
type storedPolicy struct {
	Identity   struct{ Type string }
	Properties struct {
		PolicyRule        struct{ If struct{ In []string } }
		PolicyDefinitions []struct {
			PolicyDefinitionID string
			Parameters         struct{ Tag struct{ Value string } }
		}
		PolicyDefinitionID, EnforcementMode string
	}
}

func (s *sequence) storedPolicy(id string) (stored storedPolicy) {
	if body, _ := s.tenant.Policy(id); json.Unmarshal(body, &stored) != nil {
		s.t.Errorf("%s is missing", id)
	}
	return stored
}

func (s *sequence) checkRolesAndPolicy() {
	for name, action := range s.roles {
		role, _ := s.tenant.Role(name)
		expect(s, "role "+name, role.Permissions, []armsim.Permission{{Actions: []string{action}}})
	}
	for name, audited := range s.definitions {
		stored := s.storedPolicy(authorizationID(top, "policyDefinitions", name))
		expect(s, "rule "+name, stored.Properties.PolicyRule.If.In, []string{audited, "[parameters('tag')]"})
	}
	var references []reference
	for _, r := range s.storedPolicy(authorizationID(top, "policySetDefinitions", setName)).Properties.PolicyDefinitions {
		references = append(references, reference{path.Base(r.PolicyDefinitionID), r.Parameters.Tag.Value})
	}
	expect(s, "the set's references", references, s.references)
	for _, a := range s.policyAssignments.items {
		stored := s.storedPolicy(a.id())
		got := policyAssignment{a.name, a.group, strings.TrimSuffix(path.Base(stored.Properties.PolicyDefinitionID), setName),
			stored.Properties.EnforcementMode == "Default", stored.Identity.Type == "SystemAssigned"}
		expect(s, "policy assignment "+a.name, got, *a)
	}
}

// storedLocks gives the tenant's locks by ID.
func (s *sequence) storedLocks() map[string]lock {
	locks := map[string]lock{}
	for _, stored := range s.tenant.Locks() {
		l := lock{stored.Name, stored.Scope, stored.Level, stored.Notes}
		locks[l.id()] = l
	}
	return locks
}
