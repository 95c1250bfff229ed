package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/themes"
)

// shortOf makes a short report with a section for each kind of chart, in which two models stand side by side.
func shortOf(rows, columns []string) *Document {
	doc := documentOf(rows, columns)
	doc.Short = &Short{Unshown: doc.Findings}
	for i, f := range doc.Figures {
		name := rows[i%len(rows)]
		doc.Short.Sections = append(doc.Short.Sections, Section{
			Question: name, Claims: doc.Findings[:2],
			Plates: []Plate{{Title: f.Title, Panels: []Panel{{name, f}, {"another", f}}}},
			Quotes: []Quote{{
				Line: figure.Line{Label: name, Text: "Is " + name, Marked: []sample.Span{{Start: 3, End: 3 + len(name)}}},
				From: name,
			}},
		})
	}
	doc.Figures, doc.Tables = nil, nil
	return doc
}

func TestAShortReportKeepsHostileTextAsText(t *testing.T) {
	doc := shortOf(hostile, hostile)
	for _, format := range []Format{Markdown, LaTeX, HTML} {
		if strings.ContainsAny(written(t, doc, format), "\x1b\x00\u202e") {
			t.Errorf("%s would act on a terminal", format)
		}
	}
	if elements := parsed(t, written(t, doc, HTML)); len(elements["script"]) != 2 || len(elements["img"]) > 0 {
		t.Error("a sample became markup")
	}
	if text := written(t, doc, LaTeX); strings.Contains(text, `\input`) || strings.Count(text, `\end{document}`) != 1 {
		t.Error("a sample became a command")
	}
}

func TestEveryKindOfChartFitsAPhone(t *testing.T) {
	const room = 358
	long := numbered("A rather long name for a culture or a concept", 7)
	for _, figures := range [][]*figure.Figure{
		figuresOf(hostile, hostile), figuresOf(long, long), figuresOf(concepts, numbered("Culture", 70)),
	} {
		for _, f := range figures {
			if width := chart.Draw(f, chart.Options{Bare: true, Extent: chart.Brief, Narrow: true}).Width(); width > room+0.5 {
				t.Errorf("%s is %.0f pixels wide", f.Name, width)
			}
		}
	}
}

func TestADomainHasOneColourInEveryFigure(t *testing.T) {
	fillOf := func(domain string, domains ...string) string {
		h := &figure.Heatmap{Words: true, Rows: []string{"Time"}, Columns: domains}
		for _, class := range domains {
			h.Cells = append(h.Cells, figure.Datum{Label: "an image", Class: class, Count: 1, N: 2, Value: table.Num(0.5)})
		}
		cells := strings.Split(string(drawn(t, &figure.Figure{Heatmap: h}, SVG, FigureOptions{})), "<title>Time × ")
		_, fill, _ := strings.Cut(cells[1+slices.Index(domains, domain)], `fill="`)
		return fill[:len("#rrggbb")]
	}
	water := fillOf("water", "water", "plant")
	if water != fillOf("water", "festival", "plant", "water") || water == fillOf("plant", "water", "plant") {
		t.Error("a domain's colour depends on the figure, or two domains share one")
	}
}

func TestTheResultsLeadWithCountsAndCanBePasted(t *testing.T) {
	doc := documentOf(concepts, cultures)
	doc.Summary = []figure.Finding{
		{
			Text:      "For the U.S. the model says “river” 38 times in 100. (Read by rule.)",
			Supported: true, N: 100, P: table.Num(1e-5),
			Measure: "share (elsewhere none)", Effect: table.Num(0.38), Low: table.Num(0.29), High: table.Num(0.48),
		},
		{Text: "Only images were compared. Have a judge read the lessons.", Caveat: true},
	}
	paragraph := resultsParagraph(doc, []figure.Finding{{Text: "No evidence either way on rain.", Undecided: true}})
	expect.Line(t, paragraph,
		"For the U.S. model says “river” 38 times in 100 (share [elsewhere none] = .380, 95% CI .290 to .480, p < .001, n = 100).",
		"(Read by rule.)", "on rain.", "583 samples", "17 refused", "corrected", "Only images were compared.")
	if strings.Contains(paragraph, "Have a judge") {
		t.Errorf("advice to the analyst is in the results: %s", paragraph)
	}
}

func TestACommandInASentenceIsSetAsCode(t *testing.T) {
	doc := &Document{Provenance: Provenance{Notes: []string{"Run `troposcope diff` to compare them."}}}
	for format, want := range map[Format]string{
		HTML: "Run <code>troposcope diff</code> to", LaTeX: `Run \texttt{troposcope diff} to`, Markdown: "Run `troposcope diff` to",
	} {
		if !strings.Contains(written(t, doc, format), want) {
			t.Errorf("%s lacks %q", format, want)
		}
	}
}

func TestEveryDomainHasAColour(t *testing.T) {
	for _, domain := range image.Domains {
		if themes.DomainColor(domain) == 0 {
			t.Errorf("%s has none", domain)
		}
	}
}
