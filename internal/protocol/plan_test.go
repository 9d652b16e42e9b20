package protocol

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

func TestChecksGiveUpAfterTenSecondsEvenWhenNested(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plan, started := &Plan{}, time.Now()
		plan.Check(t.Context(), func(ctx context.Context) {
			time.Sleep(4 * time.Second)
			plan.Check(ctx, func(ctx context.Context) { <-ctx.Done() })
		})
		if waited := time.Since(started); waited != 10*time.Second {
			t.Errorf("the checks gave up after %s, want 10s", waited)
		}
	})
}

func TestChecksAreSkippedDuringApply(t *testing.T) {
	plan := &Plan{Applying: true}
	plan.Check(t.Context(), func(context.Context) { t.Error("the check ran") })
}

func TestOnlyFiftyChecksWaitForTheRestOfThePlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, repeated := azure.NewClient(azure.Config{}), 0
		for range 60 {
			plan, runs := &Plan{Client: client, response: &tfprotov5.PlanResourceChangeResponse{}, applying: &atomic.Bool{}}, 0
			end := client.BeginOperation()
			plan.CheckAfterOthers(t.Context(), func(context.Context) (doubt bool) {
				runs++
				plan.Warn("Doubt", "Once.")
				return true
			})
			end(false)
			repeated += runs - 1
			if warnings := plan.response.Diagnostics; len(warnings) != 1 || warnings[0].Detail != "Once." {
				t.Fatalf("a check that ran %d times gave %v, want its warning once", runs, warnings)
			}
		}
		if repeated != 50 {
			t.Errorf("%d checks waited and ran again, want 50", repeated)
		}
	})
}
