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
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return r.damaged("workbook", err)
	}
	r.format, r.closers = "xlsx", append(r.closers, file.Close)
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

func (r *Reader) worksheet(w workbook, name string) source {
	rows, err := w.Rows(name)
	var merges []excelize.MergeCell
	if err == nil {
		merges, err = w.GetMergeCells(name)
	}
	// A cell that is merged over several rows is stored only in the first.
	reach, above := map[[2]int]int{}, []cell(nil)
	for _, m := range merges {
		column, first, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, reach[[2]int{column - 1, first}], _ = excelize.CellNameToCoordinates(m.GetEndAxis())
	}
	number, until := 0, map[int]int{}
	return func() (record, error) {
		if err != nil {
			return record{}, r.damaged("workbook", err)
		} else if !rows.Next() {
			return record{}, io.EOF
		}
		texts, err := rows.Columns(excelize.Options{RawCellValue: true})
		number++
		cells := make([]cell, len(texts))
		for i, text := range texts {
			if cells[i] = w.cell(name, i+1, number, text); reach[[2]int{i, number}] > number {
				above = append(above, make([]cell, max(0, i+1-len(above)))...)
				above[i], until[i] = cells[i], reach[[2]int{i, number}]
			}
		}
		for i, last := range until {
			if last >= number && len(texts) > 0 {
				cells = append(cells, make([]cell, max(0, i+1-len(cells)))...)
				cells[i] = above[i]
			}
		}
		return record{number, cells}, r.damaged("workbook", err)
	}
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
	id, _ := w.GetCellStyle(sheet, place)
	if style, err := w.GetStyle(id); err == nil &&
		(slices.Contains([]int{14, 15, 16, 17, 22}, style.NumFmt) || style.CustomNumFmt != nil && showsDate.MatchString(*style.CustomNumFmt)) {
		book, _ := w.GetWorkbookProps()
		if date, err := excelize.ExcelDateToTime(number, book.Date1904 != nil && *book.Date1904); err == nil {
			return cell{text: strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")}
		}
	}
	return cell{text: strconv.FormatFloat(number, 'f', -1, 64), kind: numberCell}
}
