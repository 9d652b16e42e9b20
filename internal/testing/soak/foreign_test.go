package soak

import (
	"fmt"
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// theirs names each object that belongs to others.
const theirs = "theirs"

var (
	foreignAccess = []access{
		{top, armsim.ReaderRole, armsim.PrincipalID},
		{armsim.SubscriptionID(subscriptions[0]), armsim.ReaderRole, armsim.OtherCallerID},
	}
	foreignPolicyAssignment = policyAssignment{name: theirs, group: top}
	foreignLock             = lock{theirs, lockScopes[0], "CanNotDelete", "Theirs"}
)

// seedTenant adds what is there before Terraform, none of which it may write.
func (s *sequence) seedTenant() {
	s.tenant.AddGroup(top, "")
	for _, name := range []string{landing, quarantine, theirs} {
		s.tenant.AddGroup(name, top)
	}
	s.tenant.SetDefaultGroup(landing)
	for _, subscription := range subscriptions {
		s.tenant.Place(subscription, landing)
	}

	s.tenant.AddRole(armsim.Role{Name: theirs, AssignableScopes: []string{scopeID(top)}, Permissions: []armsim.Permission{{Actions: []string{"*/read"}}}})
	for _, a := range foreignAccess {
		s.tenant.AddRoleAssignment(armsim.RoleAssignment{
			Scope: scopeID(a.scope), RoleID: a.role, PrincipalID: a.principal,
			Condition: "@Resource[Microsoft.Storage/storageAccounts:name] StringEquals 'reports'", ConditionVersion: "2.0",
		})
	}
	s.letPipelineWriteSettings()
	// A plan reads the tenant's default group at the root.
	s.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: scopeID(armsim.TenantID), RoleID: armsim.ReaderRole, PrincipalID: pipeline})

	definition, set := authorizationID(top, "policyDefinitions", theirs), authorizationID(top, "policySetDefinitions", theirs)
	s.putOutside(definition, `{"mode":"All","policyRule":{"if":{"field":"type","equals":"x"},"then":{"effect":"audit"}}}`)
	s.putOutside(set, fmt.Sprintf(`{"policyDefinitions":[{"policyDefinitionId":%q,"policyDefinitionReferenceId":%q}]}`, definition, theirReference))
	s.putOutside(foreignPolicyAssignment.id(), fmt.Sprintf(`{"policyDefinitionId":%q}`, set))
	s.putOutside(foreignExemption.id(), fmt.Sprintf(`{"policyAssignmentId":%q,"exemptionCategory":"Waiver"}`, foreignPolicyAssignment.id()))
	s.putLockOutside(foreignLock)
	s.foreign = s.stored()
}

func (s *sequence) putOutside(id, properties string) {
	if _, err := s.tenant.Do(armsim.OtherCallerID, http.MethodPut, id, `{"properties":`+properties+`}`); err != nil {
		s.t.Fatal(err)
	}
}

func (s *sequence) putLockOutside(l lock) {
	s.putOutside(l.id(), fmt.Sprintf(`{"level":%q,"notes":%q}`, l.level, l.notes))
}

// askForAForeignObject makes the next apply fail. Half the time it edits a resource, which must then keep what it has.
func (s *sequence) askForAForeignObject() {
	switch s.random.IntN(7) {
	case 0:
		s.roles[theirs] = "*/write"
	case 1:
		askFor(s, s.policyAssignments, pick(s, s.policyAssignments.items), foreignPolicyAssignment)
	case 2:
		askFor(s, s.locks, pick(s, s.locks.items), foreignLock)
	case 3:
		askFor(s, s.exemptions, pick(s, s.exemptions.items), foreignExemption)
	default:
		askFor(s, s.roleAssignments, s.anyOrdinaryRoleAssignment(), roleAssignment{pick(s, foreignAccess), "mine"})
	}
}

func askFor[T comparable](s *sequence, in *instances[T], edited *T, wanted T) {
	if edited != nil && s.oneIn(2) {
		*edited = wanted
	} else {
		in.add(s, wanted)
	}
}

// withdrawForeignObjects takes back what askForAForeignObject asked for.
func (s *sequence) withdrawForeignObjects() {
	delete(s.roles, theirs)
	s.policyAssignments.removeIf(func(a *policyAssignment) bool { return a.name == theirs })
	s.exemptions.removeIf(func(x *exemption) bool { return x.name == theirs })
	s.locks.removeIf(func(l *lock) bool { return l.name == theirs })
	s.roleAssignments.removeIf(func(a *roleAssignment) bool { return s.foreign[a.object()] != "" })
}

func (s *sequence) checkForeignObjects() {
	stored := s.stored()
	for o, id := range s.foreign {
		if stored[o] != id {
			s.t.Errorf("foreign object %s is gone", o)
		}
		for _, write := range s.tenant.Writes() {
			if endsIn(write.Path, id) {
				s.t.Errorf("foreign object %s was written: %s", o, write)
			}
		}
	}
}
