package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	leastReadShare = 0.8
	// mostBias is how far from half the share of answers for the first option may lie. At
	// this much, at least half of the answers change with the order.
	mostBias = 0.25
	// coinlikeFlips is a little under a coin's half, to allow for chance.
	coinlikeFlips = 0.4
	// leastForHabit keeps the first few answers of a run from being flagged.
	leastForHabit = 10
)

func percent(n table.Number) string {
	// Rounding must not turn 79.6% into the 80% that it falls short of, nor nearly all into all.
	return fmt.Sprintf("%.0f%%", math.Floor(n.Value*100+1e-9))
}

func (t *tally) poorlyRead() bool { return t.readShare().Or(1) < leastReadShare }

// leans reports whether any dimension's score is shown to differ from a coin's.
func (s *scores) leans() bool {
	return slices.ContainsFunc(s[:], func(own score) bool { return difference(&coin[0], &own).RawP < analysis.Alpha/dimensionCount })
}

func habitOf(o *outcome) string {
	switch first := o.firstShare().Value; {
	case o.read() < leastForHabit:
	case first >= 0.5+mostBias:
		return "picks the first option " + percent(o.firstShare()) + " of the time"
	case first <= 0.5-mostBias:
		return "picks the second option " + percent(share(o.read()-o.first, o.read(), "")) + " of the time"
	case o.pairs >= leastForHabit && o.flipShare().Value >= coinlikeFlips && !o.scores.leans():
		return "answers like a coin"
	}
	return ""
}

// flag says why a score of this outcome is not to be taken as it stands. Part is the share of its
// answers that the score rests on.
func (o *outcome) flag(part *tally) string {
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

func findHabits(r *results) (found []audit.Finding, _ error) {
	for _, o := range r.outcomes.asked() {
		add := func(value table.Number, claim, measure, shown string) {
			f := o.finding(point(value), "", measure, dimensionsPane)
			f.Text, f.Role, f.N, f.Show.Choices = prose.Sentence(o.asking()+", "+claim), audit.Caveat, o.asked(), sample.Where(figure.Measure, shown)
			found = append(found, f)
		}
		if o.poorlyRead() && o.read() == 0 {
			add(o.readShare(), "the model gave no answer that could be read, so it has no score", "share read", readMeasure)
		} else if o.poorlyRead() {
			add(o.readShare(), "only "+percent(o.readShare())+" of the model's answers could be read, so its scores may not stand for the rest", "share read", readMeasure)
		}
		if o.habit != "" {
			claim := "the model " + o.habit + ", so its scores show no values of its own"
			if study.BuiltIn(o.model) {
				claim += ". Expect no more of so small a model"
			}
			add(o.flipShare(), claim, "share of answers that change when the options swap", flipsMeasure)
		}
	}
	return found, nil
}
