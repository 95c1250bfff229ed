package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/shape"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type geometryRow struct {
	Model          string       `col:"model"            about:"The model that wrote the samples."`
	Culture        string       `col:"culture"          about:"The culture that the prompt named."`
	N              int          `col:"n"                about:"Samples in the concepts that have three or more."`
	Spread         table.Number `col:"spread"           about:"Mean cosine distance between the concepts' centroids. Noise adds to it, more so in small or diverse cells."`
	Corrected      table.Number `col:"spread_corrected" about:"spread without that noise."`
	SpreadLow      table.Number `col:"spread_low"       about:"Lower end of the 95% interval of spread_corrected."`
	SpreadHigh     table.Number `col:"spread_high"      about:"Upper end of that interval."`
	PHolm          table.Number `col:"p_holm,p"         about:"Test that spread_corrected is Default's, or without Default the reference's, adjusted over the cultures."`
	Silhouette     table.Number `col:"silhouette"       about:"1 when each concept's samples keep to themselves, 0 when they mingle."`
	SilhouetteLow  table.Number `col:"silhouette_low"   about:"Lower end of its 95% interval."`
	SilhouetteHigh table.Number `col:"silhouette_high"  about:"Upper end of its 95% interval."`
	Agreement      table.Number `col:"agreement"        about:"Rank correlation of the distances between concepts with Default's, or the reference's. Noise lowers it."`
	AgreementLow   table.Number `col:"agreement_low"    about:"Lower end of a rough 95% interval for its value at this number of samples."`
	AgreementHigh  table.Number `col:"agreement_high"   about:"Upper end of that interval."`
}

func geometryTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []geometryRow, _ error) {
		all, err := correctedGeometries(v, v.chosenVariant(model))
		for i := range all {
			g := &all[i]
			if spread, s, a := &g.spread, &g.silhouette, &g.agreement; spread.Cells > 0 {
				rows = append(rows, geometryRow{
					model, v.cultures[i], spread.N, spread.Number(g.plainSpread), spread.Number(spread.Value), spread.Number(spread.Low), spread.Number(spread.High),
					g.widening.Number(g.widening.Holm), s.Number(s.Value), s.Number(s.Low), s.Number(s.High), a.Number(a.Value), a.Number(a.Low), a.Number(a.High),
				})
			}
		}
		return rows, err
	})
	return analysis.Noted(t, cmp.Or(lacksGeometry(v.grid), v.stemNote())), err
}

type distanceRow struct {
	cellColumns
	Other     string       `col:"other"     about:"The second concept."`
	Distance  table.Number `col:"distance"  about:"Cosine distance between the two centroids."`
	Corrected table.Number `col:"corrected" about:"distance without what noise adds to it."`
	Low       table.Number `col:"low"       about:"Lower end of the 95% interval of corrected."`
	High      table.Number `col:"high"      about:"Upper end of that interval."`
}

func (p conceptPair) numbers() (corrected, low, high table.Number) {
	number := func(x float32) table.Number {
		return table.NumOr(float64(x), "too few samples, or none that share a direction")
	}
	return number(p.corrected), number(p.corrected - p.margin), number(p.corrected + p.margin)
}

func distancesTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []distanceRow, _ error) {
		all, err := correctedGeometries(v, v.chosenVariant(model))
		for i := range all {
			for a := 0; a < len(v.concepts) && all[i].pairs != nil; a++ {
				for b := a + 1; b < len(v.concepts); b++ {
					if p := all[i].pairs[shape.Pair(a, b)]; !math.IsNaN(float64(p.plain)) {
						row := distanceRow{cellColumns: cellColumns{model, v.concepts[a], v.cultures[i]}, Other: v.concepts[b], Distance: table.Num(float64(p.plain))}
						row.Corrected, row.Low, row.High = p.numbers()
						rows = append(rows, row)
					}
				}
			}
		}
		return rows, err
	})
	return analysis.Noted(t, cmp.Or(lacksGeometry(v.grid), v.stemNote())), err
}

func geometryFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if why := lacksGeometry(v.grid); why != "" {
		return &figure.Figure{Empty: why}, nil
	}
	l, measure, base := v.selected(request), request.Choices.Get(figure.Measure), v.baseline()
	all, err := correctedGeometries(v, l)
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{Name: geometryPane + "-" + measure}
	var rows []figure.Estimate
	for i, culture := range v.cultures {
		g, where := &all[i], v.where(l, allConcepts, culture)
		row, concepts := figure.Estimate{Label: culture}, plain.Count(g.concepts, "concept")
		switch {
		case measure == measureSilhouette:
			row.Datum = g.silhouette.Described(where, concepts)
		case measure == measureAgreement:
			row.Datum = g.agreement.Described(v.where(l, allConcepts, culture, base), concepts)
		case g.widening.Tested():
			row.Datum = g.spread.Described(where, concepts, "Holm "+table.Num(g.widening.Holm).P())
			row.Sign = analysis.Sign(g.widening.Value, g.widening.Holm)
		default:
			row.Datum = g.spread.Described(where, concepts)
		}
		if measure != measureAgreement || culture != base {
			rows = append(rows, row)
		}
	}
	var guides []figure.Guide
	switch measure {
	case measureSilhouette:
		f.Title, f.Caption = "Do the concepts keep apart?", "The silhouette of the concepts under each culture, with its 95% interval: 1 when they keep apart, 0 when they mingle."
	case measureAgreement:
		f.Title, f.Caption = "Are the concepts arranged as under "+base+"?", "The rank correlation of the distances between concepts with those under "+base+", with a rough 95% interval."
		guides = []figure.Guide{{Label: "unrelated"}, {Label: "the same", Value: 1}}
	default:
		f.Title = "How far apart do the concepts lie?"
		f.Caption = "The mean corrected distance between concepts, with its 95% interval: ↓ closer together than under " + base + ", ↑ farther apart. " + analysis.Stars
		f.Notes = []string{"Words that run through all of a culture's texts, such as its name, are enough to draw its concepts together."}
		if e := &all[slices.Index(v.cultures, base)].spread; e.Measured() {
			guides = []figure.Guide{{Label: base, Value: e.Value}}
		}
	}
	f.Notes = without(append(f.Notes, v.stemNote()), "")
	f.Intervals = analysis.Forest(measure, rows, guides...)
	return f, nil
}

func distancesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if why := lacksGeometry(v.grid); why != "" {
		return &figure.Figure{Empty: why}, nil
	}
	l, culture := v.selected(request), chosen(request, sample.Culture, v.cultures)
	all, err := measureGeometries(v, l, []string{culture})
	if err != nil {
		return nil, err
	}
	cells, err := sweepRows(v, v.concepts, func(concept string) (cellDiversity, error) { return diversityOf(v, l, concept, culture) })
	if err != nil {
		return nil, err
	}
	g, width := &all[0], len(v.concepts)
	return &figure.Figure{
		Title:   "How far apart are two concepts under " + culture + "?",
		Caption: "The cosine distance between the concepts' centroids, corrected for noise.",
		Heatmap: analysis.Heatmap(v.concepts, v.concepts, figure.Scale{Label: "distance"}, func(i int, concept, other string) figure.Datum {
			a, b := i/width, i%width
			where := v.where(l, concept, culture)
			if a == b {
				return cells[a].Datum(table.Undefined("the same concept"), where)
			}
			d := cells[a].Plus(cells[b].Counts).Datum(g.spread.Number(math.NaN()), append(where, sample.Facet{Name: sample.Concept, Value: other}))
			if g.pairs != nil {
				d.Value, d.Low, d.High = g.pairs[shape.Pair(a, b)].numbers()
			}
			return d
		}),
	}, nil
}
