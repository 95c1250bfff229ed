package codebook

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/coding"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Draw implements [ui.Screen].
func (s *screen) Draw(area canvas.Area) {
	const detailHeight = 5
	s.load()
	if s.listedFrom == nil {
		widget.Pending(widget.Frame(area, "Codebook", true), s.slot.Err)
		return
	}
	if current := s.current(); current != nil && area.H >= 3*detailHeight {
		var detail canvas.Area
		detail, area = area.Bottom(detailHeight)
		drawDetail(widget.Frame(detail, current.Name, false), current)
	}
	inside := widget.Frame(area, s.title(), true)
	if len(s.listed) == 0 {
		inside.Notice(area.Muted().Text("No image or lesson is listed."))
		return
	}
	widths := s.measure(inside)
	widget.Rows{
		Scroll: &s.scroll, Total: len(s.listed), Focused: true, Open: s.read,
		Row: func(i int) (canvas.Span, []canvas.Line) { return s.row(area.Canvas, s.listed[i], widths) },
	}.Draw(inside)
}

func (s *screen) title() string {
	title := "Codebook · " + plain.Count(len(s.listed), "name")
	if s.filter != "" {
		title += " with “" + s.filter + "”"
	}
	if len(s.selected) > 0 {
		title += " · " + plain.Integer(len(s.selected)) + " selected"
	}
	return title
}

// widths are those of the columns. Most is the count that fills a bar.
type widths struct{ name, count, bar, class, rest, most int }

func (s *screen) measure(area canvas.Area) widths {
	const gaps = 4 * 2
	w := widths{bar: min(area.W/10, 16)}
	for _, name := range s.listed {
		w.name, w.most = max(w.name, len(name.Name)), max(w.most, name.N)
		w.class = max(w.class, len(cmp.Or(name.Concept, name.Domain)))
	}
	w.name, w.class, w.count = min(w.name, area.W/3), min(w.class, area.W/4), len(plain.Integer(w.most))
	w.rest = max(0, area.W-widget.RowMargin-w.name-w.count-w.bar-w.class-gaps)
	return w
}

func (s *screen) row(c *canvas.Canvas, name *coding.Joined, w widths) (canvas.Span, []canvas.Line) {
	mark, style := c.Plain().Text(" "), c.Plain()
	if slices.Contains(s.selected, name.Code()) {
		mark, style = c.Accent().Text("●"), c.Accent().With(canvas.Bold)
	}
	rest := c.Muted().Text(cmp.Or(name.Definition, name.Example))
	if len(name.Members) > 0 {
		rest = c.Good().Text("+ " + memberNames(name))
	}
	count, class := plain.Integer(name.N), cmp.Or(name.Concept, name.Domain)
	colour := c.Named(name.Concept, c.Domain(name.Domain, c.Muted()))
	line := slices.Concat(
		c.Column(w.name, style.Text(name.Name)),
		canvas.Line{canvas.Gap(w.count - len(count)), c.Plain().Text(count), canvas.Gap(2)},
		widget.Meter(c, w.bar, float64(name.N)/float64(max(w.most, 1)), c.Accent()), canvas.Line{canvas.Gap(2)},
		c.Column(w.class, colour.Text(class)),
		c.Clip(w.rest, rest),
	)
	return mark, []canvas.Line{line}
}

func drawDetail(area canvas.Area, name *coding.Joined) {
	if len(name.Members) > 0 {
		spans := []canvas.Span{area.Muted().Text("Also read as")}
		for _, member := range name.Members {
			spans = append(spans, area.Plain().Text("  "+member.Name), area.Muted().Text(" "+plain.Integer(member.N)))
		}
		area = area.Lines(area.Wrap(area.W, 1, spans...))
	}
	if name.Definition != "" {
		area = area.Lines(area.Wrap(area.W, 1, area.Plain().Text(name.Definition)))
	}
	area.Lines(area.Wrap(area.W, area.H, area.Muted().Text(name.Example)))
}
