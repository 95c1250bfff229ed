package anchors

import (
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

func TestListsThatOweNothingToTheirWordSeldomBeatChance(t *testing.T) {
	const studies, items = 400, 16
	rng := stats.RNG(1, "null")
	// Two of these share their word one time in six, so the scores are skewed as real ones are.
	draw := func() list {
		return list{words: []string{strconv.Itoa(rng.IntN(6))}, vectors: [][]float32{{0.5 + 0.1*rng.Float32()}}, embedded: true}
	}
	alarms := 0
	for range studies {
		var above, chanceVariance []float64
		for range items {
			with, without := draw(), draw()
			others := make([][]list, probe.Mismatches)
			for i := range others {
				others[i] = []list{draw()}
			}
			o := outcome{match: compare(&with, &without), embedded: true}
			o.setChance(&with, others)
			above = append(above, o.score.Value-o.chance.Value)
			chanceVariance = append(chanceVariance, o.chanceVariance.Value)
		}
		e := analysis.Unmeasured("")
		probe.SwapTest(&e, floats.Sum(above), chanceVariance)
		if e.RawP < 0.05 {
			alarms++
		}
	}
	t.Logf("%d of %d", alarms, studies)
	if alarms < studies*2/100 || alarms > studies*8/100 {
		t.Errorf("%d of %d studies are significant at .05", alarms, studies)
	}
}
