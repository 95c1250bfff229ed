package dispatch

import (
	"context"
	"sync"
	"time"
)

// Pace keeps an endpoint under its caps a minute by spacing requests evenly, since servers that
// state a limit by the minute often hold to it by the second.
type Pace struct {
	requestsPerMinute, tokensPerMinute int

	mu      sync.Mutex
	changed signal
	// A request may go once both of these have passed.
	requestsPaid, tokensPaid time.Time
	// turn makes waiting requests go in order, so that no model starves another.
	turn chan struct{}
}

// NewPace returns the pace for these caps, of which 0 means none.
func NewPace(requestsPerMinute, tokensPerMinute int) *Pace {
	if requestsPerMinute == 0 && tokensPerMinute == 0 {
		return nil
	}
	return &Pace{requestsPerMinute: requestsPerMinute, tokensPerMinute: tokensPerMinute, turn: make(chan struct{}, 1)}
}

func (p *Pace) wait(ctx context.Context, tokens int) bool {
	if p == nil {
		return true
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for ctx.Err() == nil {
		now := time.Now()
		wait := max(p.requestsPaid.Sub(now), p.tokensPaid.Sub(now))
		if wait <= 0 {
			p.requestsPaid, p.tokensPaid = now.Add(share(1, p.requestsPerMinute)), now.Add(share(tokens, p.tokensPerMinute))
			return true
		}
		p.changed.await(ctx, &p.mu, wait)
	}
	return false
}

// correct counts the tokens that a request used beyond its estimate, or gives back those it did not.
func (p *Pace) correct(tokens int) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); tokens > 0 && p.tokensPaid.Before(now) {
		p.tokensPaid = now
	}
	p.tokensPaid = p.tokensPaid.Add(share(tokens, p.tokensPerMinute))
	p.changed.raise()
}

// share is the part of a minute that n takes under a cap.
func share(n, perMinute int) time.Duration {
	if perMinute == 0 {
		return 0
	}
	return time.Duration(float64(time.Minute) * float64(n) / float64(perMinute))
}
