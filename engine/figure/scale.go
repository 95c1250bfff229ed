package figure

import (
	"math"
	"strconv"
	"strings"
)

// Share says how far along the scale a value lies, from 0 to 1.
func (s Scale) Share(value float64) float64 {
	part := (value - s.Min) / (s.Max - s.Min)
	switch {
	case s.Max > s.Min && part >= 0 && part <= 1:
		return part
	case value > s.Max:
		return 1
	case value < s.Min:
		return 0
	}
	return 0.5
}

// RampShare is [Scale.Share] on a colour ramp, where a diverging scale has zero in the middle.
func (s Scale) RampShare(value float64) float64 {
	if !s.Diverging {
		return s.Share(value)
	}
	reach := max(math.Abs(s.Min), math.Abs(s.Max))
	return Scale{Min: -reach, Max: reach}.Share(value)
}

// Tick is a round value on an axis.
type Tick struct {
	Value float64
	Text  string
}

// Ticks gives about so many round values within the scale, all written to the same number of places.
func (s Scale) Ticks(about int) []Tick {
	rough := (s.Max - s.Min) / float64(about)
	if math.IsNaN(rough) || math.IsInf(rough, 0) || rough <= 0 {
		return nil
	}
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= rough*0.75 {
			step = multiple * power
		}
	}
	const slack = 1e-9
	places := max(0, int(math.Ceil(-math.Log10(step)-slack)))
	var ticks []Tick
	for i := math.Ceil(s.Min/step - slack); i*step <= s.Max+step*slack && len(ticks) <= 3*about; i++ {
		ticks = append(ticks, Tick{i * step, tickText(i*step, places)})
	}
	return ticks
}

func tickText(value float64, places int) string {
	if value == 0 {
		return "0"
	}
	text := strconv.FormatFloat(value, 'f', places, 64)
	if math.Abs(value) < 1 {
		return strings.Replace(text, "0.", ".", 1)
	}
	return text
}
