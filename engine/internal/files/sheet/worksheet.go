package sheet

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

type worksheet struct {
	book   *workbook
	part   io.Closer
	stream elements
	row    int
	// merges are by their first row, and those that reach the row at hand by their column.
	merges   map[int][]merge
	reaching map[int]merge
}

type storedRow struct {
	Number int          `xml:"r,attr"`
	Cells  []storedCell `xml:"c"`
}

type storedCell struct {
	Place   string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

// richText leaves out the phonetic guides that Japanese workbooks store beside a text.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return unescapeCell(t.Plain + strings.Join(t.Runs, "")) }

// unescapeCell reads the _x000D_ form in which workbooks store control characters.
func unescapeCell(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		out.WriteString(before)
		if !found {
			return clean(strings.ReplaceAll(out.String(), "\r\n", "\n"))
		}
		if len(after) > 4 && after[4] == '_' {
			if code, err := strconv.ParseUint(after[:4], 16, 16); err == nil {
				out.WriteRune(rune(code))
				text = after[5:]
				continue
			}
		}
		out.WriteString("_x")
		text = after
	}
}

func (w *workbook) worksheet(index int) (*worksheet, error) {
	part, err := w.parts[w.paths[index]].Open()
	if err != nil {
		return nil, w.damaged(err)
	}
	return &worksheet{book: w, part: part, stream: newElements(part), reaching: map[int]merge{}}, nil
}

func (s *worksheet) close() { s.part.Close() }

func (s *worksheet) next() (record, error) {
	var row storedRow
	if err := s.stream.next("row", &row); errors.Is(err, io.EOF) {
		return record{}, io.EOF
	} else if err != nil {
		return record{}, s.book.damaged(err)
	}
	s.row = max(s.row+1, row.Number)
	rec, column := record{line: s.row}, -1
	for _, stored := range row.Cells {
		if column = max(column+1, columnOf(stored.Place)); column >= maxColumns {
			return record{}, s.book.reader.errorAt(s.row, "the row has more than the limit of %d columns", maxColumns)
		}
		value, err := s.book.value(stored)
		if err != nil {
			return record{}, s.book.damaged(err)
		}
		if value.text != "" || value.kind == formulaCell {
			rec.cells = append(append(rec.cells, make([]cell, column-len(rec.cells))...), value)
		}
	}
	s.fillMerged(&rec)
	return rec, nil
}

// columnOf reads the letters of a place such as "AB7".
func columnOf(place string) int {
	column := 0
	for i := 0; i < len(place) && place[i] >= 'A' && place[i] <= 'Z' && column <= maxColumns; i++ {
		column = column*26 + int(place[i]-'A') + 1
	}
	return column - 1
}

func (w *workbook) value(c storedCell) (cell, error) {
	switch {
	case c.Type == "inlineStr":
		return cell{text: c.Inline.String()}, nil
	case c.Value == "" && c.Formula != nil && c.Type != "str":
		return cell{kind: formulaCell}, nil
	case c.Value == "":
		return cell{}, nil
	case c.Type == "s":
		i, err := strconv.Atoi(c.Value)
		if err != nil || i < 0 || i >= len(w.texts) {
			return cell{}, fmt.Errorf("cell %s points to a text that is not there", quote(c.Place))
		}
		return cell{text: w.texts[i]}, nil
	case c.Type == "b":
		return cell{text: strconv.FormatBool(c.Value != "0")}, nil
	}
	number, err := strconv.ParseFloat(c.Value, 64)
	const lastDay = 2958465
	switch {
	case err != nil, c.Type != "" && c.Type != "n":
		return cell{text: unescapeCell(c.Value)}, nil
	case c.Style >= 0 && c.Style < len(w.dated) && w.dated[c.Style] && number >= 0 && number <= lastDay:
		return cell{text: w.date(number)}, nil
	}
	return cell{text: strconv.FormatFloat(number, 'f', -1, 64), kind: numberCell}, nil
}

func (w *workbook) date(serial float64) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	days, part := math.Modf(serial)
	moment := epoch.AddDate(0, 0, int(days)).Add(time.Duration(part * float64(24*time.Hour)).Round(time.Second))
	if part == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}
