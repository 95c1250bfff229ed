package report

import (
	"bufio"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/table"
)

// writeCSVDocument sets the tables one under another, each under its name, for a spreadsheet.
func writeCSVDocument(out *bufio.Writer, doc *Document) {
	summary := table.Of(table.Info{Name: "summary"}, summaryRows(doc))
	findings := table.Of(table.Info{Name: "findings"}, findingRows(doc))
	for i, t := range slices.Concat([]*table.Table{summary, findings}, doc.Tables, []*table.Table{provenanceTable(doc)}) {
		if i > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(csvText(t.Name) + "\n")
		writeCSVTable(out, t)
	}
}

func provenanceTable(doc *Document) *table.Table {
	type row struct {
		Name  string `col:"name"`
		Value string `col:"value"`
	}
	p := doc.Provenance
	rows := []row{{"Study", p.Study}, {"Kind", p.Kind}}
	tallies := tallyGrid(p.Models)
	for _, tally := range tallies.rows {
		for i := 1; i < len(tally.cells); i++ {
			rows = append(rows, row{tally.cells[0] + " " + tallies.columns[i].name, strings.ReplaceAll(tally.cells[i], ",", "")})
		}
	}
	for _, fact := range facts(p, fullQuoting) {
		rows = append(rows, row{fact.name, fact.meaning})
	}
	add := func(name string, values ...string) {
		for _, value := range values {
			rows = append(rows, row{name, value})
		}
	}
	add("Prompts", strconv.Itoa(p.PromptCount))
	add("Prompt", p.Prompts...)
	add("Methods", p.Methods)
	add("Results", resultsParagraph(doc, doc.Findings))
	add("Note", p.Notes...)
	for _, t := range doc.Tables {
		add("Note on "+t.Name, t.Notes...)
	}
	return table.Of(table.Info{Name: "provenance"}, rows)
}

func writeCSVTable(out *bufio.Writer, t *table.Table) {
	cells := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		cells[i] = csvText(column.Name)
	}
	out.WriteString(strings.Join(cells, ",") + "\n")
	for _, row := range t.Rows {
		for i, column := range t.Columns {
			switch column.Kind {
			case table.Text:
				cells[i] = csvText(row[i].Text)
			case table.Flag:
				// R reads TRUE as a logical value, and true as a text.
				cells[i] = strings.ToUpper(exact(column.Kind, row[i].Number, ""))
			default:
				cells[i] = exact(column.Kind, row[i].Number, "")
			}
		}
		out.WriteString(strings.Join(cells, ",") + "\n")
	}
}

// csvText also quotes semicolons and tabs, at which some spreadsheets would start a new cell.
func csvText(text string) string {
	text = sheet.Defuse(text)
	if strings.ContainsAny(text, ",;\t\"\r\n") || strings.TrimSpace(text) != text {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// exact writes a number with every digit that it has.
func exact(kind table.Kind, n table.Number, undefined string) string {
	size := math.Abs(n.Value)
	switch {
	case !n.Defined, math.IsNaN(size), math.IsInf(size, 0):
		return undefined
	case kind == table.Flag:
		return strconv.FormatBool(n.Value != 0)
	case size == 0:
		return "0"
	case size < 1e-6, size >= 1e21:
		return strconv.FormatFloat(n.Value, 'e', -1, 64)
	}
	return strconv.FormatFloat(n.Value, 'f', -1, 64)
}
