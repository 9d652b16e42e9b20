package faults

import (
	"net/http"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// applyOvertakenPlan saves a plan that updates one object of each kind, and applies it after meanwhile has seen each.
func (f fixture) applyOvertakenPlan(kinds []*kind, meanwhile func(object)) acctest.Result {
	f.t.Helper()
	f.build(oneOfEach(kinds...))
	f.LeaveLagWindows()
	f.Write(estate{kinds: kinds, count: 1, edited: true}.String())
	f.Plan("-out=saved")
	for _, o := range f.objects() {
		meanwhile(o)
	}
	return f.Run("apply", "-json", "saved")
}

func TestASavedPlanDoesNotUndoAChangeThatItDidNotShow(t *testing.T) {
	f := start(t, armsim.Instant())
	result := f.applyOvertakenPlan(wholeObjectKinds, func(o object) { o.change(f, o.id) })
	f.expectForEachKind(wholeObjectKinds, result.Errors, "changed since the plan")
	acctest.ExpectNoWrites(t, f.tenant)
	f.ExpectAttributes(`azscope_role_assignment.this["0"]`, map[string]string{"description": "First"})
}

// A management group is sent only what changes, so the update can go ahead.
func TestASavedPlanRenamesAGroupWithoutMovingItBack(t *testing.T) {
	f := start(t, armsim.Instant())
	f.applyOvertakenPlan([]*kind{group}, func(object) { f.tenant.AddGroup("group-0", other) }).ExpectSuccess().ExpectNoWarning()
	if got, _ := f.tenant.Group("group-0"); got.DisplayName != "Second" || got.Parent != other {
		t.Errorf("the group is %+v, want it named Second and still under %s", got, other)
	}
}

func TestASavedPlanDoesNotBringBackWhatWasDeleted(t *testing.T) {
	f := start(t, armsim.Instant())
	result := f.applyOvertakenPlan(madeAgain(everyObjectKind), func(o object) { o.remove(f, o.id) })
	f.expectForEachKind(madeAgain(everyObjectKind), result.Errors, "no longer exists")
	f.expectNoAcceptedWrite()
}

func TestASavedPlanIsNotStoppedByNewStampsAlone(t *testing.T) {
	f := start(t, armsim.Instant())
	f.applyOvertakenPlan(everyObjectKind, func(o object) {
		switch o.kind {
		case group:
			f.tenant.RenameGroup(o.id, "First")
		case roleDefinition:
			role, _ := f.tenant.Role(o.id)
			f.tenant.AddRole(role)
		default:
			f.outside(http.MethodPut, o.id, string(f.outside(http.MethodGet, o.id, "")))
		}
	}).ExpectSuccess()
	if writes := f.tenant.Writes(); len(writes) != len(everyObjectKind) {
		t.Errorf("the writes were %v, want one for each resource", writes)
	}
}
