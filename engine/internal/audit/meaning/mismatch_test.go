package meaning

import (
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func TestExplanationsThatOweNothingToTheirItemSeldomFit(t *testing.T) {
	const studies, items, width = 1000, 24, 8
	rng := stats.RNG(1, "null")
	// Explanations and right readings lean one way, so well over half are nearer right than wrong.
	draw := func(lean float32) audit.Vector {
		v := make([]float32, width)
		for i := range v {
			v[i] = float32(rng.NormFloat64())
		}
		v[0] += lean
		return audit.Vector{Values: stats.Unit(v)}
	}
	alarms := 0
	for seed := range uint64(studies) {
		d := &drifts{}
		for range items {
			one := drift{item: &item{}}
			one.score([]audit.Vector{draw(0), draw(2), draw(2), draw(0), draw(0)})
			d.items = append(d.items, []drift{one})
		}
		d.control(&study.Study{}, probe.Mismatch(items, seed, func(int, int) bool { return false }))
		d.judge(sample.Tally{})
		alarms += int(probe.One(d.fit.Significant()))
	}
	if t.Logf("%d of %d", alarms, studies); alarms < studies*2/100 || alarms > studies*7/100 {
		t.Errorf("%d of %d studies are significant at .05", alarms, studies)
	}
}
