package archetypes_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	guardrailsFile    = "guardrails.alz_policy_set_definition.yaml"
	guardrailsAddress = `module.zone.azscope_policy_set_definition.this["contoso/Guardrails"]`
)

// deployKeyed gives each of the set's references an ID, as Microsoft's libraries do, and deploys it over the subscription.
func (s site) deployKeyed() {
	s.t.Helper()
	s.editLibrary(guardrailsFile, "- {policyDefinitionId", "- {policyDefinitionReferenceId: legacy, policyDefinitionId")
	s.configure(governed("corp"), "corp", "")
	s.Apply()
	s.tenant.Settle()
}

// This has the shape of the step from platform/alz 2025.09.3 to 2026.01.0: a set mends the spelling of a parameter and of
// the reference that uses it.
func TestAnUpgradeThatRenamesAParameterAppliesInPlace(t *testing.T) {
	onEachTenant(t, func(t *testing.T, s site) {
		s.deployKeyed()
		s.editLibrary(guardrailsFile, "    owner: {type", "    team: {type", "parameters('owner')", "parameters('team')", "ReferenceId: owner", "ReferenceId: team")
		since := len(s.tenant.Writes())
		applyWithNoGap(t, s.tenant, s.Workspace, false).ExpectChanges(map[string]string{guardrailsAddress: "update"}).
			ExpectWarning("Removed parameters are kept", "Guardrails", "- owner")
		s.expectNoDelete(since)
		s.tenant.Settle()
		s.Plan().ExpectEmpty()
	})
}

func TestAnUpgradeShowsOnlyTheReferenceThatChanges(t *testing.T) {
	s := newSite(t, armsim.Instant(), acctest.CLI{})
	s.deployKeyed()
	s.editLibrary(guardrailsFile, "  policyDefinitions:\n", "  policyDefinitions:\n    - {policyDefinitionReferenceId: first, policyDefinitionId: "+
		armsim.RequireTagPolicy+", parameters: {tagName: {value: added}}}\n")
	_, printed, _ := strings.Cut(s.Run("plan").ExpectSuccess().Output, "will perform the following actions")
	if !strings.Contains(printed, `"added"`) || slices.ContainsFunc([]string{"Deny-Ports", "Tag-Owner", "Deny-Legacy"}, func(name string) bool { return strings.Contains(printed, name) }) {
		t.Errorf("the plan should show the reference first alone:\n%s", printed)
	}
}

func TestAnUpgradeThatRenamesAnAssignmentLeavesNoGap(t *testing.T) {
	onEachTenant(t, func(t *testing.T, s site) {
		s.deployKeyed()
		s.skipUnlessInstancesAreOrdered()
		s.editLibrary("policy_assignment_legacy.yaml", "No-Legacy", "No-Legacy-2")
		s.editLibrary("archetype_definition_more.yaml", "No-Legacy", "No-Legacy-2")

		since := len(s.tenant.Writes())
		s.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "No-Legacy-2", Status: http.StatusBadRequest, Code: "Refused"})
		s.TryApply().ExpectError("Refused")
		s.expectNoDelete(since)

		s.tenant.ClearFaults()
		s.slowDownNewAssignments()
		applyWithNoGap(t, s.tenant, s.Workspace, false)
	})
}

func TestAnUpgradeThatAzureCannotMakeInPlaceTakesANewName(t *testing.T) {
	s := newSite(t, armsim.Instant(), acctest.CLI{})
	s.deployKeyed()

	// A definition loses a parameter, and the set stops passing it.
	s.editLibrary("policy_definition_owner.yaml", "  parameters:\n    owner: {type: String}\n", "", "[parameters('owner')]", "nobody")
	s.editLibrary(guardrailsFile, "    owner: {type: String, defaultValue: platform}\n", "", "      parameters: {owner: {value: \"[parameters('owner')]\"}}\n", "")
	s.TryPlan().ExpectError("Azure cannot update", `the parameter "owner" is removed`, `deployed_names = { "Tag-Owner" = "Tag-Owner-v2" }`)

	s.AllowWarning("Removed parameters are kept")
	s.configure(governed("corp"), "corp", `deployed_names = { "Tag-Owner" = "Tag-Owner-v2", "Tag-Onwer" = "x" }`)
	s.TryPlan().ExpectError("name no deployed definition or set: Tag-Onwer")

	const renamed = `deployed_names = { "Tag-Owner" = "Tag-Owner-v2"`
	s.configure(governed("corp"), "corp", renamed+" }")
	applyWithNoGap(t, s.tenant, s.Workspace, false).ExpectChanges(map[string]string{
		`module.zone.azscope_policy_definition.this["contoso/Tag-Owner"]`: "replace", guardrailsAddress: "update",
	})

	// The set gains a parameter with no default. Its assignment is created again, and the identity's role follows.
	s.editLibrary(guardrailsFile, "ports: {type", "closed: {type", "parameters('ports')", "parameters('closed')")
	s.editLibrary("policy_assignment_guardrails.yaml", "ports: {value", "closed: {value")
	s.TryPlan().ExpectError("Azure cannot update", `"closed" has no default value`)
	s.configure(governed("corp"), "corp", renamed+`, Guardrails = "Guardrails-v2" }`)
	s.Apply().ExpectWarning("This update deletes and creates", "corp/providers/Microsoft.Authorization/policyAssignments/Guardrails")
	equal(t, "set", assignmentProperty(t, s.tenant, "corp", "Guardrails", "policyDefinitionId"),
		`"`+armsim.GroupID("contoso")+acctest.Authorization+`policySetDefinitions/Guardrails-v2"`)
	operator, _ := s.tenant.Role("[CORP] Operator")
	expectRoleAssignments(t, s.tenant, s.Workspace, "corp/Guardrails "+tagContributor+" corp",
		armsim.PrincipalID+" "+armsim.ReaderRole+" corp", armsim.PrincipalID+" "+operator.ID+" corp")
	equal(t, "left", count(s.tenant), census{Groups: 2, Definitions: 3, Sets: 1, Assignments: 2, Roles: 1, RoleAssignments: 3})
	s.Plan().ExpectEmpty()
}

func TestAnUpgradeThatChangesARolesGUIDFailsInThePlan(t *testing.T) {
	const file = "role_definition_operator.yaml"
	s := newSite(t, armsim.Instant(), acctest.CLI{})
	s.deployKeyed()
	earlier := s.ReadFile("library/" + file)
	s.editLibrary(file, "3485cc09", "4485cc09")
	s.TryPlan().ExpectError(`"[CORP] Operator" cannot get another GUID`, "in a library listed after it")

	s.WriteFile("later/"+file, earlier)
	s.WriteFile("main.tf", strings.Replace(s.ReadFile("main.tf"), `abspath("library")`, `abspath("library"), abspath("later")`, 1))
	s.Plan().ExpectEmpty()
}
