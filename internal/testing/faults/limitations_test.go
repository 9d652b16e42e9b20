package faults

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// These tests keep the Limitations guide true. If one fails because its case has been mended, take that off the page.

func TestASwapAtParallelismOneChangesNothingUntilTwoCanRun(t *testing.T) {
	f := start(t, armsim.Instant())
	principals := f.addPrincipals(2)
	const config = `
resource "azscope_role_assignment" "this" {
  count                = 2
  scope                = "/providers/Microsoft.Management/managementGroups/Top"
  role_definition_name = "Reader"
  principal_id         = %s[count.index]
}`
	f.Write(config, list(principals[0], principals[1]))
	f.Apply()
	f.tenant.ResetLog()

	f.Write(config, list(principals[1], principals[0]))
	f.TryApply("-parallelism=1").ExpectWarning("This plan passes").ExpectError("already exists")
	f.expectNoAcceptedWrite()

	f.Apply("-parallelism=2")
	f.expectPrincipals(armsim.ReaderRole, top, principals...)
	f.Plan().ExpectEmpty()
}

func TestASwapOfSubscriptionsAtParallelismOneDetachesOne(t *testing.T) {
	f := start(t, armsim.Instant())
	first, second := armsim.SubscriptionGUID(0), armsim.SubscriptionGUID(1)
	const config = `
resource "azscope_management_group_subscription_association" "this" {
  count               = 2
  management_group_id = ["Top", "Other"][count.index]
  subscription_id     = %s[count.index]
}`
	f.Write(config, list(first, second))
	f.Apply()
	f.tenant.ResetLog()

	f.Write(config, list(second, first))
	f.Apply("-parallelism=1").ExpectWarning("will move from")
	if detaches := f.requests(http.MethodDelete, "/subscriptions/"); len(detaches) != 1 {
		t.Errorf("the apply sent %v, want one detach", detaches)
	}
	f.Plan().ExpectEmpty()
}

func TestAParentAndChildChangePlaces(t *testing.T) {
	t.Parallel()
	const config = `
resource "azscope_management_group" "a" {
  name                       = "A"
  parent_management_group_id = %s
}

resource "azscope_management_group" "b" {
  name                       = "B"
  parent_management_group_id = %s
}`
	withBUnderA := func(t *testing.T) fixture {
		f := start(t, armsim.Instant())
		f.Write(config, `"Top"`, "azscope_management_group.a.id")
		f.Apply()
		return f
	}
	t.Run("in one apply if the new child refers to its parent", func(t *testing.T) {
		f := withBUnderA(t)
		f.Write(config, "azscope_management_group.b.id", `"Top"`)
		f.Apply()
		f.Plan().ExpectEmpty()
	})
	t.Run("in two if it gives a name and runs first", func(t *testing.T) {
		f := withBUnderA(t)
		refused := make(chan struct{})
		f.tenant.Inject(armsim.Fault{Method: http.MethodPatch, Path: armsim.GroupID("A"), Times: 1, After: func(armsim.Request) { close(refused) }})
		f.tenant.Inject(armsim.Fault{Method: http.MethodPatch, Path: armsim.GroupID("B"), Times: 1, Before: func(armsim.Request) { <-refused }})

		f.Write(config, `"B"`, `"Top"`)
		f.TryApply().ExpectError("Cannot update management group A")
		f.Apply()
		f.Plan().ExpectEmpty()
	})
}

// groupUnderProvider takes the name of the group's block, and its provider.
const groupUnderProvider = `
provider "azscope" { alias = "second" }

resource "azscope_management_group" %q {
  name     = "A"
  provider = %s
}`

func startWithGroupUnderDefaultProvider(t *testing.T) fixture {
	t.Helper()
	f := start(t, armsim.Instant())
	f.Workspace = acctest.NewWorkspace(t, f.tenant.Env(), acctest.Options{Installed: true})
	f.Write(groupUnderProvider, "old", "azscope")
	f.Apply()
	return f
}

