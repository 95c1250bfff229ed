package dispatch

import (
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

func (l *Lane) succeeded(job Job, t ticket, answer Answer, took time.Duration) {
	usage := l.charge(job.Size, t, answer, provider.Usage{Input: t.likely.Input, Output: Tokens(answer.Bytes)})

	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.changed.raise()
	s := &l.servers[t.Server]
	s.throttle.answered(t.epoch, s.seated, took)
	s.leave()
	s.failures, s.refusals, s.rests = 0, 0, 0
	l.meter.add(usage)
	l.trouble = trouble{}
	if answer.Unusable != nil {
		l.waste(answer.Unusable)
	} else {
		l.proven, l.wasted = true, 0
	}
}

// failed learns from a failed attempt. It returns true if the attempt does not count against the
// request, because it was free and the server is to blame.
func (l *Lane) failed(job Job, t ticket, failure *provider.Error) (excused bool) {
	reported := failure.Usage != provider.Usage{}
	free := failure.Billing == provider.NotBilled && !reported || l.config.Steady
	if free {
		l.config.Budget.settle(t.cost, 0)
		l.config.Pace.correct(-t.likely.Input - t.likely.Output)
	} else {
		l.charge(job.Size, t, Answer{Usage: failure.Usage}, t.likely)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.changed.raise()
	s := &l.servers[t.Server]
	s.leave()
	if reported || failure.Billing == provider.Billed {
		l.waste(failure)
	}

	switch {
	case failure.Remedy == provider.GiveUp:
		l.trouble.givenUp++
		if l.trouble.givenUp >= mostGivenUp && l.meter.answers == 0 && !l.config.Proven {
			l.close(&provider.Error{
				Remedy: provider.Misconfigured, Cause: failure.Cause, Detail: failure.Detail, Advice: failure.Advice,
			})
		}
		return false
	case failure.Remedy == provider.OutOfQuota, failure.Remedy == provider.Misconfigured, failure.After > longestWait:
		s.retired = true
		if !slices.ContainsFunc(l.servers, func(s server) bool { return !s.retired }) {
			l.close(failure)
		}
		return free
	}
	if l.trouble.exhausts(failure, l.meter.answers > 0) {
		l.close(failure)
	}
	return s.strain(t, failure, l.hasSoundServer(t.Server)) && free
}

func (l *Lane) hasSoundServer(except int) bool {
	for i := range l.servers {
		if s := &l.servers[i]; i != except && !s.retired && s.rests == 0 && s.failures < failuresToRest {
			return true
		}
	}
	return false
}
