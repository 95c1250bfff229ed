// Package dispatch decides when and where each request is sent. It adapts to what servers can
// take, retries, keeps to caps and a budget, and knows nothing of studies or the store.
package dispatch

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// Config describes one model at one endpoint. Every pointer may be nil.
type Config struct {
	Servers int
	// Concurrency is where each server's limit starts, and its ceiling. With 0 the limit is found.
	Concurrency int
	// Steady keeps the limit at Concurrency, for a model in this process.
	Steady bool
	// Serial starts the search for a limit at one request.
	Serial bool
	// Timeout is the deadline of a first attempt. With 0 there is none.
	Timeout time.Duration
	// Proven says that the model gave this study a usable answer in an earlier run.
	Proven bool
	// KeepGoing keeps the lane open however many answers are paid for and cannot be used.
	KeepGoing bool

	// A budget sets aside Price. FlexPrice, if it is not zero, is charged for what the flex tier answers.
	Price, FlexPrice study.Price
	// The gate and the budget are shared by a run's lanes, and the pace by an endpoint's.
	Gate   *Gate
	Budget *Budget
	Pace   *Pace

	// Failed is told of each failed attempt, and whether there will be another.
	Failed func(failure *provider.Error, again bool)
}

// Job is one request, with its retries.
type Job struct {
	Size Size
	Call func(context.Context, Attempt) (Answer, error)
	// Done is called once: with nil, with the [*provider.Error] that the job was given up for, or
	// with [ErrDropped]. The job counts against the lane's window until Done returns.
	Done func(err error)
}

// Attempt says how to make one request.
type Attempt struct {
	Server int
	// MaxOutput is a limit on tokens that the request must carry to keep to the budget, or 0.
	MaxOutput int
}

// Answer is what a request that succeeded has bought.
type Answer struct {
	// Usage is what the server reported, if anything, and Bytes the length of the text that came.
	Usage provider.Usage
	Bytes int
	// FullPrice is set if the server did not use the flex tier.
	FullPrice bool
	// Unusable says why the answer is of no use, if it is not.
	Unusable *provider.Error
}

// ErrDropped ends a job whose lane closed before it had an answer.
var ErrDropped = errors.New("the request was not made")

// Lane sends one model's requests. Lanes do not wait for each other, so a slow model holds up no other.
type Lane struct {
	config Config
	// alive ends requests in flight, and open only keeps new ones from starting.
	alive, open context.Context
	close       context.CancelCauseFunc
	jobs        sync.WaitGroup

	mu      sync.Mutex
	changed signal
	servers []server
	meter   meter
	trouble trouble
	bill    Bill
	// proven is set once an answer has been usable, and wasted counts the paid ones since the last that was.
	proven bool
	wasted int
	// unfinished counts jobs, and due those of them that are ready for another attempt.
	unfinished, due int
}

// NewLane returns a lane that starts no request once open is done, and abandons those in flight
// once alive is. Open must be derived from alive.
func NewLane(alive, open context.Context, config Config) *Lane {
	l := &Lane{config: config, alive: alive, proven: config.Proven || config.KeepGoing, servers: make([]server, max(config.Servers, 1))}
	l.open, l.close = context.WithCancelCause(open)
	for i := range l.servers {
		l.servers[i].throttle = newThrottle(config)
	}
	return l
}

// Go waits for room and starts the job, so jobs start in the order given. If the lane has closed
// it returns false, and the job's Done is not called.
func (l *Lane) Go(job Job) bool {
	first, ok := l.admit(job, nil)
	if !ok {
		return false
	}
	l.jobs.Go(func() {
		job.Done(l.pursue(job, first))
		l.mu.Lock()
		defer l.mu.Unlock()
		l.unfinished--
		l.changed.raise()
	})
	return true
}

// Wait returns when every job is done. It must not be called during [Lane.Go].
func (l *Lane) Wait() { l.jobs.Wait() }

// Close keeps new requests from starting. Those in flight end as usual.
func (l *Lane) Close(reason error) { l.close(reason) }

// Err says why the lane has closed: a [*provider.Error], [ErrBudget], the reason given to
// [Lane.Close], or the cause of its context. It is nil while the lane is open.
func (l *Lane) Err() error { return context.Cause(l.open) }

// Load is what a lane is doing now.
type Load struct {
	InFlight, Limit int
	// Down counts the servers that are being left alone.
	Down int
	Bill
}

// Load takes a snapshot.
func (l *Lane) Load() Load {
	l.mu.Lock()
	defer l.mu.Unlock()
	load := Load{Bill: l.bill}
	for i := range l.servers {
		s := &l.servers[i]
		load.InFlight += s.calling
		if s.retired || s.rests > 0 {
			load.Down++
		} else {
			load.Limit += s.throttle.limit
		}
	}
	return load
}

// pursue makes attempts until one succeeds or the job is given up.
func (l *Lane) pursue(job Job, t ticket) error {
	var past history
	for {
		answer, took, failure := l.call(job, t, past.timeouts)
		if failure == nil {
			l.succeeded(job, t, answer, took)
			return nil
		}
		excused := l.failed(job, t, failure)
		if l.alive.Err() != nil {
			return ErrDropped
		}
		pause, again := past.note(t.Server, failure, excused)
		if l.config.Failed != nil {
			l.config.Failed(failure, again && l.Err() == nil)
		}
		if !again {
			return failure
		}
		if !sleep(l.open, pause) {
			return ErrDropped
		}
		t, again = l.admit(job, &past)
		if !again {
			return ErrDropped
		}
	}
}

func (l *Lane) call(job Job, t ticket, timeouts int) (Answer, time.Duration, *provider.Error) {
	// The deadline doubles after a timeout, so that a slow reply is not paid for again and again.
	ctx, deadline := l.alive, l.config.Timeout<<min(timeouts, 2)
	if deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, deadline)
		defer cancel()
	}
	l.mu.Lock()
	l.servers[t.Server].calling++
	l.mu.Unlock()

	start := time.Now()
	answer, err := job.Call(ctx, t.Attempt)
	if err == nil {
		return answer, time.Since(start), nil
	}
	failure, ok := errors.AsType[*provider.Error](err)
	switch {
	case ctx.Err() != nil && (!ok || failure.Usage == provider.Usage{}):
		failure = &provider.Error{Cause: causeTimeout, Detail: "no answer within " + deadline.String(), Billing: provider.MaybeBilled}
	case !ok:
		failure = &provider.Error{Cause: "error", Detail: err.Error(), Billing: provider.MaybeBilled}
	}
	return answer, 0, failure
}
