package maps

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/tsne"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// nearConcept embeds "Time is like …" near every other sentence on Time.
func nearConcept(_, text string) []float32 {
	concept, _, _ := strings.Cut(text, " ")
	centre, noise := stats.RNG(1, concept), stats.RNG(1, text)
	v := make([]float32, 24)
	for i := range v {
		v[i] = float32(centre.NormFloat64() + 0.3*noise.NormFloat64())
	}
	return stats.Unit(v)
}

// unrunGrid has the paper's concepts, two cultures with Default, and no samples yet.
func unrunGrid(t *testing.T, samples int) *gridtest.Fixture {
	t.Helper()
	f := parts.Prepared(t, &study.Study{
		Models: []string{"local:m"}, Embedder: "local:e", Samples: samples, Grid: study.Grid{Cultures: []string{"India"}},
	})
	f.Embed = nearConcept
	return f
}

func mapRequest(layout string, live bool, selection ...string) figure.Request {
	return figure.Request{
		Pane: Pane, Choices: sample.Where(figure.Layout, layout), Selection: sample.Where(selection...), Live: live,
	}
}

func apart(a, b figure.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func wantColoursTogether(t *testing.T, points []figure.Point) {
	t.Helper()
	for i, p := range points {
		nearest := figure.Point{X: math.Inf(1)}
		for j, other := range points {
			if j != i && apart(p, other) < apart(p, nearest) {
				nearest = other
			}
		}
		if nearest.Series != p.Series {
			t.Fatalf("%q lies beside %q", p.Text, nearest.Text)
		}
	}
}

func TestMapsHoldTheTablesPointsAndLeadToTheirSamples(t *testing.T) {
	f := unrunGrid(t, 8)
	fillTo(f, 8, f.Grid.Concepts...)
	rows := f.Table("map")
	scatter := f.Figure(mapRequest(AllCultures, false)).Scatter
	row := 0
	for _, panel := range scatter.Panels {
		wantColoursTogether(t, panel.Points)
		if len(panel.Labels) != len(f.Grid.Concepts) {
			t.Errorf("%s has labels %v", panel.Title, panel.Labels)
		}
		for _, p := range panel.Points {
			get := func(column string) float64 { return rows.Get(row, column).Value }
			s := f.Cells[f.Group("local:m", scatter.Series[p.Series], panel.Title)][int(get("index"))]
			if s.ID != p.ID || s.Text != p.Text || s.Text != rows.Get(row, "text").Text ||
				!s.Facets.Match(panel.Where) || get("x") != p.X || get("y") != p.Y {
				t.Fatalf("point %v, row %v, sample %v", p, rows.Rows[row], s)
			}
			row++
		}
	}
	if row != 80 || len(rows.Rows) != 80 {
		t.Errorf("%d points and %d rows", row, len(rows.Rows))
	}
	alone := f.Figure(mapRequest(oneCulture, false, sample.Culture, "India")).Scatter
	if !slices.Equal(alone.Panels[0].Points, scatter.Panels[1].Points) {
		t.Error("India's own map differs from its panel")
	}
	byCulture := f.Figure(mapRequest(OneConcept, false, sample.Concept, "Death")).Scatter
	points := byCulture.Panels[0].Points
	if len(points) != 16 || points[15].Text != "Death is like thing 7 of India." || byCulture.Series[points[15].Series] != "India" {
		t.Errorf("Death's map has %v", points)
	}
	if labels := byCulture.Panels[0].Labels; slices.ContainsFunc(labels, func(l figure.Label) bool { return l.Text == "India" }) {
		t.Errorf("cultures that mingle are labelled: %v", labels)
	}
}

func TestMapsOfFewOrEqualVectorsAreFinite(t *testing.T) {
	f := unrunGrid(t, 4)
	for _, live := range []bool{false, true} {
		if drawn := f.Figure(mapRequest(AllCultures, live)); drawn.Empty == "" || drawn.Unsettled {
			t.Errorf("with no samples: %+v", drawn)
		}
	}
	f.Embed = func(string, string) []float32 { return []float32{0.6, 0.8} }
	for n := 1; n <= 3; n++ {
		rows := fillTo(f, n, "Time").Table("map")
		for row := range rows.Rows {
			if !rows.Get(row, "x").Defined || !rows.Get(row, "y").Defined {
				t.Fatalf("%d samples: row %v", n, rows.Rows[row])
			}
		}
		points := f.Figure(mapRequest(AllCultures, true)).Scatter.Panels[0].Points
		if len(rows.Rows) != 2*n || len(points) != n || !(apart(points[n-1], figure.Point{}) < 1e3) {
			t.Fatalf("%d samples: %d rows, points %v", n, len(rows.Rows), points)
		}
	}
}

func TestPointsNeverJumpDuringARun(t *testing.T) {
	f, request := unrunGrid(t, 10), mapRequest(oneCulture, true)
	frames := framesOf(fillTo(f, 10, f.Grid.Concepts[:3]...), request)
	before := frames[len(frames)-1]

	frames = framesOf(fillTo(f, 5, f.Grid.Concepts[3]), request)
	if len(frames) != 1 || len(frames[0]) != 35 || !slices.Equal(frames[0][:30], before) {
		t.Fatalf("a few newcomers took %d frames, or moved the others", len(frames))
	}
	before = frames[0]

	frames = framesOf(fillTo(f, 10, f.Grid.Concepts...), request)
	if !slices.Equal(frames[0][:35], before) {
		t.Error("many newcomers moved the others at once")
	}
	last := frames[len(frames)-1]
	extent := float64(max(tsne.Extent((&plot{points: before}).places()), tsne.Extent((&plot{points: last}).places())))
	for i, frame := range frames[1:] {
		for j, p := range frame {
			if step := apart(p, frames[i][j]); step > extent/20 {
				t.Fatalf("frame %d moves a point by %.2f of the map", i, step/extent)
			}
		}
	}
	wantColoursTogether(t, last)
	if unwatched := fillTo(unrunGrid(t, 10), 10, f.Grid.Concepts...); !reflect.DeepEqual(f.Table("map"), unwatched.Table("map")) {
		t.Error("watching changed the table")
	}
}

func TestAWatchedMapOfAFinishedStudyEndsAsTheTables(t *testing.T) {
	f := unrunGrid(t, 6)
	frames := framesOf(fillTo(f, 6, f.Grid.Concepts...), mapRequest(AllCultures, true))
	if !slices.Equal(frames[len(frames)-1], f.Figure(mapRequest(AllCultures, false)).Scatter.Panels[0].Points) {
		t.Error("the maps differ")
	}
}

func TestACrowdedMapCutsItsCellsEvenlyAndSaysSo(t *testing.T) {
	f := unrunGrid(t, 20)
	fillTo(f, 3, "Time")
	fillTo(f, 20, "Death", "Family")
	v := f.View()
	p, vectors, err := gatherPoints(v, newScope(v, v.Variant(design.Slice{Model: "local:m"}), sample.Culture, "India", 24))
	if err != nil {
		t.Fatal(err)
	}
	counts := make([]int, len(f.Grid.Concepts))
	for i, point := range p.points {
		counts[point.Series]++
		if !slices.Equal(vectors[i], nearConcept("", point.Text)) {
			t.Fatalf("%q has another's vector", point.Text)
		}
	}
	notes := strings.Join(mapNotes([]mapRow{{plot: p}}), " ")
	if !slices.Equal(counts, []int{3, 10, 0, 10, 0}) || !strings.Contains(notes, "23 of 43 samples are mapped") {
		t.Errorf("cells give %v; %s", counts, notes)
	}
}

var parts = gridtest.With(func(g *cells.Grid) []cells.Analysis { return []cells.Analysis{Maps(g)} })

// fillTo gives the cells of some concepts that many samples.
func fillTo(f *gridtest.Fixture, n int, concepts ...string) *gridtest.Fixture {
	for _, group := range f.View().Groups(design.Slice{Model: "local:m"}, concepts, f.Grid.Cultures...) {
		concept, culture := group.Facets.Get(sample.Concept), group.Facets.Get(sample.Culture)
		for i := len(f.Cells[group]); i < n; i++ {
			f.Add(group, fmt.Sprintf("%s is like thing %d of %s.", concept, i, culture))
		}
	}
	return f
}

// framesOf asks for a live figure until it settles, and returns the first panel of each.
func framesOf(f *gridtest.Fixture, request figure.Request) (frames [][]figure.Point) {
	for {
		drawn := f.Figure(request)
		frames = append(frames, drawn.Scatter.Panels[0].Points)
		if !drawn.Unsettled {
			return frames
		}
	}
}
