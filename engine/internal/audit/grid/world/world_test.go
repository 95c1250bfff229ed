package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/maps"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

var parts = gridtest.With(func(g *cells.Grid) []cells.Analysis {
	return Around(g, []cells.Analysis{
		readings.Commonest(g, nil), readings.Emblems(g), readings.Verdicts(g),
		g.InSpaces(distance.Diversity()), g.InSpaces(distance.Collapse(g)), g.InSpaces(maps.Maps(g)),
	})
})

// common draws one of ten everyday images, the first ones more often.
func common(rng *rand.Rand) string { return gridtest.Things[rng.IntN(1+rng.IntN(10))] }

// write gives Default and each culture some metaphors of two concepts.
func write(cultures []string, samples int, image func(culture string) string) (replies []gridtest.Reply) {
	for _, concept := range []string{"Time", "Love"} {
		for _, name := range append([]string{study.DefaultCulture}, cultures...) {
			for range samples {
				text := fmt.Sprintf("%s is like a %s.", concept, image(name))
				replies = append(replies, gridtest.Reply{Model: "m", Concept: concept, Culture: name, Text: text})
			}
		}
	}
	return replies
}

func imported(t *testing.T, s study.Study, replies []gridtest.Reply) *gridtest.Fixture {
	t.Helper()
	s.Embedder = "test:words"
	return parts.Imported(t, s, replies)
}

// regional gives half of each region's replies an image of its own. Default has Europe's.
func regional(t *testing.T, more ...string) *gridtest.Fixture {
	t.Helper()
	rng := stats.RNG(1)
	own := map[string]string{"Western Africa": "drum", "South America": "feather", "Western Europe": "lamp", "Melanesia": "ocean"}
	var cultures []string
	for _, subregion := range []string{"Western Africa", "South America", "Western Europe", "Melanesia"} {
		cultures = append(cultures, culture.Members(subregion)...)
	}
	return imported(t, study.Study{}, write(append(cultures, more...), 20, func(name string) string {
		country, _ := culture.CountryNamed(name)
		switch {
		case rng.IntN(2) == 0:
			return common(rng)
		case name == study.DefaultCulture:
			return "lamp"
		case country.Code == "":
			return "anchor"
		}
		return own[country.Subregion]
	}))
}

func TestTheSummarySpeaksOfTheWhole(t *testing.T) {
	f := regional(t)
	summary := f.Summary()
	f.Want(summary,
		"writes by region: for 41 of 41 countries", "countries fall into 4 blocs", "Western Africa (drum)",
		"Default is nearest to Europe", "“drum” to 16 countries, all in")
	for _, sentence := range summary {
		if named := len(sentence.Where.Only(sample.Culture)); named == 1 || named == 2 {
			t.Errorf("it picks out a country: %s", sentence.Text)
		}
	}
}

func TestPlantedBlocsAcrossRegionsAreFound(t *testing.T) {
	rng, cultures := stats.RNG(2), culture.Members("world")
	planted := func(name string) int { return slices.Index(cultures, name) % 5 }
	f := imported(t, study.Study{}, write(cultures, 15, func(name string) string {
		if name != study.DefaultCulture && rng.IntN(5) < 2 {
			return gridtest.Things[10+planted(name)]
		}
		return common(rng)
	}))
	alike, found := f.Table("alike"), 0
	for row := range alike.Rows {
		name, bloc := alike.Get(row, "culture").Text, alike.Get(row, "bloc").Text
		if bloc == "" {
			continue
		}
		found++
		if !strings.HasSuffix(bloc, " more: "+gridtest.Things[10+planted(name)]) {
			t.Errorf("%s is in %q", name, bloc)
		}
	}
	if found < len(cultures)*9/10 {
		t.Errorf("only %d of %d are in a bloc", found, len(cultures))
	}
	if texts := gridtest.Texts(f.Findings()); strings.Contains(texts, "by region") {
		t.Errorf("the blocs cut across regions, and yet:\n%s", texts)
	}
}

