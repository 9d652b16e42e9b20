package soak

import (
	"slices"
	"strings"
)

// drifts change the tenant behind Terraform's back.
var drifts = map[string]edit{
	"move a subscription": func(s *sequence) {
		s.tenant.Place(pick(s, subscriptions), pick(s, append(s.standingGroups(), top, landing)))
	},
	"rename a group": func(s *sequence) {
		if name := pick(s, s.standingGroups()); name != "" {
			s.tenant.RenameGroup(name, "Drifted")
		}
	},
	"re-parent a group": func(s *sequence) {
		if name := pick(s, s.standingGroups()); name != "" {
			s.tenant.AddGroup(name, top)
		}
	},
	"delete a role assignment": func(s *sequence) {
		if id := s.anyMade("/roleAssignments/"); id != "" {
			s.tenant.RemoveRoleAssignment(id)
		}
	},
	"edit a role": func(s *sequence) {
		if role, exists := s.tenant.Role(customRole); exists {
			role.Permissions[0].Actions = []string{"*"}
			s.tenant.AddRole(role)
		}
	},
	"edit a rule": func(s *sequence) {
		s.editPolicy("/policyDefinitions/", `["[parameters('tag')]"]`, "properties", "policyRule", "if", "in")
	},
	"stop enforcing": func(s *sequence) {
		s.editPolicy("/policyAssignments/", `"DoNotEnforce"`, "properties", "enforcementMode")
	},
	"touch the set": func(s *sequence) { s.editPolicy("/policySetDefinitions/", "") },
	"delete a policy assignment": func(s *sequence) {
		if id := s.anyMade("/policyAssignments/"); id != "" {
			s.tenant.RemovePolicy(id)
		}
	},
	"delete an exemption": func(s *sequence) {
		if id := s.anyMade("/policyExemptions/"); id != "" {
			s.tenant.RemovePolicy(id)
		}
	},
	"give the exclusive binding's role": (*sequence).addIntruder,
	"edit the settings":                 (*sequence).flipSettingsOutside,
	"purge the tasks":                   (*sequence).purgeTasks,
	"edit a lock": func(s *sequence) {
		if id := s.anyMade("/locks/"); id != "" {
			s.putOutside(id, `{"level":"ReadOnly","notes":"Drifted"}`)
		}
	},
	"delete a lock": func(s *sequence) {
		if id := s.anyMade("/locks/"); id != "" {
			s.tenant.RemoveLock(id)
		}
	},
}

// standingGroups are configured and exist.
func (s *sequence) standingGroups() []string {
	return slices.DeleteFunc(sortedKeys(s.groups), func(name string) bool { return s.tenant.ParentOf(name) == "" })
}

// anyMade gives the ID of an object of one kind that Terraform made, but never the pipeline's access.
func (s *sequence) anyMade(kind string) string {
	made := s.made()
	delete(made, ownerAccess.object())
	return made[pick(s, slices.DeleteFunc(sortedKeys(made), func(o object) bool { return !strings.Contains(made[o], kind) }))]
}

func (s *sequence) editPolicy(kind, value string, path ...string) {
	if id := s.anyMade(kind); id != "" {
		if err := s.tenant.EditPolicy(id, value, path...); err != nil {
			s.t.Fatal(err)
		}
	}
}
