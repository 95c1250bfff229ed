package dispatch

import (
	"math/rand/v2"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

const (
	causeTimeout = "timeout"

	// mostAttempts counts the failures that may be billed, or that the request may be to blame for.
	mostAttempts = 6
	// mostGivenUp requests, refused by a model that has never answered, point to the study's settings.
	mostGivenUp = 20

	firstPause   = 250 * time.Millisecond
	longestPause = 20 * time.Second
	// longestWait is how long a lane goes without an answer, or waits when told to, before it closes.
	longestWait = 10 * time.Minute
)

// history is what a job's attempts have met.
type history struct {
	server                     int
	failures, blamed, timeouts int
}

// note returns the pause before the next attempt, and whether to make one.
func (h *history) note(server int, failure *provider.Error, excused bool) (time.Duration, bool) {
	h.server = server
	if !excused {
		h.blamed++
	}
	if failure.Cause == causeTimeout {
		h.timeouts++
	}
	pause := backoff(h.failures)
	h.failures++
	if failure.After > 0 && failure.After <= longestWait && failure.Remedy != provider.OutOfQuota {
		pause = failure.After + rand.N(min(failure.After/4, longestPause)+1)
	}
	return pause, failure.Remedy != provider.GiveUp && h.blamed < mostAttempts
}

// backoff doubles with each failure, and is spread so that retries do not arrive together.
func backoff(earlier int) time.Duration {
	pause := min(firstPause<<min(earlier, 16), longestPause)
	return pause/2 + rand.N(pause/2)
}

// trouble is the failures of a lane since its last success.
type trouble struct {
	failures, givenUp int
	last              time.Time
	lasted            time.Duration
}

// exhausts notes a passing failure and reports whether it is time to stop. A model that has
// answered is given time to come back. One that never has is more likely not there at all.
func (t *trouble) exhausts(failure *provider.Error, hasAnswered bool) bool {
	const fewestFailures = 5
	now := time.Now()
	if t.failures > 0 {
		t.lasted += min(now.Sub(t.last), longestWait/2) // the run may have been paused in between
	}
	t.failures, t.last = t.failures+1, now

	patience := 30 * time.Second
	switch {
	case hasAnswered:
		patience = longestWait
	case failure.Unreachable:
		patience = time.Second
	case failure.Remedy == provider.SlowDown:
		patience = 90 * time.Second
	}
	return t.failures >= fewestFailures && t.lasted > patience
}
