package canvas

import "github.com/troposcope/troposcope/themes"

// Rect is a place on the screen.
type Rect struct {
	X, Y, W, H int
}

// Contains reports whether a screen position lies within r.
func (r Rect) Contains(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Area is part of a canvas. Its methods count from its own top left corner.
type Area struct {
	*Canvas
	Rect
}

// Empty reports whether there is no room to draw.
func (a Area) Empty() bool { return a.W <= 0 || a.H <= 0 }

// Sub returns the part of a that a rectangle covers.
func (a Area) Sub(x, y, w, h int) Area {
	left, top := min(max(x, 0), a.W), min(max(y, 0), a.H)
	right, bottom := min(max(x+w, left), a.W), min(max(y+h, top), a.H)
	return Area{a.Canvas, Rect{a.X + left, a.Y + top, right - left, bottom - top}}
}

// Row returns one line.
func (a Area) Row(y int) Area { return a.Sub(0, y, a.W, 1) }

// Inset leaves a margin on every side.
func (a Area) Inset(x, y int) Area { return a.Sub(x, y, a.W-2*x, a.H-2*y) }

// Centered returns a rectangle in the middle.
func (a Area) Centered(w, h int) Area { return a.Sub((a.W-w)/2, (a.H-h)/2, w, h) }

// Top cuts off the first n rows.
func (a Area) Top(n int) (top, rest Area) { return a.Sub(0, 0, a.W, n), a.Sub(0, max(n, 0), a.W, a.H) }

// Bottom cuts off the last n rows.
func (a Area) Bottom(n int) (bottom, rest Area) {
	rest, bottom = a.Top(a.H - n)
	return bottom, rest
}

// Left cuts off the first n columns.
func (a Area) Left(n int) (left, rest Area) {
	return a.Sub(0, 0, n, a.H), a.Sub(max(n, 0), 0, a.W, a.H)
}

// Right cuts off the last n columns.
func (a Area) Right(n int) (right, rest Area) {
	rest, right = a.Left(a.W - n)
	return right, rest
}

// Fill blanks the area.
func (a Area) Fill(background themes.Color) {
	blank := cell{r: ' ', width: 1, style: Style{BG: background}}
	for y := a.Y; y < a.Y+a.H && a.W > 0; y++ {
		row := a.cells[y*a.width : (y+1)*a.width]
		a.cut(row, a.X)
		a.cut(row, a.X+a.W)
		for x := a.X; x < a.X+a.W; x++ {
			row[x] = blank
		}
	}
}

func (a Area) restyle(change func(*Style)) {
	for y := a.Y; y < a.Y+a.H; y++ {
		for x := a.X; x < a.X+a.W; x++ {
			change(&a.cells[y*a.width+x].style)
		}
	}
}

// Tint changes the background and keeps what is drawn.
func (a Area) Tint(background themes.Color) { a.restyle(func(s *Style) { s.BG = background }) }

// Select shows what is already drawn as being under the cursor.
func (a Area) Select() {
	if a.Quiet {
		return
	}
	if a.Theme.Selection == 0 {
		a.restyle(func(s *Style) { s.Attr |= Reverse })
		return
	}
	a.Tint(a.Theme.Selection)
}

// Fade pushes what is drawn into the background, behind a dialog.
func (a Area) Fade() {
	paper := a.Theme.Background
	a.restyle(func(s *Style) {
		if *s = (Style{FG: s.FG.Mix(paper, 0.65), BG: s.BG.Mix(paper, 0.75)}); a.Coarse {
			*s = Style{FG: s.FG.Grey(), BG: s.BG.Grey()}
		}
	})
}

// Set draws a rune that is one cell wide.
func (a Area) Set(x, y int, r rune, style Style) {
	if x < 0 || y < 0 || x >= a.W || y >= a.H {
		return
	}
	if a.ASCII && r > '~' {
		r = plainRune(r)
	}
	a.put(a.X+x, a.Y+y, cell{r: r, width: 1, style: style})
}

// Repeat covers the area with one rune.
func (a Area) Repeat(r rune, style Style) {
	for y := range a.H {
		for x := range a.W {
			a.Set(x, y, r, style)
		}
	}
}

// RepeatRow copies a row to all those below it.
func (a Area) RepeatRow(y int) {
	for below := a.Y + y + 1; below < a.Y+a.H; below++ {
		row := a.cells[below*a.width : (below+1)*a.width]
		a.cut(row, a.X)
		a.cut(row, a.X+a.W)
		copy(row[a.X:a.X+a.W], a.cells[(a.Y+y)*a.width+a.X:])
	}
}

// Scrollbar draws, in the last column, where shown of total rows lie when they start at first.
func (a Area) Scrollbar(first, shown, total int) {
	if total <= shown || a.Empty() {
		return
	}
	size := max(1, a.H*shown/total)
	top := min(first*(a.H-size)/(total-shown), a.H-size)
	a.Sub(a.W-1, top, 1, size).Repeat('▐', a.Muted())
}

// Wash is a colour thinned into the background. Among 256 colours the nearest to a thin one is
// loud, so there it is grey.
func (c *Canvas) Wash(color themes.Color, strength float64) themes.Color {
	if c.Coarse {
		return c.Theme.Background.Mix(c.Theme.Text, strength/2).Grey()
	}
	return c.Theme.Background.Mix(color, strength)
}

// Plain is the style of ordinary text.
func (c *Canvas) Plain() Style { return Style{FG: c.Theme.Text} }

// Muted is the style of secondary text.
func (c *Canvas) Muted() Style { return Style{FG: c.Theme.Muted} }

// Faint is the style of lines that carry no data.
func (c *Canvas) Faint() Style { return Style{FG: c.Theme.Border} }

// Accent is the style of keys and of the focus.
func (c *Canvas) Accent() Style { return Style{FG: c.Theme.Accent} }

// Good is the style of what went well.
func (c *Canvas) Good() Style { return Style{FG: c.Theme.Good} }

// Warning is the style of caveats.
func (c *Canvas) Warning() Style { return Style{FG: c.Theme.Warning} }

// Bad is the style of errors.
func (c *Canvas) Bad() Style { return Style{FG: c.Theme.Bad} }

// Marked is the style of words picked out of a text.
func (c *Canvas) Marked() Style {
	if c.Theme.Highlight == 0 {
		return Style{FG: c.Theme.Text, Attr: Bold | Underline}
	}
	return Style{FG: c.Theme.Text, BG: c.Theme.Highlight, Attr: Bold}
}

// Series is the style of category i.
func (c *Canvas) Series(i int) Style { return Style{FG: c.Theme.SeriesColor(i)} }

// Category is [Canvas.Series] for what stands beside cultures, and must not pass for one.
func (c *Canvas) Category(i int) Style { return Style{FG: c.Theme.ConceptColor(i)} }

// Named is the style of a culture or a concept. Any other name has the style otherwise.
func (c *Canvas) Named(name string, otherwise Style) Style {
	if i, ok := c.Cultures[name]; ok {
		return c.Series(i)
	}
	if i, ok := c.Concepts[name]; ok {
		return c.Category(i)
	}
	return otherwise
}

// Domain is the style of an image's domain, which is the same on every screen and in every figure.
func (c *Canvas) Domain(name string, otherwise Style) Style {
	if colour := c.Theme.Domain(name); colour != 0 {
		return Style{FG: colour}
	}
	return otherwise
}

// Culture is [Canvas.Named] for a label, where colouring the concepts too would be noise.
func (c *Canvas) Culture(name string, otherwise Style) Style {
	if i, ok := c.Cultures[name]; ok {
		otherwise.FG = c.Theme.SeriesColor(i)
	}
	return otherwise
}

// Cursor is the style of a chart's cursor. It is in reverse, which shows on any fill and without colour.
func (c *Canvas) Cursor() Style {
	return Style{FG: c.Theme.Text, BG: c.Theme.Background, Attr: Bold | Reverse}
}

// Patch is the style of text on a patch of colour.
func Patch(color themes.Color) Style { return Style{FG: color.Ink(), BG: color} }

// Badge is the style of a short label on a patch of colour.
func Badge(color themes.Color) Style {
	if color == 0 {
		return Style{Attr: Bold | Reverse}
	}
	return Style{FG: color.Ink(), BG: color, Attr: Bold}
}

// Zone is a part of the frame that answers the mouse. Any of its handlers may be nil.
type Zone struct {
	Rect
	Click, Drag func(x, y int)
	DoubleClick func()
	Wheel       func(x, y, dy int)
}

// On makes the area answer the mouse, above whatever was drawn before.
func (a Area) On(z Zone) {
	z.Rect = a.Rect
	a.Zones = append(a.Zones, z)
}

// OnClick is [Area.On] for a click alone.
func (a Area) OnClick(do func()) { a.On(Zone{Click: func(int, int) { do() }}) }
