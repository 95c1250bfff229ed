package transformer

import (
	"cmp"
	"math"
)

// rope describes rotary position embeddings. Llama 3 slows the long waves, to stretch its context.
type rope struct {
	Type     string  `json:"rope_type"`
	OldType  string  `json:"type"`
	Theta    float64 `json:"rope_theta"`
	Factor   float64 `json:"factor"`
	Low      float64 `json:"low_freq_factor"`
	High     float64 `json:"high_freq_factor"`
	Original float64 `json:"original_max_position_embeddings"`
}

func (r rope) kind() string { return cmp.Or(r.Type, r.OldType, "default") }

func (c Config) rope() rope {
	r := *cmp.Or(c.Rope, c.RopeScaling, &rope{})
	r.Theta = cmp.Or(r.Theta, c.RopeTheta, 10000)
	return r
}

// rotates reports whether a layer is told its tokens' positions. SmolLM3 leaves some layers without them.
func (c Config) rotates(layer int) bool {
	switch {
	case c.Type != "smollm3":
		return true
	case c.RotatedLayers != nil:
		return c.RotatedLayers[layer] != 0
	default:
		return (layer+1)%cmp.Or(c.UnrotatedEvery, 4) != 0
	}
}

func (r rope) frequencies(headWidth int) []float64 {
	frequencies := make([]float64, headWidth/2)
	for i := range frequencies {
		f := math.Pow(r.Theta, -2*float64(i)/float64(headWidth))
		if r.kind() == "llama3" {
			kept := min(max((r.Original*f/(2*math.Pi)-r.Low)/(r.High-r.Low), 0), 1)
			f *= kept + (1-kept)/r.Factor
		}
		frequencies[i] = f
	}
	return frequencies
}

// setAngles writes a position's cosines, and then its sines.
func setAngles(angles []float32, frequencies []float64, position int) {
	for i, f := range frequencies {
		sin, cos := math.Sincos(f * float64(position))
		angles[i], angles[i+len(frequencies)] = float32(cos), float32(sin)
	}
}

func rotate(head, angles []float32) {
	half := len(head) / 2
	x, y, cos, sin := head[:half], head[half:][:half], angles[:half], angles[half:][:half]
	for i := range x {
		x[i], y[i] = x[i]*cos[i]-y[i]*sin[i], y[i]*cos[i]+x[i]*sin[i]
	}
}
