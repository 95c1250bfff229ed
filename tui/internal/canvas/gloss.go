package canvas

import (
	"image/color"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/troposcope/troposcope/themes"
)

// Gloss returns the style for Lip Gloss and Bubbles to render with.
func (s Style) Gloss() lipgloss.Style {
	return lipgloss.NewStyle().Foreground(Ink(s.FG)).Background(Ink(s.BG)).Bold(s.Attr&Bold != 0).Reverse(s.Attr&Reverse != 0)
}

// Ink returns a colour for Lip Gloss.
func Ink(c themes.Color) color.Color {
	if c == 0 {
		return lipgloss.NoColor{}
	}
	return c
}

// Render styles a span with Lip Gloss, on one line and with its text made harmless.
func (s Span) Render() string { return s.Style.Gloss().Inline(true).Render(harmless(s.Text)) }

// Parse reads what Lip Gloss or a Bubble rendered. Only text and styles survive.
func (c *Canvas) Parse(rendered string) (lines []Line) {
	for _, cells := range uv.NewStyledString(rendered).Lines(c.Method) {
		glyphs := make([]glyph, len(cells))
		for i, cell := range cells {
			glyphs[i] = glyph{text: cell.Content, style: Style{FG: themes.Of(cell.Style.Fg), BG: themes.Of(cell.Style.Bg)}}
			if cell.Style.Attrs&uv.AttrBold != 0 {
				glyphs[i].style.Attr |= Bold
			}
			if cell.Style.Attrs&uv.AttrReverse != 0 {
				glyphs[i].style.Attr |= Reverse
			}
		}
		lines = append(lines, join(glyphs))
	}
	return lines
}

// Cached is [Canvas.Parse] for what seldom changes. The key must name all that render depends on but the theme.
func (c *Canvas) Cached(key string, render func() string) []Line {
	const most = 1000
	if c.cachedFor != c.Theme || len(c.cached) > most {
		c.cached, c.cachedFor = map[string][]Line{}, c.Theme
	}
	if c.cached[key] == nil {
		c.cached[key] = c.Parse(render())
	}
	return c.cached[key]
}
