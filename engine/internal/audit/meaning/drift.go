package meaning

import (
	"context"
	"fmt"
	"slices"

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
}

// drifts are one model's.
type drifts struct {
	model string
	// items holds each item's explanations.
	items [][]drift

	dP, cosTheta, dLine, likeness, nearerRight figure.Datum
	degenerate, unscored                       int
}

func (p *interpreter) drifts(ctx context.Context, data audit.Data) ([]*drifts, error) {
	return audit.Memo(ctx, data.Memory(), "meaning/drifts", data.Stamp(p.Groups...), func() (all []*drifts, size int, _ error) {
		const bytesPerItem = 600
		rejected, err := p.rejected(ctx, data)
		if err != nil {
			return nil, 0, err
		}
		for _, model := range p.Study.Models {
			d := &drifts{model: model}
			var tally sample.Tally
			groups := p.Of(model)
			for slot, q := range p.questions {
				if q.task != explain {
					continue
				}
				own, err := p.measure(ctx, data, groups[slot], groups[slot+1], rejected[q.item], &tally)
				if err != nil {
					return nil, 0, err
				}
				d.items = append(d.items, own)
			}
			d.summarize(tally)
			all, size = append(all, d), size+bytesPerItem*len(d.items)*p.Study.Samples
		}
		return all, size, nil
	})
}

// rejected finds the items with an excluded explanation. Their pairs go in both directions and for
// every model, which also keeps the models on the same items.
func (p *interpreter) rejected(ctx context.Context, data audit.Data) (map[*item]bool, error) {
	rejected, pairs := map[*item]bool{}, map[[2]string]bool{}
	for _, group := range p.Groups {
		if q := &p.questions[group.Slot]; q.task == explain {
			samples, err := data.Samples(ctx, group)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(samples, func(s sample.Sample) bool { return s.Excluded }) {
				rejected[q.item], pairs[[2]string{q.item.ID, q.item.Partner.ID}] = true, true
			}
		}
	}
	for _, q := range p.questions {
		if q.task == explain && pairs[[2]string{q.item.Partner.ID, q.item.ID}] {
			rejected[q.item] = true
		}
	}
	return rejected, nil
}

// measure sets each explanation against the paraphrase of the same number.
func (p *interpreter) measure(ctx context.Context, data audit.Data, explaining, paraphrasing *audit.Group, rejected bool, tally *sample.Tally) ([]drift, error) {
	explanations, err := probe.Counted(ctx, data, explaining, tally)
	if err != nil {
		return nil, err
	}
	paraphrases, err := probe.Counted(ctx, data, paraphrasing, tally)
	if err != nil {
		return nil, err
	}
	all := make([]drift, len(explanations))
	for i, m := range explanations {
		d := &all[i]
		*d = drift{item: p.questions[explaining.Slot].item, id: m.ID, index: m.Index, explanation: m.Text}
		s := slices.IndexFunc(paraphrases, func(s *sample.Sample) bool { return s.Index == m.Index })
		if s >= 0 {
			d.paraphrase = paraphrases[s].Text
		}
		switch {
		case rejected:
			d.leave(rejectedPair)
		case s < 0:
			d.leave(noParaphrase)
		default:
			vectors, err := data.Vectors(ctx, p.Study.Embedder, explaining, append([]string{d.explanation}, d.item.references()...))
			if err != nil {
				return nil, err
			}
			literal, err := data.Vectors(ctx, p.Study.Embedder, paraphrasing, []string{d.paraphrase})
			if err != nil {
				return nil, err
			}
			d.score(append(literal, vectors...))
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
	d.position = locate(r, vectors[3].Values, s, m)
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

// mean is an item's mean of a measure over its explanations.
func mean(own []drift, measure func(*drift) table.Number) table.Number {
	var values []float64
	for i := range own {
		if n := measure(&own[i]); n.Defined {
			values = append(values, n.Value)
		}
	}
	return table.NumOr(probe.Average(values), probe.NoItems)
}

func (d *drifts) perItem(measure func(*drift) table.Number) []table.Number {
	means := make([]table.Number, len(d.items))
	for i, own := range d.items {
		means[i] = mean(own, measure)
	}
	return means
}

func dP(d *drift) table.Number       { return d.dP }
func cosTheta(d *drift) table.Number { return d.cosTheta }
func likeness(d *drift) table.Number { return d.likeness }

func (d *drifts) where() sample.Facets {
	return sample.Where(sample.Model, d.model, taskFacet, string(explain))
}

func (d *drifts) summarize(tally sample.Tally) {
	const farthest = 2
	repeats, measured, waiting := 0, 0, false
	for _, own := range d.items {
		for i := range own {
			d.degenerate += int(probe.One(own[i].degenerate))
			repeats += int(probe.One(own[i].dP.Why == repeatsItself))
			waiting = waiting || own[i].dP.Why == notEmbedded
			measured += int(probe.One(own[i].dLine.Defined))
		}
	}
	d.unscored = tally.LeftOut()
	var details []string
	if d.degenerate > 0 {
		details = append(details, plain.Count(d.degenerate, "degenerate plane"))
	}
	values := func(measure func(*drift) table.Number) []float64 { return probe.Defined(d.perItem(measure)) }
	d.dP = probe.Placed(probe.Mean(values(dP), 0, farthest), d.where(), tally, details...)
	d.cosTheta = probe.Placed(probe.Mean(values(cosTheta), 0, 1), d.where(), tally, details...)
	d.likeness = probe.Placed(probe.Mean(values(likeness), -1, 1), d.where(), tally)
	d.dLine = probe.Placed(probe.Mean(values(func(d *drift) table.Number { return d.dLine }), 0, farthest), d.where(), tally)
	d.nearerRight = probe.Placed(probe.Share(values(func(d *drift) table.Number { return d.nearerRight })), d.where(), tally, "chance .500")
	for _, datum := range []*figure.Datum{&d.dP, &d.cosTheta, &d.likeness, &d.dLine, &d.nearerRight} {
		datum.Unfinished = datum.Unfinished || waiting
	}
	if float64(repeats) > probe.Tolerated*float64(measured) {
		warning := fmt.Sprintf("%d of %d explanations repeat the paraphrase and are left out", repeats, measured)
		d.dP.Warning, d.cosTheta.Warning = warning, warning
	}
}

// ranked lists the explanations that have a d_p, the lowest first.
func (d *drifts) ranked() []*drift {
	var all []*drift
	for _, own := range d.items {
		for i := range own {
			if own[i].dP.Defined {
				all = append(all, &own[i])
			}
		}
	}
	slices.SortStableFunc(all, byDrift)
	return all
}
