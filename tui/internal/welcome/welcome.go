// Package welcome is the screen until a study has opened. On an empty store it offers ways to get one.
package welcome

import (
	"path/filepath"

	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

type welcome struct {
	store    *shown.Store
	launcher *launch.Launcher
	scroll   canvas.Scroll
}

// New makes the screen.
func New(store *shown.Store, launcher *launch.Launcher) ui.Screen {
	return &welcome{store: store, launcher: launcher}
}

func (*welcome) About() ui.About { return ui.About{} }

type offer struct {
	key, title, detail string
	do                 func()
}

func (w *welcome) offers() []offer {
	paper := func() (*study.Study, error) { return &study.Study{}, nil }
	return []offer{
		{"d", "See the demo", "A real study, recorded. Nothing is downloaded or kept.", w.store.OpenDemo},
		{"r", "Run the paper's study", "600 metaphors from a built-in model, downloaded once. No key.", func() { w.launcher.Propose(launch.Request{Study: paper}) }},
		{"n", "Start a new study", "Your own concepts, cultures and models, or a study file.", w.launcher.NewStudy},
		{"i", "Import replies", "From CSV, xlsx or JSON Lines.", w.launcher.Import},
	}
}

func (w *welcome) Actions() []ui.Action {
	if !w.store.Empty() {
		return nil
	}
	offers := w.offers()
	actions := []ui.Action{
		ui.UpAndDown("move", func(dy int) { w.scroll.Move(dy, len(offers)) }).Hinted("move"),
		ui.Bind("enter", "choose", offers[w.scroll.Cursor].do).Hinted("choose"),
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
	const width, height = 70, 21
	area = area.Centered(width, height)
	roomy, offers := area.H >= height, w.offers()
	if roomy {
		area = drawEmblem(area)
	}
	area = area.LinesCentered([]canvas.Line{{area.Accent().With(canvas.Bold).Text("Troposcope")}})
	if area.H > len(offers)+2 {
		area = area.LinesCentered([]canvas.Line{{area.Muted().Text("Does a language model think within a culture?")}, nil})
	}
	if roomy {
		area = widget.Frame(area, filepath.Base(w.store.Path())+" holds no study yet", false)
	}
	widget.Rows{
		Scroll: &w.scroll, Total: len(offers), Focused: true, Spaced: roomy, Clicked: func() { offers[w.scroll.Cursor].do() },
		Row: func(i int) (canvas.Span, []canvas.Line) {
			lines := []canvas.Line{{area.Plain().With(canvas.Bold).Text(offers[i].title)}}
			if area.H >= 2*len(offers) {
				lines = append(lines, canvas.Line{area.Muted().Text(offers[i].detail)})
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
