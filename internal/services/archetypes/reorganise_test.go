package archetypes_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// site is a tenant with the module in a workspace, and the default subscription placed beside it.
type site struct {
	*acctest.Workspace
	tenant *armsim.Tenant
	t      *testing.T
}

func newSite(t *testing.T, behaviour armsim.Behaviour, cli acctest.CLI) site {
	t.Helper()
	t.Parallel()
	tenant := acctest.Simulated(t, behaviour)
	s := site{withLibrary(t, tenant.Env(), acctest.Options{CLI: cli}), tenant, t}
	s.AddLandingZoneModule()
	s.WriteFile("library/archetype_definition_more.yaml", `
definitions: {policy_definitions: [Deny-Ports, Deny-Legacy, Tag-Owner], policy_set_definitions: [Guardrails]}
governed:
  policy_assignments: [Guardrails, No-Legacy]
  role_definitions: [Operator]
  archetype_config: {access_control: {Operator: [`+armsim.PrincipalID+`], Reader: [`+armsim.PrincipalID+`]}}`)
	s.WriteFile("library/policy_assignment_legacy.yaml", `
name: No-Legacy
properties: {policyDefinitionId: "${root_scope_resource_id}/providers/Microsoft.Authorization/policyDefinitions/Deny-Legacy"}`)
	return s
}

// onEachTenant runs on every CLI, since the order is Terraform's, and once on the hostile profile.
func onEachTenant(t *testing.T, test func(*testing.T, site)) {
	t.Helper()
	t.Parallel()
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) { test(t, newSite(t, armsim.Instant(), cli)) })
	}
	t.Run("hostile", func(t *testing.T) { test(t, newSite(t, armsim.Hostile(), acctest.CLI{})) })
}

// configure takes the groups under contoso, the subscription's group, and more arguments for the module.
func (s site) configure(groups, holder, arguments string) {
	s.Write(moduleCall+`
resource "azscope_management_group_subscription_association" "this" {
  subscription_id     = "`+armsim.DefaultSubscription+`"
  management_group_id = module.zone.management_group_ids[%q]
}`, `hierarchy = { contoso = { archetypes = ["definitions"] }, `+groups+" }\n"+arguments, holder)
}

func governed(name string) string {
	return fmt.Sprintf(`%s = { parent = "contoso", archetypes = ["governed"] }`, name)
}

// useModule swaps the module's files, as a user who upgrades their copy does.
func (s site) useModule(from string) {
	s.t.Helper()
	to := filepath.Join(s.Dir, "landing-zone")
	if err := os.RemoveAll(to); err != nil {
		s.t.Fatal(err)
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		s.t.Fatal(err)
	}
}

// editLibrary replaces each old string in a file with the new one after it.
func (s site) editLibrary(file string, oldThenNew ...string) {
	s.t.Helper()
	content := s.ReadFile("library/" + file)
	for pair := range slices.Chunk(oldThenNew, 2) {
		if !strings.Contains(content, pair[0]) {
			s.t.Fatalf("%s lacks %s", file, pair[0])
		}
		content = strings.ReplaceAll(content, pair[0], pair[1])
	}
	s.WriteFile("library/"+file, content)
}

// skipUnlessInstancesAreOrdered is for what rests on the data source in order.tf, which Terraform 1.3 does not wait for.
func (s site) skipUnlessInstancesAreOrdered() {
	s.t.Helper()
	if strings.Contains(s.Run("version").Output, "Terraform v1.3.") {
		s.t.Skip("Terraform 1.3 holds no delete back for a data source")
	}
}

func (s site) expectNoDelete(since int) {
	s.t.Helper()
	writes := s.tenant.Writes()[since:]
	if at := slices.IndexFunc(writes, func(write armsim.Request) bool { return write.Method == http.MethodDelete }); at >= 0 {
		s.t.Errorf("%s was sent", writes[at])
	}
}

