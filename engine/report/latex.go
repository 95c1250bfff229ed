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
\renewcommand{\topfraction}{.9}\renewcommand{\bottomfraction}{.9}\renewcommand{\floatpagefraction}{.85}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{2pt}
\setlength{\emergencystretch}{4em}
\ifXeTeX\XeTeXlinebreaklocale "zh"\XeTeXlinebreakskip=0pt plus 1pt
  \TeXXeTstate=1\def\leftwardArabic{}\def\leftwardHebrew{}\fi
`

type latex struct {
	out    *bytes.Buffer
	extent chart.Extent
}

// latexPart escapes a part of a line.
var latexPart = keepingSpaces(latexText)

// latexSentence is latexText for a sentence that may name a command.
func latexSentence(text string) string {
	code := func(command string) string { return `\texttt{` + latexText(command) + `}` }
	return withCode(text, latexPart, code)
}

func writeLaTeXDocument(out *bufio.Writer, doc *Document) {
	var body bytes.Buffer
	compose(latex{&body, extentOf(doc)}, doc)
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
	latex{out: &body}.notes(g.notes)
	body.WriteString(after)
	writeLaTeXFragment(out, "array,booktabs,longtable", &body)
}

func (l latex) title(title, byline string) {
	fmt.Fprintf(l.out, "{\\LARGE\\bfseries\\raggedright %s\\par}\n\\medskip\n%s\\par\n", latexText(title), latexText(byline))
}

func (l latex) section(title string) {
	fmt.Fprintf(l.out, "\n\\room{10}\\section*{%s}\n", latexText(title))
}

func (l latex) heading(title string) {
	if tail := l.out.Bytes(); !bytes.Contains(tail[bytes.LastIndexByte(tail[:len(tail)-1], '\n'):], []byte(`\section*`)) {
		l.out.WriteString("\n\\room{8}")
	}
	fmt.Fprintf(l.out, "\\subsubsection*{%s}\n", latexText(title))
}

func (l latex) paragraph(text string) {
	if text != "" {
		fmt.Fprintf(l.out, "%s\\par\n", latexSentence(text))
	}
}

func (l latex) summary(sentences []figure.Finding) {
	l.out.WriteString("\\section*{Summary}\n\\begin{itemize}\n")
	for _, s := range sentences {
		fmt.Fprintf(l.out, "\\item{}%s\n", latexSentence(s.Text))
	}
	l.out.WriteString("\\end{itemize}\n")
}

func (l latex) notes(notes []string) {
	if len(notes) > 0 {
		fmt.Fprintf(l.out, "\\par\\smallskip{\\footnotesize\\raggedright %s\\par}\n", latexSentence(strings.Join(notes, " ")))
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

func (l latex) prompts(texts []string) {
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

func (l latex) claims(claims []figure.Finding) {
	for _, f := range claims {
		weight := ""
		if f.Supported {
			weight = `\bfseries `
		}
		fmt.Fprintf(l.out, "{\\raggedright{%s%s}", weight, latexSentence(f.Text))
		if line := f.Evidence(); line != "" {
			fmt.Fprintf(l.out, "\\\\*{\\footnotesize %s}", latexText(line))
		}
		l.out.WriteString("\\par}\n")
	}
}

func (l latex) quotes(quotes []Quote) {
	strong := func(text string) string { return `\textbf{` + latexPart(text) + `}` }
	for _, q := range quotes {
		fmt.Fprintf(l.out, "{\\small\\raggedright\\leftskip=1.5em{\\itshape ``%s''} {\\footnotesize(%s)}\\par}\n",
			withMarks(q.Line, latexPart, strong), latexText(q.attribution()))
	}
}

// figure sets a list of words alone as a table in the full report, which has room for more of it that way.
func (l latex) figure(plate Plate, label string) {
	sketched := func(e figure.Entry) bool { return e.Sketch != nil }
	if list := plate.Panels[0].Figure.List; list != nil && l.extent == chart.Brief && !slices.ContainsFunc(list.Entries, sketched) {
		composeFigure(l, plate, label)
		return
	}
	// A short report lets its figures float, so that no page is left half empty.
	begin, end := "\\par\\bigskip\\begin{minipage}{\\linewidth}", "\\end{minipage}\\par"
	if l.extent == chart.Briefest {
		l.notes([]string{"See " + label + "."})
		begin, end = "\\begin{figure}[!htbp]\\small", "\\end{figure}"
	}
	fmt.Fprintf(l.out, "%s\\raggedright\n\\textbf{%s}\\par\\smallskip\n", begin, latexText(label+". "+plate.Title))
	l.paragraph(plate.Caption)
	drawings, notes := plate.draw(l.extent, plate.paired())
	l.panels(plate, drawings)
	l.notes(notes)
	l.out.WriteString(end + "\n")
}

// A drawing as wide as fullWidth fills the line, and a figure may be so many lines' widths tall.
const fullWidth, tallestFigure = 760, 1.15

// panels sets drawings at one scale, small enough that all fit a page.
func (l latex) panels(plate Plate, drawings []*chart.Drawing) {
	across := 1
	if plate.paired() {
		across = 2
	}
	height := 0.0
	for row := range slices.Chunk(drawings, across) {
		height += max(row[0].Height(), row[len(row)-1].Height())
	}
	scale := min(1.0/fullWidth, tallestFigure/height) * float64(across) / 0.98
	for i, d := range drawings {
		fmt.Fprintf(l.out, "\\begin{minipage}[t]{%.2f\\linewidth}\\vspace{4pt}", 0.98/float64(across))
		if name := plate.Panels[i].Name; name != "" {
			fmt.Fprintf(l.out, "{\\footnotesize\\bfseries %s\\par}", latexText(name))
		}
		l.picture(d, scale)
		l.out.WriteString("\\end{minipage}\\hfill\n")
		if (i+1)%across == 0 {
			l.out.WriteString("\\par\n")
		}
	}
}

// picture sets a drawing at a scale, which is the share of the line that one of its pixels takes.
func (l latex) picture(d *chart.Drawing, scale float64) {
	fmt.Fprintf(l.out, "\\resizebox{%.3f\\linewidth}{!}{%s}\\par\n", min(1, scale*d.Width()), d.TeX(latexPart))
}

// writeLaTeXFigure writes a float for someone else's document.
func writeLaTeXFigure(w io.Writer, f *figure.Figure, bare bool, description string) error {
	var body bytes.Buffer
	drawing := chart.Draw(f, chart.Options{Bare: true, Extent: chart.Brief})
	scale := min(1.0/fullWidth, tallestFigure/drawing.Height())
	if bare {
		latex{out: &body}.picture(drawing, scale)
	} else {
		body.WriteString("\\begin{figure}\n\\centering\n")
		latex{out: &body}.picture(drawing, scale)
		fmt.Fprintf(&body, "\\caption[]{%s}\n", latexText(strings.TrimSpace(prose.Stopped(f.Title)+" "+f.Caption)))
		latex{out: &body}.notes(drawing.Notes)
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
