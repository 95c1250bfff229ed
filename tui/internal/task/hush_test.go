package task

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAHeldKeyHoldsBackLongLoadsButNotTheOneItAsksFor(t *testing.T) {
	const step, held = 10 * time.Millisecond, time.Second
	for name, c := range map[string]struct {
		steps  int
		reload bool
		waits  bool
	}{"a short new load": {5, false, false}, "a long new load": {20, false, true}, "a short reload": {5, true, true}} {
		synctest.Test(t, func(t *testing.T) {
			r, slot := &Runner{Context: t.Context()}, Slot[int]{}
			load := func(version int) {
				err := r.Settle(func() {
					slot.Want(r, "key", version, func(ctx context.Context) (done int, _ error) {
						for ; done < c.steps && ctx.Err() == nil; done++ {
							time.Sleep(step)
						}
						return done, nil
					})
				})
				if err != nil || slot.Value != c.steps {
					t.Fatalf("%s: %d steps, %v", name, slot.Value, err)
				}
			}
			if c.reload {
				load(0)
			}
			start := time.Now()
			r.Hush()
			go func() {
				for ; time.Since(start) < held; time.Sleep(time.Second / 30) {
					r.Hush()
				}
			}()
			load(1)
			if time.Since(start) > held != c.waits {
				t.Errorf("%s took %v", name, time.Since(start))
			}
			time.Sleep(2 * held)
		})
	}
}

func TestALoadThatIsCancelledLeavesAHushAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		r, start := &Runner{}, time.Now()
		r.Hush()
		cancel()
		if err := (yielding{Context: ctx, hushed: &r.hushed}).Err(); !errors.Is(err, context.Canceled) || time.Since(start) > 0 {
			t.Errorf("%v after %v", err, time.Since(start))
		}
	})
}