func TestReplacingAGroupAssignsThenMovesThenRemoves(t *testing.T) {
	onEachTenant(t, func(t *testing.T, s site) {
		s.configure(governed("old"), "old", "")
		s.Apply()

		// A custom role that is assignable only at the old group blocks the move.
		role, _ := s.tenant.Role("[OLD] Operator")
		blocker := s.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: subscription, RoleID: role.ID, PrincipalID: armsim.PrincipalID})
		s.AllowWarning("Moving from old to new")
		s.AllowWarning("[OLD] Operator")
		s.configure(governed("new"), "new", "")
		since := len(s.tenant.Writes())
		s.TryApply().ExpectError(armsim.DefaultSubscription, role.ID)
		s.expectNoDelete(since)
		equal(t, "parent after the refusal", s.tenant.ParentOf(armsim.DefaultSubscription), "old")

		// The next apply finishes, and one that meets no refusal does it all.
		s.tenant.RemoveRoleAssignment(blocker.Name)
		s.tenant.Settle()
		applyWithNoGap(t, s.tenant, s.Workspace, false)
		s.configure(governed("newer"), "newer", "")
		applyWithNoGap(t, s.tenant, s.Workspace, false).AllowWarning("Moving from new to newer")
		equal(t, "parent", s.tenant.ParentOf(armsim.DefaultSubscription), "newer")
		equal(t, "left", count(s.tenant), census{Groups: 2, Definitions: 3, Sets: 1, Assignments: 2, Roles: 1, RoleAssignments: 3})
	})
}

func TestInsertingALevelLeavesNoGap(t *testing.T) {
	onEachTenant(t, func(t *testing.T, s site) {
		s.configure(governed("corp"), "corp", "")
		s.skipUnlessInstancesAreOrdered()
		s.Apply()

		// The archetype goes up to the new level, and no subscription moves, so nothing outside the module sets the order.
		s.WriteFile("moved.tf", `moved {
  from = module.zone.azscope_management_group.level_2["corp"]
  to   = module.zone.azscope_management_group.level_3["corp"]
}`)
		s.configure(governed("zones")+`, corp = { parent = "zones" }`, "corp", "")
		s.slowDownNewAssignments()
		applyWithNoGap(t, s.tenant, s.Workspace, true)
		equal(t, "parent", s.tenant.ParentOf("corp"), "zones")
	})
}

func TestReplacingAGroupThatHoldsGroupsTakesTwoApplies(t *testing.T) {
	s := newSite(t, armsim.Instant(), acctest.CLI{})
	const child = `, corp = { parent = "%s" }`
	s.configure(governed("old")+fmt.Sprintf(child, "old"), "corp", "")
	s.Apply()

	s.AllowWarning("Moving from old to new")
	s.configure(governed("new")+fmt.Sprintf(child, "new"), "corp", "")
	s.TryPlan().ExpectError("corp would move before new has its policy and access", "Add new in one apply")

	s.configure(governed("old")+", "+governed("new")+fmt.Sprintf(child, "old"), "corp", "")
	s.Apply()
	s.configure(governed("new")+fmt.Sprintf(child, "new"), "corp", "")
	applyWithNoGap(t, s.tenant, s.Workspace, false)
}

func TestStateOfTheFirstModulePlansEmptyAndGetsTheOrder(t *testing.T) {
	t.Parallel()
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			s := newSite(t, armsim.Instant(), cli)
			// With an ID for every reference, the set takes the keyed form, where the first module sent an array.
			s.editLibrary("guardrails.alz_policy_set_definition.yaml", "- {policyDefinitionId", "- {policyDefinitionReferenceId: legacy, policyDefinitionId")
			s.useModule("testdata/first-module")
			s.configure(governed("old"), "old", "")
			s.Apply()
			s.useModule(acctest.Repository("examples", "landing-zone"))
			s.Plan("-detailed-exitcode").ExpectEmpty()

			s.AllowWarning("Moving from old to new")
			s.configure(governed("new"), "new", "")
			s.TryPlan().ExpectError("would remove assignments before it makes the new ones", "-refresh-only")

			s.configure(governed("old"), "old", "")
			s.Apply("-refresh-only")
			s.configure(governed("new"), "new", "")
			applyWithNoGap(t, s.tenant, s.Workspace, false)
		})
	}
}

// The first module removed before it assigned, so this shows that the other tests can fail.
func TestTheHistoryShowsAGap(t *testing.T) {
	s := newSite(t, armsim.Instant(), acctest.CLI{})
	s.useModule("testdata/first-module")
	s.configure(governed("old"), "old", "")
	s.Apply()
	s.configure(governed("new"), "new", "")
	if firstGap(t, s.tenant, false, func() { s.Apply().AllowWarning("Moving from old to new") }) == "" {
		t.Error("no gap was found")
	}
}
