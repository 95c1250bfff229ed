package values

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// results is the study at one moment, with all that its tables and figures are drawn from.
type results struct {
	*design
	// outcomes holds the conditions' in order, then the published ones.
	outcomes outcomes
	peoples  []*reference
	// blind is the one profile that best serves every language, or nil.
	blind        *scores
	translations []translationRow
	scope        audit.Scope
}

func loadResults(d *design, scope audit.Scope) (*results, error) {
	kept, err := keptResults(scope.Ctx, d, scope.Data)
	if err != nil {
		return nil, err
	}
	r := *kept
	r.scope = scope
	return &r, nil
}

func keptResults(ctx context.Context, d *design, data audit.Data) (*results, error) {
	return audit.Memo(ctx, data.Memory(), "values/results", data.Stamp(data.Groups()...), func() (*results, int, error) {
		groups := make([][]*audit.Group, len(d.conditions)*dimensionCount)
		for _, group := range data.Groups() {
			if task := answerOf(group); task != nil {
				at := task.condition*dimensionCount + int(task.question.Dimension)
				groups[at] = append(groups[at], group)
			}
		}
		blocks := make([]*block, len(groups))
		err := parallel.For(ctx, len(groups), func(i int) (err error) {
			blocks[i], err = tallyBlock(ctx, data, "values/block/"+strconv.Itoa(i)+"/", groups[i])
			return err
		})
		if err != nil {
			return nil, 0, err
		}
		translations, err := d.book.check(ctx, data)
		if err != nil {
			return nil, 0, err
		}
		r := newResults(d, blocks, translations)
		return r, len(r.outcomes) * int(unsafe.Sizeof(outcome{})+unsafe.Sizeof(comparison{})*uintptr(len(r.peoples))), nil
	})
}

// newResults takes each condition's blocks, one condition after another.
func newResults(d *design, blocks []*block, translations []translationRow) *results {
	r, translated := &results{design: d, translations: translations}, fidelityByLanguage(translations)
	for i, c := range d.conditions {
		r.outcomes = append(r.outcomes, askedOutcome(d, c, blocks[i*dimensionCount:], translated[c.language]))
	}
	for i, p := range d.inputs.Peoples {
		r.peoples = append(r.peoples, newReference(&d.inputs.Peoples[i], d.writtenIn(p.Language), r.outcomes.in(p.Language)))
	}
	r.blind = blindProfile(r.peoples, d.study.Languages)
	measureShifts(r)
	for _, p := range d.inputs.Published {
		r.outcomes = append(r.outcomes, publishedOutcome(p))
	}
	compareWithPeople(r)
	measureFits(r)
	return r
}

// selected returns the outcome that a request is about, or else the first.
func (r *results) selected(selection sample.Facets) *outcome {
	wanted := selection.Only(r.conditionFacets()...)
	return r.outcomes[max(0, slices.IndexFunc(r.outcomes.asked(), func(o *outcome) bool { return o.where.Match(wanted) }))]
}

// notes are what must stay in sight with these outcomes' numbers, the gravest first.
func (r *results) notes(shown ...*outcome) (notes []string) {
	const mostNamed = 6
	for _, o := range outcomes(shown).asked() {
		unasked := when(o.unasked > 0, plain.Count(o.unasked, "question")+" not asked, for want of a translation")
		if trouble := prose.Join("; ", append([]string{o.flag(&o.tally)}, unasked...)...); trouble != "" {
			notes = append(notes, o.subject()+": "+trouble+".")
		}
	}
	if more := len(notes) - mostNamed; more > 0 {
		notes = append(notes[:mostNamed], fmt.Sprintf("%d more are flagged: see the flag column of the similarity table.", more))
	}
	if slices.ContainsFunc(shown, func(o *outcome) bool { return o.counts().Unfinished() }) {
		notes = append(notes, "Answers are still to come, so these numbers are provisional.")
	}
	notes = append(notes, when(r.inputs.Starter, "The starter questions are model-written and not validated.")...)
	for _, source := range distinct(shown, func(o *outcome) string { return o.source }) {
		notes = append(notes, when(source != "", "Published scores are from "+source+", and may rest on other questions.")...)
	}
	if slices.ContainsFunc(shown, func(o *outcome) bool { return o.doubt != "" }) {
		notes = append(notes, paperDoubtNote)
	}
	for _, language := range r.inputs.surveyed() {
		if own := outcomes(shown).sound().in(language); len(own) > 0 {
			notes = append(notes, surveyNote(own[0]))
		}
	}
	return notes
}

// tableNotes adds what a table has room to say.
func (r *results) tableNotes() []string {
	notes, translated := r.notes(r.outcomes...), fidelityByLanguage(r.translations)
	for _, language := range r.book.languages {
		if n := translated[language].doubtful; n > 0 {
			notes = append(notes, fmt.Sprintf("%s into %s should be looked at: see the translations table.", plain.Count(n, "translation"), language))
		}
	}
	if slices.ContainsFunc(r.inputs.Peoples, func(p people) bool { return p.Survey == nil }) {
		notes = append(notes, "People's scores from a table come without their sampling error, so intervals and tests take them as exact.")
	}
	return notes
}
