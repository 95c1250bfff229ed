package grid

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/analysis"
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

func liken(base, own *cell) likeness {
	return likeness{stats.Liken(base.cloud(), own.cloud()), base.Counts, own.Counts}
}

func (k *likeness) size() int { return resultBytes + 8*(len(k.Base)+len(k.Other)) }

// minus tests whether Default is nearer to k's culture than to another.
func (k *likeness) minus(other *likeness) analysis.Estimate {
	return analysis.NewEstimate(k.Minus(other.Likeness), k.base, k.own, other.own)
}

// likenessesOf returns a function that gives the likeness of each of a concept's cultures.
func likenessesOf(v *view, l variant, concept string) func(culture string) (likeness, error) {
	loadBase := v.loadOnce(l, concept, study.DefaultCulture)
	return func(culture string) (likeness, error) {
		return cached(v, "likeness", l, concept, []string{culture, study.DefaultCulture}, func() (likeness, int, error) {
			base, err := loadBase()
			if err != nil {
				return likeness{}, 0, err
			}
			own, err := v.load(l, concept, culture)
			if err != nil {
				return likeness{}, 0, err
			}
			k := liken(base, own)
			return k, k.size(), nil
		})
	}
}

// lacksCultures says why Default cannot be compared with so many cultures, or "" if it can.
func (g *grid) lacksCultures(needed int) string {
	switch {
	case !g.hasDefault():
		return "There are no Default samples to compare with: import some with the culture “none”."
	case len(g.named()) < needed:
		return "This needs " + plain.Count(needed, "culture") + " besides Default."
	}
	return ""
}

// allLikenesses returns the likeness of every concept × named culture.
func allLikenesses(v *view, l variant) ([]likeness, error) {
	return sweep(v, v.concepts, v.named(), func(concept string) func(string) (likeness, error) { return likenessesOf(v, l, concept) })
}

// distance is 1 less the corrected cosine: about 0 for a cell that has Default's own distribution.
func (k *likeness) distance() stats.Estimate {
	e := k.Estimate()
	e.Value = 1 - e.Value
	return e
}

func (k *likeness) usable() bool {
	e := k.Estimate()
	return min(k.base.N, k.own.N) >= analysis.FewestTested && !math.IsNaN(e.Value+e.SE)
}

// distancesFromDefault returns the distance from Default of every concept × named culture.
func distancesFromDefault(v *view, l variant) ([]analysis.Estimate, error) {
	likenesses, err := allLikenesses(v, l)
	distances := make([]analysis.Estimate, len(likenesses))
	for i := range likenesses {
		if k := &likenesses[i]; k.own.Computed {
			distances[i] = analysis.NewEstimate(k.distance(), k.own, k.base)
		}
	}
	return distances, err
}
