package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/table"
)

// frontPage is a format that can hold a report's opening. Its methods take raw text and escape it.
type frontPage interface {
	title(title, byline string)
	section(title string)
	paragraph(text string)
	summary(sentences []figure.Finding)
	caveats(notes []string)
	figure(plate Plate, label string)
}

// page is a format that can hold a whole report.
type page interface {
	frontPage
	heading(title string)
	notes(notes []string)
	definitions(terms []term)
	prompts(texts []string)
	claims(claims []figure.Finding)
	quotes(quotes []Quote)
	grid(g grid)
	findings(findings []finding)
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

// extentOf says how much of a large figure a document draws.
func extentOf(doc *Document) chart.Extent {
	if doc.Short != nil {
		return chart.Briefest
	}
	return chart.Brief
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
	if doc.Short != nil {
		composeShort(p, doc)
		return
	}
	composeOpening(p, doc)
	if len(doc.Findings) > 0 {
		p.section("Findings")
		p.findings(labelledFindings(doc))
		p.notes([]string{"Square brackets hold 95% intervals."})
	}
	composeFigures(p, doc, doc.Leading, len(doc.Figures), "Figures")
	if len(doc.Tables) > 0 {
		p.section("Tables")
		composeTables(p, doc.Tables)
	}
	composeResults(p, doc, doc.Findings)
	composeProvenance(p, doc.Provenance, fullQuoting)
	composeMethods(p, doc.Provenance)
}

// composeOpening writes what a reader with no statistics needs.
func composeOpening(p frontPage, doc *Document) {
	if doc.Title == "" {
		p.title(cmp.Or(doc.Intro.Question, studyName(doc.Provenance)), byline(doc.Provenance))
		p.paragraph(doc.Intro.Asked)
	} else {
		p.title(doc.Title, doc.Byline)
	}
	if len(doc.Summary) > 0 {
		p.summary(doc.Summary)
	} else if len(doc.Findings) == 0 && (doc.Short == nil || len(doc.Short.Claims()) == 0) {
		p.paragraph("There are no findings yet.")
	}
	composeFigures(p, doc, 0, doc.Leading, "")
	p.caveats(doc.Provenance.Notes)
}

// composeFigures opens a section for each question, and for figures with none if it has a name for that.
func composeFigures(p frontPage, doc *Document, from, to int, otherwise string) {
	open := ""
	for i := from; i < min(to, len(doc.Figures)); i++ {
		if question := cmp.Or(doc.Figures[i].Question, otherwise); question != open && question != "" {
			open = question
			p.section(question)
		}
		p.figure(plateOf(doc.Figures[i]), figureLabel(i))
	}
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
			". To get one, run `troposcope report --table "+long[0]+" --format csv`.")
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
func composeFigure(p page, plate Plate, label string) {
	p.heading(label + ". " + plate.Title)
	p.paragraph(plate.Caption)
	grids, notes := plate.grids()
	for _, g := range grids {
		p.grid(g)
	}
	p.notes(notes)
}

func tableTitle(t *table.Table) string { return cmp.Or(t.Title, t.Name) }

func evidenceLine(f finding) string {
	if f.figure == "" {
		return f.Evidence()
	}
	return prose.Join(" · ", f.Evidence(), "see "+f.figure)
}

const longestExample = 400
