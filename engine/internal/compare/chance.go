package compare

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/frequency"
)

// ByChance is a clause to follow a claim that a few of many cultures are alike, or "" if the claim stands without it.
// Each interval errs upward once in 40, so that share of the cultures may look alike by chance. The claim
// stands if there are more, or if one of them is alike even after allowing for the number of cultures.
func ByChance(alike []Overlap, cultures int) string {
	const tail = analysis.Alpha / 2
	if float64(len(alike)) > tail*float64(cultures) {
		return ""
	}
	widening := distuv.UnitNormal.Quantile(tail/float64(cultures)) / distuv.UnitNormal.Quantile(tail)
	isSure := func(o Overlap) bool { return o.Value-widening*(o.Value-o.Low) > frequency.Half }
	if slices.ContainsFunc(alike, isSure) {
		return ""
	}
	return fmt.Sprintf(", or so it seems: among %d cultures, chance could make that many look so", cultures)
}
