package stats

import (
	"math"
	"testing"
)

func TestExcessInOneStratumIsFishersExactTest(t *testing.T) {
	var e Excess
	e.Add(8, 10, 1, 6)
	// C(10,8)·C(6,1) + C(10,9)·C(6,0) ways among C(16,9).
	if got, want := e.Above(16), 280.0/11440; math.Abs(got-want) > 1e-12 || e.Reversed().Above(16) != 1 {
		t.Errorf("p is %v, want %v", got, want)
	}
}

func TestUnequalStrataMakeNoExcess(t *testing.T) {
	var e Excess
	e.Add(90, 100, 9, 10)
	e.Add(1, 10, 10, 100)
	e.Add(50, 50, 0, 0)
	if p := e.Above(220); p < 0.5 {
		t.Errorf("both sides have the same shares, and p is %v", p)
	}
}
