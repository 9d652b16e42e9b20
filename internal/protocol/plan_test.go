package protocol

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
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
