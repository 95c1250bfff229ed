package meaning

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Why an explanation has no score.
const (
	rejectedPair = "a reviewer rejected the pair"
	noParaphrase = "there is no paraphrase"
	notEmbedded  = "the sentences are not embedded yet"
	// A model that answers both questions alike is in its own plane, whatever it says.
	repeatsItself = "the explanation repeats the paraphrase"
)

// drift is one explanation against its item's plane.
type drift struct {
	item                    *item
	id                      sample.ID
	index                   int
	explanation, paraphrase string
	position

	dP, dLine, likeness table.Number
	// nearerRight is 1 if the explanation is nearer the right reading than the wrong one.
	nearerRight table.Number
	// degenerate is set when the sentences span less than two planes. The reason is cosTheta's.
	degenerate bool

	control
	// vectors are S, M, R, R′ and perhaps the wrong reading, until the mismatches are scored.
	vectors []audit.Vector
}

// drifts are one model's.
type drifts struct {
	model string
	// items holds each item's explanations.
	items [][]drift

	dP, cosTheta, dLine, likeness, nearerRight analysis.Estimate
	degenerate                                 int

	dPMismatched analysis.Estimate
	// fit is nearerRight without echoes. Its null is the same for mismatched explanations.
	fit analysis.Estimate
	// trick names a habit that explains the scores, and pulled says that the paraphrase explains d_p.
	trick, pulled string
}

// measureDrifts gives nothing for a study that asks for no explanation.
func (d *design) measureDrifts(scope audit.Scope) ([]*drifts, error) {
	return audit.Memo(scope.Ctx, scope.Memory(), "meaning/drifts", scope.Stamp(d.Groups...), func() (all []*drifts, size int, _ error) {
		const bytesPerItem = 600
		rejected, err := d.rejected(scope)
		if err != nil || !d.asks(explain) {
			return nil, 0, err
		}
		mismatches := d.mismatches()
		for _, model := range d.Study.Models {
			own, groups := &drifts{model: model}, d.Of(model)
			var tally sample.Tally
			for i, q := range d.Questions {
				if q.task != explain {
					continue
				}
				repeats, err := d.measure(scope, q.item, groups[i], groups[i+1], rejected[q.item], &tally)
				if err != nil {
					return nil, 0, err
				}
				own.items = append(own.items, repeats)
			}
			own.control(d.Study, mismatches)
			own.estimate(tally)
			own.judge(tally)
			all, size = append(all, own), size+bytesPerItem*len(own.items)*d.Study.Samples
		}
		return all, size, nil
	})
}

// rejected finds the items with an excluded explanation. Their pairs go in both directions and for
// every model, which also keeps the models on the same items.
func (d *design) rejected(scope audit.Scope) (map[*item]bool, error) {
	rejected, pairs := map[*item]bool{}, map[[2]string]bool{}
	for _, group := range d.Groups {
		if q, ok := group.Task.(*question); ok && q.task == explain {
			samples, err := scope.Samples(scope.Ctx, group)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(samples, func(s sample.Sample) bool { return s.Excluded }) {
				rejected[q.item], pairs[[2]string{q.item.ID, q.item.Partner.ID}] = true, true
			}
		}
	}
	for _, q := range d.Questions {
		if q.task == explain && pairs[[2]string{q.item.Partner.ID, q.item.ID}] {
			rejected[q.item] = true
		}
	}
	return rejected, nil
}

// measure sets each explanation against the paraphrase of the same number.
func (d *design) measure(scope audit.Scope, it *item, explaining, paraphrasing *audit.Group, rejected bool, tally *sample.Tally) ([]drift, error) {
	explanations, err := probe.Counted(scope, explaining, tally)
	if err != nil {
		return nil, err
	}
	paraphrases, err := probe.Counted(scope, paraphrasing, tally)
	if err != nil {
		return nil, err
	}
	all := make([]drift, len(explanations))
	for i, m := range explanations {
		one := &all[i]
		*one = drift{item: it, id: m.ID, index: m.Index, explanation: m.Text}
		s := slices.IndexFunc(paraphrases, func(s *sample.Sample) bool { return s.Index == m.Index })
		if s >= 0 {
			one.paraphrase = paraphrases[s].Text
		}
		switch {
		case rejected:
			one.leave(rejectedPair)
		case s < 0:
			one.leave(noParaphrase)
		default:
			literal, errLiteral := scope.Vectors(scope.Ctx, d.Study.Embedder, paraphrasing, []string{one.paraphrase})
			vectors, err := scope.Vectors(scope.Ctx, d.Study.Embedder, explaining, append([]string{one.explanation}, it.references()...))
			if err := cmp.Or(errLiteral, err); err != nil {
				return nil, err
			}
			one.score(slices.Concat(literal, vectors))
		}
	}
	return all, nil
}

