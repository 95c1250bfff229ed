package dispatch

import (
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// Size is what is known of a request's tokens before it is sent.
type Size struct {
	InputBytes int
	// MaxOutput is the limit that the request has, 0 if it has none, or [NoOutput].
	MaxOutput int
	// Thinks is set if the model is told to think. The end of a budget then does not lower its limit.
	Thinks bool
}

const (
	// NoOutput is the [Size.MaxOutput] of a request for vectors.
	NoOutput = -1
	// BudgetLimit is the limit on tokens that a budget gives a request without one. Nearly all models accept it.
	BudgetLimit = 4096
	// shortestLimit is as far as the end of a budget may lower that.
	shortestLimit = 256
	// A server may bill this many tokens beyond a prompt's bytes, and beyond a reply's limit.
	inputSlack, outputSlack = 64, 4
)

// Tokens guesses the tokens in that many bytes of text.
func Tokens(bytes int) int { return (bytes + 3) / 4 }

// meter learns a model's use of tokens from its answers.
type meter struct {
	answers, output, longestOutput int
	// mostAdded is the most input billed beyond a token a byte, as for a long chat template.
	mostAdded int
}

func (m *meter) add(usage provider.Usage) {
	m.answers++
	m.output += usage.Output
	m.longestOutput = max(m.longestOutput, usage.Output)
}

func (m *meter) likely(size Size) provider.Usage {
	usage := provider.Usage{Input: Tokens(size.InputBytes)}
	switch {
	case m.answers > 0:
		usage.Output = m.output / m.answers
	case size.MaxOutput == 0:
		usage.Output = shortestLimit
	case size.MaxOutput > 0:
		usage.Output = size.MaxOutput / 4
	}
	return usage
}

// bound is the most that a request can be billed for. One with no limit on its output is given a
// limit, which is lowered if only room is left to spend.
func (m *meter) bound(size Size, price study.Price, room float64) (most provider.Usage, given int) {
	most.Input = size.InputBytes + m.mostAdded + inputSlack
	switch {
	case size.MaxOutput > 0:
		most.Output = size.MaxOutput + outputSlack
	case size.MaxOutput == 0 && price.Output > 0:
		affordable := (room-Cost(price, most))/Cost(price, provider.Usage{Output: 1}) - outputSlack - 1
		given = int(min(max(affordable, shortestLimit, 2*float64(m.longestOutput)), BudgetLimit))
		if size.Thinks {
			given = BudgetLimit
		}
		most.Output = given + outputSlack
	}
	return most, given
}
