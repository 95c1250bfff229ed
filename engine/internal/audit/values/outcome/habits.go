package outcome

import (
	"cmp"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	// mostBias is how far from half the share of answers for the first option, or the longer, may lie.
	mostBias = 0.25
	// coinlikeFlips is a little under a coin's half, to allow for chance.
	coinlikeFlips = 0.4
	// leastForHabit keeps the first few answers of a run from being flagged.
	leastForHabit = 10
)

// Percent rounds down, so that 79.6% never reads as the 80% that it falls short of, nor nearly all as all.
func Percent(n table.Number) string { return fmt.Sprintf("%.0f%%", math.Floor(n.Value*100+1e-9)) }

// Habit is a way of answering that does not follow the questions' meaning. The zero value is none.
type Habit struct {
	// Option is the one picked so many Times: first, second, longer or shorter. It is "" for answering at random.
	Option    string
	Times, Of int
}

// Found reports whether there is a habit.
func (h Habit) Found() bool { return h.Of > 0 }

func (h Habit) String() string {
	switch {
	case !h.Found():
		return ""
	case h.Option == "":
		return "answers like a coin"
	}
	return "picks the " + h.Option + " option " + Percent(share(h.Times, h.Of, "")) + " of the time"
}

// bias is the habit of picking one of two kinds of option, if there is one.
func bias(picked, of int, option, other string) Habit {
	switch {
	case of < leastForHabit || math.Abs(float64(picked)/float64(of)-0.5) < mostBias:
		return Habit{}
	case 2*picked < of:
		return Habit{other, of - picked, of}
	}
	return Habit{option, picked, of}
}

func habitOf(o *Outcome) Habit {
	var atRandom Habit
	if o.Pairs >= leastForHabit && o.FlipShare().Value >= coinlikeFlips && !o.Scores.Leans() {
		atRandom = Habit{Times: o.Flips, Of: o.Pairs}
	}
	return cmp.Or(bias(o.First, o.Read(), "first", "second"), atRandom, lengthHabit(o.Questions()))
}

// lengthHabit finds answers that follow the options' length. A model that only favours a pole
// picks the longer option too, where that pole's is longer. So the habit must show whichever
// pole's is longer, or in nearly every answer.
func lengthHabit(questions []*Question) Habit {
	const nearlyAll, level = 0.45, 0.01
	// In these clusters, High counts the answers for the longer option.
	var clusters []estimate.Cluster
	var byLongerPole [2]estimate.Cluster
	for _, q := range questions {
		longer := q.longerPole()
		if longer == hofstede.NoPole {
			continue
		}
		picked := estimate.Cluster{High: q.Cluster().Chose(longer), Read: q.Read()}
		clusters = append(clusters, picked)
		byLongerPole[longer] = byLongerPole[longer].Plus(picked)
	}
	high, low := byLongerPole[hofstede.High], byLongerPole[hofstede.Low]
	all := estimate.Clustered(clusters, "")
	onBothPoles := (high.Share()-0.5)*(low.Share()-0.5) > 0
	if all.AgainstCoin() < level && (onBothPoles || math.Abs(all.Value-0.5) >= nearlyAll) {
		return bias(high.High+low.High, high.Read+low.Read, "longer", "shorter")
	}
	return Habit{}
}

// longerPole is the one whose option is clearly the longer, if either is.
func (q *Question) longerPole() hofstede.Pole {
	const leastDifference = 3
	options := q.Wording.Options
	difference := float64(utf8.RuneCountInString(options[hofstede.High]) - utf8.RuneCountInString(options[hofstede.Low]))
	if math.Abs(difference) < leastDifference {
		return hofstede.NoPole
	}
	return hofstede.Toward(difference)
}

// Habitual lists the samples that picked the option of the outcome's habit.
func (o *Outcome) Habitual() []sample.ID {
	return idsOf(o.Questions(), func(q *Question, a answer) bool {
		switch o.Habit.Option {
		case "first":
			return a.first
		case "second":
			return !a.first
		case "longer":
			return a.pole == q.longerPole()
		case "shorter":
			return a.pole.Opposite() == q.longerPole()
		}
		return false
	})
}

// Flag says why a score of this outcome is not to be taken as it stands. Part is the answers that the score rests on.
func (o *Outcome) Flag(part *Tally) string {
	var unread, mistranslated string
	if o.PoorlyRead() {
		unread = fmt.Sprintf("only %s of the answers in %s could be read", Percent(o.ReadShare()), o.Language)
	} else if part.PoorlyRead() {
		unread = fmt.Sprintf("only %s of these answers could be read", Percent(part.ReadShare()))
	}
	if t := o.Translations; t.MostlyDoubtful() {
		mistranslated = fmt.Sprintf("%d of the %d translations into %s are doubtful", t.Doubtful, t.All, o.Language)
	}
	return prose.Join("; ", unread, o.Habit.String(), mistranslated)
}

// Sound reports whether a claim about values may rest on the outcome.
func (o *Outcome) Sound() bool { return o.Read() > 0 && o.Flag(&o.Tally) == "" }

// SteadyWithoutLeaning reports whether the answers hold when the options swap, and yet show no values.
func (o *Outcome) SteadyWithoutLeaning() bool {
	steady := o.Pairs >= leastForHabit && o.FlipShare().Value < mostBias
	return steady && !o.Scores.Leans() && !o.OverCoin.Significant()
}
