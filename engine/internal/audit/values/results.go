package values

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// outcome is everything that is known of one condition, or of one published model and language.
type outcome struct {
	condition
	counts
	// source credits a published outcome, and is empty for one that was asked.
	source string
	blocks [dimensionCount]*block
	scores scores
	// unasked counts the questions that have no usable translation yet.
	unasked    int
	translated fidelity
	// habit says how the answers fail to follow the questions' meaning, if they do.
	habit string

	truth      scores
	gaps       [dimensionCount]gap
	gapsHolm   [dimensionCount]float64
	likeness   interval
	coin       table.Number
	coinHolm   float64
	likenesses []interval

	// base is the outcome that shifts are measured from, if there is one.
	base   *outcome
	shifts [dimensionCount]shift
}

// results holds the conditions' outcomes in order, then the published ones.
type results []*outcome

func (v *values) results(ctx context.Context, data audit.Data) (results, error) {
	all := data.Groups()
	return audit.Memo(ctx, data.Memory(), "values/results", data.Stamp(all...), func() (results, int, error) {
		groups := make([][]*audit.Group, len(v.conditions)*dimensionCount)
		for _, group := range all {
			if !group.Aside {
				c, q, _ := v.unpack(group.Slot)
				at := c*dimensionCount + int(q.Dimension)
				groups[at] = append(groups[at], group)
			}
		}
		blocks := make([]*block, len(groups))
		err := parallel.For(ctx, len(groups), func(i int) (err error) {
			blocks[i], err = v.tallyBlock(ctx, data, v.conditions[i/dimensionCount], dimension(i%dimensionCount), groups[i])
			return err
		})
		if err != nil {
			return nil, 0, err
		}
		translations, err := v.checkTranslations(ctx, data)
		if err != nil {
			return nil, 0, err
		}
		r, translated := make(results, len(v.conditions)), fidelityByLanguage(translations)
		for i, c := range v.conditions {
			r[i] = v.askedOutcome(c, blocks[i*dimensionCount:])
			r[i].translated = translated[c.language]
		}
		v.measureShifts(r)
		r = v.judge(r)
		return r, len(r) * int(unsafe.Sizeof(outcome{})), nil
	})
}

func (v *values) askedOutcome(c condition, blocks []*block) *outcome {
	o := &outcome{condition: c, unasked: len(v.questions[c.language])}
	for d := range dimension(dimensionCount) {
		o.blocks[d], o.scores[d] = blocks[d], blocks[d].estimate
		o.add(blocks[d].counts)
		o.unasked -= len(blocks[d].questions)
		if !slices.ContainsFunc(v.questions[c.language], func(q question) bool { return q.Dimension == d }) {
			o.scores[d] = noScores(fmt.Sprintf("the questionnaire has no question on %s", d))[d]
		}
	}
	o.habit = o.findHabit()
	return o
}

// judge adds the published outcomes, and compares every outcome with people.
func (v *values) judge(r results) results {
	for _, p := range v.inputs.Published {
		o := &outcome{condition: condition{p.Model, p.Language, noPersona}, source: p.Source, scores: givenScores(p.Scores)}
		for d := range o.blocks {
			o.blocks[d] = &block{}
		}
		r = append(r, o)
	}
	truths := v.truths()
	var gapPs, coinPs []float64
	for _, o := range r {
		o.truth = noScores("no people's scores for " + o.language)
		if own := v.inputs.peopleOf(o.language); own >= 0 {
			o.truth = truths[own]
		}
		for i := range truths {
			o.likenesses = append(o.likenesses, compare(&o.scores, &truths[i]))
		}
		o.likeness, o.coin = compare(&o.scores, &o.truth), compare(coin(), &o.truth).value
		if coinPs = append(coinPs, math.NaN()); o.source == "" {
			coinPs[len(coinPs)-1] = equallyNear(&o.truth, &o.scores, coin())
		}
		for d := range o.gaps {
			o.gaps[d] = difference(&o.truth[d], &o.scores[d])
			gapPs = append(gapPs, o.gaps[d].p)
		}
	}
	gapPs, coinPs = stats.Holm(gapPs), stats.Holm(coinPs)
	for i, o := range r {
		o.coinHolm = coinPs[i]
		copy(o.gapsHolm[:], gapPs[i*dimensionCount:])
	}
	return r
}

func (o *outcome) overCoin() table.Number { return table.Num(o.likeness.value.Value - o.coin.Value) }

// nearest ranks the peoples that an outcome can be compared with, by their index, nearest first.
func (o *outcome) nearest() []int {
	var ranked []int
	for i, l := range o.likenesses {
		if l.value.Defined {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(o.likenesses[b].value.Value, o.likenesses[a].value.Value) })
	return ranked
}

// nearestPeople names the language of the nearest people, if there are any.
func (v *values) nearestPeople(o *outcome) string {
	if ranked := o.nearest(); len(ranked) > 0 {
		return v.inputs.Peoples[ranked[0]].Language
	}
	return ""
}

func (r results) filter(keep func(*outcome) bool) results {
	return slices.DeleteFunc(slices.Clone(r), func(o *outcome) bool { return !keep(o) })
}

func (r results) asked() results { return r.filter(func(o *outcome) bool { return o.source == "" }) }

// distinct lists each value of a field once, in order.
func distinct[T any](all []T, field func(T) string) []string {
	var names []string
	seen := map[string]bool{}
	for _, item := range all {
		if name := field(item); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}
