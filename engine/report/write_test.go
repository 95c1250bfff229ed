package report

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/textest"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func written(t *testing.T, doc *Document, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, doc, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func writtenTable(t *testing.T, one *table.Table, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := WriteTable(&out, one, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryReportCarriesFindingsThenProvenance(t *testing.T) {
	inOrder := []string{"Time is less varied than Default.", "Figure 2",
		"How varied each cell is.", "583", "model-2026-01", "temperature", "4711",
		"Complete the sentence.", "sampled twenty times"}
	doc := documentOf(concepts, cultures)
	doc.FigureOfFinding = map[int]int{0: 1}
	for _, format := range []Format{Markdown, LaTeX, HTML} {
		rest := written(t, doc, format)
		for _, part := range inOrder {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			if !found {
				t.Fatalf("%s lacks %q in its place", format, part)
			}
		}
	}
	for _, format := range []Format{JSON, CSV} {
		text := written(t, doc, format)
		for _, part := range slices.Concat(inOrder[:1], inOrder[3:]) {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %q", format, part)
			}
		}
	}
}

func TestAnEmptyReportIsWrittenInEveryFormat(t *testing.T) {
	for _, format := range []Format{Markdown, LaTeX, HTML, JSON, CSV} {
		if text := written(t, &Document{}, format); text == "" || format == JSON && !json.Valid([]byte(text)) {
			t.Errorf("%s gives %q", format, text)
		}
	}
	if err := Write(io.Discard, &Document{}, PNG); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a report as PNG gives %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedWriteIsReported(t *testing.T) {
	doc := documentOf(concepts, cultures)
	doc.Figures = nil
	for _, format := range []Format{Markdown, LaTeX, HTML, JSON, CSV} {
		if Write(fullDisk{}, doc, format) == nil || WriteTable(fullDisk{}, doc.Tables[0], format) == nil {
			t.Errorf("%s hides the error", format)
		}
	}
}

func TestJSONKeepsEveryDigitAndGivesNull(t *testing.T) {
	var rows []struct {
		Concept   string
		N         int
		Diversity *float64
		P         float64 `json:"p_holm"`
		Collapsed bool
	}
	text := writtenTable(t, documentOf(hostile, cultures).Tables[0], JSON)
	if err := json.Unmarshal([]byte(text), &rows); err != nil {
		t.Fatal(err)
	}
	first := rows[0]
	if *first.Diversity != 1.0/3 || first.P != 1e-9 || first.N != 20 || !first.Collapsed || rows[1].Diversity != nil {
		t.Errorf("got %+v", rows[:2])
	}
	for i, want := range hostile {
		if got := rows[i*len(cultures)].Concept; got != strings.ToValidUTF8(want, "\uFFFD") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if strings.ContainsAny(text, "\x1b\u202e") {
		t.Error("the JSON would act on a terminal")
	}
}

func TestCSVKeepsEveryDigitAndRunsNoFormula(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(writtenTable(t, documentOf(hostile, cultures).Tables[0], CSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	value, _ := strconv.ParseFloat(rows[1][3], 64)
	if value != 1.0/3 || rows[1][4] != "1e-09" || rows[1][5] != "TRUE" || rows[2][3] != "" {
		t.Errorf("got %q", rows[:3])
	}
	for i, want := range hostile {
		if strings.HasPrefix(want, "=") {
			want = "'" + want
		}
		if got := rows[1+i*len(cultures)][0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func parsed(t *testing.T, page string) (elements map[string][]*html.Node) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	elements = map[string][]*html.Node{}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			elements[node.Data] = append(elements[node.Data], node)
		}
	}
	return elements
}

func textOf(node *html.Node) (text string) {
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text += child.Data
		}
	}
	return text
}

func TestMarkdownRendersHostileTextAsText(t *testing.T) {
	doc := documentOf(hostile, hostile)
	text := written(t, doc, Markdown)
	if strings.ContainsAny(text, "\x1b\x00\u202e") {
		t.Error("the Markdown would act on a terminal")
	}
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(text), &page); err != nil {
		t.Fatal(err)
	}
	elements := parsed(t, page.String())
	if len(elements["a"]) > 0 || len(elements["h1"]) != 1 || strings.Contains(page.String(), "raw HTML omitted") {
		t.Error("a sample became markup")
	}
	for _, want := range hostile {
		if !slices.ContainsFunc(elements["td"], func(cell *html.Node) bool { return textOf(cell) == plain.Line(want) }) {
			t.Errorf("no cell reads %q", plain.Line(want))
		}
	}
}

func TestHTMLRunsOnlyItsOwnScriptAndFetchesNothing(t *testing.T) {
	page := written(t, documentOf(hostile, hostile), HTML)
	elements := parsed(t, page)
	if len(elements["script"]) != 2 || len(elements["img"]) > 0 || strings.ContainsAny(page, "\x1b\x00\u202e") {
		t.Fatal("a sample became markup")
	}
	for _, nodes := range elements {
		for _, node := range nodes {
			for _, a := range node.Attr {
				if strings.HasPrefix(a.Key, "on") || a.Key == "src" || a.Key == "href" && !strings.HasPrefix(a.Val, "#") {
					t.Errorf("%s has %s=%q", node.Data, a.Key, a.Val)
				}
			}
		}
	}
	digest := sha256.Sum256([]byte(textOf(elements["script"][1])))
	if !strings.Contains(page, "'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'") {
		t.Error("the policy does not let the page's script run")
	}
	data := pageData(t, elements)
	if !slices.ContainsFunc(data.Samples, func(s pageSample) bool { return strings.Contains(s.Text, hostile[2]) }) {
		t.Error("a sample's text was changed")
	}
}

func pageData(t *testing.T, elements map[string][]*html.Node) (data behindNumbers) {
	t.Helper()
	if err := json.Unmarshal([]byte(textOf(elements["script"][0])), &data); err != nil {
		t.Fatal(err)
	}
	return data
}

func linkOf(node *html.Node) (int, bool) {
	i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "data-link" })
	if i < 0 {
		return 0, false
	}
	number, err := strconv.Atoi(node.Attr[i].Val)
	return number, err == nil
}

