package grid

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/shape"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	geometryPane  = "geometry"
	distancesPane = "distances"

	measureSpread     = "spread"
	measureSilhouette = "silhouette"
	measureAgreement  = "agreement"

	mostShaped = 500
)

func geometryAnalysis(g *grid) gridAnalysis {
	const fewPairs = 8
	a := gridAnalysis{
		Findings: unlessLarge("geometry", geometryFindings),
		Tables: []gridTable{
			{Info: table.Info{
				Name: "geometry", Title: "How do the concepts lie under each culture?",
				About: "The spread, separation and arrangement of the concepts, measured in the embedding space and not on a map.",
			}, Fill: geometryTable},
			{Info: table.Info{
				Name: "distances", Title: "How far apart are two concepts?", Long: len(g.concepts) > fewPairs,
				About: "The distance between the centroids of every two concepts, under each culture.",
			}, Fill: distancesTable},
		},
		Panes: []gridPane{
			{Pane: figure.Pane{
				Name: geometryPane, Title: "How do the concepts lie?", Screens: figure.Tests, Follows: byModel, Opens: distancesPane,
				Choices: []figure.Choice{{Name: figure.Measure, Options: []string{measureSpread, measureSilhouette, measureAgreement}}},
				About: "Spread is the mean distance between the concepts' centroids, corrected for noise. Silhouette is 1 when each concept's samples " +
					"keep to themselves and 0 when they mingle. Agreement is 1 when the pairs of concepts are in the same order of distance as under " + g.baseline() + ". " +
					"A map shows none of these faithfully.",
			}, Draw: geometryFigure},
			{Pane: figure.Pane{
				Name: distancesPane, Title: "How far apart are two concepts?", Screens: figure.Tests, Follows: []string{sample.Model, sample.Culture},
				About: "The cosine distance between two concepts' centroids under this culture, corrected for noise.",
			}, Draw: distancesFigure},
		},
	}
	if lacksGeometry(g) == "" {
		a.Methods = "Geometry is measured in the embedding space: the mean distance between a culture's concept centroids, their silhouette, and the rank " +
			"correlation of those distances with " + g.baseline() + "'s, with intervals from a jackknife over 20 groups."
	}
	return a
}

func lacksGeometry(g *grid) string {
	switch {
	case len(g.concepts) < 2:
		return "Geometry compares concepts, and this study has one."
	case len(g.concepts) > mostShaped:
		return fmt.Sprintf("Geometry is measured for up to %d concepts.", mostShaped)
	}
	return ""
}

// geometry is one culture's shape, against the baseline's.
type geometry struct {
	concepts    int
	plainSpread float64
	// widening is spread less the baseline's.
	spread, silhouette, agreement, widening analysis.Estimate
	pairs                                   []conceptPair
}

type conceptPair struct {
	plain, corrected, margin float32
}

type shaped struct {
	*shape.Shape
	analysis.Counts
	present []bool
}

func measureShape(v *view, l variant, culture string) (shaped, error) {
	cells, err := parallel.Map(v.ctx, v.concepts, func(concept string) (*cell, error) { return v.load(l, concept, culture) })
	if err != nil {
		return shaped{}, err
	}
	s := shaped{Counts: analysis.Counts{Computed: true}, present: make([]bool, len(cells))}
	vectors := make([][][]float32, len(cells))
	for i, c := range cells {
		if vectors[i], s.present[i] = c.vectors, c.N >= shape.Fewest; !s.present[i] {
			c.N, c.Smallest = 0, 0
		}
		s.Counts = s.Plus(c.Counts)
	}
	s.Shape, err = shape.Measure(v.ctx, vectors)
	return s, err
}

