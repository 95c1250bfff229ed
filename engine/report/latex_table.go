package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
)

// Widths are counted in characters of the tables' small type, on a line of the report's page.
const (
	lineCharacters = 112
	columnGap      = 2
	// Text longer than this may wrap, but its column is never made narrower.
	wrappedCharacters = 16
)

// writeTabular sets a grid with booktabs. One too wide for the page is set in several parts, each
// with the first columns again.
func writeTabular(out *bytes.Buffer, g grid, environment string) {
	const longestCell = 1500
	widths := columnWidths(g)
	for _, part := range partColumns(g, widths) {
		out.WriteString("\\par{\\footnotesize\\setlength{\\tabcolsep}{4pt}\n")
		fmt.Fprintf(out, "\\begin{%s}{@{}%s@{}}\n", environment, columnSpec(g, widths, part))
		writeRow := func(end string, text func(column int) string) {
			cells := make([]string, len(part))
			for i, column := range part {
				cells[i] = latexText(prose.Clip(text(column), longestCell))
			}
			fmt.Fprintf(out, "{}%s %s\n", strings.Join(cells, " & "), end)
		}
		if environment == "longtable" {
			// An unprinted row of the longest cells aligns the names with their columns in TeX's first run.
			writeRow(`\kill`, func(column int) string { return widths[column].longest })
		}
		out.WriteString("\\toprule\n")
		writeRow(`\\`, func(column int) string { return g.columns[column].name })
		out.WriteString("\\midrule\n")
		if environment == "longtable" {
			out.WriteString("\\endhead\n")
		}
		for _, row := range g.rows {
			writeRow(`\\`, func(column int) string { return row.cells[column] })
		}
		fmt.Fprintf(out, "\\bottomrule\n\\end{%s}\\par}\n", environment)
	}
}

// columnWidth is what a column would like, and the least that it can do with.
type columnWidth struct {
	natural, least int
	// uneven is set where a few cells are longer than natural, and must wrap.
	uneven  bool
	longest string
}

func columnWidths(g grid) []columnWidth {
	widths := make([]columnWidth, len(g.columns))
	for i, column := range g.columns {
		lengths, w := []int{1}, &widths[i]
		cells := 1
		for _, row := range g.rows {
			length := uniseg.StringWidth(plain.Line(row.cells[i]))
			if lengths = append(lengths, length); length >= cells {
				cells, w.longest = length, row.cells[i]
			}
		}
		slices.Sort(lengths)
		if usual := lengths[len(lengths)*4/5]; !column.numeric && cells > wrappedCharacters*3/2 && usual < cells {
			cells, w.uneven = max(usual, wrappedCharacters), true
		}
		w.natural = max(cells, uniseg.StringWidth(column.name))
		w.least = min(w.natural, wrappedCharacters)
		if column.numeric {
			w.least = max(w.least, cells)
		} else if cells > 4*wrappedCharacters {
			w.least = 2 * wrappedCharacters
		}
	}
	return widths
}

func partColumns(g grid, widths []columnWidth) (parts [][]int) {
	var keys, part []int
	keyWidth, used := 0, 0
	for i, column := range g.columns {
		need := widths[i].least + columnGap
		if used+need > lineCharacters+columnGap && len(part) > len(keys) {
			parts, part, used = append(parts, part), slices.Clone(keys), keyWidth
		}
		if !column.numeric && i == len(keys) && keyWidth+need <= lineCharacters/2 {
			keys, keyWidth = append(keys, i), keyWidth+need
		}
		part, used = append(part, i), used+need
	}
	if len(part) > 0 {
		parts = append(parts, part)
	}
	return parts
}

// columnSpec shares the spare width among the columns that want more, the modest ones first.
func columnSpec(g grid, widths []columnWidth, part []int) string {
	spare := lineCharacters + columnGap
	for _, i := range part {
		spare -= widths[i].least + columnGap
	}
	wants := func(i int) int { return widths[i].natural - widths[i].least }
	given := map[int]int{}
	for n, i := range slices.SortedStableFunc(slices.Values(part), func(a, b int) int { return wants(a) - wants(b) }) {
		given[i] = max(0, min(wants(i), spare/(len(part)-n)))
		spare -= given[i]
	}
	var spec strings.Builder
	for _, i := range part {
		whole, share := given[i] == wants(i) && !widths[i].uneven, float64(widths[i].least+given[i])/lineCharacters
		switch numeric := g.columns[i].numeric; {
		case whole && numeric:
			spec.WriteString("r")
		case whole:
			spec.WriteString("l")
		case numeric:
			fmt.Fprintf(&spec, `>{\raggedleft\arraybackslash}p{%.3f\linewidth}`, share)
		default:
			fmt.Fprintf(&spec, `>{\raggedright\arraybackslash}p{%.3f\linewidth}`, share)
		}
	}
	return spec.String()
}
