package dispatch

import (
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

// ticket is what an attempt holds while it is in flight.
type ticket struct {
	Attempt
	epoch int
	// likely was counted against the cap a minute, and the cost of most against the budget.
	likely, most provider.Usage
	cost         float64
}

// admit waits for a place on a server, the caps, the budget and the gate. Past is nil for a new job.
func (l *Lane) admit(job Job, past *history) (ticket, bool) {
	if !l.config.Gate.pass(l.open) {
		return ticket{}, false
	}
	t, ok := l.seat(past)
	if !ok {
		return t, false
	}
	l.mu.Lock()
	t.likely = l.meter.likely(job.Size)
	l.mu.Unlock()

	worst := func(room float64) float64 {
		l.mu.Lock()
		defer l.mu.Unlock()
		t.most, t.MaxOutput = l.meter.bound(job.Size, l.config.Price, room)
		return Cost(l.config.Price, t.most)
	}
	if l.config.Pace.wait(l.open, t.likely.Input+t.likely.Output) {
		var err error
		if t.cost, err = l.config.Budget.reserve(l.open, worst); err != nil {
			l.close(err)
		}
	}
	if l.config.Gate.pass(l.open) {
		return t, true
	}
	l.config.Budget.settle(t.cost, 0)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.servers[t.Server].seated--
	if past == nil {
		l.unfinished--
	}
	return t, false
}

// seat takes a place on a server. Retries go before new jobs, which keeps the cells level.
func (l *Lane) seat(past *history) (ticket, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	avoid := -1
	if past != nil {
		avoid = past.server
		l.due++
		defer func() {
			l.due--
			l.changed.raise()
		}()
	}
	for l.open.Err() == nil {
		chosen, soonest := l.choose(avoid)
		if chosen >= 0 && (past != nil || l.due == 0 && l.unfinished < l.window()) {
			s := &l.servers[chosen]
			s.seated++
			if past == nil {
				l.unfinished++
			}
			return ticket{Attempt: Attempt{Server: chosen}, epoch: s.throttle.epoch}, true
		}
		l.changed.await(l.open, &l.mu, soonest)
	}
	return ticket{}, false
}

// window bounds the jobs that are in flight, waiting to retry or being stored, and so the memory.
func (l *Lane) window() int {
	if l.config.Budget != nil && l.meter.answers == 0 && Cost(l.config.Price, provider.Usage{Input: 1, Output: 1}) > 0 {
		return 1 // until one answer has shown what a request costs
	}
	if !l.proven && !l.config.Steady {
		return mostOnTrial
	}
	window := 32
	for i := range l.servers {
		window += 4 * l.servers[i].throttle.limit
	}
	return window
}

// choose returns the least loaded server with room, or -1, and the time until a rest ends, or 0.
func (l *Lane) choose(avoid int) (chosen int, soonest time.Duration) {
	chosen = -1
	now, least := time.Now(), 0.0
	for i := range l.servers {
		s := &l.servers[i]
		if rest := s.restUntil.Sub(now); rest > 0 && (soonest == 0 || rest < soonest) {
			soonest = rest
		}
		if !s.hasRoom(now) {
			continue
		}
		load := float64(s.seated) / float64(s.throttle.limit)
		if i == avoid {
			load++
		}
		if chosen < 0 || load < least {
			chosen, least = i, load
		}
	}
	return chosen, soonest
}
