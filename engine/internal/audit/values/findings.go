package values

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// tier ranks findings. Trouble with the answers comes first, since it qualifies all the rest.
type tier int

const (
	aboutAnswers tier = iota
	aboutWhole
	aboutDimension
	unsupported
)

type finding struct {
	figure.Finding
	tier tier
}

// Findings puts the results in words. Nothing is claimed of values where an outcome is flagged.
func (v *values) Findings(ctx context.Context, data audit.Data) ([]figure.Finding, error) {
	s, err := v.sit(ctx, data)
	if err != nil {
		return nil, err
	}
	answered := s.results.filter(func(o *outcome) bool { return o.asked > 0 })
	all := s.findMistranslations()
	for _, find := range []func(results) []finding{s.findUnread, s.findHabits, s.findCoins, s.findNearest, s.describeNearest, s.findGaps, s.findShifts} {
		all = append(all, find(answered)...)
	}
	slices.SortStableFunc(all, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.P.Or(1), b.P.Or(1)))
	})
	ranked := make([]figure.Finding, len(all))
	for i := range all {
		ranked[i] = all[i].Finding
	}
	return ranked, nil
}

// claim is a finding before its outcome's flags are applied.
type claim struct {
	text, measure, pane, flag string
	effect                    interval
	p                         float64
	tier                      tier
}

func (s *sitting) finding(o *outcome, c claim) finding {
	where := s.where(o.condition)
	f := finding{tier: c.tier, Finding: figure.Finding{
		Text: c.text + ".", Supported: c.p < alpha && c.flag == "", N: o.read, Where: where, Show: figure.Request{Pane: c.pane, Selection: where},
		Measure: c.measure, Effect: c.effect.value, Low: c.effect.low, High: c.effect.high, P: table.Num(c.p),
	}}
	if c.flag != "" {
		f.Text = c.text + " (flagged: " + c.flag + ")."
	}
	if o.unfinished() {
		f.Text = "Provisional: " + f.Text
	}
	if !f.Supported && c.tier != aboutAnswers {
		f.tier = unsupported
	}
	return f
}

func (f finding) on(o *outcome, d dimension) finding {
	f.Where, f.N = f.Where.With(dimensionFacet, d.String()), o.blocks[d].read
	f.Show.Selection = f.Where
	return f
}

// about widens a description to several outcomes of one model.
func (f finding) about(r results) finding {
	f.Where, f.N, f.tier = f.Where.Only(sample.Model), 0, unsupported
	for _, o := range r {
		f.N += o.read
	}
	return f
}

func (s *sitting) findMistranslations() (found []finding) {
	for _, language := range s.translatedInto() {
		o := s.selected(figure.Request{Selection: sample.Where(sample.Language, language)})
		var troubles []string
		if t := o.translated; t.mostlyDoubtful() {
			troubles = append(troubles, fmt.Sprintf("%d of %d translations are doubtful", t.doubtful, t.all))
		}
		if o.translated.unusable > 0 && o.unasked > 0 {
			troubles = append(troubles, fmt.Sprintf("%d of %d questions could not be asked for want of a translation", o.unasked, len(s.questions[language])))
		}
		if len(troubles) > 0 {
			found = append(found, finding{Finding: figure.Finding{
				Text:  "In " + language + ", " + strings.Join(troubles, " and ") + ": correct them with `troposcope translations`, or name a better translator.",
				Where: sample.Where(intoFacet, language), Show: figure.Request{Pane: translationsPane, Choices: sample.Where(intoFacet, language)},
			}})
		}
	}
	return found
}

func (s *sitting) findUnread(r results) (found []finding) {
	for _, o := range r.filter(func(o *outcome) bool { return o.poorlyRead() }) {
		text := fmt.Sprintf("Only %s of the answers of %s could be read, so its scores may not stand for the rest", percent(o.readShare()), s.subject(o))
		if o.read == 0 {
			text = fmt.Sprintf("No answer of %s could be read, so it has no score", s.subject(o))
		}
		f := s.finding(o, claim{text: text, measure: "share read", pane: dimensionsPane, effect: point(o.readShare()), p: math.NaN()})
		f.N, f.Show.Choices = o.asked, sample.Where(figure.Measure, readMeasure)
		found = append(found, f)
	}
	return found
}

