package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

func draw(c Chart, width, height int) string {
	theme := themes.ForBackground(true)
	a := (&canvas.Canvas{Theme: &theme}).Clear(width, height)
	c.Draw(a)
	return ansi.Strip(a.String())
}

func names(prefix string, n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprint(prefix, i)
	}
	return all
}

func grid(rows, columns int) *figure.Heatmap {
	h := &figure.Heatmap{Rows: names("idea", rows), Columns: names("land", columns), Scale: figure.Scale{Max: 1}}
	for r, row := range h.Rows {
		for c, column := range h.Columns {
			value := table.Num(float64(rows*columns-r*columns-c) / float64(rows*columns+1))
			h.Cells = append(h.Cells, figure.Datum{Value: value, Where: sample.Where("concept", row, "culture", column)})
		}
	}
	return h
}

// clusters has three round clusters on each panel, at x = 0, 10 and 20.
func clusters(panels, points int) *figure.Scatter {
	rng := rand.New(rand.NewPCG(1, 2))
	s := &figure.Scatter{PanelFacet: "culture", SeriesFacet: "concept", Series: names("idea", 3)}
	for _, title := range names("land", panels) {
		p := figure.Panel{Title: title, Where: sample.Where("culture", title)}
		for i := range points {
			id := fmt.Sprint(title, "/", i%3, "/", i)
			p.Points = append(p.Points, figure.Point{
				X: float64(i%3*10) + rng.Float64(), Y: float64(i%3*5) + rng.Float64(), Series: i % 3,
				ID: sample.ID(id), Text: id,
			})
		}
		for i, name := range s.Series {
			p.Labels = append(p.Labels, figure.Label{X: float64(i*10) + 0.5, Y: float64(i*5) + 0.5, Series: i, Text: name})
		}
		s.Panels = append(s.Panels, p)
	}
	return s
}

func TestHeatmapScrollsUnderItsHeaders(t *testing.T) {
	h := newHeatmap(grid(200, 200))
	h.Follow(sample.Where("concept", "idea150", "culture", "land199"))
	frame := draw(h, 80, 12)
	if lines := strings.Split(frame, "\n"); !strings.Contains(lines[0], "land199") || !strings.Contains(lines[10], "idea150") ||
		!strings.Contains(lines[10], "[.245]") || !strings.Contains(lines[11], "rows 142–151/200") {
		t.Errorf("got\n%s", frame)
	}
	if !h.Click(h.body.X, h.body.Y) || h.Pick().Where.Get("concept") != "idea141" {
		t.Errorf("a click on the first cell picked %s", h.Pick().Title)
	}
}

func TestSortingAndRefreshingKeepTheCursorOnItsCell(t *testing.T) {
	h := newHeatmap(grid(4, 3))
	h.Move(0, 1)
	h.Sort()
	if h.Pick().Title != "idea1 × land0" || h.row(0) != 3 {
		t.Errorf("sorted: cursor on %s, first row %d", h.Pick().Title, h.row(0))
	}
	grown := newHeatmap(grid(6, 3))
	grown.Inherit(h)
	if grown.Pick().Title != "idea1 × land0" || grown.row(0) != 5 {
		t.Errorf("refreshed: cursor on %s, first row %d", grown.Pick().Title, grown.row(0))
	}
}

func TestCaveatsShowWithoutColour(t *testing.T) {
	f := grid(1, 3)
	f.Cells[0].Unfinished = true
	f.Cells[1].Warning = "few were read"
	f.Cells[2].Value = table.Undefined("needs 2 samples")
	frame := draw(newHeatmap(f), 70, 3)
	for _, want := range []string{"░[.750…]░", ".500!", " – ", "░ unfinished"} {
		if !strings.Contains(frame, want) {
			t.Errorf("no %q in\n%s", want, frame)
		}
	}
}

func TestBoxSelectsExactlyWhatItCounts(t *testing.T) {
	s := newScatter(clusters(1, 3000))
	draw(s, 80, 24)
	s.Click(s.plot.X+30, s.plot.Y+5)
	s.Drag(s.plot.X+50, s.plot.Y+16)
	pick := s.Pick()
	ids := pick.IDs()
	if pick.Text != "holds 1000" || len(ids) != 1000 ||
		slices.ContainsFunc(ids, func(id sample.ID) bool { return !strings.HasPrefix(string(id), "land0/1/") }) {
		t.Errorf("the box %s and lists %d", pick.Text, len(ids))
	}
}

func TestCursorReadsTheSelectedSeriesAtAnyZoom(t *testing.T) {
	s := newScatter(clusters(6, 90))
	s.Follow(sample.Where("culture", "land4", "concept", "idea2"))
	draw(s, 120, 30)
	if !s.Tiled() {
		t.Fatal("six panels should fit side by side")
	}
	for range 6 {
		s.Zoom(2)
		draw(s, 120, 30)
		if !strings.HasPrefix(s.Pick().Text, "land4/2/") {
			t.Fatalf("the cursor reads %q", s.Pick().Text)
		}
	}
	for s.Back() != nil {
		s.Back()()
		draw(s, 120, 30)
	}
	if !s.Tiled() {
		t.Error("going back should end at the six panels")
	}
}

func TestOldPointsHoldStillAsNewOnesJoin(t *testing.T) {
	early, late := newScatter(clusters(1, 30)), newScatter(clusters(1, 300))
	late.Inherit(early)
	if late.panel().bounds != early.panel().bounds {
		t.Errorf("the frame moved from %v to %v", early.panel().bounds, late.panel().bounds)
	}
}

