package review

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

func (r *screen) Draw(area canvas.Area) {
	r.load()
	area = r.drawMarkKeys(area, r.markKeys())
	// The list lies above the reply, so that text whose width is disputed has nothing beside it.
	list, below := area, area.Sub(0, 0, 0, 0)
	switch {
	case r.whole:
		list, below = below, list
	case area.H >= 14:
		list, below = area.Top(min(max(area.H*9/20, area.H-22), max(r.total(), 3)+2))
	}
	if !list.Empty() {
		r.drawList(list)
	}
	if hit := r.current(); hit != nil && !below.Empty() {
		r.detail.draw(r.study, below, &hit.Sample, r.query.Text, r.whole)
	} else if !below.Empty() {
		widget.Frame(below, "Reply", r.whole)
	}
}

func (r *screen) drawList(area canvas.Area) {
	title := r.filters()
	if r.page == nil || r.slot.Err != nil {
		widget.Pending(widget.Frame(area, title, true), r.slot.Err)
		return
	}
	if title = strings.TrimPrefix(title+" · "+reply.Count(r.page.Hits), " · "); r.page.Total < r.page.Samples {
		title += " in " + plain.Count(r.page.Total, "row")
	}
	inside := widget.Frame(area, title, true)
	if r.total() == 0 {
		inside.Notice(area.Muted().Text("No reply matches."))
		return
	}
	area.Sub(2, area.H-1, area.W-4, 1).PrintRight(0, area.Muted().Text(" "+plain.Integer(r.scroll.Cursor+1)+"/"+plain.Integer(r.total())+" "))
	first, end := r.scroll.Window(inside.H, r.total())
	labelW, words := 0, reply.NewWords(r.query.Text)
	words.Image = r.query.Image
	var hits []*views.Hit
	for i := first; i < end; i++ {
		if hit := r.hit(i); hit != nil {
			hits, labelW = append(hits, hit), max(labelW, area.Width(r.tags(area.Canvas, &hit.Sample)...))
		}
	}
	known, placeW := r.known(area.Canvas, hits, inside.W/3)
	placeW, labelW = min(placeW, inside.W/3), min(labelW, inside.W/4)
	widget.Rows{
		Scroll: &r.scroll, Total: r.total(), Focused: true,
		Clicked: func() { r.move(0) }, Wheeled: func() { r.move(0) }, Open: func() { r.whole = true },
		Row: func(i int) (canvas.Span, []canvas.Line) {
			hit := r.hit(i)
			if hit == nil {
				return area.Muted().Text("…"), nil
			}
			line := slices.Concat(
				area.Column(placeW, area.Culture(hit.Facets.Get(sample.Culture), area.Muted()).Text(reply.Place(r.study, hit.Facets, known))),
				area.Column(labelW, r.tags(area.Canvas, &hit.Sample)...), reply.Summary(area.Canvas, hit, words, inside.W-placeW-labelW-8))
			return reply.Margin(area.Canvas, &hit.Sample), []canvas.Line{line}
		},
	}.Draw(inside)
}

// known is the facets that the rows need not name, with the width of the rest. Where that would be
// cut, the first few that all rows in sight share go too, or the rows would read alike.
func (r *screen) known(c *canvas.Canvas, hits []*views.Hit, room int) (known sample.Facets, width int) {
	known = r.query.Where
	for next := 0; len(hits) > 0; next++ {
		width = 0
		for _, hit := range hits {
			width = max(width, c.Width(canvas.Span{Text: reply.Place(r.study, hit.Facets, known)}))
		}
		if width <= room || next >= len(hits[0].Facets)-1 {
			break
		}
		facet := hits[0].Facets[next]
		if !slices.ContainsFunc(hits, func(hit *views.Hit) bool { return !slices.Contains(hit.Facets, facet) }) {
			known = known.With(facet.Name, facet.Value)
		}
	}
	return known, width
}
