package dispatch

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// The tests run on a fake clock, so their times are exact and cost nothing.

// attempt is one call, as a server sees it.
type attempt struct {
	job, server int
	// inFlight counts this call too.
	inFlight int
	at       time.Duration
}

// trial is a lane's work on some jobs.
type trial struct {
	config Config
	size   Size
	usage  provider.Usage

	lane     *Lane
	mu       sync.Mutex
	attempts []attempt
	answered int
	givenUp  int
	took     time.Duration
}

func (tr *trial) run(t *testing.T, jobs int, serve func(context.Context, attempt) error) *trial {
	tr.lane = NewLane(t.Context(), t.Context(), tr.config)
	start := time.Now()
	var inFlight atomic.Int64
	for i := range jobs {
		started := tr.lane.Go(Job{
			Size: tr.size,
			Call: func(ctx context.Context, how Attempt) (Answer, error) {
				a := attempt{i, how.Server, int(inFlight.Add(1)), time.Since(start)}
				defer inFlight.Add(-1)
				tr.mu.Lock()
				tr.attempts = append(tr.attempts, a)
				tr.mu.Unlock()
				return Answer{Usage: tr.usage}, serve(ctx, a)
			},
			Done: func(err error) {
				tr.mu.Lock()
				defer tr.mu.Unlock()
				if err == nil {
					tr.answered++
				} else if !errors.Is(err, ErrDropped) {
					tr.givenUp++
				}
			},
		})
		if !started {
			break
		}
	}
	tr.lane.Wait()
	tr.took = time.Since(start)
	return tr
}

func (tr *trial) count(keep func(attempt) bool) (n int) {
	for _, a := range tr.attempts {
		if keep(a) {
			n++
		}
	}
	return n
}

func (tr *trial) mostInFlight() int {
	return slices.MaxFunc(tr.attempts, func(a, b attempt) int { return a.inFlight - b.inFlight }).inFlight
}

func inASecond(context.Context, attempt) error {
	time.Sleep(time.Second)
	return nil
}

func failing(failure provider.Error) func(context.Context, attempt) error {
	return func(context.Context, attempt) error {
		time.Sleep(10 * time.Millisecond)
		return &failure
	}
}

func TestConcurrencyRisesToItsCeiling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if found := new(trial).run(t, 1500, inASecond); found.mostInFlight() != highestLimit {
			t.Errorf("unset: %d in flight", found.mostInFlight())
		}
		set := (&trial{config: Config{Concurrency: 10}}).run(t, 100, inASecond)
		if set.mostInFlight() != 10 || set.took != 10*time.Second {
			t.Errorf("set to 10: %d in flight, and %v for 100", set.mostInFlight(), set.took)
		}
	})
}

func TestConcurrencySettlesAtAServersLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const jobs, limit = 2000, 10
		var serving atomic.Int64
		tr := new(trial).run(t, jobs, func(ctx context.Context, a attempt) error {
			if serving.Add(1) > limit {
				serving.Add(-1)
				return failing(provider.Error{Remedy: provider.SlowDown})(ctx, a)
			}
			defer serving.Add(-1)
			time.Sleep(800*time.Millisecond + rand.N(400*time.Millisecond))
			return nil
		})
		refused := len(tr.attempts) - jobs
		ideal := jobs / limit * time.Second
		t.Logf("%d refused, in %v", refused, tr.took)
		if tr.answered != jobs || refused > jobs/3 || tr.took > ideal*3/2 {
			t.Errorf("%d answered and %d refused in %v; the ideal is %v", tr.answered, refused, tr.took, ideal)
		}
	})
}

