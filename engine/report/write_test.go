package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/plain"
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
