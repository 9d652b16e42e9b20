package managementgroup_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestDestroySendsEachSubscriptionWhereThePlanSaid(t *testing.T) {
	for name, behaviour := range map[string]armsim.Behaviour{"instant": armsim.Instant(), "hostile": armsim.Hostile()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant, inDefault, inRoot := tenantWithGroups(t, behaviour), armsim.SubscriptionGUID(4), armsim.SubscriptionGUID(5)
			tenant.SetDefaultGroup("C")
			tenant.Place(inDefault, "")
			tenant.Place(inRoot, "")
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
			w.Write(association("detach", sub0, "A") + association("keep", sub1, "A", `on_destroy = "keep"`) +
				association("park", sub2, "A", `on_destroy = "`+groups+`B"`) + association("drifted", sub3, "A") +
				association("default", inDefault, "C") + association("root", inRoot, root))
			w.Apply()

			w.LeaveLagWindows()
			tenant.Place(sub3, "B")
			tenant.Settle()
			tenant.ResetLog()
			w.Write("")
			w.Apply().
				ExpectWarning(sub0+" will move from A to the tenant's default group, C", "apply that before you remove the block", "moved block").
				ExpectWarning(sub2 + " will move from A to B").
				ExpectWarning(inRoot + " will move from " + root + " to the tenant's default group, C")
			for subscription, visits := range map[string][]string{sub0: {"C"}, sub1: nil, sub2: {"B"}, sub3: nil, inDefault: nil, inRoot: {"C"}} {
				expectVisits(t, tenant, subscription, visits...)
			}
		})
	}
}

func TestDestroyLeavesASubscriptionThatMovedAfterThePlan(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("this", sub0, "A", `on_destroy = "`+groups+`C"`))
	w.Apply()
	w.LeaveLagWindows()
	w.Plan("-destroy", "-out=saved").AllowWarning("will move from")

	tenant.Place(sub0, "B")
	tenant.ResetLog()
	w.Apply("saved")
	acctest.ExpectNoWrites(t, tenant)
}

func TestADetachWhoseAnswerWasLostSucceeds(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("this", sub0, "A"))
	w.Apply()
	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Times: 1, Cut: true, AfterCommit: true})
	w.Apply("-destroy").AllowWarning("will move from")
	expectVisits(t, tenant, sub0, "A", root)
}

func TestReplacementMovesNothing(t *testing.T) {
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			tenant := tenantWithGroups(t, armsim.Instant())
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: cli})
			w.Write(association("replaced", sub0, "A") + association("tainted", sub1, "A") +
				association("first", sub2, "A", "lifecycle { create_before_destroy = true }"))
			w.Apply()

			tenant.ResetLog()
			w.Run("taint", associationType+".tainted").ExpectSuccess()
			w.Apply("-replace="+associationType+".replaced", "-replace="+associationType+".first").ExpectNoWarning().ExpectChanges(map[string]string{
				associationType + ".replaced": "replace", associationType + ".tainted": "replace", associationType + ".first": "replace",
			})
			acctest.ExpectNoWrites(t, tenant)

			w.Apply("-destroy").AllowWarning("will move from") // The mark must not outlive the replacement.
			for _, subscription := range []string{sub0, sub1, sub2} {
				expectVisits(t, tenant, subscription, root)
			}
		})
	}
}

func TestReplacementWithAnotherSubscriptionReleasesTheOldOne(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("this", sub0, "A"))
	w.Apply()
	w.Write(association("this", sub1, "A"))
	w.Apply("-replace=" + associationAddress).AllowWarning("will move from")
	expectVisits(t, tenant, sub0, "A", root)
	expectVisits(t, tenant, sub1, "A")
}

