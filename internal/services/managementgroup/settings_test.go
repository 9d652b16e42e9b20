package managementgroup_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// These run on the simulator alone: a tenant has one set of hierarchy settings, and a test may not change a real one's.

const (
	settingsAddress = "azscope_hierarchy_settings.this"
	settingsID      = groups + root + "/settings/default"
	restricted      = "require_authorization_for_group_creation = true"
)

func settings(arguments ...string) string {
	return "resource \"azscope_hierarchy_settings\" \"this\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func expectSettings(t *testing.T, tenant *armsim.Tenant, defaultGroup string, requireAuthorization bool) {
	t.Helper()
	if group, required := tenant.HierarchySettings(); group != defaultGroup || required != requireAuthorization {
		t.Errorf("the settings are %s and %t, want %s and %t", group, required, defaultGroup, requireAuthorization)
	}
}

func TestHierarchySettingsOnHostile(t *testing.T) {
	t.Parallel()
	tenant := tenantWithGroups(t, armsim.Hostile())
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	sandbox := group("Sandbox")
	w.Write(sandbox + settings("default_management_group_id = azscope_management_group.Sandbox.id", restricted))
	w.Apply()
	expectSettings(t, tenant, "Sandbox", true)

	w.Write(sandbox + settings(`default_management_group_id = "sandbox"`, restricted))
	w.Plan().ExpectEmpty()

	// Hostile keeps a field that a write leaves out, and everything through a delete.
	w.Write(sandbox + settings("default_management_group_id = azscope_management_group.Sandbox.name"))
	w.Apply().ExpectChanges(map[string]string{settingsAddress: "update"})
	expectSettings(t, tenant, "Sandbox", false)

	w.Apply("-destroy").ExpectWarning("restores Azure's defaults", "tenant root group, not to Sandbox", "may still create")
	expectSettings(t, tenant, root, false)
}

func TestHierarchySettingsShowDriftInAnArgumentThatIsLeftOut(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(settings(restricted))
	w.Apply()
	w.ExpectAttributes(settingsAddress, map[string]string{"id": settingsID, "default_management_group_id": groups + root})

	tenant.SetDefaultGroup("B")
	w.LeaveLagWindows()
	w.Apply().ExpectChanges(map[string]string{settingsAddress: "update"})
	expectSettings(t, tenant, root, true)

	tenant.Adjust(func(b *armsim.Behaviour) { b.UnsetSettingsAre404 = true })
	if _, err := tenant.Do(armsim.OtherCallerID, http.MethodDelete, settingsID, ""); err != nil {
		t.Fatal(err)
	}
	w.LeaveLagWindows()
	w.Apply().ExpectChanges(map[string]string{settingsAddress: "update"})
	expectSettings(t, tenant, root, true)

	w.Plan("-destroy").ExpectWarning("stays the tenant root group", "able to create management groups again")
}

func TestHierarchySettingsThatSomeoneElseSetMustBeImported(t *testing.T) {
	tenant, w := setUp(t)
	tenant.SetDefaultGroup("B")
	w.Write(settings(`default_management_group_id = "B"`))
	w.TryApply().ExpectError("already exists", settingsID)

	importing := settings(`default_management_group_id = "B"`) + "import {\n to = " + settingsAddress + "\n id = %q\n}\n"
	w.Write(importing, "B")
	w.TryPlan().ExpectError("expected the tenant ID")
	w.Write(importing, armsim.DefaultSubscription)
	w.TryPlan().ExpectError("expected the signed-in tenant's ID", root)
	w.Write(importing, strings.ToUpper(root))
	w.Apply().ExpectEmpty()
	w.ExpectAttributes(settingsAddress, map[string]string{"id": settingsID})
	acctest.ExpectNoWrites(t, tenant)
}

func TestHierarchySettingsAreNotResetOnTheWayToAnotherResource(t *testing.T) {
	tenant, w := setUp(t)
	config := settings(`default_management_group_id = "A"`, restricted)
	w.Write(config)
	w.Apply()
	tenant.ResetLog()
	w.Apply("-replace=" + settingsAddress).ExpectWarning("Kept")
	w.Write(strings.Replace(config, `"this"`, `"renamed"`, 1))
	w.Apply().ExpectWarning("passes")
	for _, write := range tenant.Writes() {
		if !strings.Contains(write.Body, groups+"A") {
			t.Errorf("%s %s reset the settings", write, write.Body)
		}
	}
	expectSettings(t, tenant, "A", true)
}

func TestAPlanThatDetachesAndChangesTheDefaultGroupSaysSo(t *testing.T) {
	_, w := setUp(t)
	w.Write(settings(`default_management_group_id = "A"`) + association("this", sub0, "C"))
	w.Apply()
	w.Write(settings(`default_management_group_id = "B"`))
	w.Plan().ExpectWarning("Subscriptions that leave C may go to the old or the new default group").ExpectWarning("will move")
}

func TestADefaultGroupThatDoesNotExistChangesNothing(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(settings(`default_management_group_id = "Missing"`))
	w.TryApply().ExpectError("Check that management group Missing exists")
	expectSettings(t, tenant, root, false)
}

func TestTheDefaultsDoNotPassForSettingsWhoseWriteGotNoAnswer(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Status: http.StatusServiceUnavailable})
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Status: http.StatusUnprocessableEntity, Code: "Refused"})
	w.Write(settings(restricted, `timeouts { create = "4s" }`))
	w.TryApply().ExpectError("Refused")
	expectSettings(t, tenant, root, false)
}

func TestNewSettingsThatLeaveTheDefaultGroupOutDoNotWarnOfChangingIt(t *testing.T) {
	_, w := setUp(t)
	w.Write(association("this", sub0, "C"))
	w.Apply()
	w.Write(settings(restricted))
	w.Plan().ExpectNoWarning("old or the new default group").AllowWarning("will move")
}