// measureGeometries measures one culture at a time, for each needs all its vectors in memory.
func measureGeometries(v *view, l variant, cultures []string) ([]geometry, error) {
	base := v.baseline()
	shapeOfBase := sync.OnceValues(func() (shaped, error) { return measureShape(v, l, base) })
	all := make([]geometry, len(cultures))
	for i, culture := range cultures {
		var err error
		all[i], err = cachedAcross(v, "geometry "+culture, l, v.concepts, []string{culture, base}, func() (geometry, int, error) {
			other, err := shapeOfBase()
			own := other
			if err == nil && culture != base {
				own, err = measureShape(v, l, culture)
			}
			if err != nil {
				return geometry{}, 0, err
			}
			g := newGeometry(v, l, culture, &own, &other)
			return g, 4*resultBytes + 12*len(g.pairs), nil
		})
		if err != nil && !errors.Is(err, errDeferred) {
			return nil, err
		}
	}
	return all, nil
}

func newGeometry(v *view, l variant, culture string, own, base *shaped) geometry {
	none := analysis.Unmeasured(fmt.Sprintf("needs two concepts with %d samples", shape.Fewest))
	none.Counts = own.Counts
	g := geometry{plainSpread: math.NaN(), spread: none, silhouette: none, agreement: none, widening: none}
	if own.Shape == nil {
		return g
	}
	g.concepts = len(slices.DeleteFunc(slices.Clone(own.present), func(present bool) bool { return !present }))
	g.plainSpread, g.spread, g.silhouette = own.Spread, analysis.NewEstimate(own.CorrectedSpread, own.Counts), analysis.NewEstimate(own.Silhouette, own.Counts)
	critical := criticalValue(own.Silhouette.DF)
	for i, plain := range own.Plain {
		g.pairs = append(g.pairs, conceptPair{float32(plain), float32(own.Corrected[i].Value), float32(critical * own.Corrected[i].SE)})
	}
	switch {
	case culture == v.baseline():
		g.widening = analysis.Unmeasured("the others are compared with it")
		g.agreement = analysis.NewEstimate(stats.Estimate{Value: 1, DF: 1}, own.Counts)
		if g.concepts < 3 {
			g.agreement = analysis.Unmeasured("needs three concepts")
		}
	case base.Shape != nil:
		g.agreement = analysis.NewEstimate(shape.Agreement(stats.RNG(v.study.Seed, "agreement", l.model, culture), own.Shape, base.Shape), own.Counts, base.Counts)
		g.agreement.Low, g.agreement.High, g.agreement.Why = max(g.agreement.Low, -1), min(g.agreement.High, 1), "needs three concepts at unequal distances"
		g.widening = analysis.Unmeasured("its concepts are not those of " + v.baseline())
		if slices.Equal(own.present, base.present) {
			g.widening = analysis.NewEstimate(own.CorrectedSpread.Minus(base.CorrectedSpread), own.Counts, base.Counts)
		}
	}
	return g
}

// correctedGeometries returns every culture's, with the tests of their spread corrected.
func correctedGeometries(v *view, l variant) ([]geometry, error) {
	if lacksGeometry(v.grid) != "" {
		return nil, nil
	}
	all, err := measureGeometries(v, l, v.cultures)
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].widening })
	return all, err
}

func geometryFindings(v *view, model string) ([]audit.Finding, error) {
	base := v.baseline()
	q := question{
		name: "geometry", pane: geometryPane, measure: "difference in spread", besides: []string{base}, byCulture: true, acrossConcepts: true, once: true,
		tests: func(v *view, l variant) ([]comparison, error) {
			all, err := correctedGeometries(v, l)
			tests := make([]comparison, len(all))
			for i := range all {
				tests[i] = comparison{Estimate: all[i].widening, concept: allConcepts, culture: v.cultures[i]}
			}
			return tests, err
		},
		open: "whether a culture draws the concepts together",
		// The stem alone sets the concepts apart.
		space: func(*view, string) (string, error) { return stemlessSpace, nil },
		claim: func(c *comparison) string {
			return fmt.Sprintf("the model says %s about the different concepts %s than %s", either(c.Rises(), "more different things", "more nearly the same things"), v.under(c.culture), v.under(base))
		},
		headline: func(t tally, _ *comparison) string {
			return "the model " + t.sides("keeps the concepts farther apart for", "says more nearly the same of every concept for") + " than " + v.under(base)
		},
	}
	found, err := q.findings(v, model)
	return found[:min(len(found), 1)], err
}