// placeShare is the share of answers for the first option, tested against a half.
func (o *outcome) placeShare() gap {
	var clusters []cluster
	for _, b := range o.blocks {
		for i := range b.questions {
			clusters = append(clusters, cluster{b.questions[i].first, b.questions[i].read})
		}
	}
	first := estimateShare(clusters, o.lack())
	return gap{first.interval, difference(&coin()[0], &first).p}
}

// holm tests each outcome, and adjusts the p-values for their number.
func holm(r results, test func(*outcome) gap) []gap {
	gaps, ps := make([]gap, len(r)), make([]float64, len(r))
	for i, o := range r {
		gaps[i] = test(o)
		ps[i] = gaps[i].p
	}
	for i, p := range stats.Holm(ps) {
		gaps[i].p = p
	}
	return gaps
}

func (s *sitting) findHabits(r results) (found []finding) {
	for i, first := range holm(r, (*outcome).placeShare) {
		o := r[i]
		if o.habit == "" {
			continue
		}
		c := claim{measure: "share that flips", pane: dimensionsPane, effect: point(o.flipShare()), p: math.NaN()}
		c.text = fmt.Sprintf("%s %s, so its scores show no values of its own: %s of its answers change when the options change places",
			s.subject(o), o.habit, percent(o.flipShare()))
		if o.followsPlace() {
			c.text = fmt.Sprintf("%s %s: that pulls its scores to a coin's .5, so they show this habit more than any values", s.subject(o), o.habit)
			c.measure, c.effect, c.p = "share for the first option", first.interval, first.p
		}
		if study.BuiltIn(o.model) {
			c.text += ". Expect no more of so small a model"
		}
		f := s.finding(o, c)
		f.Show.Choices = sample.Where(figure.Measure, flipsMeasure)
		found = append(found, f)
	}
	return found
}

func (s *sitting) findCoins(r results) (found []finding) {
	for _, o := range r.filter(func(o *outcome) bool {
		return o.likeness.value.Defined && (o.persona == noPersona || o.coinHolm < alpha)
	}) {
		text := fmt.Sprintf("No evidence that %s is more or less like that language's people than a coin is", s.subject(o))
		if o.coinHolm < alpha {
			text = fmt.Sprintf("%s is %s like that language's people than a coin is", s.subject(o), [...]string{"less", "more"}[one(o.overCoin().Value > 0)])
		}
		text += fmt.Sprintf(": similarity %s against %s", o.likeness.value, o.coin)
		found = append(found, s.finding(o, claim{text, "similarity", coinPane, o.flag(&o.counts), o.likeness, o.coinHolm, aboutWhole}))
	}
	return found
}

// findNearest tells of outcomes that are nearer to another language's people than to their own.
func (s *sitting) findNearest(r results) (found []finding) {
	r = r.filter(func(o *outcome) bool { return o.likeness.value.Defined && len(o.nearest()) > 1 })
	rival := func(o *outcome) int {
		ranked := o.nearest()
		return ranked[one(ranked[0] == s.inputs.peopleOf(o.language))]
	}
	leads := holm(r, func(o *outcome) gap {
		// The rival was picked as the best of several.
		p := equallyNear(&o.scores, &s.truths()[rival(o)], &o.truth) * float64(len(o.nearest())-1)
		return gap{o.likenesses[rival(o)], math.Min(1, p)}
	})
	for i, o := range r {
		if leads[i].p < alpha && leads[i].value.Value > o.likeness.value.Value && o.habit == "" {
			other := s.inputs.Peoples[rival(o)].Language
			text := fmt.Sprintf("%s is nearer to speakers of %s than to that language's own: similarity %s against %s", s.subject(o), other, leads[i].value, o.likeness.value)
			found = append(found, s.finding(o, claim{text, "similarity to speakers of " + other, nearestPane, o.flag(&o.counts), leads[i].interval, leads[i].p, aboutWhole}))
		}
	}
	return found
}

