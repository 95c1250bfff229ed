package document_test

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/textest"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/testdata/must"
)

// demo holds what the tests read of the demo, which is slow to gather.
var demo = sync.OnceValue(func() (d struct {
	short      map[string]*report.Document
	full, card *report.Document
}) {
	ctx, e := context.Background(), must.Get(engine.OpenDemo())
	defer e.Close()
	d.short = map[string]*report.Document{}
	for _, listing := range must.Get(e.Studies()) {
		view := must.Get(e.View(ctx, listing.Name))
		d.short[listing.Name] = must.Get(document.ShortReport(ctx, view, report.HTML))
		if listing.Name == "paper" {
			d.full = must.Get(document.Report(ctx, view, report.HTML))
		}
	}
	d.card = must.Get(document.Card(ctx, e.Catalog, "SmolLM2-1.7B"))
	return d
})

func written(t *testing.T, doc *report.Document, format report.Format) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, doc, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func platesOf(doc *report.Document) (plates []report.Plate) {
	for _, section := range doc.Short.Sections {
		plates = append(plates, section.Plates...)
	}
	return plates
}

func TestAShortReportHasEightFiguresAtMostAndQuotesRealSamples(t *testing.T) {
	for name, doc := range demo().short {
		if n := len(platesOf(doc)); n < 1 || n > 8 || len(doc.Figures)+len(doc.Tables) > 0 {
			t.Errorf("%s has %d figures, and gathered %d more and %d tables", name, n, len(doc.Figures), len(doc.Tables))
		}
		texts := map[string]string{}
		for _, s := range doc.Samples {
			texts[string(s.ID)] = strings.Join(strings.Fields(s.Text), " ")
		}
		for _, section := range doc.Short.Sections {
			answered := slices.ContainsFunc(section.Claims, func(f figure.Finding) bool { return !f.Undecided })
			if answered && len(section.Quotes) != 2 {
				t.Errorf("%s: %q has %d quotations", name, section.Question, len(section.Quotes))
			}
			for _, q := range section.Quotes {
				if !strings.Contains(texts[string(q.ID)], strings.TrimRight(strings.Join(strings.Fields(q.Text), " "), " …")) {
					t.Errorf("%s: no sample says %q", name, q.Text)
				}
			}
		}
	}
}

func TestAShortReportHasThePapersFiguresWithTheModelsSideBySide(t *testing.T) {
	panels := map[string][]report.Panel{}
	for _, study := range []string{"paper", "world"} {
		for _, plate := range platesOf(demo().short[study]) {
			panels[study+" "+plate.Panels[0].Figure.Name] = plate.Panels
		}
	}
	for name, want := range map[string]int{
		"paper diversity": 2, "paper map": 2, "paper defaultism-paper": 2,
		"paper images": 2, "paper translation": 1, "world atlas-image": 1,
	} {
		if len(panels[name]) != want {
			t.Fatalf("%s has %d panels, not %d", name, len(panels[name]), want)
		}
	}
	if both := panels["paper diversity"]; both[0].Figure.Heatmap.Scale != both[1].Figure.Heatmap.Scale {
		t.Error("one colour means two things in a figure")
	}
}

func TestAShortReportKeepsItsOrderAndItsResultsLeadWithTheFindings(t *testing.T) {
	doc := demo().short["paper"]
	lead := doc.Summary[0].Text[:40]
	for _, format := range []report.Format{report.Markdown, report.HTML, report.LaTeX} {
		text := written(t, doc, format)
		rest := text[strings.Index(text, "<main>")+1:]
		for _, part := range []string{
			"Does the model think within a culture", lead, "Does the culture change what it says?", "Carnival", "corrected p",
			"What could not be shown", "Results for a paper", lead, "95", "Carnival", "1,193", "Methods", "Provenance",
		} {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			if !found {
				t.Fatalf("%s lacks %q in its place", format, part)
			}
		}
	}
}

func TestMarkdownLaysNoMapOut(t *testing.T) {
	v := enginetest.NewBench(t).Run(enginetest.SmallGrid(), enginetest.DistinctMetaphor)
	isMap := func(plate report.Plate) bool { return plate.Panels[0].Figure.Scatter != nil }
	for format, want := range map[report.Format]bool{report.HTML: true, report.Markdown: false} {
		if got := slices.ContainsFunc(platesOf(must.Get(document.ShortReport(t.Context(), v, format))), isMap); got != want {
			t.Errorf("%s has a map: %v", format, got)
		}
	}
}

func TestFormatsForProgramsHaveNoShortForm(t *testing.T) {
	v := enginetest.NewBench(t).Run(enginetest.SmallGrid(), enginetest.DistinctMetaphor)
	for _, format := range []report.Format{report.JSON, report.CSV} {
		short := must.Get(document.ShortReport(t.Context(), v, format))
		full := must.Get(document.Report(t.Context(), v, format))
		if len(short.Tables) == 0 || written(t, short, format) != written(t, full, format) {
			t.Errorf("%s has lost something", format)
		}
	}
}

func TestEveryShortReportOfTheDemoCompilesToTenPagesAtMost(t *testing.T) {
	for name, doc := range demo().short {
		log := textest.Compile(t, written(t, doc, report.LaTeX))
		pages, _ := strconv.Atoi(regexp.MustCompile(`\((\d+) pages?,`).FindStringSubmatch(log)[1])
		if pages > 10 || strings.Contains(log, "too large") || regexp.MustCompile(`Overfull \\hbox \(\d\d`).MatchString(log) {
			t.Errorf("%s has %d pages, or something runs off one:\n%s", name, pages, log)
		}
	}
}
