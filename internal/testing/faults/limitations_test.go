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

func TestOnlyAMovedBlockPassesAGroupToAnotherProviderBlock(t *testing.T) {
	f := start(t, armsim.Instant())
	f.Workspace = acctest.NewWorkspace(t, f.tenant.Env(), acctest.Options{Installed: true})
	const config = `
provider "azscope" { alias = "second" }

resource "azscope_management_group" %q {
  name     = "A"
  provider = %s
}`
	f.Write(config, "old", "azscope")
	f.Apply()

	f.Write(config, "new", "azscope.second")
	f.Plan().ExpectNoWarning().ExpectChanges(map[string]string{"azscope_management_group.old": "delete", "azscope_management_group.new": "create"})

	f.Write(config+`
moved {
  from = azscope_management_group.old
  to   = azscope_management_group.new
}`, "new", "azscope.second")
	f.Apply()
	f.expectNoGroupDeleted("A")
	f.expectAddresses([]string{"azscope_management_group.new"})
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
