package meaning

import (
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

func TestExplanationsThatOweNothingToTheirItemSeldomFit(t *testing.T) {
	const studies, items, width = 1000, 24, 8
	rng := stats.RNG(1, "null")
	// Explanations and right readings lean one way, so well over half are nearer right than wrong.
	draw := func(lean float32) []float32 {
		v := make([]float32, width)
		for i := range v {
			v[i] = float32(rng.NormFloat64())
		}
		v[0] += lean
		return stats.Unit(v)
	}
	alarms := 0
	for seed := range uint64(studies) {
		a := &alignment{}
		for range items {
			d := drift{item: &item{}, vectors: &vectors{draw(0), draw(2), draw(2), draw(0), draw(0)}}
			d.score()
			a.items = append(a.items, []drift{d})
		}
		a.scoreMismatches(&study.Study{}, probe.Mismatch(items, seed, func(int, int) bool { return false }))
		a.testFit()
		if a.Significant() {
			alarms++
		}
	}
	t.Logf("%d of %d", alarms, studies)
	if alarms < studies*2/100 || alarms > studies*7/100 {
		t.Errorf("%d of %d studies are significant at .05", alarms, studies)
	}
}
