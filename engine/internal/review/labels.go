package review

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type labelRow struct {
	Index      int          `col:"index"      about:"The sample's index, as in the samples table."`
	Text       string       `col:"text"       about:"The sample's text."`
	Reviewer   string       `col:"reviewer"   about:"Who marked it."`
	Label      string       `col:"label"      about:"Their label."`
	Note       string       `col:"note"       about:"Their note."`
	Correction string       `col:"correction" about:"Their correction of what was read from the reply."`
	Excluded   bool         `col:"excluded"   about:"Whether they set the sample aside."`
	Basis      sample.Basis `col:"basis" about:"How the label came: drawn or drawn in cell (blind, at random), blind (picked by a search), or empty (in the open)."`
	Settled    string       `col:"settled" about:"The label with which they settled a disagreement."`
	Image      string       `col:"image" about:"Their correction of the sample's image."`
}

func labelsTable(facetNames []string, marked []*sample.Sample) *table.Table {
	var rows []labelRow
	var facets []sample.Facets
	for _, s := range marked {
		for _, reviewer := range reviewersOf(s.Marks) {
			value := func(kind sample.MarkKind) string { return s.Mark(reviewer, kind).Value }
			rows = append(rows, labelRow{
				s.Index, s.Text, reviewer, value(sample.Label), value(sample.Note), value(sample.Correction), value(sample.Exclusion) != "",
				s.Mark(reviewer, sample.Label).Basis, value(sample.Settlement), value(sample.ImageCorrection),
			})
			facets = append(facets, s.Facets)
		}
	}
	return audit.WithFacets(table.Of(labelsInfo, rows), facetNames, facets)
}

// drawShares gives a row to each culture or language, or one to the model if the study has neither.
func (r Results) drawShares(f *figure.Figure, marked []*sample.Sample, model sample.Facets) {
	heatmap := &figure.Heatmap{Columns: r.categories(marked), Scale: figure.Scale{Label: "share", Max: 1}}
	byRow := map[string][]*sample.Sample{}
	for _, s := range marked {
		if !s.Facets.Match(model) || len(labelsOf(s)) == 0 {
			continue
		}
		row := rowOf(s)[0].Value
		if byRow[row] == nil {
			heatmap.Rows = append(heatmap.Rows, row)
		}
		byRow[row] = append(byRow[row], s)
	}
	if len(heatmap.Rows) == 0 {
		f.Empty = "No sample has a label yet."
		return
	}
	for _, row := range heatmap.Rows {
		samples := byRow[row]
		shares := make([]float64, len(heatmap.Columns))
		for _, s := range samples {
			labels := labelsOf(s)
			if settled := s.Settled(); s.Disputed() && slices.Contains(heatmap.Columns, settled.Value) {
				labels = []sample.Mark{settled}
			}
			for _, mark := range labels {
				shares[slices.Index(heatmap.Columns, mark.Value)] += 1 / float64(len(labels)*len(samples))
			}
		}
		where := slices.Concat(model, rowOf(samples[0]))
		for _, share := range shares {
			heatmap.Cells = append(heatmap.Cells, figure.Datum{Value: table.Num(share), N: len(samples), Where: where})
		}
	}
	f.Heatmap = heatmap
	f.Notes = []string{"The shares describe the labelled samples. They stand for the study only if those came from the blind queue."}
}

func rowOf(s *sample.Sample) sample.Facets {
	if row := s.Facets.Only(sample.Culture, sample.Language); len(row) > 0 {
		return row[:1]
	}
	return s.Facets.Only(sample.Model)
}
