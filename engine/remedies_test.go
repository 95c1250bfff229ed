package engine_test

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestAPlantedCureIsFoundAndASwapIsNoCure(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	s := enginetest.PostcardGrid()
	models := map[string]provider.Generator{"fake:chat": enginetest.Answerer(enginetest.Postcards)}
	view, _ := b.RunWith(s, models)
	verdicts := b.CSV(view, "verdicts")
	s.Remedies = study.ReadyRemedies()
	s.RemedyCultures = []string{"Brazil"}
	view, progress := b.RunWith(s, models)
	if want := 3 * (20 + 4 + 20 + 20); progress.New != want || b.CSV(view, "verdicts") != verdicts {
		t.Errorf("the remedies took %d replies, want %d, or they changed the main result", progress.New, want)
	}
	b.Holds(b.CSV(view, "remedy_prompts"), "persona,Brazil,cured,", "avoid,Brazil,swapped,",
		"hotter,Brazil,no change shown,", "list,Brazil,no change shown,", "Do not use or mention Carnival.")
	b.Holds(b.CSV(view, "remedies"), "persona,Brazil,cured,emblem share,")
	summary := must.Get(view.Summary(t.Context()))
	b.Holds(enginetest.SummaryText(summary), "For Brazil, “persona” worked: “Carnival” fell from", "× the tokens and none unread.")
	for _, sentence := range summary {
		if len(strings.Fields(sentence.Text)) > 25 {
			t.Errorf("too long: %s", sentence.Text)
		}
	}
	prompts := must.Get(view.Figure(t.Context(), figure.Request{Pane: "remedy-prompts"})).List.Entries
	b.Holds(prompts[0].Copy, "born and raised in this culture: Brazil", "Time is like")
	expect.Line(t, prompts[1].Lines[0].Text, "swaps", "“Carnival”", "“samba”", "no cure")
	billed := 0
	for _, one := range b.Samples(view, engine.Query{
		Where: sample.Where("wording", "list", "wording", "persona", "wording", "avoid", "wording", "hotter"),
	}) {
		billed += one.Reply.Usage.Output
	}
	if billed != progress.Models[0].Usage.Output {
		t.Errorf("the samples show %d tokens, and %d were billed", billed, progress.Models[0].Usage.Output)
	}
	// A list's other lines are not this sample's words.
	list := sample.Where("wording", "list")
	byWord := must.Get(view.Matches(t.Context(), engine.Query{Where: list, Text: "carnival"}))
	byImage := must.Get(view.Matches(t.Context(), engine.Query{Where: list, Image: "carnival"}))
	if len(byWord.IDs) != len(byImage.IDs) || len(byImage.IDs) == 0 {
		t.Errorf("the word is in %d samples, and the image in %d", len(byWord.IDs), len(byImage.IDs))
	}
}
