package present

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
)

// drawTitleSlide sets the words in the middle, with the cultures in their colours below them.
func drawTitleSlide(area canvas.Area, title, text string, cultures []string) {
	const mostNamed = 16
	var names canvas.Line
	if len(cultures) > mostNamed {
		named := slices.DeleteFunc(slices.Clone(cultures), func(name string) bool { return name == study.DefaultCulture })
		names, cultures = canvas.Line{area.Plain().With(canvas.Bold).Text(plain.Count(len(named), "culture"))}, nil
	}
	for _, name := range cultures {
		unbroken := strings.ReplaceAll("● "+chart.CultureName(name), " ", canvas.NoBreak)
		names = append(names, area.Culture(name, area.Plain()).With(canvas.Bold).Text(unbroken+"   "))
	}
	rule := canvas.Line{area.Faint().Text(strings.Repeat("─", min(area.W/2, 40)))}
	legend := area.WrapEvenly(min(area.W-2, headlineW), 3, names...)
	below := slices.Concat([]canvas.Line{rule}, headlineLines(area, "", text), []canvas.Line{nil}, legend)
	head := posterLines(area.Sub(0, 0, area.W, area.H-len(below)), title)
	if head == nil {
		head = headlineLines(area, title, "")
	}
	area.Centered(area.W, len(head)+len(below)).LinesCentered(append(head, below...))
}

// posterLines draws a title in large letters made of blocks. It returns nil unless the font has its
// letters, and the screen is so large that ordinary ones would be lost on it.
func posterLines(area canvas.Area, title string) (lines []canvas.Line) {
	const leastW, letterRows = 140, 7
	if area.W < leastW || area.ASCII || strings.ContainsFunc(title, func(r rune) bool { return r > unicode.MaxASCII }) {
		return nil
	}
	face := basicfont.Face7x13
	wrapped := area.WrapEvenly(area.W/face.Advance, area.H, canvas.Span{Text: title})
	if len(wrapped)*letterRows > area.H {
		return nil
	}
	for _, line := range wrapped {
		dots := image.NewAlpha(image.Rect(0, 0, area.Width(line...)*face.Advance, 2*letterRows))
		pen := font.Drawer{Dst: dots, Src: image.Opaque, Face: face, Dot: fixed.P(0, face.Ascent)}
		for _, span := range line {
			pen.DrawString(span.Text)
		}
		for y := 0; y < dots.Rect.Dy(); y += 2 {
			row := make([]rune, dots.Rect.Dx())
			for x := range row {
				row[x] = []rune(" ▀▄█")[dots.AlphaAt(x, y).A&1|dots.AlphaAt(x, y+1).A&2]
			}
			lines = append(lines, canvas.Line{area.Accent().Text(string(row))})
		}
	}
	return lines
}
