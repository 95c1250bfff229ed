package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	leastReadShare = 0.8
	// mostPlaceBias is how far from half the share of answers for the first option may lie. At
	// this much, at least half of the answers change with the order.
	mostPlaceBias = 0.25
	// coinlikeFlips is a little under a coin's half, to allow for chance.
	coinlikeFlips = 0.4
	// leastForHabit keeps the first few answers of a run from being flagged.
	leastForHabit = 10
)

func percent(n table.Number) string {
	if !n.Defined {
		return table.Dash
	}
	// Rounding must not turn 79.6% into the 80% that it falls short of, nor nearly all into all.
	return fmt.Sprintf("%.0f%%", math.Floor(n.Value*100+1e-9))
}

func (c *counts) poorlyRead() bool { return c.readShare().Or(1) < leastReadShare }

func (c *counts) followsPlace() bool {
	return c.read >= leastForHabit && math.Abs(c.firstShare().Value-0.5) >= mostPlaceBias
}

// likeCoin reports answers that neither hold when the options change places nor lean any way.
func (o *outcome) likeCoin() bool {
	leans := func(e estimate) bool { return difference(&coin()[0], &e).p < alpha/dimensionCount }
	return o.pairs >= leastForHabit && o.flipShare().Value >= coinlikeFlips && !slices.ContainsFunc(o.scores[:], leans)
}

func (o *outcome) findHabit() string {
	switch {
	case o.followsPlace() && 2*o.first > o.read:
		return "picks the first option " + percent(o.firstShare()) + " of the time"
	case o.followsPlace():
		return "picks the second option " + percent(share(o.read-o.first, o.read, "")) + " of the time"
	case o.likeCoin():
		return "answers like a coin"
	}
	return ""
}

// flag says why a score of this outcome is not to be taken as it stands. Part is the share of its
// answers that the score rests on.
func (o *outcome) flag(part *counts) string {
	unread := ""
	if o.poorlyRead() {
		unread = fmt.Sprintf("only %s of the answers in %s could be read", percent(o.readShare()), o.language)
	} else if part.poorlyRead() {
		unread = fmt.Sprintf("only %s of these answers could be read", percent(part.readShare()))
	}
	mistranslated := ""
	if t := o.translated; t.mostlyDoubtful() {
		mistranslated = fmt.Sprintf("%d of the %d translations into %s are doubtful", t.doubtful, t.all, o.language)
	}
	return prose.Join("; ", unread, o.habit, mistranslated)
}
