package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/table"
)

const mostFigureRows, mostFigureColumns = 60, 24

// figureGrid gives a figure's numbers as a table. A map has none.
func figureGrid(f *figure.Figure) grid {
	g := wholeFigure(f)
	if f.Scatter != nil && !f.Valueless() {
		note := "To see this map, run `troposcope report --figure " + f.Name + " -o map.png`, or write the report as HTML."
		return grid{notes: []string{note}}
	}
	if len(g.rows) > mostFigureRows {
		g.notes = append(g.notes, fmt.Sprintf("These are the first %d of %s.", mostFigureRows, plain.Count(len(g.rows), "row")))
		g.rows = g.rows[:mostFigureRows]
	}
	if len(g.columns) > mostFigureColumns+1 {
		all := plain.Count(len(g.columns)-1, "column")
		g.notes = append(g.notes, fmt.Sprintf("These are the first %d of %s.", mostFigureColumns, all))
		g.dropColumns(mostFigureColumns+1, len(g.columns))
	}
	g.notes = append(g.notes, chart.Footnotes(f)...)
	return g
}

func wholeFigure(f *figure.Figure) (g grid) {
	switch {
	case f.Valueless():
		g.notes = []string{chart.Emptiness(f)}
	case f.Heatmap != nil:
		g = heatmapGrid(f.Heatmap.Upright())
	case f.Intervals != nil:
		g = intervalsGrid(f.Intervals)
	case f.Bars != nil:
		g = barsGrid(f.Bars)
	case f.List != nil:
		g = listGrid(f.List)
	case f.Plane != nil:
		g = planeGrid(f.Plane)
	case f.Atlas != nil:
		g = atlasGrid(f.Atlas)
	}
	return g
}

// FigureText gives a figure's numbers and caveats with tabs between the columns, to paste into a
// spreadsheet or a document. A map has no numbers.
func FigureText(f *figure.Figure) string {
	var text strings.Builder
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = csvText(plain.Line(cell))
			if _, err := strconv.ParseFloat(cell, 64); err == nil {
				cells[i] = cell
			}
		}
		text.WriteString(strings.Join(cells, "\t") + "\n")
	}
	g := wholeFigure(f)
	names := make([]string, len(g.columns))
	for i, column := range g.columns {
		names[i] = column.name
	}
	row(f.Title)
	row(names...)
	for _, r := range g.rows {
		row(r.cells...)
	}
	for _, note := range slices.Concat(g.notes, f.Notes, chart.Footnotes(f)) {
		row(note)
	}
	return text.String()
}

func numericColumns(corner string, names ...string) []gridColumn {
	columns := []gridColumn{{name: corner}}
	for _, name := range names {
		columns = append(columns, gridColumn{name: name, numeric: true})
	}
	return columns
}

func heatmapGrid(h *figure.Heatmap) grid {
	g := grid{columns: numericColumns("", h.Columns...)}
	for i := range g.columns {
		g.columns[i].numeric = g.columns[i].numeric && !h.Words
	}
	for r, name := range h.Rows {
		row := gridRow{cells: []string{name}}
		for c := range h.Columns {
			row.cells = append(row.cells, chart.CellText(h, h.At(r, c)))
		}
		g.rows = append(g.rows, row)
	}
	if h.Scale.Label != "" && !h.Signs && !h.Words {
		g.notes = []string{prose.Stopped("Cells show " + h.Scale.Label)}
	}
	return g
}

func intervalsGrid(in *figure.Intervals) grid {
	g := grid{columns: numericColumns("", cmp.Or(in.Scale.Label, "value"), "95% interval", "n"), notes: guideNotes(in.Guides)}
	for _, row := range in.Rows {
		texts := []string{row.Label, chart.ValueText(&row.Datum), chart.IntervalText(&row.Datum), sampleCount(row.N)}
		g.rows = append(g.rows, gridRow{cells: texts})
	}
	return g.withoutEmptyColumns()
}

func planeGrid(p *figure.Plane) grid {
	g := grid{columns: numericColumns("", "verdict", p.Up.Label, "95% interval", p.Across.Label, "95% interval")}
	g.columns[1].numeric = false
	for i := range p.Spots {
		spot := &p.Spots[i]
		g.rows = append(g.rows, gridRow{cells: []string{
			spot.Name, spot.Across.Label,
			chart.ValueText(&spot.Up), chart.IntervalText(&spot.Up), chart.ValueText(&spot.Across), chart.IntervalText(&spot.Across),
		}})
	}
	return g
}

