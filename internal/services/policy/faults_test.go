package policy_test

import (
	"net/http"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestACreateWhoseAnswerIsLostIsInState(t *testing.T) {
	f := start(t)
	lose := func(name string) {
		f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/" + name, Times: 1, Status: http.StatusBadGateway, AfterCommit: true})
	}
	refuse := func(method, name string, skip int) {
		f.tenant.Inject(armsim.Fault{Method: method, Path: "/" + name, Skip: skip, Status: http.StatusConflict, Code: "Refused"})
	}
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/resent", Times: 1, Cut: true, AfterCommit: true})
	lose("recognised")
	refuse(http.MethodPut, "recognised", 0)
	lose("doubtful")
	refuse(http.MethodPut, "doubtful", 0)
	refuse(http.MethodGet, "doubtful", 1)
	refuse(http.MethodGet, "unconfirmed", 1)
	refuse(http.MethodPut, "refused", 0)
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/garbled", Times: 1, Status: http.StatusCreated, Body: "<html>", AfterCommit: true})

	want := map[string]string{"resent": "", "recognised": "", "unconfirmed": "", "garbled": "", "doubtful": "tainted", "refused": "absent"}
	var config string
	for name := range want {
		config += definitionOf(name, "")
	}
	f.Write(config)
	f.TryApply().ExpectWarning("Could not read back", "unconfirmed").ExpectWarning("Could not read back", "garbled").
		ExpectError("doubtful", "may have created it")
	for name, status := range want {
		instance, found := f.State()["azscope_policy_definition."+name]
		if !found {
			instance.Status = "absent"
		}
		if instance.Status != status {
			t.Errorf("%s is %q in state, want %q", name, instance.Status, status)
		}
	}
	f.tenant.ClearFaults()
	f.Apply().ExpectChanges(map[string]string{"azscope_policy_definition.doubtful": "replace", "azscope_policy_definition.refused": "create"})
}

func TestOnlyWhatIsReallyGoneLeavesState(t *testing.T) {
	f := start(t)
	f.tenant.AddGroup("Doomed", "")
	f.Write(definitionOf("kept", `management_group_id = "Platform"`) + definitionOf("lost", `management_group_id = "Doomed"`))
	f.Apply()

	f.tenant.Inject(armsim.Fault{Path: "/kept", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	f.LeaveLagWindows()
	f.Plan().ExpectEmpty().ExpectWarning("Cannot read policy definition", "AuthorizationFailed")

	f.tenant.ClearFaults()
	f.tenant.Inject(armsim.Fault{Path: "/kept", Times: 2, Status: http.StatusNotFound, Code: "PolicyDefinitionNotFound"})
	f.tenant.RemoveGroup("Doomed")
	f.TryApply().ExpectChanges(all("create", "azscope_policy_definition.lost")).ExpectError("Doomed: the management group does not exist")
}

func TestANewTreeOnAHostileTenant(t *testing.T) {
	t.Parallel()
	f := newFixture(t, armsim.Hostile(), acctest.Options{})
	f.Write(definitionOf("d", "management_group_id = azscope_management_group.new.id") + `
resource "azscope_management_group" "new" { name = "New" }
resource "azscope_management_group_subscription_association" "moved" {
  management_group_id = azscope_management_group.new.id
  subscription_id     = "` + subscription + `"
}
resource "azscope_policy_set_definition" "below" {
  name         = "below"
  display_name = "Below"
  depends_on   = [azscope_management_group_subscription_association.moved]
  policy_definition_reference { policy_definition_id = azscope_policy_definition.d.id }
}
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = azscope_management_group_subscription_association.moved.subscription_id
  policy_definition_id = azscope_policy_set_definition.s.id
}` + setOf("management_group_id = azscope_management_group.new.id",
		"policy_definition_reference { policy_definition_id = azscope_policy_definition.d.id }"))
	f.Apply()
	f.Apply("-replace=" + assignmentAddress).ExpectChanges(all("replace", assignmentAddress))
	f.Apply("-destroy").AllowWarning("will move from")
	f.expectGone(subscription+assignments+"a", armsim.GroupID("New"))
}
