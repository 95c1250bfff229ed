package distance

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// likeness is how near a culture's cell is to its concept's Default. Every comparison of cultures
// by their distance from Default is a difference of two, and so needs no vectors.
type likeness struct {
	stats.Likeness
	base, own analysis.Counts
}

// Size implements [cells.Sized].
func (k likeness) Size() int { return 8 * (len(k.Base) + len(k.Other)) }

// likenessesOf returns a function that gives the likeness of each of a concept's cultures.
func likenessesOf(v *cells.View, of cells.Variant, concept string) func(culture string) (likeness, error) {
	loadBase := v.LoadOnce(of, concept, study.DefaultCulture)
	return func(culture string) (likeness, error) {
		return cells.CachedCells(v, "likeness", of, concept, []string{culture, study.DefaultCulture}, func() (likeness, error) {
			base, err := loadBase()
			if err != nil {
				return likeness{}, err
			}
			loadOwn := v.LoadOnce(of, concept, culture)
			own, err := loadOwn()
			if err != nil {
				return likeness{}, err
			}
			_, err = diversityFrom(v.Patient(), of, concept, culture, loadOwn) // it is always wanted too
			return likeness{stats.Liken(base.Cloud(), own.Cloud()), base.Counts, own.Counts}, err
		})
	}
}

// allLikenesses returns the likeness of every concept × named culture.
func allLikenesses(v *cells.View, of cells.Variant) ([]likeness, error) {
	if err := measureTogether(v, of); err != nil {
		return nil, err
	}
	return cells.SweepByRow(v, v.Concepts, v.Named(), func(concept string) func(string) (likeness, error) {
		return likenessesOf(v, of, concept)
	})
}

// lacksCultures says why Default cannot be compared with so many cultures, or "" if it can.
func lacksCultures(g *cells.Grid, needed int) string {
	switch {
	case !g.HasDefault():
		return "There are no Default samples to compare with: import some with the culture “none”."
	case len(g.Named()) < needed:
		return "This needs " + plain.Count(needed, "culture") + " besides Default."
	}
	return ""
}

func lacksRivals(v *cells.View) string { return lacksCultures(v.Grid, 2) }

func (k *likeness) usable() bool {
	e := k.Estimate()
	return min(k.base.N, k.own.N) >= analysis.FewestTested && !math.IsNaN(e.Value+e.SE)
}

// distancesFromDefault has 1 less the corrected cosine, for every concept × named culture.
// That is about 0 for a cell that has Default's own distribution.
func distancesFromDefault(v *cells.View, of cells.Variant) ([]analysis.Estimate, error) {
	likenesses, err := allLikenesses(v, of)
	distances := make([]analysis.Estimate, len(likenesses))
	for i := range likenesses {
		if k := &likenesses[i]; k.own.Computed {
			e := k.Estimate()
			e.Value = 1 - e.Value
			distances[i] = analysis.NewEstimate(e, k.own, k.base)
		}
	}
	return distances, err
}
