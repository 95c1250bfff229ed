package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// merge is a cell that spans rows. A workbook stores its value only in the first.
type merge struct {
	column, lastRow int
	value           cell
}

// readMerges lists a worksheet's merged cells by their first row. They stand after the rows, so this
// is a pass of its own, which looks at bytes since parsing the XML twice would double the time.
func (w *workbook) readMerges(index int) (map[int][]merge, error) {
	part, err := w.parts[w.paths[index]].Open()
	if err != nil {
		return nil, w.damaged(err)
	}
	defer part.Close()
	const mostMerges = 1 << 20
	merges := map[int][]merge{}
	for in := bufio.NewReader(part); len(merges) < mostMerges; {
		tag, err := in.ReadSlice('<')
		name, rest, _ := bytes.Cut(tag[:min(len(tag), 64)], []byte(` ref="`))
		if bytes.HasSuffix(name, []byte("mergeCell")) && bytes.IndexByte(name, '>') < 0 {
			span, _, _ := strings.Cut(string(rest), `"`)
			from, to, _ := strings.Cut(span, ":")
			if first, last := rowOf(from), rowOf(to); last > first && columnOf(from) >= 0 && columnOf(from) < maxColumns && len(merges[first]) < maxColumns {
				merges[first] = append(merges[first], merge{column: columnOf(from), lastRow: last})
			}
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break // The pass over the rows reports a damaged part.
		}
	}
	return merges, nil
}

func rowOf(place string) int {
	row, _ := strconv.Atoi(strings.TrimLeft(place, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	return row
}

// fillMerged gives a row the values of the cells that reach down into it.
func (s *worksheet) fillMerged(rec *record) {
	for column, m := range s.reaching {
		if m.lastRow < rec.line {
			delete(s.reaching, column)
		} else if len(rec.cells) > 0 {
			rec.cells = append(rec.cells, make([]cell, max(0, column+1-len(rec.cells)))...)
			rec.cells[column] = m.value
		}
	}
	for _, m := range s.merges[rec.line] {
		if m.column < len(rec.cells) {
			m.value = rec.cells[m.column]
			s.reaching[m.column] = m
		}
	}
}
