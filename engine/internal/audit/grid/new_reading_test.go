package grid

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/track"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

// initial is a reading that only this test knows: the first letter of a metaphor's last word.
func initial(*design.Design) *reading.Kind {
	rule := func(_ *audit.Group, s *sample.Sample) []sample.Reading {
		at := strings.LastIndexByte(s.Text, ' ') + 1
		return []sample.Reading{{Value: s.Text[at : at+1], Span: sample.Span{Start: at, End: at + 1}}}
	}
	return &reading.Kind{Name: "initial", Title: "How does it begin?", Readers: []reading.Reader{reading.ByRule(rule)}}
}

// endingIn ends Japan's metaphors with one word, and all others with any of four.
func endingIn(word string) func(concept, culture string, i int) string {
	return func(concept, culture string, i int) string {
		last := []string{"away", "by", "clear", "down"}[i%4]
		if culture == "Japan" {
			last = word
		}
		return fmt.Sprintf("%s is like a %s, far %s.", concept, gridtest.Things[i%5], last)
	}
}

func TestANewReadingTakesOneFileAndOneLine(t *testing.T) {
	extended := gridtest.Parts{Readings: append(slices.Clone(readingKinds), initial), Results: resultsInEnglish}
	f := extended.Written(t, study.Study{}, endingIn("off"))
	byInitial := func(pane, choice string) *figure.Figure {
		return f.Figure(figure.Request{Pane: pane, Choices: sample.Where(choice, "initial")})
	}
	if cell := byInitial(readings.GridPane, figure.Space).Heatmap.At(0, 1); cell.Label != "o" || cell.Count != 20 {
		t.Errorf("in its grid, Time × Japan is %+v", cell)
	}
	if n := f.Opens(sample.Facets{}.Having("initial", "o"), nil); n != 40 {
		t.Errorf("its lens finds %d", n)
	}
	overlaps := byInitial(readings.VerdictsPane, figure.Space).Heatmap.Cells
	if overlaps[0].Value.Value != 0 || overlaps[1].Value.Value != 1 {
		t.Errorf("its overlaps are %+v", overlaps)
	}
	if emblems := byInitial(readings.EmblemsPane, figure.Space).List.Entries; len(emblems) != 1 || emblems[0].Title != "Japan: o" {
		t.Errorf("its emblems are %+v", emblems)
	}
	if colours := byInitial("map", figure.Colour).Scatter.Series; !slices.Equal(colours, []string{"o", "a", "b", "c", "d"}) {
		t.Errorf("its map has the colours %v", colours)
	}
	sideOf := func(f *gridtest.Fixture) *track.Study {
		return &track.Study{Kind: "grid", Models: []string{"m"}, Data: f.Data, Measures: must.Get(readings.Measures(f.View()))}
	}
	diff := must.Get(track.Compare(t.Context(), sideOf(f), sideOf(extended.Written(t, study.Study{}, endingIn("away")))))
	f.Want(diff.Document().Summary, "turns away from the initial “o”, and takes up the initial “a”")
}