func TestARenamedKeyEndsInTheRightGroup(t *testing.T) {
	const keyed = `
resource "azscope_management_group_subscription_association" "this" {
  for_each            = { %s = %q }
  subscription_id     = %q
  management_group_id = each.value
  depends_on          = [%s]
}
`
	t.Run("the destroy runs first", func(t *testing.T) {
		tenant, w := setUp(t)
		w.Write(keyed, "old", "A", sub0, "")
		w.Apply()

		tenant.ResetLog()
		inOrder(t, tenant, armsim.Fault{Method: http.MethodDelete, Path: sub0}, armsim.Fault{Method: http.MethodPut, Path: sub1})
		w.Write(keyed+association("gate", sub1, "C"), "new", "A", sub0, associationType+".gate")
		w.Apply().ExpectWarning("renamed for_each key", "moved block")
		expectVisits(t, tenant, sub0, root, "A")
	})

	t.Run("the create is refused while reads still show the old group", func(t *testing.T) {
		tenant, w := setUp(t)
		w.Write(keyed, "old", "A", sub0, "")
		w.Apply()

		inOrder(t, tenant, armsim.Fault{Method: http.MethodDelete, Path: sub0}, armsim.Fault{Method: http.MethodPut, Path: sub1})
		// Putting it back has the reads after the refusal answer as stale ones would.
		tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: sub0, Status: http.StatusBadRequest, Code: "Refused", Before: func(armsim.Request) { tenant.Place(sub0, "A") }})
		w.AllowWarning("will move from")
		w.Write(keyed+association("gate", sub1, "C"), "new", "A", sub0, associationType+".gate")
		w.TryApply().ExpectError("Refused")
	})

	// It takes the two minutes for which reads could still show the time before the destroy.
	t.Run("the create lands, loses its response, and is refused as a repeat", func(t *testing.T) {
		tenant, w := setUp(t)
		w.Write(keyed, "old", "A", sub0, "")
		w.Apply()

		inOrder(t, tenant, armsim.Fault{Method: http.MethodDelete, Path: sub0}, armsim.Fault{Method: http.MethodPut, Path: sub1})
		tenant.Adjust(func(b *armsim.Behaviour) { b.RepeatPlacementRefused = true })
		tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: sub0, Times: 1, Cut: true, AfterCommit: true})
		w.Write(keyed+association("gate", sub1, "C"), "new", "A", sub0, associationType+".gate")
		w.Apply().AllowWarning("will move from")
		expectVisits(t, tenant, sub0, "A", root, "A")
		w.Plan().ExpectEmpty()
	})

	// Were the two not serialised, the create would find the subscription still in place, and write nothing.
	t.Run("the create starts while the detach is under way", func(t *testing.T) {
		tenant, w := setUp(t)
		w.Write(keyed, "old", "A", sub0, "")
		w.Apply()

		tenant.ResetLog()
		detaching := make(chan struct{})
		begin := sync.OnceFunc(func() { close(detaching) })
		t.Cleanup(begin)
		tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: sub1, Before: func(armsim.Request) { <-detaching }})
		tenant.Inject(armsim.Fault{Method: http.MethodDelete, Before: func(armsim.Request) {
			begin()
			time.Sleep(time.Second)
		}})
		w.Write(keyed+association("gate", sub1, "C"), "new", "A", sub0, associationType+".gate")
		w.Apply().AllowWarning("will move from")
		expectVisits(t, tenant, sub0, root, "A")
	})

	t.Run("the create runs first", func(t *testing.T) {
		tenant, w := setUp(t)
		w.Write(association("old", sub0, "A") + association("gate", sub1, "C", "depends_on = ["+associationType+".old]"))
		w.Apply()

		// The plan reads the subscription too, so the order is set after it.
		w.Write(keyed, "new", "A", sub0, "")
		w.Plan("-out=saved").AllowWarning("will move from")
		tenant.ResetLog()
		inOrder(t, tenant, armsim.Fault{Method: http.MethodGet, Path: "A/subscriptions/" + sub0}, armsim.Fault{Method: http.MethodDelete, Path: sub1})
		w.Run("apply", "saved").ExpectSuccess()
		expectVisits(t, tenant, sub0)
	})
}
