package soak

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	// sharedBinding gives what single role assignments and others give too, and exclusiveBinding has its scope to itself.
	sharedBinding    = "azscope_role_binding.shared"
	exclusiveBinding = "azscope_role_binding.exclusive"
	// intruder is given the exclusive binding's role by hand.
	intruder = "1d7d0000-0000-4000-8000-000000000009"
)

// The first of these is never taken off a list, so that a binding always has something to import.
var boundPrincipals = []string{"b0d00000-0000-4000-8000-000000000001", "b0d00000-0000-4000-8000-000000000002", armsim.PrincipalID, armsim.OtherCallerID}

type binding struct {
	scope, role, description string
	principals               []string
}

func (b *binding) accesses() (all []access) {
	for _, principal := range b.principals {
		all = append(all, access{b.scope, b.role, principal})
	}
	return all
}

func (s *sequence) seedBindings() {
	for _, id := range []string{boundPrincipals[0], boundPrincipals[1], intruder} {
		s.tenant.AddPrincipal(armsim.Principal{ID: id, Type: armsim.UserPrincipal})
	}
	subscription := armsim.SubscriptionID(subscriptions[0])
	s.bindings = map[string]*binding{
		sharedBinding:    {scope: subscription, role: armsim.ReaderRole, principals: slices.Clone(boundPrincipals)},
		exclusiveBinding: {scope: subscription + "/resourceGroups/exact", role: armsim.ContributorRole, principals: slices.Clone(boundPrincipals[:2])},
	}
	s.yieldToOthers()
}

func (s *sequence) editBinding() {
	address := pickKey(s, s.bindings)
	b, subscription := s.bindings[address], armsim.SubscriptionID(subscriptions[0])
	switch {
	case s.oneIn(4):
		b.description = s.freshName("edit ")
	case address == sharedBinding && s.oneIn(3):
		b.scope, b.role = pick(s, []string{subscription, subscription + "/resourceGroups/files"}), pick(s, []string{customRole, armsim.ReaderRole})
	default:
		b.principals = slices.DeleteFunc(slices.Clone(boundPrincipals), func(principal string) bool { return principal != boundPrincipals[0] && s.oneIn(2) })
		s.random.Shuffle(len(b.principals), func(i, j int) { b.principals[i], b.principals[j] = b.principals[j], b.principals[i] })
	}
	s.yieldToOthers()
}

// yieldToOthers takes off the shared binding's list whoever has its role there by a single role assignment.
func (s *sequence) yieldToOthers() {
	b := s.bindings[sharedBinding]
	b.principals = slices.DeleteFunc(b.principals, func(principal string) bool {
		given := access{b.scope, b.role, principal}
		return s.foreign[given.object()] != "" || slices.ContainsFunc(s.roleAssignments.items, func(a *roleAssignment) bool { return a.access == given })
	})
}

func (s *sequence) addIntruder() {
	b := s.bindings[exclusiveBinding]
	if !s.hasIntruder() {
		s.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: b.scope, RoleID: b.role, PrincipalID: intruder})
	}
}

func (s *sequence) hasIntruder() bool {
	return slices.ContainsFunc(s.tenant.RoleAssignments(), func(a armsim.RoleAssignment) bool { return a.PrincipalID == intruder })
}

func (e *estate) writeBindings(text *strings.Builder) {
	for _, address := range sortedKeys(e.bindings) {
		b := e.bindings[address]
		typeName, name, _ := strings.Cut(address, ".")
		writeBlock(text, typeName, name, fmt.Sprintf("scope = %q\nrole_definition_id = %s\nprincipal_ids = %s\ndescription = %q\nexclusive = %t",
			b.scope, e.roleExpression(b.role), quotedList(b.principals), b.description, address == exclusiveBinding))
	}
}

// roleExpression refers to a managed role, so that Terraform orders the two.
func (e *estate) roleExpression(role string) string {
	if e.roles[role] != "" {
		return e.address(roleType, role) + ".role_definition_resource_id"
	}
	return strconv.Quote(role)
}

func boundIDs(instance acctest.Instance) []string {
	var ids map[string]string
	_ = json.Unmarshal(instance.Attributes["role_assignment_ids"], &ids) // Only bindings have any.
	return slices.Collect(maps.Values(ids))
}

// checkBindingsCreateFirst replays the history: a binding deletes only what it has dropped, and only once all that it adds exists.
func (s *sequence) checkBindingsCreateFirst(done outcome) {
	present, configured, state := maps.Clone(done.before.present), s.configured(), s.workspace.State()
	heldBy := func(address string, o object) bool {
		id, existed := done.before.ids[o]
		return existed && slices.Contains(holders(done.before.state, id), address)
	}
	roleIsUnknown := slices.Contains([]string{"create", "replace"}, done.plan.Changes[s.address(roleType, customRole)])
	for _, event := range s.tenant.RoleAssignmentHistory() {
		changed := s.accessOf(event.RoleAssignment).object()
		present[changed] = !event.Deleted
		for address, b := range s.bindings {
			_, inState := state[address]
			if !event.Deleted || !inState || !heldBy(address, changed) || roleIsUnknown && done.plan.Changes[address] == "replace" {
				continue
			}
			for _, a := range b.accesses() {
				// One that state had, and that was deleted by hand within the lag window, is not this apply's to add.
				if added := !strings.Contains(done.before.state[address].Text("principal_ids"), a.principal); configured[changed] == address || added && !present[a.object()] {
					s.t.Errorf("%s deleted %s, which it still lists or before it had %s", address, changed, a.object())
				}
			}
		}
	}
}

func (s *sequence) checkBindings(done outcome) {
	for _, a := range s.tenant.RoleAssignments() {
		if b := s.bindings[s.configured()[s.accessOf(a).object()]]; b != nil {
			expect(s, "the description of "+a.Name, a.Description, b.description)
		}
	}
	// Only a binding that the refresh knew to be exclusive has shown whom it removes.
	if _, refreshed := done.before.state[exclusiveBinding]; refreshed && done.plan.Changes[exclusiveBinding] != "replace" && s.hasIntruder() {
		s.t.Error("the exclusive binding left a holder that it does not list")
	}
}

// deleteWhatABindingKept stands for the person who clears up after an apply that stopped halfway through replacing one.
func (s *sequence) deleteWhatABindingKept(done outcome) {
	state := s.workspace.State()
	for address := range s.bindings {
		if _, inState := state[address]; inState || !slices.ContainsFunc(done.result.Warnings, func(d acctest.Diagnostic) bool {
			return strings.HasPrefix(d.Summary, "Kept the binding") && strings.Contains(d.Detail, done.before.state[address].Text("id"))
		}) {
			continue
		}
		for _, id := range append(boundIDs(done.before.state[address]), leftovers(done.before.state[address])...) {
			if holders(state, id) == nil {
				s.note("%s is in no state, so someone deletes it", id)
				s.tenant.RemoveRoleAssignment(id)
			}
		}
	}
}