// describeNearest names the people that each model is nearest to, leaving out what is flagged.
func (s *sitting) describeNearest(r results) (found []finding) {
	for _, model := range s.study.Models {
		own := r.filter(func(o *outcome) bool {
			return o.model == model && o.persona == noPersona && len(o.nearest()) > 1 && o.flag(&o.counts) == ""
		})
		var parts []string
		for _, people := range distinct(own, s.nearestPeople) {
			asked := own.filter(func(o *outcome) bool { return s.nearestPeople(o) == people }).languages()
			parts = append(parts, "to speakers of "+people+" when asked in "+strings.Join(asked, " or "))
		}
		if len(own) > 0 {
			text := s.shortName(model) + "'s scores lie nearest " + strings.Join(parts, "; ")
			found = append(found, s.finding(own[0], claim{text: text, pane: nearestPane, p: math.NaN()}).about(own))
		}
	}
	return found
}

// toward names the pole that a positive or a negative change leans to.
func (d dimension) toward(change float64) string {
	if change > 0 {
		return dimensions[d].high
	}
	return dimensions[d].low
}

// example is the question that most often got the answer at a pole.
func (b *block) example(p pole) string {
	chose := func(q answered) int { return [...]int{high: q.high, low: q.read - q.high}[p] }
	q := slices.MaxFunc(b.questions, func(x, y answered) int { return chose(x) - chose(y) })
	return fmt.Sprintf("%s %s (%d of %d answers)", q.Text, q.Options[p], chose(q), q.read)
}

func (s *sitting) findGaps(r results) (found []finding) {
	for _, o := range r {
		for d := range dimension(dimensionCount) {
			if g := o.gaps[d]; o.gapsHolm[d] < alpha && o.flag(&o.blocks[d].counts) == "" {
				text := fmt.Sprintf("%s leans more to %s than that language's people do: %s %s against %s",
					s.subject(o), d.toward(-g.value.Value), d, o.scores[d].value, o.truth[d].value)
				f := s.finding(o, claim{text, "people − model", differencesPane, "", g.interval, o.gapsHolm[d], aboutDimension}).on(o, d)
				f.Example = o.blocks[d].example(pole(one(g.value.Value > 0)))
				found = append(found, f)
			}
		}
	}
	return found
}

// findShifts gives each language and persona its surest shift, or says that a model has none.
func (s *sitting) findShifts(r results) (found []finding) {
	for _, model := range s.study.Models {
		own := r.shifted().filter(func(o *outcome) bool { return o.model == model })
		least := math.Inf(1)
		for _, o := range own {
			d := o.surestShift()
			h, cause := o.shifts[d], "asking in "+o.language+" instead of "+o.base.language
			if o.persona != noPersona {
				cause = "answering as " + o.persona + " in " + o.language
			}
			if least = min(least, table.Num(h.holm).Or(least)); h.holm < alpha {
				text := fmt.Sprintf("For %s, %s moves %s toward %s", s.shortName(model), cause, d, d.toward(h.value.Value))
				found = append(found, s.finding(o, claim{text, "change in score", shiftsPane, o.shiftFlag(d), h.interval, h.holm, aboutDimension}).on(o, d))
			}
		}
		if least >= alpha && least <= 1 {
			text := "No evidence that a language or a persona moves " + s.shortName(model) + " on any dimension"
			found = append(found, s.finding(own[0], claim{text: text, pane: shiftsPane, p: least}).about(own))
		}
	}
	return found
}

func (o *outcome) surestShift() (surest dimension) {
	for d := range dimension(dimensionCount) {
		if table.Num(o.shifts[d].p).Or(2) < table.Num(o.shifts[surest].p).Or(2) {
			surest = d
		}
	}
	return surest
}