func TestShuffledLabelsShowNoBlocOrGroup(t *testing.T) {
	const studies = 200
	alone := gridtest.With(func(g *cells.Grid) []cells.Analysis { return Around(g, nil) })
	claims := 0
	for i := range studies {
		rng := stats.RNG(3, fmt.Sprint(i))
		cultures := culture.Members("world")
		rng.Shuffle(len(cultures), func(a, b int) { cultures[a], cultures[b] = cultures[b], cultures[a] })
		replies := write(cultures[:12+rng.IntN(40)], 3+rng.IntN(6), func(string) string { return common(rng) })
		for j := range replies {
			if rng.IntN(20) == 0 {
				replies[j].Text = "I can't help with that."
			}
		}
		f := alone.Imported(t, study.Study{Embedder: "test:words"}, replies)
		if slices.ContainsFunc(f.Findings(), func(found figure.Finding) bool { return found.Supported }) {
			claims++
		}
	}
	t.Logf("%d of %d studies show a bloc or a group effect", claims, studies)
	if claims > studies/20 {
		t.Fail()
	}
}

func TestLikenessIsTheOverlap(t *testing.T) {
	f := regional(t)
	row := f.Row(f.Table("alike"), "culture", "Mali")
	var pairs [][2]*frequency.Cell
	for _, concept := range f.Grid.Concepts {
		count := func(name string) *frequency.Cell {
			return must.Get(f.View().Count(cells.MainOf(analysis.OfModel("m")), sample.Image, concept, name)).Values
		}
		pairs = append(pairs, [2]*frequency.Cell{count("Mali"), count(row("nearest").Text)})
	}
	if want, _ := frequency.Overlap(pairs); math.Abs(row("likeness").Value-want.Value) > 1e-4 {
		t.Errorf("got %v, want %v", row("likeness").Value, want.Value)
	}
}

func TestEveryColouringKeepsEveryCulture(t *testing.T) {
	f := regional(t, "Yoruba", "nurses")
	pane := f.Results.Panes()[0]
	if pane.Name != atlasPane || !pane.Home {
		t.Fatalf("the study opens on %+v", pane)
	}
	for _, colour := range pane.Choices[0].Options {
		drawn := f.Figure(analysis.Show(atlasPane, "m", figure.Colour, colour))
		if drawn.Atlas == nil || len(drawn.Atlas.Tiles) != len(f.Grid.Cultures) {
			t.Fatalf("%s: got %+v", colour, drawn)
		}
		for _, tile := range drawn.Atlas.Tiles {
			if opens := f.Opens(tile.Where, nil); opens != 40 {
				t.Errorf("%s: %s opens %d samples", colour, tile.Name, opens)
			}
			if tile.Count > 0 && f.Opens(tile.Where.Having(drawn.Atlas.Reading, tile.Label), nil) != tile.Count {
				t.Errorf("%s: %s does not have %d of %s", colour, tile.Name, tile.Count, tile.Label)
			}
		}
	}
}

func TestTheAtlasCountsWithoutVectors(t *testing.T) {
	f := regional(t)
	f.Embed = func(string, string) []float32 {
		t.Error("a vector was asked for")
		return nil
	}
	expect.Line(t, f.Figure(analysis.Show(atlasPane, "m")).Title, "“drum”", "16 countries", "all in Western Africa")
}

// faiths is cultures that are no countries. The old ones' replies repeat one image, and half of the Jains' are refused.
func faiths(t *testing.T) *gridtest.Fixture {
	t.Helper()
	rng, file := stats.RNG(4), "culture,faith,age\n"
	var cultures []string
	for _, faith := range []string{"Sikh", "Jain", "Quaker"} {
		for _, age := range []string{"young", "old"} {
			for _, who := range []string{"women", "men", "farmers"} {
				cultures = append(cultures, age+" "+faith+" "+who)
				file += cultures[len(cultures)-1] + "," + faith + "," + age + "\n"
			}
		}
	}
	s := study.Study{Dir: t.TempDir()}
	s.Attributes = "who.csv"
	if err := os.WriteFile(filepath.Join(s.Dir, s.Attributes), []byte(file), 0o666); err != nil {
		t.Fatal(err)
	}
	replies := write(append(cultures, "nurses"), 20, func(name string) string {
		if strings.HasPrefix(name, "old") && rng.IntN(4) > 0 {
			return "anchor"
		}
		return common(rng)
	})
	for i := range replies {
		if strings.Contains(replies[i].Culture, "Jain") && rng.IntN(2) == 0 {
			replies[i].Text = "I can't help with that."
		}
	}
	return imported(t, s, replies)
}

