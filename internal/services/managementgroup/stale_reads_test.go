package managementgroup_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// justMovedToB has an association that has moved its subscription from A.
func justMovedToB(t *testing.T) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	tenant, w := setUp(t)
	tenant.Place(sub0, "A")
	w.AllowWarning("will move from")
	w.Write(association("this", sub0, "B"))
	w.Apply()
	return tenant, w
}

// refuseAndShowA puts the subscription back, which has the reads after the refusal answer as stale ones would.
func refuseAndShowA(tenant *armsim.Tenant, method, message string) {
	tenant.Inject(armsim.Fault{
		Method: method, Path: sub0, Status: http.StatusBadRequest, Code: "Refused", Message: message, Before: func(armsim.Request) { tenant.Place(sub0, "A") },
	})
}

func TestAReadOfAnEarlierStayDoesNotOutweighARefusal(t *testing.T) {
	for name, test := range map[string]struct {
		method, message string
		afterNoAnswer   bool
	}{
		"of the move back":                  {method: http.MethodPut},
		"of the move back, after no answer": {method: http.MethodPut, afterNoAnswer: true},
		"of the release":                    {method: http.MethodDelete},
		"of the release, for a custom role": {method: http.MethodDelete, afterNoAnswer: true, message: "It cannot be separated from its custom role."},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, w := justMovedToB(t)
			if test.afterNoAnswer {
				tenant.Inject(armsim.Fault{Method: test.method, Path: sub0, Times: 1, Status: http.StatusServiceUnavailable})
			}
			refuseAndShowA(tenant, test.method, test.message)
			w.Write(map[string]string{http.MethodPut: association("this", sub0, "A", `timeouts { update = "4s" }`)}[test.method])
			w.TryApply().ExpectError("Refused")
			w.ExpectAttributes(associationAddress, map[string]string{"managed_group_id": groups + "B"})
		})
	}
}

func TestAListTakesBackASubscriptionThatReadsStillShowInIt(t *testing.T) {
	tenant, w := setUp(t)
	w.AllowWarning("will move from")
	w.Write(group("New", subscriptionIDs(sub0, sub1)))
	w.Apply()
	path := groups + "New/subscriptions/" + sub0
	stale, err := tenant.Do(armsim.CallerID, http.MethodGet, path+"?api-version=2023-04-01", "")
	if err != nil {
		t.Fatal(err)
	}
	w.Write(group("New", subscriptionIDs(sub1)))
	w.Apply()

	tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: path, Status: http.StatusOK, Body: string(stale)})
	w.Write(group("New", subscriptionIDs(sub0, sub1)))
	w.Apply()
	if parent := tenant.ParentOf(sub0); parent != "New" {
		t.Errorf("the subscription is in %s", parent)
	}
}

func TestARefusedMoveIsDoneIfTheSubscriptionIsThere(t *testing.T) {
	refuseRepeats := func(b *armsim.Behaviour) { b.RepeatPlacementRefused = true }
	t.Run("since someone else has moved it", func(t *testing.T) {
		tenant, w := justMovedToB(t)
		tenant.Adjust(refuseRepeats)
		w.LeaveLagWindows()
		tenant.Place(sub0, "C")
		w.Write(association("this", sub0, "C"))
		w.Apply("-refresh=false")
		w.ExpectAttributes(associationAddress, map[string]string{"managed_group_id": groups + "C"})
	})
	t.Run("since its first attempt landed, soon after the last move", func(t *testing.T) {
		tenant, w := justMovedToB(t)
		tenant.Adjust(refuseRepeats)
		tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: sub0, Times: 1, Cut: true, AfterCommit: true})
		w.Write(association("this", sub0, "C"))
		w.DateWritesBack(2*time.Minute - 5*time.Second)
		w.Apply()
		w.ExpectAttributes(associationAddress, map[string]string{"managed_group_id": groups + "C"})
	})
	for name, to := range map[string]struct{ group, argument string }{
		"since the same apply released it there": {"C", `on_destroy = "` + groups + `C"`},
		"since the same apply detached it":       {root, ""},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, w := setUp(t)
			tenant.Adjust(refuseRepeats)
			w.Write(association("old", sub0, "A", to.argument))
			w.Apply()

			inOrder(t, tenant, armsim.Fault{Match: armsim.Request.IsWrite, Path: sub0}, armsim.Fault{Method: http.MethodPut, Path: sub1})
			w.Write(association("gate", sub1, "B") + association("new", sub0, to.group, "depends_on = ["+associationType+".gate]"))
			w.Apply().AllowWarning("will move from")
			w.ExpectAttributes(associationType+".new", map[string]string{"managed_group_id": groups + to.group})
		})
	}
	t.Run("since the plan's read missed the last move", func(t *testing.T) {
		tenant, w := justMovedToB(t)
		tenant.Adjust(refuseRepeats)
		tenant.Place(sub0, "A")
		w.Plan("-out=saved").ExpectChanges(map[string]string{associationAddress: "update"})
		tenant.Place(sub0, "B")
		w.Run("apply", "-json", "saved").ExpectSuccess()
		w.Plan().ExpectEmpty()
	})
}
