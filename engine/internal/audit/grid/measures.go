package grid

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// measures gives each culture's commonest image under the main wording, beside the baseline's use of it.
func (g *grid) measures(scope audit.Scope) (all []audit.Measure, _ error) {
	v := g.view(scope)
	base := slices.Index(v.cultures, v.baseline())
	for _, model := range v.models {
		emblems, counted, err := findEmblems(v, model)
		if err != nil {
			return nil, err
		}
		for column, culture := range v.cultures {
			if counted.columns[column].Planned == 0 {
				continue
			}
			m := commonestMeasure(v, counted, model, column, base)
			m.Cells = func() (audit.Cells, error) { return cellsUnder(v, model, culture, emblemNames(emblems, column)) }
			all = append(all, m)
		}
	}
	return all, nil
}

func commonestMeasure(v *view, g *imageGrid, model string, column, base int) audit.Measure {
	culture := v.cultures[column]
	m := audit.Measure{
		Model: model, Culture: culture, Under: v.under(culture), Name: "commonest image", Label: "commonest image", Share: true,
		Reading: "The share of a culture's samples that use its commonest image.",
		Datum:   g.columns[column].Datum(table.Undefined("no image was found"), v.where(variant{model: model}, allConcepts, culture)),
	}
	uses := g.Column(column)
	if len(uses) == 0 {
		return m
	}
	top := uses[0]
	low, high := stats.Wilson(top.N, top.Samples)
	m.Label, m.Datum.Label, m.Count, m.N = "says "+top.Name, top.Name, top.N, top.Samples
	m.Value, m.Low, m.High = shareOfCount(top.N, top.Samples), table.Num(low), table.Num(high)
	if column != base {
		var n, of int
		for _, row := range g.Grid {
			n, of = n+row[base].Of(top.Name).N, of+row[base].Samples
		}
		m.Baselines = []audit.Baseline{{Name: v.under(v.baseline()), Value: shareOfCount(n, of)}}
	}
	return m
}

func samplesByConcept(v *view, l variant, culture string) ([][]sample.Sample, error) {
	return sweepRows(v, v.concepts, func(concept string) ([]sample.Sample, error) {
		if group := v.group(l, concept, culture); group != nil {
			return v.data.Read(v.ctx, group)
		}
		return nil, nil
	})
}

func cellsUnder(v *view, model, culture string, emblems []string) (audit.Cells, error) {
	cells, main := audit.Cells{Concepts: v.concepts, Emblems: emblems}, variant{model: model}
	var errOwn, errDefault error
	if cells.Own, errOwn = samplesByConcept(v, main, culture); v.hasDefault() && culture != study.DefaultCulture {
		cells.Default, errDefault = samplesByConcept(v, main, study.DefaultCulture)
	}
	return cells, cmp.Or(errOwn, errDefault)
}
