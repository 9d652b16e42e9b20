// Package parallel works on several items at a time.
package parallel

import "golang.org/x/sync/errgroup"

// Map returns the result of work for each item, in order, working on at most limit at a time.
func Map[T, R any](limit int, items []T, work func(position int, item T) R) []R {
	results := make([]R, len(items))
	var running errgroup.Group
	running.SetLimit(limit)
	for i, item := range items {
		running.Go(func() error {
			results[i] = work(i, item)
			return nil
		})
	}
	_ = running.Wait() // No work returns an error.
	return results
}
