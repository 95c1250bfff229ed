// Package canvas is a grid of terminal cells to draw on. Whatever is drawn is clipped to its area
// and made harmless, so no text can overflow a pane or speak to the terminal.
package canvas

import (
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/themes"
)

// Attr is a set of text attributes.
type Attr uint8

// The attributes survive where colour does not.
const (
	Bold Attr = 1 << iota
	Underline
	Reverse
)

// Style is how a cell looks. A zero BG keeps the background that is already there.
type Style struct {
	FG, BG themes.Color
	Attr   Attr
}

// With adds attributes.
func (s Style) With(attr Attr) Style {
	s.Attr |= attr
	return s
}

// On sets the background.
func (s Style) On(background themes.Color) Style {
	s.BG = background
	return s
}

// A cell holds a rune or, if r is negative, cluster ^r of the frame. The cells that a wide one covers
// have width 0. It has no pointer, for while the collector runs each write of one is several times as slow.
type cell struct {
	r     rune
	style Style
	width uint8
}

// Canvas is a screenful of cells, reused from frame to frame.
type Canvas struct {
	Theme *themes.Theme
	// ASCII replaces lines, blocks, arrows and braille with plain characters.
	ASCII bool
	// Coarse is set where the terminal has only 256 colours.
	Coarse bool
	// Quiet leaves out the cursor and the key hints, for a slide that is saved.
	Quiet bool
	// Method must be the renderer's, or borders tear beside scripts whose width is disputed.
	Method ansi.Method
	// Cultures and Concepts number the names that keep one colour everywhere.
	Cultures, Concepts map[string]int
	// Zones are those of the last frame, in the order of drawing.
	Zones []Zone

	cached        map[string][]Line
	cachedFor     *themes.Theme
	width, height int
	cells         []cell
	joined        []string
	glyphs        []glyph
	out           []byte
}

// Clear starts a frame and returns the whole of it.
func (c *Canvas) Clear(width, height int) Area {
	c.width, c.height, c.Zones, c.joined = max(width, 0), max(height, 0), c.Zones[:0], c.joined[:0]
	if size := c.width * c.height; len(c.cells) != size {
		c.cells = make([]cell, size)
	}
	whole := Area{c, Rect{0, 0, c.width, c.height}}
	whole.Fill(c.Theme.Background)
	return whole
}

// String returns the frame as lines of styled text.
func (c *Canvas) String() string {
	out := c.out[:0]
	for y := range c.height {
		if y > 0 {
			out = append(out, '\n')
		}
		var pen Style
		for i := y * c.width; i < (y+1)*c.width; i++ {
			cell := &c.cells[i]
			if cell.width == 0 {
				continue
			}
			style := cell.style
			if cell.r == ' ' && style.Attr&^Bold == 0 && pen.Attr&^Bold == 0 {
				style = pen.On(style.BG) // a blank shows no ink, so the pen need not change
			}
			if style != pen {
				out, pen = appendStyle(out, pen, style), style
			}
			if cell.r < 0 {
				out = append(out, c.joined[^cell.r]...)
			} else {
				out = utf8.AppendRune(out, cell.r)
			}
		}
		if pen != (Style{}) {
			out = append(out, ansi.ResetStyle...)
		}
	}
	c.out = out
	return string(out)
}

func appendStyle(out []byte, from, to Style) []byte {
	out = append(out, "\x1b["...)
	if from.Attr != to.Attr {
		out, from = append(out, "0;"...), Style{}
		for bit, code := range []byte("147") {
			if to.Attr&(1<<bit) != 0 {
				out = append(out, code, ';')
			}
		}
	}
	if from.FG != to.FG {
		out = appendColor(out, '3', to.FG)
	}
	if from.BG != to.BG {
		out = appendColor(out, '4', to.BG)
	}
	out[len(out)-1] = 'm'
	return out
}

func appendColor(out []byte, layer byte, color themes.Color) []byte {
	if color == 0 {
		return append(out, layer, '9', ';')
	}
	out = append(out, layer, '8', ';', '2', ';')
	r, g, b := color.RGB()
	for _, channel := range [...]uint8{r, g, b} {
		out = append(strconv.AppendUint(out, uint64(channel), 10), ';')
	}
	return out
}

// put writes a cell, first blanking any wide one that it would cut in two.
func (c *Canvas) put(x, y int, next cell) {
	row := c.cells[y*c.width : (y+1)*c.width]
	end := x + int(next.width)
	c.cut(row, x)
	c.cut(row, end)
	if next.style.BG == 0 {
		next.style.BG = row[x].style.BG
	}
	row[x] = next
	for x++; x < end; x++ {
		row[x] = cell{style: next.style}
	}
}

func (c *Canvas) cut(row []cell, x int) {
	if x >= len(row) || row[x].width != 0 {
		return
	}
	for x > 0 && row[x].width == 0 {
		x--
	}
	for end := x + int(row[x].width); x < end; x++ {
		row[x] = cell{r: ' ', width: 1, style: row[x].style}
	}
}
