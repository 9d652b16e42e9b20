package soak

import (
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// Small pools make edits collide: one resource takes what another is giving up.
var (
	subscriptions = []string{armsim.SubscriptionGUID(0), armsim.SubscriptionGUID(1), armsim.SubscriptionGUID(2), armsim.SubscriptionGUID(3), armsim.SubscriptionGUID(4)}
	principals    = []string{armsim.PrincipalID, armsim.OtherCallerID}
	destinations  = []string{"detach", "detach", "keep", armsim.GroupID(quarantine)}
	lockLevels    = []string{"CanNotDelete", "ReadOnly"}
	// Nothing else is at these scopes, so no lock blocks a write.
	lockScopes = []string{armsim.SubscriptionID(subscriptions[0]) + "/resourceGroups/vaults", armsim.SubscriptionID(subscriptions[1]) + "/resourceGroups/network"}
)

// Top is the first of Azure's six levels.
const mostGroups = 5

// An edit changes the model, and does nothing where it does not apply.
type edit func(*sequence)

var edits = map[string]edit{
	"add a group":       (*sequence).addGroup,
	"remove a group":    (*sequence).removeGroup,
	"rename a group":    func(s *sequence) { s.groups[s.anyGroup()].displayName = s.freshName("Name ") },
	"re-parent a group": (*sequence).reparent,

	"move a subscription":      (*sequence).move,
	"associate a subscription": func(s *sequence) { s.associate(pick(s, subscriptions)) },
	"release a subscription":   func(s *sequence) { s.release(pick(s, subscriptions)) },
	"reorder the associations": func(s *sequence) { s.associations.reorder(s) },
	"rename associations":      func(s *sequence) { s.associations.rename(s) },

	"add a role assignment":        (*sequence).addRoleAssignment,
	"remove a role assignment":     func(s *sequence) { s.roleAssignments.remove(s.anyOrdinaryRoleAssignment()) },
	"edit a role assignment":       (*sequence).editRoleAssignment,
	"reorder the role assignments": func(s *sequence) { s.roleAssignments.reorder(s) },
	"rename role assignments":      func(s *sequence) { s.roleAssignments.rename(s) },
	"edit a role":                  func(s *sequence) { s.roles[customRole] = s.freshName("Microsoft.Compute/kind") + "/read" },

	"edit a binding":    (*sequence).editBinding,
	"edit the settings": func(s *sequence) { s.restrictGroupCreation = !s.restrictGroupCreation },

	"edit a rule":                    func(s *sequence) { s.definitions[pickKey(s, s.definitions)] = s.freshName("Microsoft.Storage/kind") },
	"edit the set":                   (*sequence).editSet,
	"add a policy assignment":        (*sequence).addPolicyAssignment,
	"edit a policy assignment":       (*sequence).editPolicyAssignment,
	"reorder the policy assignments": func(s *sequence) { s.policyAssignments.reorder(s) },
	"rename policy assignments":      func(s *sequence) { s.policyAssignments.rename(s) },

	"add an exemption":       (*sequence).addExemption,
	"edit an exemption":      (*sequence).editExemption,
	"reorder the exemptions": func(s *sequence) { s.exemptions.reorder(s) },
	"rename exemptions":      func(s *sequence) { s.exemptions.rename(s) },

	"add a task":        (*sequence).addTask,
	"edit a task":       (*sequence).editTask,
	"reorder the tasks": func(s *sequence) { s.tasks.reorder(s) },
	"rename tasks":      func(s *sequence) { s.tasks.rename(s) },

	"add a lock":        (*sequence).addLock,
	"edit a lock":       (*sequence).editLock,
	"reorder the locks": func(s *sequence) { s.locks.reorder(s) },
	"rename locks":      func(s *sequence) { s.locks.rename(s) },
}

func pick[T any](s *sequence, choices []T) (choice T) {
	if len(choices) > 0 {
		choice = choices[s.random.IntN(len(choices))]
	}
	return choice
}

func pickKey[V any](s *sequence, m map[string]V) string { return pick(s, sortedKeys(m)) }

func (s *sequence) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func (s *sequence) freshName(prefix string) string {
	s.names++
	return fmt.Sprint(prefix, s.names)
}

func (s *sequence) anyGroup() string { return pickKey(s, s.groups) }

// seedEstate makes the first configuration.
func (s *sequence) seedEstate() {
	s.estate = estate{
		aliased: s.oneIn(2), groups: map[string]*group{},
		roles:       map[string]string{customRole: "*/read"},
		definitions: map[string]string{"disks": "Microsoft.Compute/disks", "vaults": "Microsoft.KeyVault/vaults"},
		references:  []reference{{"disks", "Team"}, {"disks", "Cost"}},
	}
	policyAssignmentType, _ := s.atLevel("management_group", "policy_assignment")
	s.associations = newInstances[association](s, associationType)
	s.roleAssignments = newInstances[roleAssignment](s, roleAssignmentType)
	s.policyAssignments = newInstances[policyAssignment](s, policyAssignmentType)
	s.locks = newInstances[lock](s, lockType)
	exemptionType, _ := s.atLevel("management_group", "policy_exemption")
	taskType, _ := s.atLevel("resource_group", "policy_remediation")
	s.exemptions, s.tasks = newInstances[exemption](s, exemptionType), newInstances[task](s, taskType)

	s.roleAssignments.add(s, roleAssignment{ownerAccess, "first"})
	for n := range 3 {
		s.addGroup()
		s.addRoleAssignment()
		s.associate(subscriptions[n])
	}
	for range 2 {
		s.addPolicyAssignment()
		s.addLock()
		s.addExemption()
		s.addTask()
	}
	s.seedBindings()
}

func (s *sequence) addGroup() {
	if len(s.groups) < mostGroups {
		parent := pick(s, append(sortedKeys(s.groups), top))
		name := s.freshName("m")
		s.groups[name] = &group{parent: parent, displayName: name, listed: s.oneIn(2), onRemove: pick(s, destinations)}
	}
}

// removeGroup takes only a group that nothing has referred to since the last step, as the destroy plan advises.
func (s *sequence) removeGroup() {
	name := s.anyGroup()
	actual, exists := s.tenant.Group(name)
	referred := s.scopeExpression(name)
	if exists && s.converged && len(s.groups) > 1 && len(actual.Groups) == 0 && len(s.stranded(name)) == 0 && !s.everHeld(referred) {
		delete(s.groups, name)
	}
}

func (s *sequence) reparent() {
	name := s.anyGroup()
	parent := pick(s, append(sortedKeys(s.groups), top))
	for above := parent; above != top; above = s.groups[above].parent {
		if above == name {
			// A descendant first takes the group's place, which turns that part of the tree over.
			if parent != name {
				s.groups[parent].parent, s.groups[name].parent = s.groups[name].parent, parent
			}
			return
		}
	}
	s.groups[name].parent = parent
}

// unlistedGroups are those that an association may name.
func (s *sequence) unlistedGroups() []string {
	return append(slices.DeleteFunc(sortedKeys(s.groups), func(name string) bool { return s.groups[name].listed }), top, quarantine)
}

func (s *sequence) move() {
	if a := pick(s, s.associations.items); a != nil {
		a.group = pick(s, s.unlistedGroups())
	}
}

func (s *sequence) release(subscription string) {
	s.associations.removeIf(func(a *association) bool { return a.subscription == subscription })
	for _, g := range s.groups {
		g.subscriptions = slices.DeleteFunc(g.subscriptions, func(other string) bool { return other == subscription })
	}
}

// associate hands a subscription to a group's list or to a new association.
func (s *sequence) associate(subscription string) {
	s.release(subscription)
	if g := s.groups[s.anyGroup()]; g.listed {
		g.subscriptions = append(g.subscriptions, subscription)
		return
	}
	s.associations.add(s, association{subscription, pick(s, s.unlistedGroups()), pick(s, destinations)})
}

func (s *sequence) unusedAccess() access {
	subscription, configured := armsim.SubscriptionID(subscriptions[0]), s.configured()
	for {
		candidate := access{
			scope:     pick(s, []string{s.anyGroup(), top, subscription, subscription + "/resourceGroups/files"}),
			role:      pick(s, []string{customRole, armsim.ReaderRole}),
			principal: pick(s, principals),
		}
		if s.oneIn(12) { // Deleting one of the caller's own takes seconds.
			candidate.principal = pipeline
		}
		if configured[candidate.object()] == "" && s.foreign[candidate.object()] == "" {
			return candidate
		}
	}
}

func (s *sequence) anyOrdinaryRoleAssignment() *roleAssignment {
	return pick(s, slices.DeleteFunc(slices.Clone(s.roleAssignments.items), func(a *roleAssignment) bool { return a.access == ownerAccess }))
}

func (s *sequence) addRoleAssignment() {
	if len(s.roleAssignments.items) < 8 {
		s.roleAssignments.add(s, roleAssignment{s.unusedAccess(), "first"})
	}
}

func (s *sequence) editRoleAssignment() {
	if a := pick(s, s.roleAssignments.items); a.access == ownerAccess || s.oneIn(3) {
		a.description = s.freshName("edit ")
	} else {
		a.access = s.unusedAccess()
	}
}

func (s *sequence) editSet() {
	if len(s.references) > 1 && s.oneIn(2) {
		s.references = s.references[1:]
	} else {
		s.references = append(s.references, reference{pickKey(s, s.definitions), s.freshName("Tag")})
	}
	s.random.Shuffle(len(s.references), func(i, j int) { s.references[i], s.references[j] = s.references[j], s.references[i] })
}

func (s *sequence) addPolicyAssignment() {
	s.policyAssignments.add(s, policyAssignment{name: s.freshName("a"), group: s.anyGroup(), enforce: true, identity: s.oneIn(2)})
}

func (s *sequence) editPolicyAssignment() {
	switch a := pick(s, s.policyAssignments.items); {
	case a == nil:
	case s.oneIn(4):
		s.policyAssignments.remove(a)
	case s.oneIn(3):
		a.definition = pick(s, append(sortedKeys(s.definitions), ""))
	default:
		a.enforce, a.identity = !a.enforce, s.oneIn(2)
	}
}

func (s *sequence) addLock() {
	s.locks.add(s, lock{s.freshName("l"), pick(s, lockScopes), pick(s, lockLevels), "first"})
}

func (s *sequence) editLock() {
	switch l := pick(s, s.locks.items); {
	case l == nil:
	case s.oneIn(2):
		s.locks.remove(l)
	default:
		l.level, l.notes = pick(s, lockLevels), s.freshName("edit ")
	}
}
