package soak

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// snapshot is the state before a step, the access that existed, and which resource held each.
type snapshot struct {
	present map[access]bool
	held    map[string]access // by address
	state   map[string]acctest.Instance
}

func (s *sequence) snapshot() snapshot {
	taken := snapshot{present: map[access]bool{}, held: map[string]access{}, state: s.workspace.State()}
	for _, g := range s.tenant.RoleAssignments() {
		taken.present[s.accessOf(g)] = true
		for address, instance := range taken.state {
			// A tainted resource never finished its create, and Terraform replaces it whatever the provider plans.
			if instance.Text("name") == g.Name && instance.Status != "tainted" {
				taken.held[address] = s.accessOf(g)
			}
		}
	}
	return taken
}

// accessOf puts a real grant in the model's terms.
func (s *sequence) accessOf(g armsim.RoleAssignment) access {
	given := access{scope: strings.ToLower(g.Scope), role: g.RoleID, principal: g.PrincipalID}
	if role, _ := s.tenant.Role(g.RoleID); !role.BuiltIn {
		given.role = customRole
	}
	return given
}

func (a access) resolved() access {
	a.scope = strings.ToLower(scopeID(a.scope))
	return a
}

func (s *sequence) check(done step, plan acctest.Result, before snapshot, succeeded bool) {
	s.checkVisits(plan)
	s.checkStateHoldsEverythingOnce()
	if s.converged || done.destroy && succeeded {
		s.checkReleases(plan, done.destroy)
	}
	switch {
	case done.destroy && succeeded:
		expect(s, "what a destroy left", s.objects(), nil)
	case !done.destroy:
		s.checkNoGapInAccess(before, done.replace)
		if succeeded {
			s.checkExactRoleAssignments()
		}
		if s.converged {
			s.checkHierarchy()
			s.checkRolesAndPolicy()
		}
	}
}

func expect[T any](s *sequence, what string, got, want T) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// announcedMoves lists the groups to which the plan's warnings send a subscription.
func announcedMoves(plan acctest.Result, subscription string) (groups []string) {
	for _, warning := range plan.Warnings {
		if words := strings.Fields(warning.Summary); strings.HasPrefix(warning.Summary, "Subscription "+subscription+" will move") {
			groups = append(groups, words[len(words)-1])
		}
	}
	return groups
}

func (s *sequence) checkReleases(plan acctest.Result, destroyed bool) {
	for _, subscription := range subscriptions {
		announced, parent := announcedMoves(plan, subscription), s.tenant.ParentOf(subscription)
		if (destroyed || s.home(subscription) == "") && len(announced) > 0 && !slices.Contains(announced, parent) {
			s.t.Errorf("released subscription %s is in %s, but the plan said %v", subscription, parent, announced)
		}
	}
}

func (s *sequence) checkVisits(plan acctest.Result) {
	for _, subscription := range subscriptions {
		for _, visited := range s.tenant.Visited(subscription) {
			if visited != s.home(subscription) && !slices.Contains(announcedMoves(plan, subscription), visited) {
				s.t.Errorf("subscription %s visited %s, which neither the configuration nor a warning named", subscription, visited)
			}
		}
	}
}

// checkNoGapInAccess replays the history: a resource's grant may go only once the one that it is changing to exists.
func (s *sequence) checkNoGapInAccess(before snapshot, replaced string) {
	present, created := maps.Clone(before.present), map[access]bool{}
	for _, event := range s.tenant.RoleAssignmentHistory() {
		changed := s.accessOf(event.RoleAssignment)
		if present[changed] = !event.Deleted; !event.Deleted {
			if created[changed] {
				s.t.Errorf("grant %v was created twice", changed)
			}
			created[changed] = true
			continue
		}
		for name, g := range s.grants {
			switch address := s.address(grantType, name); {
			case before.held[address] != changed:
			case g.resolved() == changed:
				s.t.Errorf("grant %v went missing, though %s holds it before and after", changed, name)
			case !present[g.resolved()] && address != replaced:
				s.t.Errorf("%s lost grant %v before it had %v", name, changed, g.resolved())
			}
		}
	}
}

func (s *sequence) checkExactRoleAssignments() {
	got, want := map[access]int{}, map[access]int{}
	for _, g := range s.tenant.RoleAssignments() {
		got[s.accessOf(g)]++
	}
	for _, g := range s.grants {
		want[g.resolved()]++
	}
	expect(s, "the grants after a successful apply", got, want)
}

// objects lists the ID of everything in the tenant that Terraform made.
func (s *sequence) objects() []string {
	ids := s.tenant.Policies()
	for _, g := range s.tenant.Groups() {
		if !slices.Contains([]string{top, landing, quarantine}, g.Name) {
			ids = append(ids, scopeID(g.Name))
		}
	}
	for _, role := range s.tenant.CustomRoles() {
		ids = append(ids, "/roleDefinitions/"+role.ID)
	}
	for _, g := range s.tenant.RoleAssignments() {
		ids = append(ids, "/roleAssignments/"+g.Name)
	}
	return ids
}

// names reports whether an ID from state is that of one of the objects.
func names(recorded, object string) bool {
	id, _, _ := strings.Cut(recorded, "|")
	return strings.HasSuffix(strings.ToLower(id), strings.ToLower(object))
}

// holders counts the times that state records one of the objects.
func (s *sequence) holders(object string) (count int) {
	for _, instance := range s.workspace.State() {
		var leftovers []string
		_ = json.Unmarshal(instance.Attributes["leftover_ids"], &leftovers) // Only grants have any.
		for _, id := range append(leftovers, instance.Text("id")) {
			if names(id, object) {
				count++
			}
		}
	}
	return count
}

func (s *sequence) checkStateHoldsEverythingOnce() {
	for _, object := range s.objects() {
		if count := s.holders(object); count != 1 {
			s.t.Errorf("%s is in state %d times", object, count)
		}
	}
}

func (s *sequence) checkHierarchy() {
	for name, g := range s.groups {
		actual, _ := s.tenant.Group(name)
		expect(s, "group "+name, []string{actual.Parent, actual.DisplayName}, []string{g.parent, g.displayName})
		if g.listed && g.onRemove != "keep" {
			expect(s, "the members of "+name, actual.Subscriptions, slices.Sorted(slices.Values(g.subscriptions)))
		}
	}
	for _, subscription := range subscriptions {
		if home := s.home(subscription); home != "" {
			expect(s, "the parent of "+subscription, s.tenant.ParentOf(subscription), home)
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

func (s *sequence) storedPolicy(group, kind, name string) (stored storedPolicy) {
	id := scopeID(group) + "/providers/Microsoft.Authorization/" + kind + "/" + name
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
		expect(s, "rule "+name, s.storedPolicy(top, "policyDefinitions", name).Properties.PolicyRule.If.In, []string{audited, "[parameters('tag')]"})
	}
	var members []member
	for _, m := range s.storedPolicy(top, "policySetDefinitions", setName).Properties.PolicyDefinitions {
		members = append(members, member{path.Base(m.PolicyDefinitionID), m.Parameters.Tag.Value})
	}
	expect(s, "the set's members", members, s.members)
	for name, a := range s.assignments {
		stored := s.storedPolicy(a.group, "policyAssignments", name)
		got := assignment{a.group, strings.TrimSuffix(path.Base(stored.Properties.PolicyDefinitionID), setName),
			stored.Properties.EnforcementMode == "Default", stored.Identity.Type == "SystemAssigned"}
		expect(s, "assignment "+name, got, *a)
	}
}
