package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

// page is a format for reading. Its methods take raw text and escape it.
type page interface {
	title(title, byline string)
	section(title string)
	heading(title string)
	paragraph(text string)
	notes(notes []string)
	caveats(notes []string)
	definitions(terms []term)
	quotations(texts []string)
	grid(g grid)
	findings(findings []finding)
	figure(f *figure.Figure, label string)
	table(t *table.Table, label string)
}

type term struct {
	name, meaning string
}

// finding knows the label of the figure that bears it out, if the report has that figure.
type finding struct {
	figure.Finding
	figure string
}

func figureLabel(i int) string { return fmt.Sprintf("Figure %d", i+1) }

func labelledFindings(doc *Document) (findings []finding) {
	for i, f := range doc.Findings {
		findings = append(findings, finding{Finding: f})
		if shown, ok := doc.FigureOfFinding[i]; ok {
			findings[i].figure = figureLabel(shown)
		}
	}
	return findings
}

// compose gives every format for reading the same parts in the same order.
func compose(p page, doc *Document) {
	p.title(reportTitle(doc.Provenance), byline(doc.Provenance))
	p.section("Findings")
	if len(doc.Findings) == 0 {
		p.paragraph("There are no findings yet.")
	} else {
		p.findings(labelledFindings(doc))
		p.notes([]string{"Square brackets hold 95% intervals."})
	}
	p.caveats(doc.Provenance.Notes)

	if len(doc.Figures) > 0 {
		p.section("Figures")
	}
	for i, f := range doc.Figures {
		p.figure(f, figureLabel(i))
	}
	if len(doc.Tables) > 0 {
		p.section("Tables")
		composeTables(p, doc.Tables)
	}
	composeProvenance(p, doc.Provenance)
}

func composeTables(p page, tables []*table.Table) {
	var long, empty, notes []string
	shown := 0
	for _, t := range tables {
		switch {
		case t.Long:
			long = append(long, t.Name)
		case len(t.Rows) == 0 && len(t.Notes) == 0:
			empty = append(empty, t.Name)
		case len(t.Rows) == 0:
			notes = append(notes, fmt.Sprintf("The %s table has no rows. %s", t.Name, strings.Join(t.Notes, " ")))
		default:
			shown++
			p.table(t, fmt.Sprintf("Table %d", shown))
		}
	}
	if len(empty) > 0 {
		notes = append(notes, "Tables with no rows in this study: "+strings.Join(empty, ", ")+".")
	}
	if len(long) > 0 {
		notes = append(notes, "Tables with a row for each sample or item: "+strings.Join(long, ", ")+
			". To get one, run troposcope report --table "+long[0]+" --format csv.")
	}
	if len(notes) > 0 {
		p.heading("Not shown")
		p.notes(notes)
	}
}

// composeTable writes a table for the formats that cannot fold it away.
func composeTable(p page, t *table.Table, label string, mostRows int) {
	p.heading(label + ". " + tableTitle(t) + " (" + t.Name + ")")
	p.paragraph(t.About)
	composeGrid(p, shortGrid(t, mostRows))
}

func composeGrid(p page, g grid) {
	p.grid(g)
	p.notes(g.notes)
	p.definitions(g.meanings())
}

// composeFigure writes a figure's numbers for the formats that hold no drawings.
func composeFigure(p page, f *figure.Figure, label string) {
	p.heading(label + ". " + f.Title)
	p.paragraph(f.Caption)
	g := figureGrid(f)
	p.grid(g)
	p.notes(slices.Concat(g.notes, f.Notes))
}

func tableTitle(t *table.Table) string { return cmp.Or(t.Title, t.Name) }

func evidenceLine(f finding) string {
	if f.figure == "" {
		return f.Evidence()
	}
	return prose.Join(" · ", f.Evidence(), "see "+f.figure)
}

const longestExample = 400
