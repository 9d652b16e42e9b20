package soak

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// object names something in the same way in the model and in the tenant, by what Azure allows only one of.
type object string

func objectAt(id string) object { return object(strings.ToLower(id)) }

func roleObject(name string) object { return object("role " + name) }

func associationObject(subscription, group string) object {
	return object("subscription " + subscription + " in " + group)
}

func (a access) object() object {
	return object(fmt.Sprintf("role assignment of %s to %s at %s", a.role, a.principal, objectAt(scopeID(a.scope))))
}

func (a policyAssignment) id() string { return authorizationID(a.group, "policyAssignments", a.name) }

func (l lock) id() string { return authorizationID(l.scope, "locks", l.name) }

// accessOf puts a real role assignment in the model's terms.
func (s *sequence) accessOf(a armsim.RoleAssignment) access {
	given := access{scope: a.Scope, role: a.RoleID, principal: a.PrincipalID}
	if role, _ := s.tenant.Role(a.RoleID); !role.BuiltIn {
		given.role = customRole
	}
	return given
}

// configured gives each object that the configuration asks for, and the address of the resource that does.
func (e *estate) configured() map[object]string {
	addresses := map[object]string{objectAt(authorizationID(top, "policySetDefinitions", setName)): e.address(setType, setName)}
	for name, g := range e.groups {
		addresses[objectAt(scopeID(name))] = e.address(groupType, name)
		for _, subscription := range g.subscriptions {
			addresses[associationObject(subscription, name)] = e.address(groupType, name)
		}
	}
	for name := range e.roles {
		addresses[roleObject(name)] = e.address(roleType, name)
	}
	for name := range e.definitions {
		addresses[objectAt(authorizationID(top, "policyDefinitions", name))] = e.address(definitionType, name)
	}
	for address, a := range e.associations.byAddress() {
		addresses[associationObject(a.subscription, a.group)] = address
	}
	for address, a := range e.roleAssignments.byAddress() {
		addresses[a.object()] = address
	}
	for address, b := range e.bindings {
		for _, a := range b.accesses() {
			addresses[a.object()] = address
		}
	}
	for address, a := range e.policyAssignments.byAddress() {
		addresses[objectAt(a.id())] = address
	}
	for address, x := range e.exemptions.byAddress() {
		addresses[objectAt(x.id())] = address
	}
	for address, t := range e.tasks.byAddress() {
		addresses[objectAt(t.id())] = address
	}
	for address, l := range e.locks.byAddress() {
		addresses[objectAt(l.id())] = address
	}
	return addresses
}

// stored gives each object in the tenant, and the end of its ID.
func (s *sequence) stored() map[object]string {
	ids := map[object]string{}
	for _, id := range s.tenant.Policies() {
		ids[objectAt(id)] = id
	}
	for _, t := range s.tenant.RemediationTasks() {
		ids[objectAt(t.ID)] = t.ID
	}
	for id := range s.storedLocks() {
		ids[objectAt(id)] = id
	}
	for _, g := range s.tenant.Groups() {
		ids[objectAt(scopeID(g.Name))] = scopeID(g.Name)
	}
	for _, role := range s.tenant.CustomRoles() {
		ids[roleObject(role.Name)] = "/roleDefinitions/" + role.ID
	}
	for _, a := range s.tenant.RoleAssignments() {
		if a.PrincipalID != intruder { // It is neither Terraform's nor to be left alone.
			ids[s.accessOf(a).object()] = "/roleAssignments/" + a.Name
		}
	}
	return ids
}

// made is stored without what belongs to others.
func (s *sequence) made() map[object]string {
	ids := s.stored()
	maps.DeleteFunc(ids, func(o object, _ string) bool { return s.foreign[o] != "" })
	return ids
}

// snapshot is the state and the tenant at one moment.
type snapshot struct {
	state map[string]acctest.Instance
	ids   map[object]string
	// present also has each subscription in its group, which has no ID of its own.
	present map[object]bool
	// held gives the object whose ID each resource has, by address.
	held map[string]object
	runs map[task]int
}

func (s *sequence) snapshot() snapshot {
	taken := snapshot{state: s.workspace.State(), ids: s.stored(), present: map[object]bool{}, held: map[string]object{}, runs: s.runs()}
	for o, id := range taken.ids {
		taken.present[o] = true
		for address, instance := range taken.state {
			if endsIn(instance.Text("id"), id) {
				taken.held[address] = o
			}
		}
	}
	for _, subscription := range subscriptions {
		taken.present[associationObject(subscription, s.tenant.ParentOf(subscription))] = true
	}
	return taken
}

// endsIn reports whether an ID from state, or a request's path, is that of a stored object.
func endsIn(recorded, end string) bool {
	id, _, _ := strings.Cut(recorded, "|")
	return strings.HasSuffix(strings.ToLower(id), strings.ToLower(end))
}

// holders lists the address of each resource that records an ID.
func holders(state map[string]acctest.Instance, end string) (addresses []string) {
	for address, instance := range state {
		for _, id := range append(slices.Concat(leftovers(instance), boundIDs(instance)), instance.Text("id")) {
			if endsIn(id, end) {
				addresses = append(addresses, address)
			}
		}
	}
	slices.Sort(addresses)
	return addresses
}

func leftovers(instance acctest.Instance) (ids []string) {
	_ = json.Unmarshal(instance.Attributes["leftover_ids"], &ids) // Only role assignments and bindings have any.
	return ids
}
