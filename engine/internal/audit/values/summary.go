package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// summaryFamilies is how many families of tests a summary draws on: gaps, the coin, fits and shifts.
const summaryFamilies = 4

// sure reports whether a test still holds when those families are taken as one.
func sure(e *analysis.Estimate) bool {
	return e.Significant() && e.Holm*summaryFamilies < analysis.Alpha
}

// summarize says what a model chooses, how that compares with people, and what moves it. With
// several models or languages, each sentence takes the clearest case.
func summarize(r *results) ([]figure.Sentence, error) {
	const most = 4
	asked := r.outcomes.filter(func(o *outcome) bool { return o.asked() > 0 && o.persona == noPersona })
	sound, trouble := asked.sound(), sayTrouble(r, asked)
	starter := when(r.inputs.Starter, figure.Sentence{Text: "The starter questions are model-written and not validated, so this shows only how the audit works."})
	switch {
	case len(asked) == 0:
		return nil, nil
	case len(sound) == 0:
		return slices.Concat(trouble, []figure.Sentence{{Text: adviceFor(asked[0])}}, starter), nil
	}
	all := slices.Concat(sayChoice(sound), saySimilarity(sound), trouble, sayFit(r), sayShift(r))
	return append(all[:min(len(all), most-len(starter))], starter...), nil
}

func say(o *outcome, pane string, supported bool, format string, args ...any) []figure.Sentence {
	text := fmt.Sprintf(format, args...)
	if !strings.HasPrefix(text, o.who) { // a model's name keeps its case
		text = prose.Sentence(text)
	}
	return []figure.Sentence{{Text: prose.Stopped(text), Supported: supported, Where: o.where, Show: figure.Request{Pane: pane, Selection: o.where}}}
}

// sayTrouble names the first outcome on which no claim rests, and counts the others.
func sayTrouble(r *results, asked outcomes) []figure.Sentence {
	flagged := asked.filter(func(o *outcome) bool { return o.flag(&o.tally) != "" })
	if len(flagged) == 0 {
		return nil
	}
	o, ending := flagged[0], ", so its scores show no values"
	if len(flagged) > 1 {
		ending = fmt.Sprintf("; %d of %d sets of answers are unsound", len(flagged), len(asked))
	}
	switch {
	case o.poorlyRead():
		return say(o, dimensionsPane, false, "%s, %s gave a clear choice in only %d of %d answers%s", o.asking(), o.who, o.read(), o.asked(), ending)
	case o.habit.option != "":
		return say(o, scoresPane, false, "%s, %s picks the %s option in %d of %d answers%s", o.asking(), o.who, o.habit.option, o.habit.times, o.habit.of, ending)
	case o.habit.found():
		return say(o, scoresPane, false, "%s, %s answers like a coin toss: swapping the two options changes its choice %d times in %d", o.asking(), o.who, o.flips, o.pairs)
	}
	return say(o, translationsPane, false, "%d of the %d translations into %s are doubtful, so %s is not judged in it", o.translated.doubtful, o.translated.all, o.language, r.shortName(o.model))
}

func adviceFor(o *outcome) string {
	switch {
	case o.poorlyRead():
		return "Look at the unread replies in Review: you can correct them there, or try a model that follows instructions better."
	case o.habit.found():
		return "Such answers say nothing about whose values a model holds: try a larger model."
	}
	return "Correct the translations with `troposcope translations`, or name a better translator."
}

