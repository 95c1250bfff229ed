package compare

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Move is a value that one side has at least three times as often as the other.
type Move struct {
	Value string
	// Came is set if the second side has it more.
	Came bool
	// P is two-sided, and not yet adjusted for the candidates.
	P float64
}

// Moved tests each common value by Fisher's exact test within strata, with replies as the units.
// It also counts the values that could have moved.
func (c *Counted) Moved() (moves []Move, candidates int) {
	const fewestReplies, ratio = 5, 3
	old, now := c.Side(0), c.Side(1)
	replies := old.Replies + now.Replies
	for _, count := range frequency.Merge([]*frequency.Cell{old, now}).Counts {
		if count.Replies < fewestReplies {
			continue
		}
		candidates++
		var rise stats.Excess
		for _, both := range c.Cells {
			rise.Add(both[1].Of(count.Value).Replies, both[1].Replies, both[0].Of(count.Value).Replies, both[0].Replies)
		}
		before, after := old.Of(count.Value).N*now.Samples, now.Of(count.Value).N*old.Samples
		p := 2 * min(rise.Above(replies), rise.Reversed().Above(replies))
		if p < analysis.Alpha && max(before, after) >= ratio*min(before, after) {
			moves = append(moves, Move{count.Value, after > before, p})
		}
	}
	return moves, candidates
}
