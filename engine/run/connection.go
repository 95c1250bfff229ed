package run

import (
	"context"
	"errors"

	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/provider"
)

var errRequestPanicked = errors.New("the request met a bug")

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
	if c.lane != nil || c.closed() {
		return !c.closed()
	}
	tally := &c.model.tally
	c.run.update(func(*state) { tally.loading = true })
	c.pool, c.failed = c.load()
	if c.failed == nil {
		alive := c.run.alive
		if c.model.builtIn() { // its unfinished replies cost nothing, so Stop does not wait for them
			alive = c.open
		}
		c.lane = dispatch.NewLane(alive, c.open, c.config())
	}
	c.run.update(func(s *state) {
		tally.loading, tally.download = false, Download{}
		tally.lane, tally.halted = c.lane, c.failed
		tally.speed.note(s.clock.now(s.started), 0)
	})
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
		Servers:     c.pool.Size(),
		Concurrency: c.pool.Concurrency,
		Steady:      c.pool.Concurrency > 0,
		Proven:      m.past.usable,
		KeepGoing:   r.plan.options.KeepGoing,
		Price:       m.pricing.standard,
		FlexPrice:   m.flexPrice(),
		Gate:        &r.gate,
		Budget:      r.budget,
		Pace:        m.pace,
		Failed:      c.countFailure,
	}
	if m.hosted() {
		config.Concurrency = m.Route.Limits.Concurrency
		config.Serial = m.Route.Protocol.Serial
		config.Timeout = m.Route.Timeout()
	}
	return config
}

func (c *connection) countFailure(failure *provider.Error, again bool) {
	m := c.model
	c.run.update(func(s *state) {
		s.countError(m.Name, failure)
		if again {
			m.tally.Retries++
		}
		namesQuota := failure.Quota.Requests > 0 && failure.Remedy == provider.SlowDown
		if namesQuota && m.tally.quotaWait == "" && m.role == connect.Replies {
			m.tally.quotaWait = m.tally.timeUnderQuota(failure.Quota)
		}
	})
}

// submit starts a job, and reports whether the lane took it.
func (c *connection) submit(job dispatch.Job) bool {
	r, call, done := c.run, job.Call, job.Done
	job.Call = func(ctx context.Context, attempt dispatch.Attempt) (answer dispatch.Answer, err error) {
		r.update(func(*state) {}) // tells the watcher that one more is in flight
		err = errRequestPanicked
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
