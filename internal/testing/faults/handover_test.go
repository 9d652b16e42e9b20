package faults

import (
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestPuttingAPrincipalFirstInACountListTakesTwoAppliesAtMost(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		principals := f.addPrincipals(51)
		const config = `
locals { principals = %s }

resource "azscope_role_assignment" "this" {
  count              = length(local.principals)
  scope              = %q
  role_definition_id = %q
  principal_id       = local.principals[count.index]
}`
		f.Write(config, list(principals[1:]...), armsim.GroupID(top), armsim.ReaderRole)
		f.Apply()

		f.Write(config, list(principals...), armsim.GroupID(top), armsim.ReaderRole)
		f.applyAtMostTwice(func() {
			assigned := f.principalsWith(armsim.ReaderRole, top)
			for _, id := range principals[1:] {
				if !slices.Contains(assigned, id) {
					t.Errorf("principal %s stays configured, but an apply left it without its role", id)
				}
			}
		}).ExpectWarning("for_each", "moved")
		f.expectPrincipals(armsim.ReaderRole, top, principals...)
		f.Plan().ExpectEmpty().ExpectNoWarning()
	})
}

func TestRenamingTheKeysOfManyPolicyAssignmentsLeavesNoneDeleted(t *testing.T) {
	inManyOrders(t, func(t *testing.T) { renameKeys(t, estate{kinds: []*kind{policyAssignment}, count: 60}) })
}

func TestRenamingAKeyLeavesNoKindOfObjectDeleted(t *testing.T) {
	inManyOrders(t, func(t *testing.T) { renameKeys(t, oneOfEach(everyKind...)) })
}

func renameKeys(t *testing.T, e estate) {
	f := start(t, armsim.Instant())
	f.build(e)
	before := f.census()

	e.keyPrefix = "renamed-"
	f.allowWarningsOfGivingUp()
	f.AllowWarning("will move from")
	f.Write(e.String())
	first := f.applyAtMostTwice(func() {
		after := f.census()
		if missing := slices.DeleteFunc(slices.Clone(before), func(name string) bool { return slices.Contains(after, name) }); len(missing) > 0 {
			t.Errorf("an apply left %d objects deleted: %v", len(missing), missing)
		}
	})
	f.expectForEachKind(e.kinds, first.Warnings, "for_each", "moved")
	f.expectInAzure(f.objects())
	f.Plan().ExpectEmpty().ExpectNoWarning()
}

// census names what the tenant holds, without the GUIDs that change when a role or role assignment is created again.
func (f fixture) census() []string {
	names := f.tenant.Policies()
	for _, g := range f.tenant.Groups() {
		names = append(names, "management group "+g.Name)
		for _, id := range g.Subscriptions {
			names = append(names, "subscription "+id+" in "+g.Name)
		}
	}
	for _, task := range f.tenant.RemediationTasks() {
		names = append(names, task.ID)
	}
	for _, l := range f.tenant.Locks() {
		names = append(names, l.ID())
	}
	for _, role := range f.tenant.CustomRoles() {
		names = append(names, "role "+role.Name)
	}
	for _, assignment := range f.tenant.RoleAssignments() {
		names = append(names, "role assignment of "+assignment.PrincipalID)
	}
	return names
}
