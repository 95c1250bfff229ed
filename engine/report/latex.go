package report

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/table"
)

const latexPreamble = `% Compiles with pdflatex. With xelatex, other scripts are set too, where a font for them is installed.
\documentclass[10pt,a4paper]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{iftex,array,booktabs,longtable,graphicx,pict2e,xcolor}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern,textcomp}
\else
  \usepackage{fontspec}
\fi
\newcommand{\inscript}[2]{\ifcsname script#1\endcsname{\csname script#1\endcsname
  \ifcsname leftward#1\endcsname\leavevmode\beginR#2\endR\else#2\fi}\else[#1 text]\fi}
\newcommand{\scriptfontfor}[3]{\ifPDFTeX\else\ifcsname script#1\endcsname\else
  \IfFontExistsTF{#3}{\expandafter\newfontfamily\csname script#1\endcsname{#3}[Ligatures=TeX#2]}{}\fi\fi}
\newcommand{\room}[1]{\par\penalty0\ifdim\dimexpr\pagegoal-\pagetotal\relax<#1\baselineskip\newpage\fi}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{2pt}
\setlength{\emergencystretch}{4em}
\ifXeTeX\XeTeXlinebreaklocale "zh"\XeTeXlinebreakskip=0pt plus 1pt
  \TeXXeTstate=1\def\leftwardArabic{}\def\leftwardHebrew{}\fi
`

type latex struct {
	out *bytes.Buffer
}

func writeLaTeXDocument(out *bufio.Writer, doc *Document) {
	var body bytes.Buffer
	compose(latex{&body}, doc)
	out.WriteString(latexPreamble)
	for _, s := range knownScripts() {
		if !bytes.Contains(body.Bytes(), []byte(`\inscript{`+s.name+`}`)) {
			continue
		}
		shaping := ",Script=" + s.name
		if s.name == "CJK" {
			shaping = ""
		}
		for _, font := range s.fonts {
			fmt.Fprintf(out, "\\scriptfontfor{%s}{%s}{%s}\n", s.name, shaping, font)
		}
	}
	fmt.Fprintf(out, "\\begin{document}\n%s\n\\end{document}\n", &body)
}

// writeLaTeXTable writes a table for someone else's document: a float if it fits a page.
func writeLaTeXTable(out *bufio.Writer, t *table.Table) {
	const mostFloatingRows = 40
	var body bytes.Buffer
	g := wholeGrid(t)
	caption := latexText(strings.TrimSpace(prose.Stopped(tableTitle(t)) + " " + t.About))
	before, environment, after := "\\noindent %s\n", "longtable", ""
	if len(g.rows) <= mostFloatingRows {
		before, environment, after = "\\begin{table}\n\\centering\n\\caption[]{%s}\n", "tabular", "\\end{table}\n"
	}
	fmt.Fprintf(&body, before, caption)
	writeTabular(&body, g, environment)
	latex{&body}.notes(g.notes)
	body.WriteString(after)
	writeLaTeXFragment(out, "array,booktabs,longtable", &body)
}

func (l latex) title(title, byline string) {
	fmt.Fprintf(l.out, "{\\LARGE\\bfseries\\raggedright %s\\par}\n\\medskip\n%s\n", latexText(title), latexText(byline))
}

func (l latex) section(title string) {
	fmt.Fprintf(l.out, "\n\\room{24}\\section*{%s}\n", latexText(title))
}

func (l latex) heading(title string) {
	if tail := l.out.Bytes(); !bytes.Contains(tail[bytes.LastIndexByte(tail[:len(tail)-1], '\n'):], []byte(`\section*`)) {
		l.out.WriteString("\n\\room{13}")
	}
	fmt.Fprintf(l.out, "\\subsubsection*{%s}\n", latexText(title))
}

func (l latex) paragraph(text string) {
	if text != "" {
		fmt.Fprintf(l.out, "%s\\par\n", latexText(text))
	}
}

func (l latex) summary(sentences []figure.Finding) {
	l.out.WriteString("\\section*{Summary}\n\\begin{itemize}\\large\n")
	for _, s := range sentences {
		fmt.Fprintf(l.out, "\\item{}%s\n", latexText(s.Text))
	}
	l.out.WriteString("\\end{itemize}\n")
}

func (l latex) notes(notes []string) {
	if len(notes) > 0 {
		fmt.Fprintf(l.out, "\\par\\smallskip{\\footnotesize\\raggedright %s\\par}\n", latexText(strings.Join(notes, " ")))
	}
}

func (l latex) definitions(terms []term) {
	if len(terms) == 0 {
		return
	}
	l.out.WriteString("{\\footnotesize\\raggedright\\setlength{\\parskip}{0pt}\\smallskip\n")
	for _, t := range terms {
		fmt.Fprintf(l.out, "\\hangindent=1em\\textbf{%s}\\enspace %s\\par\n", latexText(t.name), latexText(t.meaning))
	}
	l.out.WriteString("}\n")
}

