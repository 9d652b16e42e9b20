package managementgroup_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestAnUnknownDestinationIsNotShownAsTheDefaultGroup(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", subscriptionIDs(sub0)) + association("this", sub1, "A"))
	w.Apply()

	tenant.ResetLog()
	const park = groupType + ".Park.id"
	w.Write(group("Park") + group("Team", subscriptionIDs(), "on_remove = "+park) + association("this", sub2, "A", "on_destroy = "+park))
	w.Apply().
		ExpectWarning(sub0 + " will move from Team to a destination that is not known until apply").
		ExpectWarning(sub1 + " will move from A to a destination that is not known until apply").
		ExpectNoWarning("default group").
		ExpectNoWarning("to Park") // That could only be said once it was over.
	expectVisits(t, tenant, sub0, "Park")
	expectVisits(t, tenant, sub1, "Park")
}

func TestAReplacementEvictsNothingThatItsPlanDidNotName(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Ignored", subscriptionIDs(sub0), "lifecycle { ignore_changes = [subscription_ids] }") + group("Tainted", subscriptionIDs(sub1)))
	w.Apply()

	tenant.Place(sub2, "Ignored")
	tenant.Place(sub3, "Tainted")
	tenant.ResetLog()
	w.Run("taint", groupType+".Tainted").ExpectSuccess()
	w.Apply("-replace=" + groupType + ".Ignored").AllowWarning("Kept ").ExpectNoWarning("will move")
	expectVisits(t, tenant, sub2)
	expectVisits(t, tenant, sub3)
	w.Plan().ExpectChanges(map[string]string{groupType + ".Tainted": "update"}).ExpectWarning(sub3 + " will move from Tainted")
}

// plannedMembers is the subscription_ids that a saved plan shows for its one resource.
func plannedMembers(t *testing.T, w *acctest.Workspace, file string) []string {
	t.Helper()
	var plan struct {
		Changes []struct {
			Change struct {
				After struct {
					Members []string `json:"subscription_ids"`
				} `json:"after"`
			} `json:"change"`
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal([]byte(w.Run("show", "-json", file).ExpectSuccess().Output), &plan); err != nil {
		t.Fatal(err)
	}
	return plan.Changes[0].Change.After.Members
}

func TestAChangedListShowsOnlyWhatComesAndGoes(t *testing.T) {
	tenant, w := setUp(t)
	const keep = `on_remove = "keep"`
	w.Write(group("Team", keep, subscriptionIDs(sub0)))
	w.Apply()

	tenant.Place(sub1, "Team")
	tenant.ResetLog()
	w.Write(group("Team", keep, subscriptionIDs(strings.ToUpper(sub0), sub2)))
	w.Plan("-out=saved")
	if got, want := plannedMembers(t, w, "saved"), []string{sub0, sub1, sub2}; !slices.Equal(got, want) {
		t.Errorf("the plan shows the members %v, want %v", got, want)
	}
	w.Apply("saved")
	expectWrites(t, tenant, "PUT Team/subscriptions/"+sub2)
	w.ExpectAttributes(groupType+".Team", map[string]string{"subscription_ids": list(sub0, sub1, sub2), "managed_subscription_ids": list(sub0, sub2)})
}

func TestAListThatOnlyAddsDoesNotClaimTheOtherSubscriptions(t *testing.T) {
	tenant, w := setUp(t)
	const keep = `on_remove = "keep"`
	after := "depends_on = [" + groupType + ".Team]"
	w.Write(group("Team", keep, subscriptionIDs(sub0)) + association("this", sub1, "Team", after))
	w.Apply()

	tenant.ResetLog()
	w.Write(group("Team", keep, subscriptionIDs(sub0, sub2)) + association("this", sub3, "Team", after))
	w.Apply().AllowWarning("will move from")
	expectVisits(t, tenant, sub1, root)
}

func TestAListThatIsTakenOutNoLongerReleases(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", subscriptionIDs(sub0)))
	w.Apply()

	tenant.ResetLog()
	w.Write(group("Team"))
	w.Apply()
	w.TryApply("-destroy").ExpectError("subscription "+sub0, "only the subscriptions in managed_subscription_ids")
	acctest.ExpectNoWrites(t, tenant)
}

func TestARefusedReleaseIsNotForgotten(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", subscriptionIDs(sub0)) + association("this", sub1, "A"))
	w.Apply()

	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Status: 400, Code: "BadRequest"})
	w.Write(group("Team", subscriptionIDs(sub2)) + association("this", sub3, "A"))
	w.TryApply().AllowWarning("will move from").
		ExpectError("Cannot release subscription " + sub0).
		ExpectError("Cannot release subscription " + sub1).
		ExpectWarning(sub3 + " is now in A, but not yet in state")
	w.ExpectAttributes(groupType+".Team", map[string]string{"subscription_ids": list(sub0, sub2), "managed_subscription_ids": list(sub0, sub2)})
	w.ExpectAttributes(associationAddress, map[string]string{"subscription_id": sub1})

	tenant.ClearFaults()
	tenant.ResetLog()
	w.Apply().AllowWarning("will move from")
	for subscription, visits := range map[string][]string{sub0: {root}, sub1: {root}, sub2: nil, sub3: nil} {
		expectVisits(t, tenant, subscription, visits...)
	}
}

func TestAListFollowsItsGroupToANewName(t *testing.T) {
	tenant, w := setUp(t)
	const config = "resource \"azscope_management_group\" \"this\" {\n name = %q\n %s\n %s\n}"
	w.Write(config, "Old", subscriptionIDs(sub0), "")
	w.Apply()

	tenant.ResetLog()
	w.Write(config, "New", subscriptionIDs(sub0), "lifecycle { create_before_destroy = true }")
	w.Apply().ExpectWarning(sub0+" will move from Old", "Set create_before_destroy")
	expectVisits(t, tenant, sub0, "New")
}
