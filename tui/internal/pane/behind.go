package pane

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// behind is the replies behind a pane's cursor.
type behind struct{ task.Slot[views.Hits] }

// draw fills the room that a chart has no use for with the replies behind its cursor. Gap is the rows between them.
func (b *behind) draw(p *Pane, area canvas.Area, gap int) {
	pick := p.Pick()
	switch other := pick.Where.Get(sample.Study); {
	case other != "":
		widget.Frame(area, "Replies", false).Notice(area.Muted().Text("They are in the study " + other + ", which Enter opens."))
	case pick.Where != nil || pick.IDs != nil:
		b.drawList(p, area, pick, gap)
	case p.next() != "": // not shown unasked: a blind reviewer may be looking, and it has the others' labels
		widget.Frame(area, "Replies", false).Notice(area.Muted().Text("Enter lists the " + p.next() + "."))
	default:
		widget.Frame(area, "Replies", false).Notice(area.Muted().Text("No replies lie behind this number."))
	}
}

// load asks for the replies behind a mark, and reports whether they have come.
func (b *behind) load(p *Pane, pick chart.Pick) bool {
	const most = 400
	read, view := p.read(), p.study.View()
	key := p.study.Key(p.key, read.Query, pick.Title)
	b.Want(&p.ui.Tasks, key, p.study.Version, func(ctx context.Context) (views.Hits, error) {
		if read.Query.Limit = most; read.IDs != nil {
			read.Query.IDs = read.IDs()
		}
		hits, err := view.Search(ctx, read.Query)
		return views.Hits{Page: byTurns(hits.Page), Samples: hits.Samples, More: hits.More}, err
	})
	return !b.Late(key) && b.Err == nil
}

func (b *behind) drawList(p *Pane, area canvas.Area, pick chart.Pick, gap int) {
	read := p.read()
	if !b.load(p, pick) {
		widget.Pending(widget.Frame(area, "Replies", false), b.Err)
		return
	}
	area.On(canvas.Zone{DoubleClick: func() { p.ui.Post(p.read()) }})
	// The title says which replies these are. A mark's own may name a label that few of them have.
	which := cmp.Or(read.Subset, reply.Place(p.study, pick.Where, nil), "All")
	if p.lens.On() {
		which += " · " + p.lens.String()
	} else if read.Query.Text != "" {
		which += " · " + reply.Quoted(read.Query.Text)
	}
	inside := widget.Frame(area, p.study.Shorten(which)+" · "+reply.Count(b.Value), false)
	hits := b.Value.Page[:min(len(b.Value.Page), inside.H)]
	places, placeW, words := make([]string, len(hits)), 0, reply.NewWords(read.Query.Text)
	for i := range hits {
		places[i] = cmp.Or(placeOf(p.study, &hits[i], pick.Where), "·")
		placeW = min(max(placeW, area.Width(canvas.Span{Text: places[i]})), inside.W/3)
	}
	for i := range hits {
		name, text := inside.Left(placeW + 2)
		lines := reply.Answer(area.Canvas, &hits[i], words, text.W, 3)
		if i > 0 && len(lines) > inside.H {
			return
		}
		name.Print(0, 0, area.Column(placeW, area.Culture(hits[i].Facets.Get(sample.Culture), area.Muted()).Text(places[i]))...)
		text.Lines(lines)
		_, inside = inside.Top(len(lines) + gap)
	}
}

// placeOf says what tells a reply from the others behind a mark. One that has a subject needs nothing more.
func placeOf(study *shown.Study, hit *views.Hit, mark sample.Facets) (place string) {
	if hit.Subject == "" {
		place = reply.Place(study, hit.Facets, mark)
	}
	for _, facet := range mark {
		if facet.Value == "" && len(mark.Only(facet.Name)) > 1 && hit.Facets.Get(facet.Name) == "" {
			place = strings.TrimPrefix(place+" × main "+facet.Name, " × ")
		}
	}
	if len(mark.Only(sample.Model)) != 1 && len(study.Values[sample.Model]) > 1 {
		place = strings.TrimSuffix(study.Shorten(hit.Facets.Get(sample.Model))+" × "+place, " × ")
	}
	return place
}

// byTurns takes a reply from each cell in turn, a concept's together, so that both sides of a comparison are in sight.
func byTurns(hits []views.Hit) []views.Hit {
	turns, concepts := make(map[sample.ID]int, len(hits)), map[string]int{}
	for i, hit := range hits {
		if i > 0 && slices.Equal(hit.Facets, hits[i-1].Facets) {
			turns[hit.ID] = turns[hits[i-1].ID] + 1
		}
		concept := hit.Facets.Get(sample.Concept)
		concepts[concept] = cmp.Or(concepts[concept], i+1)
	}
	slices.SortStableFunc(hits, func(a, b views.Hit) int {
		return cmp.Or(turns[a.ID]-turns[b.ID], concepts[a.Facets.Get(sample.Concept)]-concepts[b.Facets.Get(sample.Concept)])
	})
	return hits
}
