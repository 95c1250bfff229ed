package dispatch

import (
	"context"
	"errors"
	"sync"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// ErrBudget closes a lane whose next request might pass the budget.
var ErrBudget = errors.New("the budget is spent")

// Budget sets aside the most that a request could cost before it is sent.
type Budget struct {
	mu      sync.Mutex
	changed signal
	// left is the budget less what is spent. Held of that is set aside for the holders.
	left, held float64
	holders    int
}

// NewBudget returns a budget of that amount, in the currency of the study's prices. 0 is no limit.
func NewBudget(amount float64) *Budget {
	if amount == 0 {
		return nil
	}
	return &Budget{left: amount}
}

// Cost is the price of some tokens.
func Cost(price study.Price, usage provider.Usage) float64 {
	return (price.Input*float64(usage.Input) + price.Output*float64(usage.Output)) / 1e6
}

// reserve waits while requests in flight may yet leave room for this one.
func (b *Budget) reserve(ctx context.Context, worst func() float64) (float64, error) {
	if b == nil {
		return 0, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for ctx.Err() == nil {
		switch cost := worst(); {
		case cost == 0:
			return 0, nil
		case b.held+cost <= b.left:
			b.held += cost
			b.holders++
			return cost, nil
		case b.holders == 0:
			return 0, ErrBudget
		}
		b.changed.await(ctx, &b.mu, 0)
	}
	return 0, context.Cause(ctx)
}

func (b *Budget) settle(reserved, spent float64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.left -= spent
	if reserved > 0 {
		b.held -= reserved
		b.holders--
	}
	b.changed.raise()
}

// Size is what is known of a request's tokens before it is sent.
type Size struct {
	InputBytes int
	// MaxOutput is the limit sent with the request, 0 if none was, or [NoOutput].
	MaxOutput int
}

// NoOutput is the [Size.MaxOutput] of a request for vectors.
const NoOutput = -1

// Tokens guesses the tokens in that many bytes of text.
func Tokens(bytes int) int { return (bytes + 3) / 4 }

// meter learns a model's use of tokens from its answers.
type meter struct {
	answers, output int
	longestOutput   int
	// mostAdded is the most input billed beyond a token a byte, as for a long chat template.
	mostAdded int
}

func (m *meter) add(size Size, usage provider.Usage) {
	m.answers++
	m.output += usage.Output
	m.longestOutput = max(m.longestOutput, usage.Output)
	m.mostAdded = max(m.mostAdded, usage.Input-size.InputBytes)
}

func (m *meter) likelyTokens(size Size) int {
	if m.answers == 0 {
		return Tokens(size.InputBytes) + m.worst(size).Output/4
	}
	return Tokens(size.InputBytes) + m.output/m.answers
}

// worst is a true bound when the request has a limit. Otherwise it allows twice the longest reply.
func (m *meter) worst(size Size) provider.Usage {
	const framing, unseenReply = 32, 1024
	worst := provider.Usage{Input: size.InputBytes + m.mostAdded + framing}
	switch {
	case size.MaxOutput == NoOutput:
	case size.MaxOutput > 0:
		worst.Output = max(size.MaxOutput, m.longestOutput)
	case m.answers == 0:
		worst.Output = unseenReply
	default:
		worst.Output = 2*m.longestOutput + framing
	}
	return worst
}
