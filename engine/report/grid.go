package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// grid is a table rounded for reading.
type grid struct {
	columns []gridColumn
	rows    []gridRow
	notes   []string
}

type gridColumn struct {
	name, about string
	numeric     bool
}

type gridRow struct {
	cells []string
	// where holds what might select the samples behind the row.
	where sample.Facets
}

func (g grid) meanings() []term {
	var terms []term
	for _, column := range g.columns {
		if column.about != "" {
			terms = append(terms, term{column.name, column.about})
		}
	}
	return terms
}

func (g *grid) dropColumns(from, to int) {
	g.columns = slices.Delete(g.columns, from, to)
	for r := range g.rows {
		g.rows[r].cells = slices.Delete(g.rows[r].cells, from, to)
	}
}

// nameColumn is the one that names the rows best: of the texts before the first number, that with the most values.
func (g grid) nameColumn() (best int) {
	const mostKeys = 3
	most := 0
	for i := 0; i < min(len(g.columns), mostKeys) && !g.columns[i].numeric; i++ {
		values := map[string]bool{}
		for _, row := range g.rows {
			values[row.cells[i]] = true
		}
		if len(values) > most {
			best, most = i, len(values)
		}
	}
	return best
}

// addFirstColumn adds one that has the same text in every row.
func (g *grid) addFirstColumn(name, text string) {
	g.columns = slices.Insert(g.columns, 0, gridColumn{name: name})
	for r := range g.rows {
		g.rows[r].cells = slices.Insert(g.rows[r].cells, 0, text)
	}
}

func wholeGrid(t *table.Table) grid {
	g := roundedGrid(t.Columns, t.Rows)
	g.notes = append(g.notes, t.Notes...)
	return g
}

// shortGrid keeps the first rows and the start of long texts, and moves a text column that never
// varies into a note.
func shortGrid(t *table.Table, mostRows int) grid {
	const longestCell, longestShared = 240, 80
	g := roundedGrid(t.Columns, t.Rows[:min(len(t.Rows), mostRows)])
	var shared []string
	for i := len(t.Columns) - 1; i >= 0 && len(t.Rows) > 1; i-- {
		first := t.Rows[0][i].Text
		varies := slices.ContainsFunc(t.Rows, func(row []table.Value) bool { return row[i].Text != first })
		if t.Columns[i].Kind != table.Text || varies || len(first) > longestShared {
			continue
		}
		if first != "" {
			shared = slices.Insert(shared, 0, t.Columns[i].Name+" is "+first)
		}
		g.dropColumns(i, i+1)
	}
	for _, row := range g.rows {
		for i, text := range row.cells {
			row.cells[i] = prose.Clip(text, longestCell)
		}
	}
	if len(shared) > 0 {
		g.notes = slices.Insert(g.notes, 0, prose.Stopped("In every row, "+strings.Join(shared, "; ")))
	}
	if len(g.rows) < len(t.Rows) {
		const note = "These are the first %s of %s. For all of them, run `troposcope report --table %s`."
		g.notes = slices.Insert(g.notes, 0, fmt.Sprintf(note, plain.Integer(len(g.rows)), plain.Count(len(t.Rows), "row"), t.Name))
	}
	g.notes = append(g.notes, t.Notes...)
	return g
}

func roundedGrid(columns []table.Column, rows [][]table.Value) grid {
	var g grid
	for _, column := range columns {
		g.columns = append(g.columns, gridColumn{column.Name, column.About, column.Kind != table.Text})
	}
	var reasons []string
	places := map[string][]string{} // the columns in which each reason leaves a dash
	for _, values := range rows {
		row := gridRow{cells: make([]string, len(columns))}
		for i, column := range columns {
			row.cells[i] = column.Format(values[i])
			if column.Kind == table.Text {
				row.where = append(row.where, sample.Facet{Name: column.Name, Value: values[i].Text})
			} else if why := values[i].Why; !values[i].Defined && why != "" && !slices.Contains(places[why], column.Name) {
				if places[why] = append(places[why], column.Name); len(places[why]) == 1 {
					reasons = append(reasons, why)
				}
			}
		}
		g.rows = append(g.rows, row)
	}
	const mostReasons = 8
	for _, why := range reasons[:min(len(reasons), mostReasons)] {
		g.notes = append(g.notes, prose.Stopped("A dash under "+strings.Join(places[why], ", ")+": "+why))
	}
	if len(reasons) > mostReasons {
		g.notes = append(g.notes, "There are more such reasons than fit here.")
	}
	return g
}
