package parallel_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/parallel"
)

func TestStreamKeepsOrderAndOverlapsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seconds, started := []int{3, 2, 1, 3, 2, 1}, time.Now()
		got := slices.Collect(parallel.Stream(t.Context(), 3, seconds, func(_ context.Context, n int) int {
			time.Sleep(time.Duration(n) * time.Second)
			return n
		}))
		if took := time.Since(started); !slices.Equal(got, seconds) || took != 6*time.Second {
			t.Errorf("got %d after %s, want %d after 6s", got, took, seconds)
		}
	})
}

func TestStreamEndsItsWorkWhenTheConsumerStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Int64
		for range parallel.Stream(t.Context(), 3, []int{0, 1, 2, 3, 4, 5}, func(ctx context.Context, n int) int {
			if n > 0 {
				<-ctx.Done()
			}
			ended.Add(1)
			return n
		}) {
			break
		}
		if synctest.Wait(); ended.Load() != 3 {
			t.Errorf("the work of %d items ended, want that of the first 3", ended.Load())
		}
	})
}
