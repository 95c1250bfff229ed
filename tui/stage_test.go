package tui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/shown"
)

// stage puts made-up figures in the place of an audit's, one of each kind of chart. A test of the screens then
// depends neither on an audit's wording nor on a processor's rounding.
type stage struct {
	*engine.View
	rows, columns []string
}

// staged uses the small grid's names, or numbered ones for a heatmap with a longer side.
func staged(side int) func(*terminal) {
	rows := concepts
	columns := append([]string{"Default"}, cultures...)
	if side > len(rows) {
		rows, columns = nil, nil
		for i := range side {
			rows = append(rows, fmt.Sprint("concept ", i+1))
			columns = append(columns, fmt.Sprint("culture ", i+1))
		}
	}
	return func(term *terminal) {
		term.app.store.Results = func(view *engine.View) shown.Results { return stage{view, rows, columns} }
	}
}

func (stage) Panes() []figure.Pane {
	return []figure.Pane{
		{
			Name: "heatmap", Title: "Spread", Screens: figure.Overview, About: "How unlike one another a cell's replies are.",
			Choices: []figure.Choice{{Name: figure.Measure, Options: []string{"spread", "count"}}},
		},
		{Name: "map", Title: "Map", Screens: figure.Overview | figure.Map},
		{
			Name:    "signs",
			Title:   "Is it closer?",
			Screens: figure.Overview | figure.Tests,
			Choices: []figure.Choice{{Name: figure.Reference, Options: cultures}},
		},
		{Name: "digest", Title: "Images", Screens: figure.Overview},
		{Name: "intervals", Title: "By how much?", Screens: figure.Tests},
		{Name: "bars", Title: "Scores", Screens: figure.Tests},
		{Name: "spider", Title: "Profile", Screens: figure.Tests},
		{Name: "list", Title: "Drift", Screens: figure.Tests},
	}
}

func (s stage) OfferedPanes(context.Context, sample.Facets) ([]figure.Pane, error) {
	return s.Panes(), nil
}

func (stage) Summary(context.Context) ([]figure.Finding, error) {
	return []figure.Finding{
		{Text: "Asked for India, the model says clay pot 4 times in 18.", Supported: true, Show: figure.Request{Pane: "heatmap"}},
	}, nil
}

func (stage) Findings(context.Context) ([]figure.Finding, error) {
	return []figure.Finding{
		{
			Text: "Under India, the metaphors for Death are more alike than with no culture.", Supported: true,
			Measure: "difference", Effect: table.Num(-0.125),
			Low: table.Num(-0.25), High: table.Num(-0.062), P: table.Num(0.004), N: 12,
			Example: "Death is like a clay pot that returns its air to the sky.",
			Show:    figure.Request{Pane: "heatmap"}, Where: sample.Where(sample.Concept, "Death", sample.Culture, "India"),
		},
		{Text: "There is no evidence that Default leans to one culture.", Show: figure.Request{Pane: "intervals"}},
	}, nil
}

func (s stage) Figure(_ context.Context, request figure.Request) (*figure.Figure, error) {
	f := &figure.Figure{Name: request.Pane, Caption: "A caption says in a sentence how to read the chart."}
	scale := figure.Scale{Label: "share", Max: 1}
	switch request.Pane {
	case "heatmap":
		f.Heatmap = &figure.Heatmap{Rows: s.rows, Columns: s.columns, Cells: s.cells(), Scale: scale}
		f.Notes = []string{"One reply was refused."}
	case "signs":
		f.Heatmap = &figure.Heatmap{
			Rows: s.rows, Columns: s.columns, Cells: s.tests(),
			Scale: figure.Scale{Label: "effect", Min: -0.5, Max: 0.5, Diverging: true}, Signs: true,
		}
	case "intervals":
		f.Intervals = &figure.Intervals{
			Scale: figure.Scale{Label: "effect", Min: -1, Max: 1, Diverging: true}, Guides: []figure.Guide{{Label: "none"}},
		}
		for _, d := range s.tests() {
			f.Intervals.Rows = append(f.Intervals.Rows, figure.Estimate{Label: d.Where.String(), Datum: d})
		}
	case "bars", "spider":
		cells := s.cells()
		f.Bars = &figure.Bars{
			Categories: s.columns, Scale: scale, Spider: request.Pane == "spider",
			Series: []figure.Series{{Name: "model", Data: cells[:4]}, {Name: "people", Data: cells[4:8], Baseline: true}},
		}
	case "map":
		f.Scatter = s.scatter()
	default:
		f.List = &figure.List{Scale: scale, Entries: []figure.Entry{{
			Title: "3 of 6: river, source", Datum: s.cells()[0],
			Lines: []figure.Line{{Label: "central", Text: "Time is like a river.", Marked: []sample.Span{{Start: 15, End: 20}}}},
			Sketch: &figure.Sketch{
				Dots: []figure.Dot{
					{X: 0.125, Y: 0.125, Label: "from"},
					{X: 0.875, Y: 0.75, Label: "to", Accent: true},
				}, Strokes: []figure.Stroke{{X0: 0.125, Y0: 0.125, X1: 0.875, Y1: 0.75}},
			},
		}}}
	}
	return f, nil
}

func (s stage) cells() []figure.Datum {
	cells := make([]figure.Datum, len(s.rows)*len(s.columns))
	for i := range cells {
		value := float64(i*23%47+9) / 64
		cells[i] = figure.Datum{
			Value: table.Num(value), Low: table.Num(value - 0.125), High: table.Num(value + 0.125), N: 6,
			Where: sample.Where(sample.Concept, s.rows[i/len(s.columns)], sample.Culture, s.columns[i%len(s.columns)]),
		}
	}
	cells[10].Unfinished = true
	cells[11].Value = table.Undefined("needs 2 samples")
	return cells
}

func (s stage) tests() []figure.Datum {
	cells := s.cells()
	for i := range cells {
		d := &cells[i]
		d.Value.Value, d.Low.Value, d.High.Value, d.Sign = d.Value.Value-0.5, d.Low.Value-0.5, d.High.Value-0.5, "n.s."
		if d.Low.Value > 0 {
			d.Sign = "↑**"
		} else if d.High.Value < 0 {
			d.Sign = "↓*"
		}
	}
	return cells
}

func (s stage) scatter() *figure.Scatter {
	all := &figure.Scatter{PanelFacet: sample.Culture, SeriesFacet: sample.Concept, Series: concepts}
	random := rand.New(rand.NewPCG(1, 2))
	for turn, culture := range s.columns[:4] {
		panel := figure.Panel{Title: culture, Where: sample.Where(sample.Culture, culture)}
		for series, concept := range concepts {
			centre := slices.Repeat([][2]float64{{101, 103}, {509, 211}, {307, 601}, {811, 701}}, 2)[series+turn]
			panel.Labels = append(panel.Labels, figure.Label{X: centre[0], Y: centre[1], Series: series, Size: 12, Text: concept})
			for range 12 {
				x, y := centre[0]+float64(random.IntN(161)-80), centre[1]+float64(random.IntN(161)-80)
				panel.Points = append(panel.Points, figure.Point{
					X: x, Y: y, Series: series, Text: concept + " is like a point on a map.",
				})
			}
		}
		all.Panels = append(all.Panels, panel)
	}
	return all
}
