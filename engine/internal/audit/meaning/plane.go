package meaning

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// flat is the length below which a direction is rounding noise: vectors are stored as float32, and
// hosted embedders vary in the fourth decimal between calls.
const flat = 1e-3

// Why a plane is degenerate.
const (
	sameReadings    = "the two readings coincide"
	paraphraseOnRR  = "the paraphrase adds no direction to the readings"
	explanationOnRR = "the explanation lies on the line of the readings"
)

// position is where an explanation M stands against the plane through R, R′ and S.
type position struct {
	distance float64
	cosTheta table.Number
	// fromLine is M's distance from the line RR′, which the model's own paraphrase cannot shorten.
	fromLine   float64
	similarity float64
	// partner, paraphrase and foot are R′, S and the point under M, within the plane, with R at 0.
	partner, paraphrase, foot [2]float64
}

// locate builds an orthonormal basis of the plane from R′ − R and S − R. It spans what the SVD of
// the centred points would, and starts with the line that both planes share, so the second
// principal angle is the angle between what S and M each add to that line.
func locate(r, partner, s, m []float32) position {
	along, across, toM := difference(partner, r), difference(s, r), difference(m, r)
	p := position{similarity: stats.Dot(r, m)}
	p.partner[0] = normalize(along)
	p.paraphrase[0], p.foot[0] = remove(across, along), remove(toM, along)
	p.fromLine = floats.Norm(toM, 2)
	p.paraphrase[1] = normalize(across)
	p.foot[1] = remove(toM, across)
	p.distance = floats.Norm(toM, 2)
	switch {
	case p.partner[0] == 0:
		p.cosTheta = table.Undefined(sameReadings)
	case p.paraphrase[1] == 0:
		p.cosTheta = table.Undefined(paraphraseOnRR)
	case p.fromLine < flat:
		p.cosTheta = table.Undefined(explanationOnRR)
	default:
		p.cosTheta = table.Num(min(1, math.Abs(p.foot[1])/p.fromLine))
	}
	return p
}

func difference(a, b []float32) []float64 {
	d := make([]float64, len(a))
	for i := range d {
		d[i] = float64(a[i]) - float64(b[i])
	}
	return d
}

// normalize scales v to length 1 and returns its former length. It drops a flat v: both become 0.
func normalize(v []float64) float64 {
	length := floats.Norm(v, 2)
	if length < flat {
		clear(v)
		return 0
	}
	floats.Scale(1/length, v)
	return length
}

// remove takes from v its part along a unit direction, and returns that part's signed length.
func remove(v, direction []float64) float64 {
	length := floats.Dot(v, direction)
	floats.AddScaled(v, -length, direction)
	return length
}
