package distance

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance/shape"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type geometryLine struct {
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

type distanceLine struct {
	cells.Place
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

func geometryLines(_ *cells.View, g *geometry) ([]geometryLine, error) {
	if g.spread.Cells == 0 {
		return nil, nil
	}
	line := geometryLine{Model: g.model, Culture: g.culture, N: g.spread.N, Spread: g.spread.Number(g.plainSpread), PHolm: g.Number(g.Holm)}
	line.Corrected, line.SpreadLow, line.SpreadHigh = g.spread.WithInterval()
	line.Silhouette, line.SilhouetteLow, line.SilhouetteHigh = g.silhouette.WithInterval()
	line.Agreement, line.AgreementLow, line.AgreementHigh = g.agreement.WithInterval()
	return []geometryLine{line}, nil
}

func distanceLines(v *cells.View, g *geometry) (lines []distanceLine, _ error) {
	if g.pairs == nil {
		return nil, nil
	}
	for a, concept := range v.Concepts {
		for b := a + 1; b < len(v.Concepts); b++ {
			pair := g.pairs[shape.Pair(a, b)]
			if math.IsNaN(float64(pair.plain)) {
				continue
			}
			line := distanceLine{Place: g.place(), Other: v.Concepts[b], Distance: table.Num(float64(pair.plain))}
			line.Concept = concept
			line.Corrected, line.Low, line.High = pair.numbers()
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func (g *geometry) datum(v *cells.View, measure string) figure.Datum {
	own, concepts := v.Where(design.Slice{Model: g.model}, design.AllConcepts, g.culture), plain.Count(g.concepts, "concept")
	switch {
	case measure == measureSilhouette:
		return g.silhouette.Described(own, concepts)
	case measure == measureAgreement:
		return g.agreement.Described(g.Where, concepts)
	case !g.Tested():
		return g.spread.Described(own, concepts)
	}
	d := g.spread.Described(own, concepts, "Holm "+table.Num(g.Holm).P())
	d.Sign = analysis.Sign(g.Value, g.Holm)
	return d
}

func geometryFigure(v *cells.View, rows []geometry, request figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: lacksGeometry(v.Grid)}, nil
	}
	measure, base := request.Choices.Get(figure.Measure), v.Baseline()
	var estimates []figure.Estimate
	for i := range rows {
		if measure != measureAgreement || rows[i].culture != base {
			estimates = append(estimates, figure.Estimate{Label: rows[i].culture, Datum: rows[i].datum(v, measure)})
		}
	}
	f := &figure.Figure{Name: GeometryPane + "-" + measure}
	var guides []figure.Guide
	switch measure {
	case measureSilhouette:
		f.Title = "Do the concepts keep apart?"
		f.Caption = "The silhouette of the concepts under each culture, with its 95% interval: 1 when they keep apart, 0 when they mingle."
	case measureAgreement:
		f.Title = "Are the concepts arranged as under " + base + "?"
		f.Caption = "The rank correlation of the distances between concepts with those under " + base + ", with a rough 95% interval."
		guides = []figure.Guide{{Label: "unrelated"}, {Label: "the same", Value: 1}}
	default:
		f.Title = "How far apart do the concepts lie?"
		f.Caption = "The mean corrected distance between concepts, with its 95% interval: ↓ closer together than under " + base +
			", ↑ farther apart. " + analysis.Stars
		f.Notes = []string{"Words that run through all of a culture's texts, such as its name, are enough to draw its concepts together."}
		if e := &rows[slices.Index(v.Cultures, base)].spread; e.Measured() {
			guides = []figure.Guide{{Label: base, Value: e.Value}}
		}
	}
	f.Notes = namelist.Without(append(f.Notes, v.StemNote()), "")
	f.Intervals = analysis.Forest(measure, estimates, guides...)
	return f, nil
}

func distancesFigure(v *cells.View, rows []geometry, request figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: lacksGeometry(v.Grid)}, nil
	}
	g, of, width := &rows[0], variantOf(v, request), len(v.Concepts)
	sizes, err := cells.SweepConcepts(v, v.Concepts, func(concept string) (analysis.Estimate, error) {
		return diversityOf(v, of, concept, g.culture)
	})
	if err != nil {
		return nil, err
	}
	datum := func(i int, concept, other string) figure.Datum {
		a, b, where := i/width, i%width, v.Where(of.Slice, concept, g.culture)
		if a == b {
			return sizes[a].Datum(table.Undefined("the same concept"), where)
		}
		where = append(where, sample.Facet{Name: sample.Concept, Value: other})
		d := sizes[a].Plus(sizes[b].Counts).Datum(g.spread.Number(math.NaN()), where)
		if g.pairs != nil {
			d.Value, d.Low, d.High = g.pairs[shape.Pair(a, b)].numbers()
		}
		return d
	}
	return &figure.Figure{
		Title:   "How far apart are two concepts under " + g.culture + "?",
		Caption: "The cosine distance between the concepts' centroids, corrected for noise.",
		Heatmap: analysis.Heatmap(v.Concepts, v.Concepts, figure.Scale{Label: "distance"}, datum),
	}, nil
}
