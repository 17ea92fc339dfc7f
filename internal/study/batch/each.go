package batch

import (
	"context"
	"sync"
)

// backlog is how many results per worker may wait for an earlier, slower one. It bounds the memory of a run.
const backlog = 32

// Each calls work for every item, on up to jobs goroutines, and hands the results to take one at a
// time in the order of the items. It stops at take's first error, or when ctx ends.
func Each[T, R any](ctx context.Context, items []T, jobs int, work func(context.Context, T) R, take func(T, R) error) error {
	jobs = max(1, min(jobs, len(items)))
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	window := min(len(items), jobs*backlog)
	todo, done := make(chan int, window), make([]chan R, window)
	defer close(todo)
	for i := range window {
		done[i] = make(chan R, 1)
		todo <- i
	}
	for range jobs {
		workers.Go(func() {
			for i := range todo {
				if ctx.Err() == nil {
					done[i%window] <- work(ctx, items[i])
				}
			}
		})
	}
	for i, item := range items {
		var result R
		select {
		case result = <-done[i%window]:
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return err // the result may have been cut short
		}
		if next := i + window; next < len(items) {
			todo <- next
		}
		if err := take(item, result); err != nil {
			return err
		}
	}
	return nil
}
