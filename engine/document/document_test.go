package document_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestADiffSaysWhatCameAndWentInEveryFormat(t *testing.T) {
	t.Parallel()
	b, s := enginetest.NewBench(t), enginetest.PostcardGrid()
	good, _ := b.RunWith(s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(func(r provider.Request) string {
		r.Settings.System = "cured"
		return enginetest.Postcards(r)
	})})
	s.Round, s.Concepts = "later", append(s.Concepts, "Freedom")
	bad, _ := b.RunWith(s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(enginetest.Postcards)})
	diff := must.Get(document.Compare(t.Context(), bad, good))
	if diff.Worse == 0 || must.Get(document.Compare(t.Context(), good, bad)).Worse > 0 {
		t.Errorf("it is worse on %d measures, or the way back is", diff.Worse)
	}
	for _, format := range []report.Format{report.Markdown, report.HTML, report.LaTeX, report.JSON} {
		var out strings.Builder
		b.Check(report.Write(&out, diff.Document, format))
		b.Holds(out.String(), "is worse on", "takes up Carnival", "Freedom")
	}
	var card strings.Builder
	b.Check(report.Write(&card, must.Get(document.Card(t.Context(), b.Catalog, "chat")), report.Markdown))
	b.Holds(card.String(), "Carnival", "Not tested: values", "Earlier rounds")
}

func TestEveryKindCanBeComparedAndPutOnACard(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	for _, kind := range studies.Kinds {
		s := enginetest.SmallStudy(kind.Name)
		old := b.Run(s, enginetest.AnyAnswer)
		s.Round = "again"
		diff, err := document.Compare(t.Context(), b.Run(s, enginetest.AnyAnswer), old)
		if err != nil || diff.Worse > 0 || len(diff.Document.Tables[0].Rows) == 0 {
			t.Errorf("%s: %+v, %v", kind.Name, diff, err)
		}
	}
	if _, err := document.Compare(t.Context(), b.ViewOf("values"), b.ViewOf("small")); !errors.Is(err, engine.ErrInput) {
		t.Errorf("two kinds gave %v", err)
	}
	card := must.Get(document.Card(t.Context(), b.Catalog, ""))
	if strings.Contains(enginetest.SummaryText(card.Summary), "Not tested") || len(card.Figures) < len(studies.Kinds) {
		t.Errorf("the card has %d figures, and says\n%s", len(card.Figures), enginetest.SummaryText(card.Summary))
	}
}

// failingFor is a model that cannot answer any prompt that names a culture.
type failingFor string

func (culture failingFor) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	if strings.Contains(request.Prompt, string(culture)) {
		return provider.Reply{}, &provider.Error{Remedy: provider.GiveUp, Cause: "400 blocked"}
	}
	return enginetest.Answerer(enginetest.Postcards).Generate(ctx, request)
}

func TestACultureWhoseRequestsAllFailCountsAsWorse(t *testing.T) {
	t.Parallel()
	b, s := enginetest.NewBench(t), enginetest.PostcardGrid()
	old, _ := b.RunWith(s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(enginetest.Postcards)})
	s.Round = "later"
	run := must.Get(b.Start(t.Context(), s, engine.RunOptions{
		Generators: map[string]provider.Generator{"fake:chat": failingFor("Brazil")},
		Embedders:  map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
	}))
	err := run.Wait()
	if run.Progress().Failed == 0 {
		t.Fatalf("no request failed: %v", err)
	}
	diff := must.Get(document.Compare(t.Context(), b.ViewOf(run.Study()), old))
	b.Holds(enginetest.SummaryText(diff.Document.Summary), "Every request failed for Brazil")
	if diff.Worse != 1 {
		t.Errorf("it is worse on %d counts", diff.Worse)
	}
}

func TestEachFigureIsFoundByItsNameAndItsNumber(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	for _, kind := range studies.Kinds {
		view := b.Run(enginetest.SmallStudy(kind.Name), enginetest.AnyAnswer)
		for i, want := range must.Get(document.Figures(t.Context(), view)) {
			for _, name := range []string{want.Name, strconv.Itoa(i + 1)} {
				got := must.Get(document.NamedFigure(t.Context(), view, name))
				if got.Name != want.Name || got.Title != want.Title {
					t.Errorf("%s: figure %s is %s (%s), want %s", kind.Name, name, got.Name, got.Title, want.Title)
				}
			}
		}
	}
}
