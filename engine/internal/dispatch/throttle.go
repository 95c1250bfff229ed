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
	// held is set while a round is tried again at the same limit.
	held bool
}

type round struct {
	answers, strains int
	limit            int
	// waited sums the time that the answers took.
	waited time.Duration
	// full is set if the limit was what held requests back.
	full bool
}

func (r round) meanWait() time.Duration { return r.waited / time.Duration(r.answers) }

// rate is a full round's answers a second, by Little's law.
func (r round) rate() float64 { return float64(r.limit) / r.meanWait().Seconds() }

func (r round) waitsLongerThan(other round) bool {
	const noise = 50 * time.Millisecond
	return other.answers > 0 && r.meanWait() > other.meanWait()*9/8+noise
}

func newThrottle(config Config) throttle {
	switch {
	case config.Concurrency > 0:
		return throttle{limit: config.Concurrency, ceiling: config.Concurrency, steady: config.Steady}
	case config.Serial:
		return throttle{limit: 1, ceiling: highestLimit, searching: true}
	}
	return throttle{limit: firstLimit, ceiling: highestLimit, searching: true}
}

func (t *throttle) answered(epoch, seated int, took time.Duration) {
	if epoch == t.epoch {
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
	r.limit = t.limit
	judged, held := t.searching && r.full, false
	switch {
	case float64(r.strains) > tolerable*float64(length):
		t.limit, t.wary = max(t.limit*3/4, 1), true
		t.epoch++
	case r.answers+r.strains < length:
		return
	case judged && !t.held && (t.wary || r.waitsLongerThan(t.best)):
		// The first round at a new limit has answers from the line as it was before, which skew the rate.
		held = true
	case judged && t.queues(r):
		t.limit, t.wary, t.best = t.best.limit, true, round{}
		t.epoch++
	case r.full:
		step := t.limit
		t.wary = t.wary || r.strains > 0
		if t.wary {
			step = t.limit/16 + 1
		}
		t.limit = min(t.limit+step, t.ceiling)
	}
	t.round, t.held = round{}, held
}

// queues reports whether half as many requests again have brought no more answers, only a longer
// wait. A server of one's own lines requests up instead of refusing them.
func (t *throttle) queues(r round) bool {
	if t.best.answers == 0 || r.rate() > 1.15*t.best.rate() {
		t.best = r
	}
	return 2*r.limit >= 3*t.best.limit && r.waitsLongerThan(t.best)
}
