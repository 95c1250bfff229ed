package review

import (
	"testing"

	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

func TestStereotypeIsNotTheGreenLabel(t *testing.T) {
	labels := []string{"grounded", "stereotype", "generic", "wrong"}
	for _, dark := range []bool{false, true} {
		theme := themes.ForBackground(dark)
		c := &canvas.Canvas{Theme: &theme}
		if c.Label(labels, "stereotype").FG != theme.Warning || c.Label(labels, "grounded").FG != theme.Good {
			t.Errorf("dark %t: the labels' colours do not follow their meaning", dark)
		}
	}
}
