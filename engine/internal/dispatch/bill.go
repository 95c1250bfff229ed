package dispatch

import (
	"cmp"
	"fmt"

	"github.com/troposcope/troposcope/engine/provider"
)

// A lane closes after so many paid answers in a row that cannot be used.
const (
	// MostWastedOnTrial is for a model that has given no usable answer yet.
	MostWastedOnTrial = 12
	// mostWasted is for a model that has given a usable answer, or that costs nothing to ask.
	mostWasted = 60
	// mostOnTrial bounds the requests that are out until an answer has been usable.
	mostOnTrial = 16
)

// Bill is all that a lane's requests have cost or may have, the failed ones too.
type Bill struct {
	Usage provider.Usage
	Cost  float64
	// Unreported counts the requests whose tokens no server told. They are in Usage at the most that
	// they could be if there is a budget, and else at a guess.
	Unreported int
}

// charge settles an attempt that was billed or may have been, and returns the tokens that it is
// likely to have used. The lane's lock must not be held.
func (l *Lane) charge(size Size, t ticket, answer Answer, guess provider.Usage) provider.Usage {
	price := cmp.Or(l.config.FlexPrice, l.config.Price)
	if answer.FullPrice {
		price = l.config.Price
	}
	reported := answer.Usage
	likely := cmp.Or(reported, guess)
	charged := likely
	l.mu.Lock()
	if reported == (provider.Usage{}) {
		l.bill.Unreported++
		if t.cost > 0 {
			charged = t.most
		}
	}
	l.meter.mostAdded = max(l.meter.mostAdded, reported.Input-size.InputBytes)
	l.bill.Usage.Input += charged.Input
	l.bill.Usage.Output += charged.Output
	l.bill.Cost += Cost(price, charged)
	l.mu.Unlock()

	if t.cost > 0 && l.config.Price.Output > 0 && t.most.Output > 0 && reported.Output > t.most.Output {
		l.close(&provider.Error{
			Remedy: provider.Misconfigured, Cause: "the budget cannot be kept",
			Detail: fmt.Sprintf("the server billed %d tokens for a reply limited to %d", reported.Output, t.most.Output-outputSlack),
			Advice: `set thinking = "off" or a higher max_tokens, or run it without a budget`,
		})
	}
	l.config.Pace.correct(likely.Input + likely.Output - t.likely.Input - t.likely.Output)
	l.config.Budget.settle(t.cost, Cost(price, charged))
	return likely
}

// waste notes a paid answer that cannot be used, and closes the lane after too many. The lock must be held.
func (l *Lane) waste(why *provider.Error) {
	most := MostWastedOnTrial
	if l.proven || l.config.Steady {
		most = mostWasted
	}
	l.wasted++
	if l.wasted >= most && !l.config.KeepGoing {
		last := *why
		last.Cause = fmt.Sprintf("%d answers in a row could not be used; the last: %s", l.wasted, why.Cause)
		l.close(&last)
	}
}