func TestHTMLLeadsFromNumbersToTheirSamples(t *testing.T) {
	elements := parsed(t, written(t, documentOf(concepts, cultures), HTML))
	data := pageData(t, elements)
	for tag, start := range map[string]string{"g": "Death × India: ", "tr": "DeathIndia20"} {
		node := elements[tag][slices.IndexFunc(elements[tag], func(n *html.Node) bool {
			return strings.HasPrefix(textOf(n), start)
		})]
		number, _ := linkOf(node)
		if got := fmt.Sprint(data.Links[number].Where); got != "map[concept:[Death] culture:[India]]" {
			t.Errorf("the %s leads to %s", tag, got)
		}
	}
	if number, ok := linkOf(elements["circle"][0]); !ok || data.Samples[^number].Text != "Time is like Default" {
		t.Errorf("the first point leads to %d", number)
	}
	if data.Samples[1].Status != "refused" || !strings.Contains(fmt.Sprint(data.Notes), "60 of the study's 600") {
		t.Errorf("got %+v with notes %q", data.Samples[1], data.Notes)
	}
}

func TestARowWithNoSamplesLeadsToNobodyElses(t *testing.T) {
	b := newBehindNumbers(documentOf(concepts, cultures))
	for concept, want := range map[string]string{"Death": "Death × Japan", "all concepts": "Japan", "Love": ""} {
		got := b.facetsOf(sample.Where(sample.Concept, concept, sample.Culture, "Japan", "words", "river")).String()
		if got != want {
			t.Errorf("%s leads to %q", concept, got)
		}
	}
	elsewhere := sample.Where(sample.Study, "another", sample.Culture, "Japan")
	if _, linked := b.link(chart.Link{Where: elsewhere}); linked || b.facetsOf(elsewhere) != nil {
		t.Error("another study's number leads to this one's samples")
	}
}

func TestHTMLCutsLongTextsToStaySmallAndSaysSo(t *testing.T) {
	doc, story := &Document{}, strings.Repeat("word ", 4000)
	for range 400 {
		doc.Samples = append(doc.Samples, sample.Sample{Status: sample.OK, Text: story})
	}
	doc.Samples[0].Text = "A short one."
	page := written(t, doc, HTML)
	if len(page) > textBudget*1.02 || !strings.Contains(page, "Texts are cut at about") ||
		!strings.Contains(page, `"A short one."`) {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestATableForReadingExplainsItsDashesAndWhatItLeavesOut(t *testing.T) {
	doc := documentOf(concepts, numbered("Culture", 101))
	doc.Figures = nil
	for _, format := range []Format{Markdown, LaTeX, HTML} {
		for _, part := range []string{"of 505 rows", "A dash under diversity: needs 2 samples."} {
			if !strings.Contains(written(t, doc, format), part) {
				t.Errorf("%s lacks %q", format, part)
			}
		}
		got := strings.Count(regexp.MustCompile(`.*\\kill`).ReplaceAllString(writtenTable(t, doc.Tables[0], format), ""), ".333")
		if got != 504 {
			t.Errorf("the table alone, as %s, has %d values", format, got)
		}
	}
}

func TestLaTeXText(t *testing.T) {
	for text, want := range map[string]string{
		`\input{x}`:     `\textbackslash{}input\{x\}`,
		"50% & $5 #1 _": `50\% \& \$5 \#1 \_`,
		"R′ ●":          `R\ensuremath{'} \ensuremath{\bullet}`,
		"^^5c":          `\textasciicircum{}\textasciicircum{}5c`,
		"-.5 ↑*":        `\ensuremath{-}.5 \ensuremath{\uparrow}{*}`,
		"Àkókò ẹ̀":      "\\`{A}k\\'{o}k\\`{o} \\d{\\`{e}}",
		"a समय एक b":    `a \inscript{Devanagari}{समय एक} b`,
		"\x1b[1m🌊":      `{\scriptsize[U+1F30A]}\allowbreak{}`,
	} {
		if got := latexText(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestLaTeXIsASCIIOutsideItsScriptRuns(t *testing.T) {
	text := regexp.MustCompile(`\\inscript\{\w+\}\{[^{}\\]*\}`).ReplaceAllString(written(t,
		documentOf(hostile, hostile), LaTeX), "")
	if i := strings.IndexFunc(text, func(r rune) bool { return r > unicode.MaxASCII }); i >= 0 {
		t.Errorf("pdflatex may stop at %.20q", text[i:])
	}
	if strings.Contains(text, `\input`) || strings.Count(text, `\end{document}`) != 1 || !strings.Contains(text, `\toprule`) {
		t.Error("a sample became a command")
	}
}

func TestLaTeXCompiles(t *testing.T) {
	doc := documentOf(hostile, hostile[:5])
	doc.Figures = slices.Delete(doc.Figures, 2, 3)
	fragments := writtenTable(t, doc.Tables[0], LaTeX) +
		string(drawn(t, doc.Figures[0], LaTeX, FigureOptions{Provenance: &doc.Provenance}))
	files := map[string]string{
		"report": written(t, doc, LaTeX),
		"paper": `\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,array,booktabs,longtable,graphicx,pict2e,xcolor}` +
			"\\begin{document}\n" + fragments + `\end{document}`,
	}
	for _, text := range files {
		textest.Compile(t, text)
	}
}