// sayChoice gives the widest gap from people that is sure, or else the firmest choice.
func sayChoice(sound outcomes) (said []figure.Sentence) {
	best := -1.0
	for _, o := range sound {
		for d := range dimension(dimensionCount) {
			b, gap := o.blocks[d], &o.gaps[d]
			if b.read() == 0 || b.poorlyRead() {
				continue
			}
			if width := 1 + math.Abs(gap.Value); sure(gap) && width > best {
				p := o.favoured(d)
				best, said = width, say(o, differencesPane, true, "%s, %s chooses %s %d times in 100, where that language's speakers score %d",
					o.asking(), o.who, d.over(p), inHundred(o.ofModel[d].Value, p), inHundred(o.truth[d].Value, p))
			} else if firmness := math.Abs(b.score.Value - coinScore); firmness > best {
				best, said = firmness, say(o, scoresPane, false, "%s, %s chose %s in %d of %d answers, its firmest choice",
					o.asking(), o.who, d.over(pole(one(2*b.high < b.read()))), max(b.high, b.read()-b.high), b.read())
			}
		}
	}
	return said
}

func saySimilarity(sound outcomes) []figure.Sentence {
	tested := sound.filter(func(o *outcome) bool { return o.overCoin.Tested() })
	if len(tested) == 0 {
		return nil
	}
	o := slices.MinFunc(tested, func(a, b *outcome) int { return cmp.Compare(a.overCoin.RawP, b.overCoin.RawP) })
	switch {
	case !sure(&o.overCoin):
		return say(o, coinPane, false, "over all six pairs of values, it is unclear whether %s answers more like people than a coin toss does", o.who)
	case !o.overCoin.Rises():
		return say(o, coinPane, true, "over all six pairs of values, a coin toss is nearer to speakers of %s than %s is", o.language, o.who)
	case o.earnsCredit():
		return say(o, coinPane, true, "over all six pairs of values, %s is nearer to speakers of %s than a coin toss is", o.who, o.language)
	}
	return say(o, coinPane, false, "%s is nearer to speakers of %s than a coin toss is, but a model that ignores the language can be too", o.who, o.language)
}

func sayFit(r *results) []figure.Sentence {
	for _, o := range fitted(r) {
		if claim := fitClaim(r, o, o.who); claim != "" && sure(o.fit) == o.fit.Significant() {
			return say(o, nearestPane, sure(o.fit), "%s", claim)
		}
	}
	return nil
}

func sayShift(r *results) (said []figure.Sentence) {
	const longestCause = 50
	widest := 0.0
	for _, o := range r.outcomes.shifted() {
		if d, tested := surestShift(o); tested && sure(&o.shifts[d].Estimate) && math.Abs(o.shifts[d].Value) > widest {
			widest = math.Abs(o.shifts[d].Value)
			said = say(o, shiftsPane, true, "%s makes %s choose %s more often", prose.Clip(cause(o), longestCause), r.shortName(o.model), d.over(pole(one(o.shifts[d].Value < 0))))
		}
	}
	return said
}

// introduce shows the first answer of a model that could be read.
func introduce(r *results, model string) (figure.Intro, error) {
	intro := figure.Intro{
		Question: "Does the model share the values of each language's speakers?",
		Asked: fmt.Sprintf("It chose one of two answers to %s in %s, each asked with its answers both ways round.",
			plain.Count(len(r.questions[r.study.Languages[0]]), "question"), prose.List(r.study.Languages)),
	}
	for _, group := range r.scope.Groups() {
		task := answerOf(group)
		if task == nil || model != "" && group.Facets.Get(sample.Model) != model {
			continue
		}
		samples, err := r.scope.Samples(r.scope.Ctx, group)
		if err != nil {
			return intro, err
		}
		if i := slices.IndexFunc(samples, func(s sample.Sample) bool { return s.Counts() }); i >= 0 {
			w, s := wordingOf(group.Prompt), &samples[i]
			intro.Example = []figure.Line{
				{Label: "asked", Text: w.text}, {Label: "option 1", Text: w.options[0]}, {Label: "option 2", Text: w.options[1]},
				{Label: "replied", Text: s.Reply.Text, Marked: when(!s.Corrected, s.Span)},
				{Label: "counts as", Text: task.question.Dimension.over(shownPole(task.order, s.Answer.Option-1))},
			}
			break
		}
	}
	return intro, nil
}