func TestDrawingVisitsFewNodesOfAHugeMap(t *testing.T) {
	p := newPanel(&clusters(1, 60_000).Panels[0], palette{})
	visited, points := 0, 0
	p.tree.visit(p.bounds, p.bounds.span()/400, func(n *node) { visited, points = visited+1, points+int(n.count) })
	if points != 60_000 || visited > 5000 {
		t.Errorf("%d nodes stood for %d points", visited, points)
	}
}

func anyFigure(t *rapid.T) *figure.Figure {
	number := func() table.Number {
		return table.Num(rapid.SampledFrom([]float64{math.NaN(), -3, 0, 1e-9, 0.4, 1, 1e9}).Draw(t, "number"))
	}
	datum := func() figure.Datum {
		return figure.Datum{Value: number(), Low: number(), High: number(), Unfinished: rapid.Bool().Draw(t, "unfinished")}
	}
	n, m := rapid.IntRange(1, 7).Draw(t, "n"), rapid.IntRange(1, 3).Draw(t, "m")
	scale := figure.Scale{Min: number().Value, Max: number().Value, Diverging: rapid.Bool().Draw(t, "diverging")}
	guides := []figure.Guide{{Label: "chance", Value: number().Value}}
	h := grid(n, m)
	forest := &figure.Intervals{Scale: scale, Guides: guides}
	ranking := &figure.List{Scale: scale}
	groups := &figure.Bars{Categories: names("時間 ", n), Scale: scale, Guides: guides, Spider: rapid.Bool().Draw(t, "spider")}
	h.Scale, groups.Series = scale, make([]figure.Series, m)
	for i := range n * m {
		d := datum()
		h.Cells[i] = d
		groups.Series[i%m].Data = append(groups.Series[i%m].Data, d)
		forest.Rows = append(forest.Rows, figure.Estimate{Label: "समय", Datum: d})
		sketch := &figure.Sketch{
			Dots: []figure.Dot{{X: d.Low.Value, Y: 1, Label: "M"}}, Strokes: []figure.Stroke{{X1: d.High.Value}},
		}
		ranking.Entries = append(ranking.Entries, figure.Entry{
			Datum:  d,
			Sketch: sketch,
			Lines:  []figure.Line{{Label: "said", Text: "नदी", Marked: []sample.Span{{Start: 1, End: i}}}},
		})
	}
	matrix := grid(17, 17)
	matrix.Bands = []figure.Band{{Name: "few", Size: 1}, {Name: "many", Size: 16}}
	atlas := &figure.Atlas{Scale: scale}
	for i := range n * m {
		code := rapid.SampledFrom([]string{"", "XY"}).Draw(t, "code")
		place := figure.Place{Column: i * m, Row: i % n * m}
		atlas.Tiles = append(atlas.Tiles, figure.Tile{Name: fmt.Sprint("時間 ", i), Code: code, Place: place, Datum: datum()})
	}
	if m > 1 {
		atlas.Tiles[0].Class = "river"
		atlas.Legend = []figure.Key{{Class: "river", Tiles: 1}}
	}
	return rapid.SampledFrom([]*figure.Figure{
		{Heatmap: h}, {Heatmap: matrix}, {Intervals: forest}, {Bars: groups}, {List: ranking}, {Atlas: atlas},
		{Scatter: clusters(n, (m-1)*n)},
	}).Draw(t, "figure")
}

func TestAnyFigureSurvivesAnySizeAndMoves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := New(anyFigure(t))
		for range 8 {
			draw(c, rapid.IntRange(0, 90).Draw(t, "width"), rapid.IntRange(0, 30).Draw(t, "height"))
			c.Pick()
			x, y := rapid.IntRange(-9, 60).Draw(t, "x"), rapid.IntRange(-9, 20).Draw(t, "y")
			c.Click(x, y)
			c.Move(x, y)
			if s, ok := c.(*Scatter); ok {
				moves := []func(){
					s.Box, s.Hop, func() { s.Zoom(2) }, func() { s.Zoom(0.5) }, func() { s.Pan(x, y) },
					func() { s.Drag(x, y) }, func() { s.Turn(x) },
				}
				moves[rapid.IntRange(0, len(moves)-1).Draw(t, "move")]()
			}
			c.Pick()
		}
	})
}

func TestAStereotypeIsNeverTheGreenOne(t *testing.T) {
	labels := []string{"grounded", "stereotype"}
	theme := themes.ForBackground(true)
	c := &canvas.Canvas{Theme: &theme}
	h := &Heatmap{Heatmap: &figure.Heatmap{Words: true, Classes: labels, Scale: figure.Scale{Max: 1}}}
	drawn := func(hue themes.Color, label string) string {
		h.drawWord(c.Clear(20, 1), &figure.Datum{Label: "same", Class: label, Value: table.Num(1)}, 0, hue, false, false)
		return c.String()
	}
	if c.Label(labels, "stereotype") == c.Good() || drawn(theme.Good, "stereotype") != drawn(theme.Accent, "stereotype") {
		t.Error("a stereotype is green, or takes its culture's colour")
	}
	if drawn(theme.Good, "stereotype") == drawn(theme.Good, "grounded") {
		t.Error("two labels look the same")
	}
}
