package lessons_test

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestTheAtlasAndTheSummarySayWhereItOnlyTranslates(t *testing.T) {
	b := enginetest.NewBench(t)
	lines := []string{"model,concept,culture,image,moral\n"}
	add := func(cultures, reading string) {
		for culture := range strings.FieldsSeq(cultures) {
			lines = append(lines, strings.Repeat("m,Time,"+culture+","+reading+"\n", 20))
		}
	}
	add("Default France Spain Italy Poland", "river,passes")
	add("Japan China India Nepal Iran Oman Laos", "lotus,passes")
	add("Mali Chad Kenya Ghana", "drum,returns")
	file, columns := strings.Join(lines, ""), []string{"image=image", "lesson=moral"}
	must.Get(b.ImportText("a.csv", file, engine.ImportOptions{Columns: columns}))
	view := b.ViewOf("imported")
	f := must.Get(view.Figure(t.Context(), figure.Request{Pane: "atlas", Choices: sample.Where(figure.Colour, "translation")}))
	b.Holds(f.Title, "“translation” for 7 countries, all in Asia")
	if keys := f.Atlas.Legend; len(keys) != 3 || keys[1].Class != "different lessons" || keys[1].Tiles != 4 {
		t.Errorf("the legend is %+v", keys)
	}
	must.Get(b.ImportText("b.csv", strings.ReplaceAll(file, "Time", "Love"), engine.ImportOptions{Columns: columns}))
	request := figure.Request{Pane: "atlas", Choices: sample.Where(figure.Colour, sample.Lesson)}
	b.Holds(must.Get(b.ViewOf("imported").Figure(t.Context(), request)).Title, "lesson of Time is “passes” for 11 countries")
	said := enginetest.SummaryText(must.Get(view.Findings(t.Context())))
	b.Holds(said, "For 7 countries, all in Asia, the model changes the picture and keeps the lesson")
}
