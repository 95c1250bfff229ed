package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/provider"
)

var errPanicked = errors.New("the request met a bug")

const defaultRequestTimeout = 2 * time.Minute

// connection is a model that is opened when it is first needed.
type connection struct {
	run   *Run
	model *Model
	// open ends when the model may start no more requests.
	open context.Context

	pool   connect.Pool
	lane   *dispatch.Lane
	failed error
}

// ready opens the model, and reports whether it takes requests.
func (c *connection) ready() bool {
	if c.lane == nil && !c.closed() {
		c.run.update(func(*state) { c.model.tally.loading = true })
		if c.pool, c.failed = c.load(); c.failed == nil {
			alive := c.run.alive
			if c.model.builtIn() { // its unfinished replies cost nothing, so Stop does not wait for them
				alive = c.open
			}
			c.lane = dispatch.NewLane(alive, c.open, c.config())
		}
		c.run.update(func(s *state) {
			tally := &c.model.tally
			tally.loading, tally.download, tally.lane, tally.halted = false, Download{}, c.lane, c.failed
			tally.speed.note(s.clock.now(s.started), 0)
		})
	}
	return !c.closed()
}

func (c *connection) closed() bool {
	return c.failed != nil || c.open.Err() != nil || c.lane != nil && c.lane.Err() != nil
}

func (c *connection) load() (connect.Pool, error) {
	m := c.model
	if err := c.run.plan.checkModel(m); err != nil || m.Route == nil {
		return m.supplied, err
	}
	return m.Route.Open(c.open, m.role, func(file string, done, total int64) {
		c.run.update(func(*state) { m.tally.download = Download{Model: m.Name, File: file, Done: done, Total: total} })
	})
}

func (c *connection) config() dispatch.Config {
	r, m := c.run, c.model
	config := dispatch.Config{
		Servers: c.pool.Size(), Concurrency: c.pool.Concurrency, Steady: c.pool.Concurrency > 0, Proven: m.past.usable, KeepGoing: r.plan.options.KeepGoing,
		Price: m.price, Gate: &r.gate, Budget: r.budget, Pace: m.pace,
		Failed: func(failure *provider.Error, again bool) {
			r.update(func(s *state) {
				s.countError(m.Name, failure)
				if again {
					m.tally.Retries++
				}
				if failure.Quota.Requests > 0 && failure.Remedy == provider.SlowDown && m.tally.slow == "" && m.role == connect.Replies {
					m.tally.slow = m.tally.underQuota(failure.Quota)
				}
			})
		},
	}
	if m.hosted() {
		config.Concurrency, config.Serial = m.Route.Limits.Concurrency, m.Route.Protocol.Serial
		config.Timeout = cmp.Or(time.Duration(m.Route.Limits.Timeout*float64(time.Second)), defaultRequestTimeout)
	}
	return config
}

// submit starts a job, and reports whether the lane took it.
func (c *connection) submit(job dispatch.Job) bool {
	r, call, done := c.run, job.Call, job.Done
	job.Call = func(ctx context.Context, attempt dispatch.Attempt) (answer dispatch.Answer, err error) {
		r.update(func(*state) {}) // one more is in flight
		err = errPanicked
		r.guard(func() {
			if !c.model.builtIn() {
				answer, err = call(ctx, attempt)
				return
			}
			// A built-in model's replies are slow to finish and free to repeat, so a pause drops them.
			err = r.gate.Interrupting(ctx, func(ctx context.Context) (err error) {
				answer, err = call(ctx, attempt)
				return err
			})
		})
		return answer, err
	}
	job.Done = func(err error) { r.guard(func() { done(err) }) }
	return c.lane.Go(job)
}

func (c *connection) close() { _ = c.pool.Close() } // it only unmaps weights
