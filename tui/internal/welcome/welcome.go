// Package welcome is the screen until a study has opened. On an empty store it offers ways to get one.
package welcome

import (
	"context"
	"path/filepath"
	"strconv"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

type welcome struct {
	store    *shown.Store
	launcher *launch.Launcher
	scroll   canvas.Scroll
	// first is the study whose model is being chosen, if any.
	first   *study.Study
	options engine.RunOptions
	models  task.Slot[[]studies.ModelOffer]
}

// New makes the screen. Given a study, it starts by asking for that one's model.
func New(store *shown.Store, launcher *launch.Launcher, first *study.Study, options engine.RunOptions) ui.Screen {
	return &welcome{store: store, launcher: launcher, first: first, options: options}
}

func (*welcome) About() ui.About { return ui.About{} }

type offer struct {
	key, title, detail, warning string
	do                          func()
}

func (w *welcome) offers() []offer {
	if w.first != nil {
		return w.modelOffers()
	}
	return []offer{
		{"d", "See the demo", "A real study, recorded. Nothing is downloaded or kept.", "", w.store.OpenDemo},
		{"r", "Run the paper's study", "600 metaphors. The built-in models need no key.", "", func() { w.choose(&study.Study{}) }},
		{"n", "Start a new study", "Your own concepts, cultures and models, or a study file.", "", w.launcher.NewStudy},
		{"i", "Import replies", "From CSV, xlsx or JSON Lines.", "", w.launcher.Import},
	}
}

func (w *welcome) choose(first *study.Study) { w.first, w.scroll = first, canvas.Scroll{} }

func (w *welcome) modelOffers() (offers []offer) {
	for i, m := range w.models.Value {
		s := *w.first
		s.Models = []string{m.Model}
		offers = append(offers, offer{strconv.Itoa(i + 1), study.ShortName(m.Model), m.About + " " + m.Cost, m.Warning, func() {
			w.launcher.Propose(launch.Request{Study: func() (*study.Study, error) { return &s, nil }, Options: w.options})
		}})
	}
	return offers
}

// loadModels times the processor, which takes a moment.
func (w *welcome) loadModels() {
	from, s := w.store.Engine, w.first
	w.models.Want(&w.store.UI.Tasks, "models", 0, func(ctx context.Context) ([]studies.ModelOffer, error) {
		estimate, err := from.Estimate(ctx, s, engine.RunOptions{})
		if err != nil {
			return nil, err
		}
		return studies.FirstModels(estimate.Samples), nil
	})
}

func (w *welcome) Actions() []ui.Action {
	offers := w.offers()
	if !w.store.Empty() || len(offers) == 0 {
		return nil
	}
	actions := []ui.Action{
		ui.UpAndDown("move", func(dy int) { w.scroll.Move(dy, len(offers)) }).Hinted("move"),
		ui.Bind("enter", "choose", offers[w.scroll.Cursor].do).Hinted("choose"),
		ui.Bind("esc", "go back", func() { w.choose(nil) }).Hinted("back").When(w.first != nil),
	}
	for _, o := range offers {
		actions = append(actions, ui.Bind(o.key, o.title, o.do))
	}
	return actions
}

func (w *welcome) Draw(area canvas.Area) {
	if !w.store.Empty() {
		widget.Pending(area, w.store.Problem)
		return
	}
	title := filepath.Base(w.store.Path()) + " holds no study yet"
	if w.first != nil {
		title = "Which model shall write the metaphors?"
		if w.loadModels(); len(w.models.Value) == 0 {
			widget.Pending(area, w.models.Err)
			return
		}
	}
	const width, height = 70, 21
	area = area.Centered(width, height)
	roomy, offers := area.H >= height, w.offers()
	if roomy && (w.first == nil || len(offers) <= 3) {
		area = drawEmblem(area)
	}
	area = area.LinesCentered([]canvas.Line{{area.Accent().With(canvas.Bold).Text("Troposcope")}})
	if area.H > len(offers)+2 {
		area = area.LinesCentered([]canvas.Line{{area.Muted().Text("Does a language model think within a culture?")}, nil})
	}
	if roomy || w.first != nil {
		area = widget.Frame(area, title, false)
	}
	widget.Rows{
		Scroll: &w.scroll, Total: len(offers), Focused: true, Spaced: roomy, Clicked: func() { offers[w.scroll.Cursor].do() },
		Row: func(i int) (canvas.Span, []canvas.Line) {
			lines := []canvas.Line{{area.Plain().With(canvas.Bold).Text(offers[i].title)}}
			if area.H >= 2*len(offers) {
				detail, warning := area.Muted().Text(offers[i].detail+" "), area.Warning().Text(offers[i].warning)
				lines = append(lines, area.Wrap(area.W-widget.RowMargin, 4, detail, warning)...)
			}
			return area.Accent().With(canvas.Bold).Text(offers[i].key), lines
		},
	}.Draw(area)
}

// drawEmblem draws a small heatmap in the theme's ramp, and returns the room below it.
func drawEmblem(area canvas.Area) canvas.Area {
	shades := [][]float64{{0.95, 0.5, 0.75, 0.3, 0.6, 0.85}, {0.7, 0.25, 0.9, 0.05, 0.45, 0.65}, {0.85, 0.4, 0.55, 0.2, 0.75, 0.35}}
	const cellW = 4
	emblem, rest := area.Top(len(shades) + 1)
	emblem = emblem.Centered(cellW*len(shades[0]), emblem.H)
	for y, row := range shades {
		for x, shade := range row {
			emblem.Sub(x*cellW, y, cellW, 1).Fill(area.Theme.Sequential.At(shade))
		}
	}
	return rest
}