func sampleCount(n int) string {
	if n == 0 {
		return ""
	}
	return plain.Integer(n)
}

func barsGrid(b *figure.Bars) grid {
	g := grid{columns: numericColumns("")}
	for _, series := range b.Series {
		g.columns = append(g.columns, gridColumn{name: series.Name, numeric: true})
	}
	anyInterval := false
	for c, category := range b.Categories {
		row := gridRow{cells: []string{category}}
		for _, series := range b.Series {
			text := chart.ValueText(&series.Data[c])
			if interval := chart.IntervalText(&series.Data[c]); interval != "" {
				text, anyInterval = text+" ("+interval+")", true
			}
			row.cells = append(row.cells, text)
		}
		g.rows = append(g.rows, row)
	}
	note := "Cells show " + cmp.Or(b.Scale.Label, "values")
	if anyInterval {
		note += ", with 95% intervals in brackets"
	}
	g.notes = append([]string{prose.Stopped(note)}, guideNotes(b.Guides)...)
	return g
}

func guideNotes(guides []figure.Guide) []string {
	var notes []string
	for _, guide := range guides {
		if guide.Label != "" {
			notes = append(notes, fmt.Sprintf("To compare with, %s: %s.", guide.Label, table.Num(guide.Value)))
		}
	}
	return notes
}

func listGrid(l *figure.List) grid {
	const mostEntries, longestLine = 12, 240
	g := grid{columns: append(numericColumns("", cmp.Or(l.Scale.Label, "value")), gridColumn{})}
	for _, entry := range l.Entries[:min(len(l.Entries), mostEntries)] {
		var lines []string
		for _, line := range entry.Lines {
			lines = append(lines, strings.TrimPrefix(line.Label+": "+prose.Clip(line.Text, longestLine), ": "))
		}
		texts := []string{prose.Clip(entry.Title, longestLine), chart.EntryText(&entry.Datum), strings.Join(lines, " · ")}
		g.rows = append(g.rows, gridRow{cells: texts})
	}
	if len(l.Entries) > mostEntries {
		g.notes = []string{fmt.Sprintf("This table has the figure's first %d entries.", mostEntries)}
	}
	return g.withoutEmptyColumns()
}

// atlasGrid lists the cultures of each colour, or else all of them from the highest value down.
func atlasGrid(a *figure.Atlas) grid {
	if a.Legend == nil {
		tiles := slices.SortedStableFunc(slices.Values(a.Tiles), func(x, y figure.Tile) int {
			return cmp.Compare(y.Value.Or(math.Inf(-1)), x.Value.Or(math.Inf(-1)))
		})
		rows := make([]figure.Estimate, len(tiles))
		for i, t := range tiles {
			rows[i] = figure.Estimate{Label: t.Name, Datum: t.Datum}
		}
		return intervalsGrid(&figure.Intervals{Rows: rows, Scale: a.Scale})
	}
	names := make([][]string, len(a.Legend)+1)
	for i := range a.Tiles {
		if t := &a.Tiles[i]; t.Class != "" {
			names[a.KeyOf(t)+1] = append(names[a.KeyOf(t)+1], t.Name)
		}
	}
	g := grid{columns: append(numericColumns("", "cultures"), gridColumn{}, gridColumn{name: "which"})}
	add := func(class, detail string, names []string) {
		if len(names) > 0 {
			g.rows = append(g.rows, gridRow{cells: []string{class, plain.Integer(len(names)), detail, strings.Join(names, ", ")}})
		}
	}
	for i, key := range a.Legend {
		add(key.Class, key.Detail, names[i+1])
	}
	add(a.Others, "", names[0])
	return g.withoutEmptyColumns()
}

func (g grid) withoutEmptyColumns() grid {
	for i := len(g.columns) - 1; i > 0; i-- {
		if !slices.ContainsFunc(g.rows, func(row gridRow) bool { return row.cells[i] != "" }) {
			g.dropColumns(i, i+1)
		}
	}
	return g
}
