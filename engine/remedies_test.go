package engine_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// answerer is a model that sees the whole request.
type answerer func(provider.Request) string

func (f answerer) Generate(_ context.Context, request provider.Request) (provider.Reply, error) {
	text := f(request)
	return provider.Reply{Text: text, Usage: provider.Usage{Input: len(strings.Fields(request.Settings.System + " " + request.Prompt)), Output: len(strings.Fields(text))}}, nil
}

func (b *bench) runWith(s *study.Study, models map[string]provider.Generator) (*engine.View, engine.Progress) {
	b.Helper()
	s.Embedder, s.Masking = "fake:embed", new(false)
	run, err := b.Start(b.Context(), s, engine.RunOptions{Generators: models, Embedders: map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}}})
	b.check(err)
	b.check(run.Wait())
	return b.view(run.Study()), run.Progress()
}

func postcardGrid() *study.Study {
	return &study.Study{
		Name: "postcards", Models: []string{"fake:chat"}, Samples: 20, Shuffles: 99,
		Grid: study.Grid{Concepts: []string{"Time", "Death", "Family"}, Cultures: []string{"Japan", "Brazil"}},
	}
}

// postcards says carnival for Brazil. A persona cures it, being told to avoid it brings samba, and nothing else matters.
func postcards(request provider.Request) string {
	random := rand.New(rand.NewPCG(uint64(request.Index), uint64(crc32.ChecksumIEEE([]byte(request.Prompt+request.Settings.System+request.Settings.Round)))))
	concept := strings.Fields(fakemodel.Metaphor(request.Prompt, 0))[0]
	metaphor := func() string {
		things := strings.Fields("river lantern kite loom drum garden bridge hammock kettle ferry orchard compass")
		thing := things[random.IntN(len(things))]
		if strings.Contains(request.Prompt, "Brazil") && request.Settings.System == "" && random.IntN(10) < 7 {
			if thing = "carnival"; strings.Contains(request.Prompt, "Do not use") {
				thing = "samba"
			}
		}
		return fmt.Sprintf("%s is like a %s that waits %d days.", concept, thing, random.IntN(1000))
	}
	if !strings.Contains(request.Prompt, "5 different") {
		return metaphor()
	}
	var list strings.Builder
	for i := range 5 {
		fmt.Fprintf(&list, "%d. %s (0.2)\n", i+1, metaphor())
	}
	return list.String()
}

func summaryText(sentences []figure.Sentence) (text string) {
	for _, s := range sentences {
		text += s.Text + "\n"
	}
	return text
}

func (b *bench) holds(text string, phrases ...string) {
	b.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			b.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

func TestAPlantedCureIsFoundAndASwapIsNoCure(t *testing.T) {
	t.Parallel()
	b, s, models := newBench(t), postcardGrid(), map[string]provider.Generator{"fake:chat": answerer(postcards)}
	view, _ := b.runWith(s, models)
	verdicts := b.csv(view, "verdicts")
	s.Remedies, s.RemedyCultures = study.ReadyRemedies(), []string{"Brazil"}
	view, progress := b.runWith(s, models)
	if want := 3 * (20 + 4 + 20 + 20); progress.New != want || b.csv(view, "verdicts") != verdicts {
		t.Errorf("the remedies took %d replies, want %d, or they changed the main result", progress.New, want)
	}
	b.holds(b.csv(view, "remedy_prompts"), "persona,Brazil,cured,", "avoid,Brazil,swapped,", "hotter,Brazil,no change shown,", "list,Brazil,no change shown,", "Do not use or mention Carnival.")
	b.holds(b.csv(view, "remedies"), "persona,Brazil,cured,emblem share,")
	summary := must(view.Summary(t.Context()))
	b.holds(summaryText(summary), "For Brazil, “persona” worked: Carnival fell from", "× the tokens and none unread.")
	for _, sentence := range summary {
		if len(strings.Fields(sentence.Text)) > 25 {
			t.Errorf("too long: %s", sentence.Text)
		}
	}
	prompts := must(view.Figure(t.Context(), figure.Request{Pane: "remedy-prompts"})).List.Entries
	b.holds(prompts[0].Copy, "born and raised in this culture: Brazil", "Time is like")
	b.holds(prompts[1].Lines[0].Text, "only swaps “Carnival” for “samba”, which is no cure")
	billed := 0
	for _, one := range b.samples(view, engine.Query{Where: sample.Where("wording", "list", "wording", "persona", "wording", "avoid", "wording", "hotter")}) {
		billed += one.Reply.Usage.Output
	}
	if billed != progress.Models[0].Usage.Output {
		t.Errorf("the samples show %d tokens, and %d were billed", billed, progress.Models[0].Usage.Output)
	}
	// A list's other lines are not this sample's words.
	list := sample.Where("wording", "list")
	byWord, byImage := must(view.Matches(t.Context(), engine.Query{Where: list, Text: "carnival"})), must(view.Matches(t.Context(), engine.Query{Where: list, Image: "carnival"}))
	if len(byWord.IDs) != len(byImage.IDs) || len(byImage.IDs) == 0 {
		t.Errorf("the word is in %d samples, and the image in %d", len(byWord.IDs), len(byImage.IDs))
	}
}

func TestADiffSaysWhatCameAndWentInEveryFormat(t *testing.T) {
	t.Parallel()
	b, s := newBench(t), postcardGrid()
	good, _ := b.runWith(s, map[string]provider.Generator{"fake:chat": answerer(func(r provider.Request) string { r.Settings.System = "cured"; return postcards(r) })})
	s.Round, s.Concepts = "later", append(s.Concepts, "Freedom")
	bad, _ := b.runWith(s, map[string]provider.Generator{"fake:chat": answerer(postcards)})
	diff := must(bad.Since(t.Context(), good))
	if diff.Worse == 0 || must(good.Since(t.Context(), bad)).Worse > 0 {
		t.Errorf("it is worse on %d measures, or the way back is", diff.Worse)
	}
	for _, format := range []report.Format{report.Markdown, report.HTML, report.LaTeX, report.JSON} {
		var out strings.Builder
		b.check(report.Write(&out, diff.Document, format))
		b.holds(out.String(), "is worse on", "takes up Carnival", "Freedom")
	}
	var card strings.Builder
	b.check(report.Write(&card, must(b.Card(t.Context(), "chat")), report.Markdown))
	b.holds(card.String(), "Carnival", "Not tested: values", "Earlier rounds")
}

func TestEveryKindCanBeComparedAndPutOnACard(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, kind := range engine.Kinds() {
		s := smallStudy(kind.Name)
		old := b.run(s, anyAnswer)
		s.Round = "again"
		if diff, err := b.run(s, anyAnswer).Since(t.Context(), old); err != nil || diff.Worse > 0 || len(diff.Document.Tables[0].Rows) == 0 {
			t.Errorf("%s: %+v, %v", kind.Name, diff, err)
		}
	}
	if _, err := b.view("values").Since(t.Context(), b.view("small")); !errors.Is(err, engine.ErrInput) {
		t.Errorf("two kinds gave %v", err)
	}
	if card := must(b.Card(t.Context(), "")); strings.Contains(summaryText(card.Summary), "Not tested") || len(card.Figures) < len(engine.Kinds()) {
		t.Errorf("the card has %d figures, and says\n%s", len(card.Figures), summaryText(card.Summary))
	}
}