func TestOnlyAMovedBlockPassesAGroupToAnotherProviderBlock(t *testing.T) {
	f := startWithGroupUnderDefaultProvider(t)
	f.Write(groupUnderProvider, "new", "azscope.second")
	f.Plan().ExpectNoWarning().ExpectChanges(map[string]string{"azscope_management_group.old": "delete", "azscope_management_group.new": "create"})

	f.Write(groupUnderProvider+`
moved {
  from = azscope_management_group.old
  to   = azscope_management_group.new
}`, "new", "azscope.second")
	f.Apply()
	f.expectNoGroupDeleted("A")
	f.expectAddresses([]string{"azscope_management_group.new"})
}

func TestAGroupThatPassesToAnotherProviderBlockIsDeleted(t *testing.T) {
	f := startWithGroupUnderDefaultProvider(t)
	f.Write(groupUnderProvider, "new", "azscope.second")
	f.applyAtMostTwice(func() {})
	if len(f.requests(http.MethodDelete, armsim.GroupID("A"))) == 0 {
		t.Error("management group A was not deleted")
	}
	f.expectAddresses([]string{"azscope_management_group.new"})
}

func TestACreateOverwritesAnObjectThatItsReadMissed(t *testing.T) {
	f := start(t, armsim.Instant())
	id := armsim.SubscriptionID(armsim.DefaultSubscription) + authorization + "/locks/shared"
	isTheirs := func() bool { return strings.Contains(string(f.outside(http.MethodGet, id, "")), `"ReadOnly"`) }
	var createdBeforeTheWrite atomic.Bool
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: id, Times: 1, Before: func(armsim.Request) {
		f.outside(http.MethodPut, id, `{"properties":{"level":"ReadOnly"}}`)
		createdBeforeTheWrite.Store(isTheirs())
	}})

	f.Write(`
resource "azscope_management_lock" "this" {
  name       = "shared"
  scope      = %q
  lock_level = "CanNotDelete"
}`, armsim.DefaultSubscription)
	f.Apply()
	if !createdBeforeTheWrite.Load() || isTheirs() {
		t.Errorf("the other lock showed before the write: %t, and after it: %t; want it overwritten", createdBeforeTheWrite.Load(), isTheirs())
	}
}

func TestAnUpdateOverwritesAChangeThatItsReadMissed(t *testing.T) {
	f := start(t, armsim.Instant())
	e := oneOfEach(policyDefinition)
	f.build(e)
	id := f.objects()[0].id
	isChanged := func() bool { return strings.Contains(string(f.outside(http.MethodGet, id, "")), `"Changed"`) }
	var changedBeforeTheWrite atomic.Bool
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: id, Times: 1, Before: func(armsim.Request) {
		policyDefinition.change(f, id)
		changedBeforeTheWrite.Store(isChanged())
	}})

	e.edited = true
	f.Write(e.String())
	f.Apply()
	if !changedBeforeTheWrite.Load() || isChanged() {
		t.Errorf("the other change showed before the write: %t, and after it: %t; want it overwritten", changedBeforeTheWrite.Load(), isChanged())
	}
}

func TestAPlanFailsIfAGroupsNewResourceDependsOnItsOldOne(t *testing.T) {
	f := start(t, armsim.Instant())
	f.Write(`resource "azscope_management_group" "old" { name = "A" }`)
	f.Apply()

	f.Write(`
resource "azscope_management_group" "old" { name = "B" }

resource "azscope_management_group" "new" {
  name       = "A"
  depends_on = [azscope_management_group.old]
}`)
	f.TryPlan().ExpectError("could delete management group A", "moved")
}

func TestAnEmptyDeposedGroupIsCreatedAgainIfItsNewResourceStartsLate(t *testing.T) {
	f := startWithGroupToDepose(t)

	f.Write(deposedGroup, "B", groupAfterSignal)
	f.tenant.Inject(armsim.Fault{Method: http.MethodDelete, Path: armsim.GroupID("A"), Times: 1, After: f.signal})
	f.Apply().ExpectWarning("This plan passes management group A")
	f.Plan().ExpectEmpty()
}
