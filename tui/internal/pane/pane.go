// Package pane shows a study's figures, with their frames, keys and settings.
package pane

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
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
	// followed is the selection that the cursor was last brought to.
	followed sample.Facets
	// aim is a finding's own mark, which the cursor goes to once the figure has come.
	aim sample.Facets
	// Late is set while the figure in sight is not the one that the selection calls for.
	Late bool
}

// drawing is a figure made ready for the screen. Its chart is nil if there is nothing to draw.
type drawing struct {
	key    string
	Figure *figure.Figure
	Chart  chart.Chart
}

func (p *Pane) request() figure.Request {
	r := figure.Request{Pane: p.Name, Selection: p.study.Selection.Only(p.Follows...), Live: true}
	for _, choice := range p.Choices {
		r.Choices = r.Choices.With(choice.Name, p.study.Chosen(choice))
	}
	return r
}

// Load asks for the figure that the selection calls for, and takes in the last one to have come.
func (p *Pane) Load() {
	request, draw := p.request(), p.study.Results().Figure
	key := p.study.Key(request)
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
	p.slot.Want(&p.ui.Tasks, key, p.study.Version, func(ctx context.Context) (drawing, error) {
		f, err := draw(ctx, request)
		if err != nil {
			return drawing{}, err
		}
		return drawing{key, f, chart.New(f)}, nil
	})
	if p.Chart != nil && !slices.Equal(p.followed, p.study.Selection) {
		p.followed = p.study.Selection
		p.Chart.Follow(p.followed)
	}
	if p.Late = p.slot.Late(key); p.aim != nil && p.Chart != nil && p.key == key {
		p.Chart.Follow(p.aim)
		p.aim = nil
	}
}

func sameSize(a, b chart.Chart) bool {
	_, tall := a.Size()
	_, other := b.Size()
	return tall == other
}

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

// Heading is the figure's own title, once it has come.
func (p *Pane) Heading() string {
	if p.Figure != nil {
		return p.study.Shorten(cmp.Or(p.Figure.Title, p.Title))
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
		z.Drag, z.Wheel = m.Drag, func(x, y, dy int) { z.Click(x, y); m.Zoom(1 - 0.3*float64(dy)) }
	}
	return z
}

func (p *Pane) move(dx, dy int) {
	p.Chart.Move(dx, dy)
	p.moved()
}

// open goes from the mark under the cursor to what lies behind it.
func (p *Pane) open() {
	switch pick := p.Pick(); {
	case pick.Where == nil && pick.IDs == nil:
		p.ui.Tell("No replies lie behind this number.")
	case pick.Where.Get(sample.Study) != "":
		p.study.Store.Open(pick.Where.Get(sample.Study), func() { p.ui.Post(ui.Press("1")) })
	case slices.ContainsFunc(p.study.Panes, func(other figure.Pane) bool { return other.Name == p.Opens }):
		p.moved()
		p.ui.Post(ui.ShowPane(p.Opens))
	default:
		p.moved()
		p.ui.Post(Read(pick))
	}
}

// About implements [ui.Screen].
func (p *Pane) About() ui.About {
	about := ui.About{Title: p.Heading(), Cursor: p.Pick().InWords(), Paragraphs: []string{p.Pane.About}, Notes: p.Notes()}
	if p.Figure != nil {
		about.Paragraphs = append(about.Paragraphs, p.Figure.Caption)
	}
	return about
}
