// Package parallel spreads numbered work over the cores. How work is cut never depends on their
// number, so results written by index are the same on any machine.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

var (
	started = time.Now()
	// gaveWay is how long after that a core was last given up.
	gaveWay atomic.Int64
)

// GiveWay lets other goroutines run, if none has been let for a moment. Long work calls it between
// steps: with every core busy, a key press would otherwise wait 10 ms for each goroutine ahead of it.
func GiveWay() {
	const turn = 200 * time.Microsecond
	if now := time.Since(started); now-time.Duration(gaveWay.Load()) > turn {
		gaveWay.Store(int64(now))
		runtime.Gosched()
	}
}

// For calls work(0) to work(n-1), several at once. It starts no more after a failure or a
// cancellation, and returns the error of the lowest index that failed, or else the context's.
func For(ctx context.Context, n int, work func(i int) error) error {
	var (
		next     atomic.Int64
		crash    Crash
		mu       sync.Mutex
		failure  error
		failedAt = n
	)
	drain := func() {
		for ctx.Err() == nil {
			GiveWay()
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			if err := work(i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failedAt {
					failure, failedAt = err, i
				}
				mu.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		helpers.Go(func() {
			defer crash.Catch()
			defer next.Store(int64(n)) // after a panic, the others start no more
			drain()
		})
	}
	drain()
	helpers.Wait()
	crash.Raise()
	if failure != nil {
		return failure
	}
	return ctx.Err()
}

// Blocks is [For] over the ranges that cut 0 to n into pieces of the given size.
func Blocks(ctx context.Context, n, size int, work func(start, end int)) error {
	return For(ctx, (n+size-1)/size, func(block int) error {
		work(block*size, min(n, (block+1)*size))
		return nil
	})
}

// Map is [For] that collects a result for each item, in order.
func Map[In, Out any](ctx context.Context, items []In, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	err := For(ctx, len(items), func(i int) (err error) {
		results[i], err = work(items[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
