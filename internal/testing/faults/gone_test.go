package faults

import (
	"net/http"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// Deleting the objects makes every kind of read miss them, as a replica that has yet to see their creation does.
func TestA404IsBelievedOnlyAfterTheLagWindowOfTheLastWrite(t *testing.T) {
	f := start(t, armsim.Instant())
	f.build(oneOfEach(everyObjectKind...))
	addresses, creates := f.addresses(), map[string]string{}
	for _, o := range f.objects() {
		o.remove(f, o.id)
		if o.kind != remediationTask { // It stays in state, so as not to run again.
			creates[o.address] = "create"
		}
	}

	f.expectForEachKind(everyObjectKind, f.Apply("-refresh-only").AllowWarning("Azure does not show").Warnings, "stays in state")
	f.expectAddresses(addresses)
	// The refresh has saved state again, and must have kept the time of each write.
	f.expectForEachKind(everyObjectKind, f.Plan().AllowWarning("Azure does not show").ExpectEmpty().Warnings, "stays in state")

	f.LeaveLagWindows()
	f.Plan().ExpectChanges(creates).ExpectNoWarning("stays in state")
}

func TestAnUpdateStartsANewLagWindow(t *testing.T) {
	f := start(t, armsim.Instant())
	f.build(oneOfEach(everyObjectKind...))
	f.LeaveLagWindows()
	f.Write(estate{kinds: everyObjectKind, count: 1, edited: true}.String())
	f.Apply()
	for _, o := range f.objects() {
		o.remove(f, o.id)
	}
	f.expectForEachKind(everyObjectKind, f.Plan().AllowWarning("Azure does not show").ExpectEmpty().Warnings, "stays in state")
}

func TestA404ThatSaysNothingOfTheObjectIsAnError(t *testing.T) {
	t.Parallel()
	for cause, answer := range map[string]armsim.Fault{
		"proxy": {Status: http.StatusNotFound, Body: "<html><head><title>404 Not Found</title></head><body>nginx</body></html>"},
		"InvalidResourceType": {
			Status: http.StatusNotFound, Code: "InvalidResourceType",
			Message: "The resource type could not be found in the namespace for this api version.",
		},
	} {
		t.Run(cause, func(t *testing.T) {
			f := start(t, armsim.Instant())
			f.build(oneOfEach(everyKind...))
			f.LeaveLagWindows()
			addresses := f.addresses()

			f.tenant.Inject(answer)
			f.expectForEachKind(everyKind, f.TryPlan().Errors, cause)
			f.expectForEachKind(everyKind, f.TryApply("-destroy", "-refresh=false").AllowWarning("will move from").Errors, cause)
			f.expectAddresses(addresses)

			f.tenant.ClearFaults()
			answer.Method = http.MethodDelete
			f.tenant.Inject(answer)
			f.expectForEachKind(everyKind, f.TryApply("-destroy").AllowWarning("will move from").Errors, cause)
			f.expectAddresses(addresses)
		})
	}
}

func TestA403OnRefreshOnlyWarns(t *testing.T) {
	f := start(t, armsim.Instant())
	f.build(oneOfEach(everyKind...))
	f.LeaveLagWindows()
	f.tenant.Inject(armsim.Fault{Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	f.expectForEachKind(everyKind, f.Plan().AllowWarning("Cannot read").ExpectEmpty().Warnings)
}
