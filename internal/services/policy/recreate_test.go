package policy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const recreatedID = platform + assignments + "a"

// deployRecreatable applies an assignment of the definition "one", with a role for its identity, and then opts in.
func (f fixture) deployRecreatable() {
	f.t.Helper()
	for _, name := range []string{"one", "two"} {
		f.put(platform+definitions+name, `{"properties":{"displayName":"Plain","policyRule":%s}}`, plainRule)
	}
	f.tenant.Settle()
	f.Write(`
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "Platform"
  policy_definition_id = "` + platform + definitions + `one"
  location             = "westeurope"
  # option
  identity { type = "SystemAssigned" }
  lifecycle { create_before_destroy = true }
}
resource "azscope_role_assignment" "a" {
  scope              = "` + platform + `"
  role_definition_id = "` + armsim.ReaderRole + `"
  principal_id       = azscope_policy_assignment.a.identity[0].principal_id
  principal_type     = "ServicePrincipal"
}`)
	f.Apply()
	f.edit("# option", "allow_recreate = true")
}

// expectAssigned fails the test unless the assignment applies the definition, and its present identity alone has the role.
func (f fixture) expectAssigned(definition string) {
	f.t.Helper()
	f.expectStored(recreatedID, definitions+definition)
	principal := f.stored(recreatedID).Get("identity", "principalId").Text()
	if held := f.tenant.RoleAssignmentsAt(platform); len(held) != 1 || held[0].PrincipalID != principal {
		f.t.Errorf("the role assignments are %v, want one for %s", held, principal)
	}
}

func TestAllowRecreateChangesAnAssignmentUnderItsName(t *testing.T) {
	t.Parallel()
	for name, behaviour := range map[string]armsim.Behaviour{"instant": armsim.Instant(), "hostile": armsim.Hostile()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, behaviour, acctest.Options{})
			f.deployRecreatable()
			f.tenant.Settle()
			f.Plan("-refresh=false").ExpectEmpty()
			const exemption = subscription + "/providers/Microsoft.Authorization/policyExemptions/e"
			f.put(exemption, `{"properties":{"policyAssignmentId":%q,"exemptionCategory":"Waiver"}}`, recreatedID)
			f.tenant.Settle()

			f.edit("/one", "/two")
			f.Apply().ExpectChanges(all("update", assignmentAddress, "azscope_role_assignment.a")).
				ExpectWarning("This update deletes and creates", "policy_definition_id changes", "Enforcement lapses", exemption)
			f.expectAssigned("two")

			f.tenant.Settle()
			f.edit("westeurope", "northeurope")
			f.Apply().ExpectWarning("This update deletes and creates", "location changes")
			f.expectAssigned("two")
			f.expectStored(recreatedID, "northeurope")
			f.tenant.Settle()
			f.Plan().ExpectEmpty()
		})
	}
}

func TestAnUnknownDefinitionThatTurnsOutEqualRecreatesNothing(t *testing.T) {
	f := start(t)
	f.deployRecreatable()
	f.WriteFile("late.tf", `resource "azscope_management_group" "late" {}`)
	f.edit(`/one"`, `/one${substr(azscope_management_group.late.id, 0, 0)}"`)
	f.tenant.ResetLog()
	f.Apply().ExpectWarning("This update may delete and create", "not known until apply")
	for _, write := range f.tenant.Writes() {
		if strings.Contains(write.Path, acctest.Authorization) {
			t.Errorf("%s was sent", write)
		}
	}
}

func TestAFailedRecreationLeavesSoundState(t *testing.T) {
	refusal := armsim.Fault{Method: http.MethodPut, Path: recreatedID, Status: http.StatusBadRequest, Code: "Refused"}
	t.Run("the old one is put back", func(t *testing.T) {
		f := start(t)
		f.deployRecreatable()
		once := refusal
		once.Times = 1
		f.tenant.Inject(once)
		f.edit("/one", "/two")
		f.TryApply().AllowWarning("deletes and creates").ExpectError("Refused", "has been put back")
		f.expectStored(recreatedID, definitions+"one")

		f.edit("/two", "/one")
		f.Apply("-refresh=false").ExpectChanges(all("update", "azscope_role_assignment.a"))
		f.expectAssigned("one")
	})
	t.Run("or else the next plan creates it", func(t *testing.T) {
		f := start(t)
		f.deployRecreatable()
		f.tenant.Inject(refusal)
		f.edit("/one", "/two")
		f.TryApply().AllowWarning("deletes and creates").ExpectError("Refused", "missing until you apply again")
		f.tenant.ClearFaults()
		f.Apply().ExpectChanges(map[string]string{assignmentAddress: "create", "azscope_role_assignment.a": "update"})
		f.expectAssigned("two")
	})
	t.Run("a refused delete changes nothing", func(t *testing.T) {
		f := start(t)
		f.deployRecreatable()
		f.tenant.Inject(armsim.Fault{Method: http.MethodDelete, Path: recreatedID, Status: http.StatusBadRequest, Code: "Refused"})
		f.edit("/one", "/two")
		f.TryApply().AllowWarning("deletes and creates").ExpectError("Refused")
		f.expectAssigned("one")
		f.ExpectAttributes(assignmentAddress, map[string]string{"policy_definition_id": platform + definitions + "one"})
	})
}

// A kill leaves the state that the apply began with, and the tenant as it was after the delete or the create.
func TestARecreationThatWasKilledIsFinishedByTheNextApply(t *testing.T) {
	for _, after := range []string{http.MethodDelete, http.MethodPut} {
		t.Run("after the "+after, func(t *testing.T) {
			f := start(t)
			f.deployRecreatable()
			f.edit("/one", "/two")
			f.call(http.MethodDelete, recreatedID, "")
			if after == http.MethodPut {
				f.put(recreatedID, `{"location":"westeurope","identity":{"type":"SystemAssigned"},"properties":{"policyDefinitionId":%q}}`, platform+definitions+"two")
			}
			f.Apply().AllowWarning("deletes and creates").AllowWarning("Azure does not show")
			f.expectAssigned("two")
			f.Plan().ExpectEmpty()
		})
	}
}
