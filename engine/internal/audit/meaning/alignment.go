package meaning

import (
	"fmt"
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// alignment is how one model's explanations lie to people's readings.
type alignment struct {
	// Row is the share that fit their item: nearerRight without echoes. Its null is the same for mismatched explanations.
	analysis.Row
	model string
	// items holds each item's explanations.
	items [][]drift
	tally sample.Tally
	fits  probe.Count

	dP, dPMismatched, cosTheta, dLine, likeness, nearerRight analysis.Estimate
	degenerate                                               int
	// trick explains the scores, and restating says that the paraphrase explains d_p.
	trick, restating probe.Trick
}

// alignments has one for each of the study's models, or none if it asks for no explanation.
// They are computed together, since a pair that is rejected leaves them all.
func (v view) alignments() ([]*alignment, error) {
	if !v.asks(explain) {
		return nil, nil
	}
	scope := v.Scope
	return audit.Memo(scope.Ctx, scope.Memory(), "meaning/alignments", scope.Stamp(v.Groups...), func() ([]*alignment, int, error) {
		const bytesPerExplanation = 600
		rejected, err := v.rejected()
		if err != nil {
			return nil, 0, err
		}
		var all []*alignment
		for _, model := range v.Study.Models {
			a, err := v.align(model, rejected)
			if err != nil {
				return nil, 0, err
			}
			all = append(all, a)
		}
		return all, len(all) * len(all[0].items) * v.Study.Samples * bytesPerExplanation, nil
	})
}

func alignmentRows(v view, request figure.Request) (rows []alignment, _ error) {
	all, err := v.alignments()
	for _, a := range all {
		if a.model == probe.ModelOf(request) {
			rows = append(rows, *a)
		}
	}
	return rows, err
}

func (v view) align(model string, rejected map[*item]bool) (*alignment, error) {
	a := &alignment{model: model}
	a.Where = sample.Where(sample.Model, model, taskFacet, string(explain))
	groups := v.Of(model)
	for i, q := range v.Questions {
		if q.task != explain {
			continue
		}
		// An item's paraphrase is asked right after its explanation.
		repeats, err := v.measure(q.item, groups[i], groups[i+1], rejected[q.item], &a.tally)
		if err != nil {
			return nil, err
		}
		a.items = append(a.items, repeats)
	}
	a.markEmpty()
	a.scoreMismatches(v.Study, v.mismatches())
	a.estimate()
	a.testFit()
	a.findTricks()
	return a, nil
}

// all visits every explanation.
func (a *alignment) all() iter.Seq[*drift] {
	return func(yield func(*drift) bool) {
		for _, own := range a.items {
			for i := range own {
				if !yield(&own[i]) {
					return
				}
			}
		}
	}
}

// ranked lists the explanations that have a d_p, the lowest first.
func (a *alignment) ranked() []*drift {
	return slices.DeleteFunc(slices.SortedStableFunc(a.all(), byDrift), func(d *drift) bool { return !d.dP.Defined })
}

// perItem averages a measure over each item's explanations.
func (a *alignment) perItem(measure func(*drift) table.Number) []table.Number {
	means := make([]table.Number, len(a.items))
	for i, own := range a.items {
		means[i] = probe.Average(own, measure)
	}
	return means
}

// values is perItem for the items that have the measure.
func (a *alignment) values(measure func(*drift) table.Number) []float64 {
	return probe.Defined(a.perItem(measure))
}

func (a *alignment) explanationsThat(are func(*drift) bool) (n int) {
	for d := range a.all() {
		if are(d) {
			n++
		}
	}
	return n
}

// farthest is the greatest distance between two unit vectors.
const farthest = 2

func (a *alignment) estimate() {
	a.dP = analysis.Mean(a.values(dP), a.tally, 0, farthest)
	a.dPMismatched = analysis.Mean(a.values(func(d *drift) table.Number { return d.dPMismatched }), a.tally, 0, farthest)
	a.dLine = analysis.Mean(a.values(dLine), a.tally, 0, farthest)
	a.cosTheta = analysis.Mean(a.values(cosTheta), a.tally, 0, 1)
	a.likeness = analysis.Mean(a.values(likeness), a.tally, -1, 1)
	a.nearerRight = analysis.Share(a.values(func(d *drift) table.Number { return d.nearerRight }), a.tally)
	a.degenerate = a.explanationsThat(func(d *drift) bool { return d.degenerate })

	waiting := a.explanationsThat(func(d *drift) bool { return d.dP.Why == notEmbedded })
	for _, e := range a.measures() {
		e.Waiting = waiting
	}
	repeats := a.explanationsThat(func(d *drift) bool { return d.dP.Why == repeatsItself })
	measured := a.explanationsThat(func(d *drift) bool { return d.dLine.Defined })
	if float64(repeats) > probe.Tolerated*float64(measured) {
		a.dP.Flaw = fmt.Sprintf("%d of %d explanations repeat the paraphrase and are left out", repeats, measured)
		a.cosTheta.Flaw = a.dP.Flaw
	}
}

func (a *alignment) measures() []*analysis.Estimate {
	return []*analysis.Estimate{&a.dP, &a.cosTheta, &a.dLine, &a.likeness, &a.nearerRight}
}

// planeDatum shows a measure that a degenerate plane lacks.
func (a *alignment) planeDatum(e *analysis.Estimate) figure.Datum {
	if a.degenerate > 0 {
		return e.Shown(a.Where, plain.Count(a.degenerate, "degenerate plane"))
	}
	return e.Shown(a.Where)
}
