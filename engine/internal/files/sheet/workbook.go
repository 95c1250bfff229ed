package sheet

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

type workbook struct{ *excelize.File }

func (r *Reader) startWorkbook(data []byte) error {
	options := excelize.Options{RawCellValue: true, UnzipXMLSizeLimit: maxUnpackedBytes}
	file, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return r.damaged("workbook", err)
	}
	r.format, r.closers = "xlsx", append(r.closers, file.Close)
	r.saved = workbook{file}.saved()
	names := slices.DeleteFunc(file.GetSheetList(), func(name string) bool {
		shown, _ := file.GetSheetVisible(name)
		return !shown && name != r.options.Sheet
	})
	chosen, err := r.choose("sheet", names, func(i int) []string {
		if head := readHead(r.worksheet(workbook{file}, names[i]), headerSearch).head; len(head) > 0 {
			return head[r.options.headerIndex(head)].texts()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.startGrid(r.worksheet(workbook{file}, names[chosen]), false)
}

// saved is zero unless the workbook has been changed since it was made.
func (w workbook) saved() time.Time {
	about, err := w.GetDocProps()
	if err != nil || about.Modified == about.Created {
		return time.Time{}
	}
	modified, _ := time.Parse(time.RFC3339, about.Modified)
	return modified
}

func (o *origin) worksheet(w workbook, name string) source {
	rows, err := w.Rows(name)
	if err != nil {
		return func() (record, error) { return record{}, o.damaged("workbook", err) }
	}
	merged, err := w.mergedCells(name)
	if err != nil {
		return func() (record, error) { return record{}, o.damaged("workbook", err) }
	}
	number := 0
	return func() (record, error) {
		if !rows.Next() {
			return record{}, io.EOF
		}
		texts, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return record{}, o.damaged("workbook", err)
		}
		number++
		cells := make([]cell, len(texts))
		for i, text := range texts {
			cells[i] = w.cell(name, i+1, number, text)
		}
		return record{number, merged.fill(number, cells)}, nil
	}
}

// mergedCells repeats a cell that is merged over several rows, since only the first of them stores it.
type mergedCells struct {
	lastRow map[position]int
	// open holds, by column, the latest merged cell.
	open map[int]mergedCell
}

type position struct{ column, row int }

type mergedCell struct {
	cell
	lastRow int
}

func (w workbook) mergedCells(sheet string) (*mergedCells, error) {
	merges, err := w.GetMergeCells(sheet)
	m := &mergedCells{lastRow: map[position]int{}, open: map[int]mergedCell{}}
	for _, merge := range merges {
		column, first, _ := excelize.CellNameToCoordinates(merge.GetStartAxis())
		_, last, _ := excelize.CellNameToCoordinates(merge.GetEndAxis())
		m.lastRow[position{column - 1, first}] = last
	}
	return m, err
}

func (m *mergedCells) fill(row int, cells []cell) []cell {
	if len(cells) == 0 {
		return cells
	}
	for column, c := range cells {
		if last := m.lastRow[position{column, row}]; last > row {
			m.open[column] = mergedCell{c, last}
		}
	}
	for column, merged := range m.open {
		if merged.lastRow >= row {
			cells = append(cells, make([]cell, max(0, column+1-len(cells)))...)
			cells[column] = merged.cell
		}
	}
	return cells
}

// showsDate finds a year or a day in a number format, outside its quotes and brackets.
var showsDate = regexp.MustCompile(`^(?:"[^"]*"|\[[^\]]*\]|\\.|[^"\[\\])*[ydYD]`)

// cell looks up what a stored value leaves open. The lookups cannot fail once the sheet has loaded.
func (w workbook) cell(sheet string, column, row int, text string) cell {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil && text != "" {
		return cell{text: Clean(text)}
	}
	place, _ := excelize.CoordinatesToCellName(column, row)
	switch kind, _ := w.GetCellType(sheet, place); {
	case kind == excelize.CellTypeBool:
		return cell{text: strconv.FormatBool(number != 0)}
	case kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber:
		return cell{text: text}
	case text == "":
		if formula, _ := w.GetCellFormula(sheet, place); formula != "" {
			return cell{kind: formulaCell}
		}
		return cell{}
	}
	if w.isDate(sheet, place) {
		book, _ := w.GetWorkbookProps()
		if date, err := excelize.ExcelDateToTime(number, book.Date1904 != nil && *book.Date1904); err == nil {
			return cell{text: strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")}
		}
	}
	return cell{text: strconv.FormatFloat(number, 'f', -1, 64), kind: numberCell}
}

func (w workbook) isDate(sheet, place string) bool {
	id, _ := w.GetCellStyle(sheet, place)
	style, err := w.GetStyle(id)
	if err != nil {
		return false
	}
	builtInDates := []int{14, 15, 16, 17, 22}
	return slices.Contains(builtInDates, style.NumFmt) || style.CustomNumFmt != nil && showsDate.MatchString(*style.CustomNumFmt)
}
