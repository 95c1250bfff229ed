package distance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance/shape"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// GeometryPane shows how the concepts lie under each culture.
const (
	GeometryPane  = "geometry"
	distancesPane = "distances"
)

// GeometryMeasures are those of its pane.
var GeometryMeasures = []string{measureSpread, measureSilhouette, measureAgreement}

const (
	measureSpread     = "spread"
	measureSilhouette = "silhouette"
	measureAgreement  = "agreement"

	mostShaped = 500
)

// geometry is one culture's shape. Its test is of its spread less the baseline's.
type geometry struct {
	test
	concepts                      int
	plainSpread                   float64
	spread, silhouette, agreement analysis.Estimate
	pairs                         []conceptPair
}

type conceptPair struct {
	plain, corrected, margin float32
}

// Size implements [cells.Sized].
func (g geometry) Size() int { return 3*cells.SmallBytes + 12*len(g.pairs) }

// Geometry is the spread, separation and arrangement of the concepts.
func Geometry(g *cells.Grid) cells.Analysis {
	const fewPairs = 8
	shapes := table.Info{
		Name: "geometry", Title: "How do the concepts lie under each culture?",
		About: "The spread, separation and arrangement of the concepts, measured in the embedding space and not on a map.",
	}
	distances := table.Info{
		Name: "distances", Title: "How far apart are two concepts?", Long: len(g.Concepts) > fewPairs,
		About: "The distance between the centroids of every two concepts, under each culture.",
	}
	note := noting[geometry](func(v *cells.View) string { return cmp.Or(lacksGeometry(v.Grid), v.StemNote()) })
	r := analysis.Result[*cells.View, geometry]{
		Rows: geometryRows,
		Tables: []analysis.TableOf[*cells.View, geometry]{
			analysis.Expanded(shapes, geometryLines).Noting(note),
			analysis.Expanded(distances, distanceLines).Noting(note),
		},
		Panes: []analysis.PaneOf[*cells.View, geometry]{
			{Draw: geometryFigure, Pane: figure.Pane{
				Name: GeometryPane, Title: "How do the concepts lie?", Screens: figure.Tests, Follows: cells.ByModel, Opens: distancesPane,
				Choices: []figure.Choice{{Name: figure.Measure, Options: GeometryMeasures}},
				About: "Spread is the mean distance between the concepts' centroids, corrected for noise. Silhouette is 1 when each " +
					"concept's samples keep to themselves and 0 when they mingle. Agreement is 1 when the pairs of concepts are in " +
					"the same order of distance as under " + g.Baseline() + ". A map shows none of these faithfully.",
			}},
			{Draw: distancesFigure, Pane: figure.Pane{
				Name: distancesPane, Title: distances.Title, Screens: figure.Tests, Follows: []string{sample.Model, sample.Culture},
				About: "The cosine distance between two concepts' centroids under this culture, corrected for noise.",
			}},
		},
	}
	if lacksGeometry(g) == "" {
		r.Findings, r.Focus, r.Slow = geometryFindings, withoutStem, cells.SlowIfLarge("geometry")
		r.Methods = "Geometry is measured in the embedding space: the mean distance between a culture's concept centroids, their " +
			"silhouette, and the rank correlation of those distances with " + g.Baseline() + "'s, with intervals from a jackknife over 20 groups."
	}
	return r.Analysis()
}

func lacksGeometry(g *cells.Grid) string {
	switch {
	case len(g.Concepts) < 2:
		return "Geometry compares concepts, and this study has one."
	case len(g.Concepts) > mostShaped:
		return fmt.Sprintf("Geometry is measured for up to %d concepts.", mostShaped)
	}
	return ""
}

// measuredShape is a culture's shape, over the concepts that are present with samples enough.
type measuredShape struct {
	*shape.Shape
	analysis.Counts
	present []bool
}

func measureShape(v *cells.View, of cells.Variant, culture string) (measuredShape, error) {
	loaded, err := parallel.Map(v.Ctx, v.Concepts, func(concept string) (*cells.Cell, error) { return v.Load(of, concept, culture) })
	if err != nil {
		return measuredShape{}, err
	}
	s := measuredShape{Counts: analysis.Counts{Computed: true}, present: make([]bool, len(loaded))}
	vectors := make([][][]float32, len(loaded))
	for i, c := range loaded {
		vectors[i], s.present[i] = c.Vectors, c.N >= shape.Fewest
		if !s.present[i] {
			c.N, c.Smallest = 0, 0
		}
		s.Counts = s.Plus(c.Counts)
	}
	s.Shape, err = shape.Measure(v.Ctx, vectors)
	return s, err
}

