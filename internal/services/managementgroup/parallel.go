package managementgroup

import "sync"

// parallelism is Terraform's own default, so that a long list goes as fast as that many resources would.
const parallelism = 10

// inParallel returns the result of work for each item, in order.
func inParallel[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	slots := make(chan struct{}, parallelism)
	var running sync.WaitGroup
	for i, item := range items {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			results[i] = work(item)
		})
	}
	running.Wait()
	return results
}