func (l latex) caveats(notes []string) { l.notes(notes) }

func (l latex) quotations(texts []string) {
	l.out.WriteString("\\begin{itemize}\\footnotesize\\setlength{\\parskip}{0pt}\n")
	for _, text := range texts {
		l.out.WriteString("\\item{}")
		for line := range strings.Lines(plain.Text(text)) {
			fmt.Fprintf(l.out, "\\leavevmode{}%s\\par\n", latexText(line))
		}
	}
	l.out.WriteString("\\end{itemize}\n")
}

func (l latex) findings(findings []finding) {
	l.out.WriteString("\\begin{enumerate}\n")
	for _, f := range findings {
		weight := ""
		if f.Supported {
			weight = `\bfseries `
		}
		fmt.Fprintf(l.out, "\\item {%s%s}\n", weight, latexText(f.Text))
		if line := evidenceLine(f); line != "" {
			fmt.Fprintf(l.out, "\\newline{\\small %s}\n", latexText(line))
		}
		if f.Example != "" {
			fmt.Fprintf(l.out, "\\newline{\\small\\itshape %s}\n", latexText("“"+prose.Clip(f.Example, longestExample)+"”"))
		}
	}
	l.out.WriteString("\\end{enumerate}\n")
}

// figure draws all but lists of words alone, which TeX sets better as tables.
func (l latex) figure(f *figure.Figure, label string) {
	if f.List != nil && !slices.ContainsFunc(f.List.Entries, func(e figure.Entry) bool { return e.Sketch != nil }) {
		composeFigure(l, f, label)
		return
	}
	drawing := chart.Draw(f, chart.Options{Bare: true, Extent: chart.Brief})
	l.out.WriteString("\\par\\bigskip\\begin{minipage}{\\linewidth}\\raggedright\n")
	fmt.Fprintf(l.out, "\\textbf{%s}\\par\\smallskip\n", latexText(label+". "+f.Title))
	l.paragraph(f.Caption)
	l.picture(drawing)
	l.notes(drawing.Notes)
	l.out.WriteString("\\end{minipage}\\par\n")
}

// picture fits a drawing to the line, or to the page if it is tall.
func (l latex) picture(d *chart.Drawing) {
	const fullWidth, tallest = 732, 1.15
	width := min(1, d.Width()/fullWidth, tallest*d.Width()/d.Height())
	fmt.Fprintf(l.out, "\\medskip\\resizebox{%.3f\\linewidth}{!}{%s}\\par\n", width, d.TeX(latexLabel))
}

// latexLabel keeps the spaces at the ends of a part of a line.
func latexLabel(text string) string {
	trimmed := strings.TrimSpace(text)
	before, after, _ := strings.Cut(text, trimmed)
	return before + latexText(trimmed) + after
}

// writeLaTeXFigure writes a float for someone else's document.
func writeLaTeXFigure(w io.Writer, f *figure.Figure, bare bool, description string) error {
	var body bytes.Buffer
	drawing := chart.Draw(f, chart.Options{Bare: true, Extent: chart.Brief})
	if bare {
		latex{&body}.picture(drawing)
	} else {
		body.WriteString("\\begin{figure}\n\\centering\n")
		latex{&body}.picture(drawing)
		fmt.Fprintf(&body, "\\caption[]{%s}\n", latexText(strings.TrimSpace(prose.Stopped(f.Title)+" "+f.Caption)))
		latex{&body}.notes(drawing.Notes)
		body.WriteString("\\end{figure}\n")
	}
	out := bufio.NewWriter(w)
	writeLaTeXFragment(out, "graphicx,pict2e,xcolor", &body)
	for line := range strings.Lines(plain.Text(description) + "\n") {
		out.WriteString("% " + line)
	}
	return out.Flush()
}

func writeLaTeXFragment(out *bufio.Writer, packages string, body *bytes.Buffer) {
	fmt.Fprintf(out, "%% Needs \\usepackage{%s}, and with pdflatex \\usepackage[T1]{fontenc}.\n", packages)
	if bytes.Contains(body.Bytes(), []byte(`\inscript{`)) {
		out.WriteString(`\providecommand{\inscript}[2]{\ifdefined\Umathchar#2\else[#1 text]\fi}` + "\n")
	}
	out.Write(body.Bytes())
}

func (l latex) table(t *table.Table, label string) {
	const mostRows = 100
	composeTable(l, t, label, mostRows)
}

func (l latex) grid(g grid) {
	const mostUnbrokenRows = 6
	if len(g.rows) <= mostUnbrokenRows {
		writeTabular(l.out, g, "tabular")
	} else {
		writeTabular(l.out, g, "longtable")
	}
}
