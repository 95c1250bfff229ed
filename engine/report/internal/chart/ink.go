package chart

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/themes"
)

// ink is a colour on a light ground and on a dark one, so that a page can switch between them.
type ink struct {
	light, dark themes.Color
	// clearness runs from 0, which hides what is under it, to 1.
	clearness float64
}

var (
	lightTheme, darkTheme = themes.ForBackground(false), themes.ForBackground(true)

	// A figure for print lies on white, which is the ink that reads best on the theme's text.
	groundInk = ink{light: lightTheme.Text.Ink(), dark: darkTheme.Background}
	textInk   = themed(func(t *themes.Theme) themes.Color { return t.Text })
	mutedInk  = themed(func(t *themes.Theme) themes.Color { return t.Muted })
	borderInk = themed(func(t *themes.Theme) themes.Color { return t.Border })
	gridInk   = borderInk.paled(0.6)
	blankInk  = borderInk.paled(0.85)
)

func themed(role func(*themes.Theme) themes.Color) ink {
	return ink{light: role(&lightTheme), dark: role(&darkTheme)}
}

func seriesInk(i int) ink {
	return themed(func(t *themes.Theme) themes.Color { return t.SeriesColor(i) })
}

func rampInk(scale figure.Scale, value float64) ink {
	return themed(func(t *themes.Theme) themes.Color { return t.Ramp(scale.Diverging).At(scale.RampShare(value)) })
}

func (i ink) paled(share float64) ink {
	return ink{light: i.light.Mix(groundInk.light, share), dark: i.dark.Mix(groundInk.dark, share)}
}

func (i ink) translucent(clearness float64) ink { return ink{i.light, i.dark, clearness} }

// lettering is the ink that reads best on this one.
func (i ink) lettering() ink { return ink{light: i.light.Ink(), dark: i.dark.Ink()} }

func (i ink) on(dark bool) themes.Color {
	if dark {
		return i.dark
	}
	return i.light
}

// toward darkens a colour, or on a dark ground lightens it, until small text in it can be read.
func (i ink) toward(other ink) ink {
	const share = 0.3
	return ink{light: i.light.Mix(other.light, share), dark: i.dark.Mix(other.dark, share)}
}
