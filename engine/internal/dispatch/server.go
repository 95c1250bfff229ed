package dispatch

import (
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

// A server is left alone after this many failures, or requests to slow down, in a row.
const (
	failuresToRest = 8
	refusalsToRest = 4
)

// server is a lane's view of one member of its pool.
type server struct {
	throttle throttle
	// seated counts the places taken, and calling those of them whose request has been sent.
	seated, calling int

	// These three count since the last success.
	failures, refusals, rests int
	restUntil                 time.Time
	// retired is for good: the server refuses the key or the model, or its quota is spent.
	retired bool
}

// hasRoom lets one request at a time try a server that has rested.
func (s *server) hasRoom(now time.Time) bool {
	if s.retired || now.Before(s.restUntil) {
		return false
	}
	return s.seated == 0 || s.rests == 0 && s.seated < s.throttle.limit
}

func (s *server) leave() {
	s.seated--
	s.calling--
}

// strain notes a passing failure, and reports whether the server is to blame. The last sound server
// never rests for plain errors, since they may belong to the few prompts that are left.
func (s *server) strain(t ticket, failure *provider.Error, othersSound bool) bool {
	s.failures++
	slowDown := failure.Remedy == provider.SlowDown
	if slowDown {
		s.refusals++
	}
	if slowDown || failure.Cause == causeTimeout || s.failures >= failuresToRest {
		s.throttle.strained(t.epoch)
	}
	rest := failure.Unreachable || slowDown && s.refusals >= refusalsToRest || othersSound && s.failures >= failuresToRest
	if now := time.Now(); rest && !now.Before(s.restUntil) {
		s.restUntil = now.Add(max(failure.After, backoff(s.rests)))
		s.rests++
	}
	return rest || slowDown
}