func TestConcurrencyStopsRisingWhereTheRateDoes(t *testing.T) {
	for _, c := range []struct {
		serial      bool
		slots, most int
		each        time.Duration
	}{
		{true, 1, 2, 40 * time.Second},
		{true, 4, 8, 40 * time.Second},
		{false, 1, 8, 10 * time.Second},
		{false, 32, 128, 10 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			const jobs = 1000
			slots := make(chan struct{}, c.slots)
			tr := (&trial{
				config: Config{Serial: c.serial, Timeout: 2 * time.Minute},
			}).run(t, jobs, func(ctx context.Context, _ attempt) error {
				slots <- struct{}{}
				defer func() { <-slots }()
				time.Sleep(c.each)
				return ctx.Err()
			})
			ideal := jobs * c.each / time.Duration(c.slots)
			if len(tr.attempts) > jobs || tr.mostInFlight() > c.most || tr.took > ideal*3/2 {
				t.Errorf("%+v: %d attempts with %d in flight, in %v; the ideal is %v",
					c, len(tr.attempts), tr.mostInFlight(), tr.took, ideal)
			}
		})
	}
}

func TestUnevenRepliesAreNotTakenForAQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		waits := make([]time.Duration, 5000)
		for i := range waits {
			waits[i] = time.Duration(math.Exp(0.6*random.NormFloat64()) * float64(time.Second))
		}
		tr := new(trial).run(t, len(waits), func(_ context.Context, a attempt) error {
			time.Sleep(waits[a.job])
			return nil
		})
		t.Log(tr.took, tr.mostInFlight())
		if tr.took > time.Minute {
			t.Errorf("%v, with %d in flight", tr.took, tr.mostInFlight())
		}
	})
}

func TestWaitsAsLongAsItIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := new(trial).run(t, 3, func(_ context.Context, a attempt) error {
			if a.at == 0 {
				return &provider.Error{Remedy: provider.SlowDown, After: 40 * time.Second}
			}
			return nil
		})
		retries := tr.attempts[3:]
		if len(retries) != 3 || retries[0].at < 40*time.Second || retries[2].at > 50*time.Second || retries[0].at == retries[2].at {
			t.Errorf("retries %v, want three spread from 40 to 50 s", retries)
		}
	})
}

func TestADeadlineEndsASilentRequestAndThenGrows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := (&trial{config: Config{Timeout: time.Minute}}).run(t, 1, func(ctx context.Context, _ attempt) error {
			sleep(ctx, 90*time.Second)
			return ctx.Err()
		})
		if tr.answered != 1 || len(tr.attempts) != 2 || tr.attempts[1].at.Truncate(time.Second) != time.Minute {
			t.Errorf("%d answered after %v", tr.answered, tr.attempts)
		}
	})
}

func TestWhatEachFailureCosts(t *testing.T) {
	for _, c := range []struct {
		name                        string
		failure                     provider.Error
		jobs, mostAttempts, givenUp int
		closes                      bool
		within                      time.Duration
	}{
		{"a passing error", provider.Error{}, 1, mostAttempts, 1, false, 10 * time.Second},
		{"a refused request", provider.Error{Remedy: provider.GiveUp}, 3, 3, 3, false, time.Second},
		{"a spent quota", provider.Error{Remedy: provider.OutOfQuota}, 600, firstLimit, 0, true, time.Second},
		{"a wrong key", provider.Error{Remedy: provider.Misconfigured}, 600, firstLimit, 0, true, time.Second},
		{"a wait of hours", provider.Error{Remedy: provider.SlowDown, After: 3 * time.Hour}, 600, firstLimit, 0, true, time.Second},
		{"no server", provider.Error{Unreachable: true}, 600, 12, 0, true, 5 * time.Second},
		{"endless limits", provider.Error{Remedy: provider.SlowDown}, 600, 30, 0, true, 2 * time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			tr := new(trial).run(t, c.jobs, failing(c.failure))
			if len(tr.attempts) > c.mostAttempts || tr.givenUp != c.givenUp ||
				(tr.lane.Err() != nil) != c.closes || tr.took > c.within {
				t.Errorf("%s: %d attempts and %d given up in %v, closed by %v",
					c.name, len(tr.attempts), tr.givenUp, tr.took, tr.lane.Err())
			}
		})
	}
}

func TestAModelThatRefusesEverythingIsMisconfigured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := new(trial).run(t, 600, failing(provider.Error{Remedy: provider.GiveUp}))
		failure, ok := errors.AsType[*provider.Error](tr.lane.Err())
		if !ok || failure.Remedy != provider.Misconfigured || len(tr.attempts) > mostGivenUp+firstLimit {
			t.Errorf("closed by %v after %d attempts", tr.lane.Err(), len(tr.attempts))
		}
	})
}

func TestRidesOutARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := (&trial{config: Config{Concurrency: 8}}).run(t, 200, func(ctx context.Context, a attempt) error {
			if a.at > 5*time.Second && a.at < 5*time.Minute {
				return &provider.Error{Unreachable: true}
			}
			return inASecond(ctx, a)
		})
		if tr.answered != 200 || len(tr.attempts) > 250 {
			t.Errorf("%d answered in %d attempts", tr.answered, len(tr.attempts))
		}
	})
}

func TestAPoolLeavesADeadServerAndTakesItBack(t *testing.T) {
	for name, failure := range map[string]provider.Error{"unreachable": {Unreachable: true}, "erring": {}} {
		synctest.Test(t, func(t *testing.T) {
			down := func(a attempt) bool { return a.server == 0 && a.at > 10*time.Second && a.at < 70*time.Second }
			tr := (&trial{config: Config{Servers: 3, Concurrency: 4}}).run(t, 1500, func(ctx context.Context, a attempt) error {
				if down(a) {
					return failing(failure)(ctx, a)
				}
				return inASecond(ctx, a)
			})
			wasted := tr.count(down)
			later := tr.count(func(a attempt) bool { return a.server == 0 && a.at > 70*time.Second })
			if tr.answered != 1500 || wasted > 25 || later < 100 {
				t.Errorf("%s: %d answered, %d sent while it was down and %d after", name, tr.answered, wasted, later)
			}
		})
	}
}

func TestKeepsToCapsAMinute(t *testing.T) {
	for name, pace := range map[string][2]int{"requests": {30, 0}, "tokens": {0, 30 * 500}} {
		synctest.Test(t, func(t *testing.T) {
			tr := &trial{
				config: Config{Pace: NewPace(pace[0], pace[1])},
				size:   Size{InputBytes: 400},
				usage:  provider.Usage{Input: 100, Output: 400},
			}
			tr.run(t, 150, inASecond)
			for _, first := range tr.attempts {
				if n := tr.count(func(a attempt) bool { return a.at >= first.at && a.at < first.at+time.Minute }); n > 30 {
					t.Fatalf("%s: %d in the minute from %v", name, n, first.at)
				}
			}
			if tr.took > 5*time.Minute {
				t.Errorf("%s: 150 at 30 a minute took %v", name, tr.took)
			}
		})
	}
}

func TestABudgetCountsRequestsInFlight(t *testing.T) {
	for name, limit := range map[string]int{"with a limit": 400, "with none": 0} {
		synctest.Test(t, func(t *testing.T) {
			const budget = 1.0
			price := study.Price{Input: 10, Output: 20}
			usage := provider.Usage{Input: 100, Output: 400}
			tr := &trial{
				config: Config{Concurrency: 256, Price: price, Budget: NewBudget(budget)},
				size:   Size{InputBytes: 400, MaxOutput: limit},
				usage:  usage,
			}
			spent := float64(tr.run(t, 600, inASecond).answered) * Cost(price, usage)
			if !errors.Is(tr.lane.Err(), ErrBudget) || spent > budget || spent < 0.97*budget || tr.mostInFlight() < 10 {
				t.Errorf("%s: spent %.3f with %d in flight, closed by %v", name, spent, tr.mostInFlight(), tr.lane.Err())
			}
		})
	}
}

func TestAShutGateHoldsRequestsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := &Gate{}
		time.AfterFunc(2500*time.Millisecond, func() { gate.Shut(true) })
		time.AfterFunc(time.Hour, func() { gate.Shut(false) })
		tr := (&trial{config: Config{Concurrency: 2, Gate: gate}}).run(t, 20, inASecond)
		if before := tr.count(func(a attempt) bool { return a.at < time.Hour }); before != 6 || tr.answered != 20 {
			t.Errorf("%d sent before the gate opened, and %d answered", before, tr.answered)
		}
	})
}
