package dispatch

import (
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

func (l *Lane) succeeded(job Job, t ticket, usage provider.Usage, took time.Duration) {
	l.mu.Lock()
	s := &l.servers[t.server]
	s.throttle.answered(t.epoch, s.seated, took)
	s.leave()
	s.failures, s.refusals, s.rests = 0, 0, 0
	l.meter.add(job.Size, usage)
	l.trouble = trouble{}
	l.changed.raise()
	l.mu.Unlock()

	l.config.Pace.correct(usage.Input + usage.Output - t.tokens)
	l.config.Budget.settle(t.cost, Cost(l.config.Price, usage))
}

// failed learns from a failed attempt. It returns true if the server is to blame, not the request.
func (l *Lane) failed(t ticket, failure *provider.Error) (excused bool) {
	if failure.Cause == causeTimeout { // it may be billed all the same
		l.config.Budget.settle(t.cost, t.cost)
	} else {
		l.config.Budget.settle(t.cost, 0)
		l.config.Pace.correct(-t.tokens)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.changed.raise()
	s := &l.servers[t.server]
	s.leave()

	switch {
	case failure.Remedy == provider.GiveUp:
		if l.trouble.givenUp++; l.trouble.givenUp >= mostGivenUp && l.meter.answers == 0 && !l.config.Proven {
			l.close(&provider.Error{Remedy: provider.Misconfigured, Cause: failure.Cause, Detail: failure.Detail})
		}
		return false
	case failure.Remedy == provider.OutOfQuota, failure.Remedy == provider.Misconfigured, failure.After > longestWait:
		s.retired = true
		if !slices.ContainsFunc(l.servers, func(s server) bool { return !s.retired }) {
			l.close(failure)
		}
		return true
	}
	if l.trouble.exhausts(failure, l.meter.answers > 0) {
		l.close(failure)
	}
	return s.strain(t, failure, l.hasSoundServer(t.server))
}

func (l *Lane) hasSoundServer(except int) bool {
	for i := range l.servers {
		if s := &l.servers[i]; i != except && !s.retired && s.rests == 0 && s.failures < failuresToRest {
			return true
		}
	}
	return false
}