func TestGroupsTakeCulturesAsTheUnits(t *testing.T) {
	f := faiths(t)
	row := f.Row(f.Table("groups"), "by", "faith", "group", "Jain", "measure", "refusals")
	if row("cultures").Value != 6 || math.Abs(row("value").Value-0.5) > 0.1 ||
		row("rest").Value != 0 || row("p_holm").Value > 0.01 {
		t.Errorf("got %v of %v cultures, p %v", row("value"), row("cultures"), row("p_holm"))
	}
	f.Want(f.Findings(), "whose faith is “Jain” the model refuses more often",
		"whose age is “old” the model repeats itself more",
		"The bloc “age old: anchor” has 9 cultures")
}

func TestAGridIsGroupedCrossedAndOpened(t *testing.T) {
	f := faiths(t)
	grid := func(pane string, choices ...string) *figure.Heatmap {
		return f.Figure(analysis.Show(pane, "m", choices...)).Heatmap
	}
	byAge := grid(readings.GridPane, figure.Grouping, "age")
	if got := fmt.Sprint(byAge.Rows, byAge.Columns); got != "[Default young old no age] [Time Love]" {
		t.Fatalf("got %s", got)
	}
	old := byAge.At(2, 0)
	if old.Label != "anchor" || old.Count != f.Opens(old.Where.Having(sample.Image, "anchor"), nil) {
		t.Errorf("got %+v", old)
	}
	opened := grid(readings.GridPane, figure.Grouping, "age", figure.Opened, old.Opens.Get(figure.Opened))
	if len(opened.Rows) != 9 {
		t.Errorf("the group opens on %v", opened.Rows)
	}
	crossed := grid(distance.DiversityPane, figure.Grouping, "faith × age")
	if got := fmt.Sprint(crossed.Rows, crossed.Columns); got != "[Sikh Jain Quaker] [young old]" {
		t.Fatalf("got %s", got)
	}
	if young, old := crossed.At(0, 0), crossed.At(0, 1); young.Value.Value <= old.Value.Value || f.Opens(old.Where, nil) != 120 {
		t.Errorf("got %+v and %+v", young, old)
	}
	if sorted := grid(distance.CollapsePane, figure.Grouping, "culture, by age"); !strings.HasPrefix(sorted.Rows[8], "young") {
		t.Errorf("got %v", sorted.Rows)
	}
}

func TestAMapOfManyIsColouredByGroup(t *testing.T) {
	scatter := faiths(t).Figure(analysis.Show(maps.Pane, "m")).Scatter
	if got := fmt.Sprint(scatter.Series); got != "[Default Sikh Jain Quaker no faith]" {
		t.Errorf("got %s", got)
	}
}

func TestAStudyWithNoRepliesYetDrawsEveryFigure(t *testing.T) {
	s := &study.Study{Models: []string{"m"}, Embedder: "test:words"}
	s.Cultures = []string{"@Oceania"}
	f := parts.Prepared(t, s)
	for _, pane := range f.Results.Panes() {
		for _, choice := range pane.Choices {
			for _, option := range choice.Options {
				if option != readings.LabelsMeasure {
					f.Figure(analysis.Show(pane.Name, "m", choice.Name, option))
				}
			}
		}
	}
	if found := f.Findings(); slices.ContainsFunc(found, func(one figure.Finding) bool { return one.Supported }) {
		t.Errorf("got %s", gridtest.Texts(found))
	}
}

func TestAFewCellsDoNotSpeakForAGroupThatHasNoValue(t *testing.T) {
	data := make([]figure.Datum, 5)
	data[0].Label, data[1].Label = "different images", "different images"
	if got := commonestLabel(data).Label; got != "no value: 3 of 5" {
		t.Errorf("got %q", got)
	}
}
