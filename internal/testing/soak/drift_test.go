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
	"delete a grant": func(s *sequence) {
		if g := pick(s, s.tenant.RoleAssignments()); g.Name != "" {
			s.tenant.RemoveRoleAssignment(g.Name)
		}
	},
	"edit a role": func(s *sequence) {
		if role := pick(s, s.tenant.CustomRoles()); role.ID != "" {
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
	"delete an assignment": func(s *sequence) {
		if id := s.anyPolicy("/policyAssignments/"); id != "" {
			s.tenant.RemovePolicy(id)
		}
	},
}

// standingGroups are configured and exist.
func (s *sequence) standingGroups() []string {
	return slices.DeleteFunc(sortedKeys(s.groups), func(name string) bool { return s.tenant.ParentOf(name) == "" })
}

func (s *sequence) anyPolicy(kind string) string {
	return pick(s, slices.DeleteFunc(s.tenant.Policies(), func(id string) bool { return !strings.Contains(id, kind) }))
}

func (s *sequence) editPolicy(kind, value string, path ...string) {
	if id := s.anyPolicy(kind); id != "" {
		if err := s.tenant.EditPolicy(id, value, path...); err != nil {
			s.t.Fatal(err)
		}
	}
}