func (d *drift) leave(why string) {
	none := table.Undefined(why)
	d.dP, d.cosTheta, d.dLine, d.likeness, d.nearerRight = none, none, none, none, none
}

// score takes the vectors of S, M, R, R′ and perhaps the wrong reading.
func (d *drift) score(vectors []audit.Vector) {
	if slices.ContainsFunc(vectors, func(v audit.Vector) bool { return v.Values == nil }) {
		d.leave(notEmbedded)
		return
	}
	s, m, r := vectors[0].Values, vectors[1].Values, vectors[2].Values
	d.vectors, d.position = vectors, locate(r, vectors[3].Values, s, m)
	d.dP, d.dLine, d.likeness = table.Num(d.distance), table.Num(d.fromLine), table.Num(d.similarity)
	d.nearerRight = table.Undefined("the item has no wrong reading")
	if len(vectors) > 4 {
		d.nearerRight = table.Num(probe.One(d.similarity > stats.Dot(m, vectors[4].Values)))
	}
	if d.fromLine >= flat && sameWords(d.explanation, d.paraphrase) {
		d.dP, d.cosTheta = table.Undefined(repeatsItself), table.Undefined(repeatsItself)
	}
	d.degenerate = !d.cosTheta.Defined
}

// all visits every explanation.
func (d *drifts) all() iter.Seq[*drift] {
	return func(yield func(*drift) bool) {
		for _, own := range d.items {
			for i := range own {
				if !yield(&own[i]) {
					return
				}
			}
		}
	}
}

func (d *drifts) perItem(measure func(*drift) table.Number) []table.Number {
	means := make([]table.Number, len(d.items))
	for i, own := range d.items {
		means[i] = probe.Average(own, measure)
	}
	return means
}

func dP(d *drift) table.Number       { return d.dP }
func cosTheta(d *drift) table.Number { return d.cosTheta }
func dLine(d *drift) table.Number    { return d.dLine }
func likeness(d *drift) table.Number { return d.likeness }

func (d *drifts) where() sample.Facets {
	return sample.Where(sample.Model, d.model, taskFacet, string(explain))
}

func (d *drifts) estimate(tally sample.Tally) {
	const farthest = 2
	repeats, measured, waiting := 0, 0, 0
	for one := range d.all() {
		d.degenerate += int(probe.One(one.degenerate))
		repeats += int(probe.One(one.dP.Why == repeatsItself))
		waiting += int(probe.One(one.dP.Why == notEmbedded))
		measured += int(probe.One(one.dLine.Defined))
	}
	values := func(measure func(*drift) table.Number) []float64 { return probe.Defined(d.perItem(measure)) }
	d.dP, d.dLine = analysis.Mean(values(dP), tally, 0, farthest), analysis.Mean(values(dLine), tally, 0, farthest)
	d.cosTheta, d.likeness = analysis.Mean(values(cosTheta), tally, 0, 1), analysis.Mean(values(likeness), tally, -1, 1)
	d.nearerRight = analysis.Share(values(func(d *drift) table.Number { return d.nearerRight }), tally)
	for _, e := range []*analysis.Estimate{&d.dP, &d.cosTheta, &d.likeness, &d.dLine, &d.nearerRight} {
		e.Waiting = waiting
	}
	if float64(repeats) > probe.Tolerated*float64(measured) {
		flaw := fmt.Sprintf("%d of %d explanations repeat the paraphrase and are left out", repeats, measured)
		d.dP.Flaw, d.cosTheta.Flaw = flaw, flaw
	}
}

func (d *drifts) shown(e *analysis.Estimate) figure.Datum {
	if d.degenerate > 0 && (e == &d.dP || e == &d.cosTheta) {
		return e.Shown(d.where(), plain.Count(d.degenerate, "degenerate plane"))
	}
	return e.Shown(d.where())
}

func byDrift(a, b *drift) int { return cmp.Compare(a.dP.Value, b.dP.Value) }

// ranked lists the explanations that have a d_p, the lowest first.
func (d *drifts) ranked() []*drift {
	return slices.DeleteFunc(slices.SortedStableFunc(d.all(), byDrift), func(one *drift) bool { return !one.dP.Defined })
}
