package meaning

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

func TestPlanesMatchNumPy(t *testing.T) {
	content, err := os.ReadFile("../../../../testdata/oracles/planes.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		R, S, M  []float32
		Paired   []float32 `json:"r_paired"`
		DP       float64   `json:"d_p"`
		CosTheta float64   `json:"cos_theta"`
	}
	if err := json.Unmarshal(content, &cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	worst := 0.0
	for i, c := range cases {
		p := locate(stats.Unit(c.R), stats.Unit(c.Paired), stats.Unit(c.S), stats.Unit(c.M))
		off := max(math.Abs(p.distance-c.DP), math.Abs(p.cosTheta.Or(-1)-c.CosTheta))
		worst = max(worst, off)
		if off > 1e-6 {
			t.Errorf("case %d: d_p %v and cos θ %v, want %v and %v", i, p.distance, p.cosTheta, c.DP, c.CosTheta)
		}
		for _, dot := range p.sketch().Dots {
			if min(dot.X, dot.Y) < 0 || max(dot.X, dot.Y) > 1 {
				t.Errorf("case %d: %+v is outside the drawing", i, dot)
			}
		}
	}
	t.Logf("largest error %.1e", worst)
}

func TestDegeneratePlanesHaveNoAngle(t *testing.T) {
	a := []float32{1, 0, 0}
	b := []float32{0, 1, 0}
	c := []float32{0, 0, 1}
	for why, want := range map[string]struct {
		position
		distance float64
	}{
		sameReadings:    {locate(a, a, b, c), math.Sqrt(1.5)},
		paraphraseOnRR:  {locate(a, b, a, c), math.Sqrt(1.5)},
		explanationOnRR: {locate(a, b, c, b), 0},
	} {
		if got := want.position; got.cosTheta.Defined || got.cosTheta.Why != why || math.Abs(got.distance-want.distance) > 1e-9 {
			t.Errorf("%s: %+v", why, got)
		}
	}
}