// geometryRows measures one culture at a time, for each needs all its vectors in memory.
func geometryRows(v *cells.View, request figure.Request) ([]geometry, error) {
	if lacksGeometry(v.Grid) != "" {
		return nil, nil
	}
	of, base, cultures := variantOf(v, request), v.Baseline(), v.Cultures
	if request.Pane == distancesPane {
		cultures = []string{cells.Selected(request, sample.Culture, v.Cultures)}
	}
	shapeOfBase := sync.OnceValues(func() (measuredShape, error) { return measureShape(v, of, base) })
	rows := make([]geometry, len(cultures))
	for i, culture := range cultures {
		groups := v.Groups(of.Slice, v.Concepts, culture, base)
		row, err := cells.Cached(v, groups, []string{"geometry", of.Key(), culture}, func() (geometry, error) {
			other, err := shapeOfBase()
			own := other
			if err == nil && culture != base {
				own, err = measureShape(v, of, culture)
			}
			if err != nil {
				return geometry{}, err
			}
			return newGeometry(v, of, culture, &own, &other), nil
		})
		if err != nil && !errors.Is(err, cells.ErrDeferred) {
			return nil, err
		}
		row.test = newTest(v, of.Slice, row.Estimate, design.AllConcepts, culture, namelist.Without([]string{base}, culture)...)
		rows[i] = row
	}
	analysis.Correct(len(rows), func(i int) *analysis.Estimate { return &rows[i].Estimate })
	return rows, nil
}

func newGeometry(v *cells.View, of cells.Variant, culture string, own, base *measuredShape) geometry {
	none := analysis.Unmeasured(fmt.Sprintf("needs two concepts with %d samples", shape.Fewest))
	none.Counts = own.Counts
	g := geometry{plainSpread: math.NaN(), spread: none, silhouette: none, agreement: none}
	g.Estimate = none
	if own.Shape == nil {
		return g
	}
	g.concepts = len(slices.DeleteFunc(slices.Clone(own.present), func(present bool) bool { return !present }))
	g.plainSpread = own.Spread
	g.spread = analysis.NewEstimate(own.CorrectedSpread, own.Counts)
	g.silhouette = analysis.NewEstimate(own.Silhouette, own.Counts)
	critical := criticalValue(own.Silhouette.DF)
	for i, plain := range own.Plain {
		g.pairs = append(g.pairs, conceptPair{float32(plain), float32(own.Corrected[i].Value), float32(critical * own.Corrected[i].SE)})
	}
	switch {
	case culture == v.Baseline():
		g.Estimate = analysis.Unmeasured("the others are compared with it")
		g.agreement = analysis.NewEstimate(stats.Estimate{Value: 1, DF: 1}, own.Counts)
		if g.concepts < 3 {
			g.agreement = analysis.Unmeasured("needs three concepts")
		}
	case base.Shape != nil:
		rng := stats.RNG(v.Study.Seed, "agreement", of.Model, culture)
		g.agreement = analysis.NewEstimate(shape.Agreement(rng, own.Shape, base.Shape), own.Counts, base.Counts)
		g.agreement.Low, g.agreement.High = max(g.agreement.Low, -1), min(g.agreement.High, 1)
		g.agreement.Why = "needs three concepts at unequal distances"
		g.Estimate = analysis.Unmeasured("its concepts are not those of " + v.Baseline())
		if slices.Equal(own.present, base.present) {
			g.Estimate = analysis.NewEstimate(own.CorrectedSpread.Minus(base.CorrectedSpread), own.Counts, base.Counts)
		}
	}
	return g
}

func geometryFindings(v *cells.View, rows []geometry) ([]audit.Finding, error) {
	base := cells.Under(v.Baseline())
	q := question{
		name: "geometry", pane: GeometryPane, measure: "difference in spread", byCulture: true,
		open: "whether a culture draws the concepts together",
		claim: func(t *test) string {
			things := t.bySign("more different things", "more nearly the same things")
			return fmt.Sprintf("the model says %s about the different concepts %s than %s", things, cells.Under(t.culture), base)
		},
		headline: func(o outcomes, _ *test) string {
			return "the model " + o.sides("keeps the concepts farther apart for", "says more nearly the same of every concept for") + " than " + base
		},
	}
	return q.firstFinding(v, testsOf(rows, func(g *geometry) *test { return &g.test }))
}
