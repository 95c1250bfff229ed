package change

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// z is the normal quantile of a 95% interval.
const z = 1.959963984540054

func unmeasured(measure Measure, why string) Difference {
	none := Level{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	return Difference{Measure: measure, Old: none, New: none, Estimate: analysis.Unmeasured(why)}
}

// between builds the difference's interval from the sides' own, which need not be symmetric
// (Newcombe, 1998; Zou and Donner, 2008). The test is on whatever scale suits the measure.
func between(measure Measure, levels [2]Level, test stats.Estimate, samples int) Difference {
	old, now := levels[0], levels[1]
	d := Difference{Measure: measure, Old: old, New: now, Estimate: analysis.Unmeasured("")}
	d.Value, d.RawP, d.DF, d.N = now.Value-old.Value, test.P(), test.DF, samples
	d.Low, d.High = d.Value-math.Hypot(now.Value-now.Low, old.High-old.Value), d.Value+math.Hypot(now.High-now.Value, old.Value-old.Low)
	// Each measure guards against a small cell's error itself.
	d.SE, d.Exact = (d.High-d.Low)/(2*z), true
	return d
}
