package dispatch

import "time"

const (
	firstLimit   = 4
	highestLimit = 256
	// Strain on up to this share of a round's requests is taken as noise, which sending fewer
	// would not cure.
	tolerable     = 0.25
	shortestRound = 12
)

// throttle finds how many requests a server can take at once. It judges by rounds of about that
// many answers: it doubles the limit until the server pushes back or answers no faster, and
// then adds to it slowly.
type throttle struct {
	limit, ceiling int
	// searching is set if no limit was given.
	steady, wary, searching bool
	// epoch counts the cuts, so that requests sent before one do not bring on another.
	epoch int
	round round
	// best is the last round in which the rate of answers clearly rose.
	best round
}

type round struct {
	answers, strains int
	// load and waited sum, over the answers, the requests that were out and the time taken.
	load   int
	waited time.Duration
	// full is set if the limit was what held requests back.
	full bool
}

func (r round) meanLoad() float64       { return float64(r.load) / float64(r.answers) }
func (r round) meanWait() time.Duration { return r.waited / time.Duration(r.answers) }

// rate is in answers a second, by Little's law.
func (r round) rate() float64 { return float64(r.load) / r.waited.Seconds() }

func newThrottle(config Config) throttle {
	switch {
	case config.Concurrency > 0:
		return throttle{limit: config.Concurrency, ceiling: config.Concurrency, steady: config.Steady}
	case config.Serial:
		return throttle{limit: 1, ceiling: highestLimit, searching: true}
	}
	return throttle{limit: firstLimit, ceiling: highestLimit, searching: true}
}

func (t *throttle) answered(sent ticket, seated int, took time.Duration) {
	if sent.epoch == t.epoch {
		t.round.load += sent.load
		t.round.answers++
		t.round.waited += took
		t.round.full = t.round.full || seated >= t.limit
		t.review()
	}
}

func (t *throttle) strained(epoch int) {
	if epoch == t.epoch && !t.steady {
		t.round.strains++
		t.review()
	}
}

func (t *throttle) review() {
	r, length := t.round, max(t.limit, shortestRound)
	switch {
	case float64(r.strains) > tolerable*float64(length):
		t.limit, t.wary = max(t.limit*3/4, 1), true
		t.epoch++
	case r.answers+r.strains < length:
		return
	case t.searching && t.queues(r):
		t.limit, t.wary, t.best = max(min(t.limit, int(t.best.meanLoad()+0.5)), 1), true, round{}
		t.epoch++
	case r.full:
		step := t.limit
		if t.wary = t.wary || r.strains > 0; t.wary {
			step = t.limit/16 + 1
		}
		t.limit = min(t.limit+step, t.ceiling)
	}
	t.round = round{}
}

// queues reports whether half as many requests again have brought no more answers, only a longer
// wait. A server of one's own lines requests up instead of refusing them.
func (t *throttle) queues(r round) bool {
	const noise = 50 * time.Millisecond
	if t.best.answers == 0 || r.rate() > 1.15*t.best.rate() {
		t.best = r
	}
	return r.meanLoad() >= 1.5*t.best.meanLoad() && r.meanWait() > t.best.meanWait()+noise
}
