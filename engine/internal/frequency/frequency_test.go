package frequency

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

// cellOf counts images with spaces between them, so many times over.
func cellOf(times int, names string) *Cell {
	var samples []sample.Sample
	for _, name := range slices.Repeat(strings.Fields(names), times) {
		samples = append(samples, sample.Sample{Status: sample.OK, Readings: []sample.Reading{{Name: sample.Image, Value: name}}})
	}
	return NewCell(sample.Image, samples)
}

func TestOverlapByHand(t *testing.T) {
	a, b := cellOf(1, "x x x y"), cellOf(1, "x x z z z")
	// 6 of 20 pairs match across, 6 of 12 within the first and 8 of 20 within the second.
	if got, _ := Overlap([][2]*Cell{{a, b}}); math.Abs(got.Value-0.3/math.Sqrt(0.5*0.4)) > 1e-12 {
		t.Errorf("the overlap is %v", got.Value)
	}
	if got, _ := Overlap([][2]*Cell{{a, cellOf(1, "x y z")}}); !math.IsNaN(got.Value) {
		t.Errorf("a side that repeats nothing has an overlap of %v", got.Value)
	}
	if got := Merge([]*Cell{a, b}); math.Abs(got.Repetition().Value-26.0/72) > 1e-12 {
		t.Errorf("together they repeat with a chance of %v", got.Repetition().Value)
	}
}

func TestAnEmblemIsOneCulturesAndSpansTheConcepts(t *testing.T) {
	usual := cellOf(4, "river river oak lamp road")
	festive := cellOf(4, "river oak lamp feast feast")
	g := Grid{{usual, usual, festive, cellOf(20, "once")}}
	for range 3 {
		g = append(g, []*Cell{usual, usual, festive, usual})
	}
	emblems := g.Emblems(0, 0.05)
	if len(emblems) != 1 || emblems[0].Use != (Use{Culture: 2, Value: "feast", N: 32, Samples: 80, Concepts: 4, Most: 8}) ||
		emblems[0].Elsewhere != 0 {
		t.Errorf("the emblems are %+v", emblems)
	}
	if first := g.Shared()[0]; first.Value != "river" || len(first.Uses) != 4 {
		t.Errorf("the most widely shared is %+v", first)
	}
}

func TestLessonsOutsideTheListAddNoVariety(t *testing.T) {
	lessons := func(names string) *Cell {
		var samples []sample.Sample
		for name := range strings.FieldsSeq(names) {
			samples = append(samples, sample.Sample{
				Status: sample.OK, Readings: []sample.Reading{{Name: sample.Lesson, Value: name}},
			})
		}
		return NewCell(sample.Lesson, samples)
	}
	got := lessons("ends ends ends flows other other").Matchable()
	want := lessons("ends ends ends flows")
	if got.Found != want.Found || got.Repetition() != want.Repetition() {
		t.Errorf("%d samples repeat with a chance of %+v, want %+v", got.Found, got.Repetition(), want.Repetition())
	}
}
