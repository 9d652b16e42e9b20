package soak

import (
	"fmt"
	"maps"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// Small pools make edits collide: one resource takes what another is giving up.
var (
	subscriptions = []string{armsim.SubscriptionGUID(0), armsim.SubscriptionGUID(1), armsim.SubscriptionGUID(2), armsim.SubscriptionGUID(3), armsim.SubscriptionGUID(4)}
	principals    = []string{armsim.PrincipalID, armsim.OtherCallerID}
	destinations  = []string{"detach", "detach", "keep", armsim.GroupID(quarantine)}
)

// Top is the first of Azure's six levels.
const mostGroups = 5

// An edit changes the model, and does nothing where it does not apply.
type edit func(*sequence)

var edits = map[string]edit{
	"add a group":            (*sequence).addGroup,
	"remove a group":         (*sequence).removeGroup,
	"rename a group":         func(s *sequence) { s.groups[s.anyGroup()].displayName = s.freshName("Name ") },
	"re-parent a group":      (*sequence).reparent,
	"move a subscription":    (*sequence).move,
	"rehome a subscription":  func(s *sequence) { s.rehome(pick(s, subscriptions)) },
	"release a subscription": func(s *sequence) { s.release(pick(s, subscriptions)) },
	"shift the associations": func(s *sequence) {
		shift(s, s.associations, func(a *association) *string { return &a.subscription })
	},
	"rename an association": func(s *sequence) { renameKey(s, s.associations, "p") },
	"add a grant":           (*sequence).addRoleAssignment,
	"remove a grant":        func(s *sequence) { delete(s.grants, pickKey(s, s.grants)) },
	"regrant":               (*sequence).regrant,
	"shift the grants":      func(s *sequence) { shift(s, s.grants, func(g *grant) *access { return &g.access }) },
	"rename a grant":        func(s *sequence) { renameKey(s, s.grants, "g") },
	"edit a role":           func(s *sequence) { s.roles[pickKey(s, s.roles)] = s.freshName("Microsoft.Compute/kind") + "/read" },
	"edit a rule":           func(s *sequence) { s.definitions[pickKey(s, s.definitions)] = s.freshName("Microsoft.Storage/kind") },
	"edit the set":          (*sequence).editSet,
	"edit an assignment":    (*sequence).editAssignment,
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
		aliased: s.oneIn(2), groups: map[string]*group{}, associations: map[string]*association{}, grants: map[string]*grant{},
		roles:       map[string]string{customRole: "*/read"},
		definitions: map[string]string{"disks": "Microsoft.Compute/disks", "vaults": "Microsoft.KeyVault/vaults"},
		members:     []member{{"disks", "Team"}, {"disks", "Cost"}},
		assignments: map[string]*assignment{},
	}
	for n := range 3 {
		s.addGroup()
		s.addRoleAssignment()
		s.rehome(subscriptions[n])
	}
	s.editAssignment()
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

// homes are the groups that an association may name.
func (s *sequence) homes() []string {
	return append(slices.DeleteFunc(sortedKeys(s.groups), func(name string) bool { return s.groups[name].listed }), top, quarantine)
}

func (s *sequence) move() {
	if a := s.associations[pickKey(s, s.associations)]; a != nil {
		a.group = pick(s, s.homes())
	}
}

func (s *sequence) release(subscription string) {
	maps.DeleteFunc(s.associations, func(_ string, a *association) bool { return a.subscription == subscription })
	for _, g := range s.groups {
		g.subscriptions = slices.DeleteFunc(g.subscriptions, func(other string) bool { return other == subscription })
	}
}

// rehome hands a subscription to a list or to a new association.
func (s *sequence) rehome(subscription string) {
	s.release(subscription)
	if g := s.groups[s.anyGroup()]; g.listed {
		g.subscriptions = append(g.subscriptions, subscription)
		return
	}
	s.associations[s.freshName("p")] = &association{subscription, pick(s, s.homes()), pick(s, destinations)}
}

// shift passes each resource's value to the one before it, as taking an item off a count list does. Half the time the
// first value goes round to the last resource, which for two is a swap.
func shift[R any, V comparable](s *sequence, resources map[string]*R, value func(*R) *V) {
	names := sortedKeys(resources)
	for i := 1; i < len(names); i++ {
		before, after := value(resources[names[i-1]]), value(resources[names[i]])
		*before, *after = *after, *before
	}
	if len(names) > 1 && s.oneIn(2) {
		delete(resources, names[len(names)-1])
	}
}

// renameKey writes no moved block, so Terraform destroys one resource and creates another.
func renameKey[R any](s *sequence, resources map[string]*R, prefix string) {
	if name := pickKey(s, resources); name != "" {
		resources[s.freshName(prefix)] = resources[name]
		delete(resources, name)
	}
}

func (s *sequence) unusedAccess() access {
	subscription := armsim.SubscriptionID(subscriptions[0])
	for {
		candidate := access{
			scope:     pick(s, []string{s.anyGroup(), top, subscription, subscription + "/resourceGroups/files"}),
			role:      pick(s, []string{pickKey(s, s.roles), armsim.ReaderRole}),
			principal: pick(s, principals),
		}
		if !slices.ContainsFunc(slices.Collect(maps.Values(s.grants)), func(g *grant) bool { return g.access == candidate }) {
			return candidate
		}
	}
}

func (s *sequence) addRoleAssignment() {
	if len(s.grants) < 8 {
		s.grants[s.freshName("g")] = &grant{s.unusedAccess(), "first"}
	}
}

func (s *sequence) regrant() {
	switch g := s.grants[pickKey(s, s.grants)]; {
	case g == nil:
	case s.oneIn(3):
		g.description = s.freshName("edit ")
	default:
		g.access = s.unusedAccess()
	}
}

func (s *sequence) editSet() {
	if len(s.members) > 1 && s.oneIn(2) {
		s.members = s.members[1:]
	} else {
		s.members = append(s.members, member{pickKey(s, s.definitions), s.freshName("Tag")})
	}
	s.random.Shuffle(len(s.members), func(i, j int) { s.members[i], s.members[j] = s.members[j], s.members[i] })
}

func (s *sequence) editAssignment() {
	name := pickKey(s, s.assignments)
	switch a := s.assignments[name]; {
	case a == nil || s.oneIn(4):
		s.assignments[s.freshName("a")] = &assignment{group: s.anyGroup(), enforce: true, identity: s.oneIn(2)}
	case s.oneIn(4):
		delete(s.assignments, name)
	case s.oneIn(3):
		a.definition = pick(s, append(sortedKeys(s.definitions), ""))
	default:
		a.enforce, a.identity = !a.enforce, s.oneIn(2)
	}
}
