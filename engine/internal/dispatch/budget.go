package dispatch

import (
	"context"
	"errors"
	"math"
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

// reserve waits while requests in flight may yet leave room for this one. Worst is told how much
// there can ever be room for, and may then trim the request.
func (b *Budget) reserve(ctx context.Context, worst func(room float64) float64) (float64, error) {
	if b == nil {
		return 0, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for ctx.Err() == nil {
		room := b.left
		if b.holders > 0 {
			room = math.Inf(1)
		}
		switch cost := worst(room); {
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
		if b.holders == 0 {
			b.held = 0 // without what rounding has left
		}
	}
	b.changed.raise()
}
