package armsim

import (
	"slices"
	"strings"
	"time"
)

// everything is the index that lists all the rows of a table, where one is kept.
const everything = "*"

// store is all that the tenant holds. It knows nothing of HTTP.
type store struct {
	groups        *table[*group]
	subscriptions *table[*subscription]
	settings      *settings // nil until written
	operations    operations
	visits        map[string][]string // by subscription

	principals   map[string]Principal
	roles        *table[*Role]
	grants       *table[*RoleAssignment]
	grantHistory []RoleAssignmentEvent
	locks        *table[*lock]
	removed      map[string]scope // resource groups and resources; all others are taken to exist

	policies map[policyKind]*table[*policy]

	changes       map[string][]change  // by node
	denials       map[string]time.Time // until when, by node or principal
	laggingWrites int
}

func newStore(b *Behaviour) *store {
	s := &store{
		groups:        newTable[*group](b),
		subscriptions: newTable[*subscription](b),
		operations:    operations{byPath: map[string]*operation{}},
		visits:        map[string][]string{},
		principals:    map[string]Principal{},
		roles:         newTable[*Role](b),
		grants:        newTable[*RoleAssignment](b),
		locks:         newTable[*lock](b),
		removed:       map[string]scope{},
		policies:      map[policyKind]*table[*policy]{},
		changes:       map[string][]change{},
		denials:       map[string]time.Time{},
	}
	s.groups.put(&group{name: TenantID, displayName: "Tenant Root Group", version: 1, updated: time.Now(), updatedBy: OtherCallerID}, nil)
	s.place(newSubscription(SubscriptionGUID(0)), TenantID, nil)
	s.place(newSubscription(SubscriptionGUID(1)), TenantID, nil)
	s.principals[CallerID] = Principal{ID: CallerID, Type: ServicePrincipal}
	s.principals[PrincipalID] = Principal{ID: PrincipalID, Type: GroupPrincipal}
	s.principals[OtherCallerID] = Principal{ID: OtherCallerID, Type: UserPrincipal}
	for _, role := range builtInRoles {
		s.roles.put(role, nil)
	}
	s.seedRoleAssignment(RoleAssignment{Name: CallerRoleAssignment, Scope: GroupID(TenantID), RoleID: OwnerRole, PrincipalID: CallerID})
	for _, kind := range policyKinds {
		s.policies[kind] = newTable[*policy](b)
	}
	s.grantHistory = nil
	clear(s.visits)
	return s
}

func (s *store) settle() {
	s.finishOperations(time.Now().AddDate(1, 0, 0))
	clear(s.changes)
	clear(s.denials)
	clear(s.groups.lagging)
	clear(s.subscriptions.lagging)
	clear(s.roles.lagging)
	clear(s.locks.lagging)
	clear(s.grants.lagging)
	for _, stored := range s.policies {
		clear(stored.lagging)
	}
}

// clearScope deletes what lives at or in a scope that is going away.
func (s *store) clearScope(gone scope) {
	for _, l := range s.locks.in(inNode(gone.node())) {
		if gone.contains(l.scope) {
			s.locks.remove(l.key(), nil)
		}
	}
	for _, grant := range s.grants.in(inNode(gone.node())) {
		if gone.contains(grant.scope) {
			s.removeRoleAssignment(grant, nil)
		}
	}
	for _, stored := range s.policies {
		for _, p := range stored.in(inNode(gone.node())) {
			if gone.contains(p.scope) {
				s.removePolicy(p, nil)
			}
		}
	}
}

// lineage lists the keys of a scope and all that is above it, nearest first and "/" last.
func lineage(s scope, parentOf func(node string) string) []string {
	var keys []string
	for key := s.key; key != s.node() && key != ""; key = key[:strings.LastIndex(key, "/")] {
		keys = append(keys, key)
	}
	for node := s.node(); node != "/"; {
		keys = append(keys, node)
		parent := parentOf(node)
		node = fold(GroupID(parent))
		if parent == "" || slices.Contains(keys, node) { // A cached hierarchy can hold a cycle.
			break
		}
	}
	return append(keys, "/")
}

// The indexes of objects that live at a scope.
func atScope(key string) string { return "at " + key }
func inNode(node string) string { return "in " + node }
