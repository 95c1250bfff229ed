package canvas

import "github.com/troposcope/troposcope/engine/figure"

// RampPatch is the style of a patch that stands for a value on a scale.
func RampPatch(c *Canvas, scale figure.Scale, value float64) Style {
	return Patch(c.Theme.Ramp(scale.Diverging).At(scale.RampShare(value)))
}
