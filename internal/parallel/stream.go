package parallel

import (
	"context"
	"iter"
)

// Stream yields the result of work for each item, in order, working at most limit items ahead of its consumer. If the
// consumer stops, the work's context ends.
func Stream[T, R any](ctx context.Context, limit int, items []T, work func(context.Context, T) R) iter.Seq[R] {
	return func(yield func(R) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		results := make([]chan R, len(items))
		started := 0
		for next := range items {
			for ; started < min(next+limit, len(items)); started++ {
				result, item := make(chan R, 1), items[started]
				results[started] = result
				go func() { result <- work(ctx, item) }()
			}
			if !yield(<-results[next]) {
				return
			}
		}
	}
}
