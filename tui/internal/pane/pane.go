// Package pane shows a study's figures, with their frames, keys and settings.
package pane

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Pane shows one figure, and keeps its cursor in step with the selection. By itself it is a [ui.Screen].
type Pane struct {
	ui    *ui.Context
	study *shown.Study
	figure.Pane
	slot task.Slot[drawing]
	drawing
	behind behind
	// fixed is the request of a pane that does not follow the selection and the choices.
	fixed *figure.Request
	// followed is the selection that the cursor was last brought to.
	followed sample.Facets
	// aim is a finding's own mark, which the cursor goes to once the figure has come.
	aim sample.Facets
	// Restore is the view that the chart takes with that aim.
	Restore *chart.View
	// matches are the counts that the figure is asked for with, and counted is their lens.
	matches  *views.Matches
	counted  shown.Lens
	recounts int
	// Late is set while the figure in sight is not the one that the selection calls for.
	Late bool
}

// drawing is a figure made ready for the screen. Its chart is nil if there is nothing to draw.
type drawing struct {
	key    string
	Figure *figure.Figure
	Chart  chart.Chart
	// lens is the one that the figure was seen through, if it changed the figure.
	lens shown.Lens
}

func (p *Pane) request() figure.Request {
	if p.fixed != nil {
		return *p.fixed
	}
	r := figure.Request{Pane: p.Name, Selection: p.study.Selection.Only(p.Follows...), Live: true}
	for _, choice := range p.Choices {
		r.Choices = r.Choices.With(choice.Name, p.study.Chosen(choice))
	}
	return r
}

// Load asks for the figure that the selection calls for, and takes in the last one to have come.
func (p *Pane) Load() {
	request, draw := p.request(), p.study.Results().Figure
	lens, matches, version := p.counts()
	key := p.study.Key(request, lens)
	if next := p.slot.Value; next.Figure != p.Figure {
		if next.Chart != nil && p.Chart != nil {
			next.Chart.Inherit(p.Chart)
		}
		// Newer numbers for the same request leave the cursor be, unless they bring marks to go to.
		if p.Chart == nil || next.key != p.key || next.Chart != nil && !sameSize(next.Chart, p.Chart) {
			p.followed = nil
		}
		if p.drawing = next; p.Figure != nil && p.Figure.Unsettled {
			p.slot.Refine()
		}
	}
	p.slot.Want(&p.ui.Tasks, key, version, func(ctx context.Context) (drawing, error) {
		f, err := draw(ctx, request)
		if err != nil {
			return drawing{}, err
		}
		return through(lens, matches, drawing{key: key, Figure: f}), nil
	})
	if p.Chart != nil && !slices.Equal(p.followed, p.study.Selection) {
		p.followed = p.study.Selection
		p.Chart.Follow(p.followed)
	}
	if p.Late = p.slot.Late(key); p.Chart != nil && p.key == key {
		if p.aim != nil {
			p.Chart.Follow(p.aim)
		}
		if p.Restore != nil {
			p.Restore.Restore(p.Chart)
		}
		p.aim, p.Restore = nil, nil
	}
}

func sameSize(a, b chart.Chart) bool {
	_, tall := a.Size()
	_, other := b.Size()
	return tall == other
}

// IsEmpty reports whether the pane is known to have nothing to draw.
func (p *Pane) IsEmpty() bool { return p.Figure != nil && p.Chart == nil && !p.Figure.Unsettled }

// Pick is what lies under the cursor.
func (p *Pane) Pick() chart.Pick {
	if p.Chart == nil {
		return chart.Pick{}
	}
	return p.Chart.Pick()
}

// moved makes the mark under the cursor the selection.
func (p *Pane) moved() {
	p.study.Select(p.Pick().Where)
	p.followed = p.study.Selection
}

// Heading is the figure's own title, once it has come, less the model's name, which heads the screen.
func (p *Pane) Heading() string {
	if p.Figure != nil {
		return strings.TrimSuffix(p.study.Shorten(cmp.Or(p.Figure.Title, p.Title)), p.study.Shorten(" · "+p.study.Model()))
	}
	return p.Title
}

func (p *Pane) mouseZone(focus func()) canvas.Zone {
	z := canvas.Zone{DoubleClick: p.open, Wheel: func(_, _, dy int) { p.move(0, dy) }, Click: func(x, y int) {
		if focus(); p.Chart.Click(x, y) {
			p.moved()
		}
	}}
	if m, ok := p.Chart.(*chart.Scatter); ok {
		z.Drag, z.Wheel = m.Drag, func(x, y, dy int) {
			z.Click(x, y)
			m.Zoom(1 - 0.3*float64(dy))
		}
	}
	return z
}

func (p *Pane) move(dx, dy int) {
	p.Chart.Move(dx, dy)
	p.moved()
}

// open goes from the mark under the cursor to what lies behind it.
func (p *Pane) open() {
	pick := p.Pick()
	a, b, compares := sides(pick.Where)
	switch {
	case pick.Where.Get(sample.Study) != "":
		p.study.Store.Open(pick.Where.Get(sample.Study), func() { p.ui.Post(ui.Press("1")) })
	case pick.Opens != nil && !p.lens.On():
		request := p.request()
		request.Choices = slices.Concat(request.Choices, pick.Opens)
		p.ui.Post(ui.Enter{Screen: &Pane{ui: p.ui, study: p.study, Pane: p.Pane, fixed: &request}})
	case p.next() != "" && !p.lens.On():
		p.moved()
		p.ui.Post(ui.ShowPane(p.next()))
	case pick.Where == nil && pick.IDs == nil:
		p.ui.Tell("No replies lie behind this number.")
	case compares && pick.IDs == nil && p.study.Comparable():
		p.ui.Post(ui.Compare{A: a, B: b})
	default:
		p.moved()
		p.ui.Post(p.read())
	}
}

// read lists the replies behind the cursor. Of a cell, they are those that the lens picks out.
func (p *Pane) read() ui.Read {
	pick := p.Pick()
	read := Read(pick)
	if p.Figure.Heatmap != nil || p.Figure.Atlas != nil {
		read.Query = p.lens.Narrow(read.Query)
	}
	return read
}

// next names the pane that lies between this one's numbers and their replies, if there is one.
func (p *Pane) next() string {
	name := cmp.Or(p.Opens, map[string]string{"agreement": "disagreements"}[p.Name])
	if slices.ContainsFunc(p.study.Panes, func(other figure.Pane) bool { return other.Name == name }) {
		return name
	}
	return ""
}

// sides splits a filter that gives one facet two values.
func sides(where sample.Facets) (a, b sample.Facets, ok bool) {
	for _, facet := range where {
		if both := where.Only(facet.Name); len(both) == 2 && both[0] != both[1] {
			a, b = where.With(facet.Name, both[0].Value), where.With(facet.Name, both[1].Value)
		}
	}
	names := map[string]bool{}
	for _, facet := range where {
		names[facet.Name] = true
	}
	return a, b, a != nil && len(names) == len(where)-1
}

// About implements [ui.Screen].
func (p *Pane) About() ui.About {
	about := ui.About{Title: p.Heading(), Cursor: p.Pick().InWords(), Paragraphs: []string{p.Pane.About}, Notes: p.Notes()}
	if p.Figure != nil {
		about.Paragraphs = append(about.Paragraphs, p.Figure.Caption)
	}
	return about
}
