package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/textest"
)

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
	scriptRun := regexp.MustCompile(`\\inscript\{\w+\}\{[^{}\\]*\}`)
	text := scriptRun.ReplaceAllString(written(t, documentOf(hostile, hostile), LaTeX), "")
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
