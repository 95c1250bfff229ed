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
// many answers: it doubles the limit until the server first pushes back, then adds to it slowly.
type throttle struct {
	limit, ceiling int
	steady, wary   bool
	// epoch counts the cuts, so that requests sent before one do not bring on another.
	epoch int
	round round
	// quickest is the least mean wait of any round.
	quickest time.Duration
}

type round struct {
	answers, strains int
	waited           time.Duration
	// full is set if the limit was what held requests back.
	full bool
}

func newThrottle(concurrency int, steady bool) throttle {
	if concurrency > 0 {
		return throttle{limit: concurrency, ceiling: concurrency, steady: steady}
	}
	return throttle{limit: firstLimit, ceiling: highestLimit}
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
	switch {
	case float64(r.strains) > tolerable*float64(length):
		t.limit, t.wary = max(t.limit*3/4, 1), true
		t.epoch++
	case r.answers+r.strains < length:
		return
	case r.full && !t.queues(r.waited/time.Duration(r.answers)):
		step := t.limit
		if t.wary = t.wary || r.strains > 0; t.wary {
			step = t.limit/16 + 1
		}
		t.limit = min(t.limit+step, t.ceiling)
	}
	t.round = round{}
}

// queues reports whether answers have slowed so much that more requests would only wait in line.
// A server of one's own does that instead of refusing them.
func (t *throttle) queues(wait time.Duration) bool {
	const noise = 50 * time.Millisecond
	if t.quickest == 0 || wait < t.quickest {
		t.quickest = wait
	}
	return wait > 3*t.quickest+noise
}
