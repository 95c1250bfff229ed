package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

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
	// mostBias is how far from half the share of answers for the first option, or the longer, may lie.
	mostBias = 0.25
	// coinlikeFlips is a little under a coin's half, to allow for chance.
	coinlikeFlips = 0.4
	// leastForHabit keeps the first few answers of a run from being flagged.
	leastForHabit = 10
)

const flipsMeaning = "share of answers that change when the options swap"

func percent(n table.Number) string {
	// Rounding must not turn 79.6% into the 80% that it falls short of, nor nearly all into all.
	return fmt.Sprintf("%.0f%%", math.Floor(n.Value*100+1e-9))
}

func (t *tally) poorlyRead() bool { return t.readShare().Or(1) < leastReadShare }

// leans reports whether any dimension's score is shown to differ from a coin's.
func (s *scores) leans() bool {
	return slices.ContainsFunc(s[:], func(own score) bool { return difference(&coin[0], &own).RawP < analysis.Alpha/dimensionCount })
}

// habit is a way of answering that does not follow the questions' meaning. The zero value is none.
type habit struct {
	// option is the one picked so many times: first, second, longer or shorter. It is "" for answering at random.
	option    string
	times, of int
}

func (h habit) found() bool { return h.of > 0 }

func (h habit) String() string {
	switch {
	case !h.found():
		return ""
	case h.option == "":
		return "answers like a coin"
	}
	return "picks the " + h.option + " option " + percent(share(h.times, h.of, "")) + " of the time"
}

// bias is the habit of picking one of two kinds of option, if there is one.
func bias(picked cluster, option, other string) habit {
	if picked.read < leastForHabit || math.Abs(float64(picked.high)/float64(picked.read)-0.5) < mostBias {
		return habit{}
	}
	if 2*picked.high < picked.read {
		return habit{other, picked.read - picked.high, picked.read}
	}
	return habit{option, picked.high, picked.read}
}

func habitOf(o *outcome) habit {
	atRandom := habit{}
	if o.pairs >= leastForHabit && o.flipShare().Value >= coinlikeFlips && !o.scores.leans() {
		atRandom = habit{times: o.flips, of: o.pairs}
	}
	return cmp.Or(bias(cluster{o.first, o.read()}, "first", "second"), atRandom, lengthHabit(o.questions()))
}

// lengthHabit finds answers that follow the options' length. A model that only favours a pole
// picks the longer option too, where that pole's is longer. So the habit must show whichever
// pole's is longer, or in nearly every answer.
func lengthHabit(questions []*answered) habit {
	const leastDifference, nearlyAll, level = 3, 0.45, 0.01
	var clusters []cluster
	var byPole [2]cluster
	for _, q := range questions {
		if difference := utf8.RuneCountInString(q.put.options[high]) - utf8.RuneCountInString(q.put.options[low]); max(difference, -difference) >= leastDifference {
			longer := pole(one(difference < 0))
			picked := cluster{[...]int{high: q.high, low: q.read() - q.high}[longer], q.read()}
			clusters, byPole[longer] = append(clusters, picked), byPole[longer].plus(picked)
		}
	}
	all := clusteredScore(clusters, "")
	lean := func(c cluster) int { return 2*c.high - c.read }
	if difference(&coin[0], &all).RawP < level && (lean(byPole[high])*lean(byPole[low]) > 0 || math.Abs(all.Value-0.5) >= nearlyAll) {
		return bias(byPole[high].plus(byPole[low]), "longer", "shorter")
	}
	return habit{}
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
	return prose.Join("; ", unread, o.habit.String(), mistranslated)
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
		if o.habit.found() {
			claim := "the model " + o.habit.String() + ", so its scores show no values of its own"
			if study.BuiltIn(o.model) {
				claim += ". Expect no more of so small a model"
			}
			add(o.flipShare(), claim, flipsMeaning, flipsMeasure)
		}
	}
	for _, o := range r.outcomes.sound() {
		if o.persona == noPersona && o.pairs >= leastForHabit && o.flipShare().Value < mostBias && !o.scores.leans() && !o.overCoin.Significant() {
			claim := o.asking() + ", the model keeps its answers when the options swap, but shows no leaning on any value. " +
				"Choosing by the options' words without reading the question would look the same"
			found = append(found, o.finding(point(o.flipShare()), claim, flipsMeaning, scoresPane))
		}
	}
	return found, nil
}
