package chart

import (
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

func TestADomainKeepsItsColourHoweverCommonItIs(t *testing.T) {
	theme := themes.ForBackground(false)
	c := &canvas.Canvas{Theme: &theme}
	for place, names := range [][]string{{"water", "food"}, {"food", "water"}} {
		domains := palette{sample.ReadingFacet(sample.Domain), names}
		if got := domains.style(c, place).FG; got != themes.DomainColor("water") {
			t.Errorf("among %q, water is %x", names, got)
		}
	}
	if images := (palette{sample.ReadingFacet(sample.Image), []string{"water"}}); images.style(c, 0) != c.Series(0) {
		t.Error("an image has the colour of the domain of its name")
	}
}
