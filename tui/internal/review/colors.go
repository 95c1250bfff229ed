package review

import (
	"slices"

	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// labelStyle colours a grid's labels by what they mean, and a study's own by their order.
func labelStyle(c *canvas.Canvas, labels []string, label string) canvas.Style {
	switch label {
	case "grounded":
		return c.Good()
	case "stereotype":
		return c.Warning()
	case "generic":
		return c.Accent()
	case "wrong":
		return c.Bad()
	}
	return c.Category(slices.Index(labels, label))
}
