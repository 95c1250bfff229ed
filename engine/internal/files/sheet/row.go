package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/fault"
)

// Row is one row of a table. A field that the file lacks reads as empty.
type Row struct {
	// Line is where the row starts in its file, or its number in a worksheet.
	Line int

	cells  []cell
	reader *Reader
}

type cell struct {
	text string
	kind cellKind
}

type cellKind uint8

const (
	textCell cellKind = iota
	// numberCell was a number to the program that wrote it, so its point is a decimal point.
	numberCell
	// listCell is a JSON array as written.
	listCell
	// twiceCell stands for a key that one JSON object gives twice.
	twiceCell
	// formulaCell is a spreadsheet formula that was saved without its result.
	formulaCell
)

// Clean trims a text and composes its accents, as is done to every cell.
func Clean(text string) string {
	return norm.NFC.String(strings.TrimFunc(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b'
	}))
}

func (r *Row) at(column int) cell {
	if column < 0 || column >= len(r.cells) {
		return cell{}
	}
	return r.cells[column]
}

func (r *Row) cell(field string) cell {
	if constant, ok := r.reader.options.Constants[field]; ok {
		return cell{text: Clean(constant)}
	}
	return r.at(r.reader.Column(field))
}

func (r *Row) checkShapes() error {
	for _, field := range r.reader.options.Fields {
		switch kind := r.at(r.reader.Column(field.Name)).kind; {
		case field.Optional:
		case kind == listCell && !field.List:
			return r.Errorf(field.Name, "this is a list, where one %s is wanted", field.Name)
		case kind == twiceCell:
			return r.Errorf(field.Name, "this key is given twice")
		case kind == formulaCell:
			return r.Errorf(field.Name, "this formula has no saved result: open the workbook and save it again")
		}
	}
	return nil
}

// Text returns a field's text, trimmed and in NFC. Words such as "NA" and "None" are kept.
func (r *Row) Text(field string) string { return r.cell(field).text }

// TextAt is [Row.Text] for an index into [Reader.Columns].
func (r *Row) TextAt(column int) string { return r.at(column).text }

// Need is [Row.Text] for a field that must not be empty.
func (r *Row) Need(field string) (string, error) {
	text := r.Text(field)
	if text == "" {
		return "", r.Errorf(field, "the %s is missing", field)
	}
	return text, nil
}

// Texts returns the items of a JSON array, with "" for a null. Any other text is a list of one,
// and an empty cell is a list of none.
func (r *Row) Texts(field string) (texts []string, _ error) {
	c := r.cell(field)
	if c.kind != listCell {
		return slices.DeleteFunc([]string{c.text}, func(text string) bool { return text == "" }), nil
	}
	for i, item := range gjson.Parse(c.text).Array() {
		if item.Type == gjson.JSON {
			return nil, r.Errorf(field, "item %d of the list is neither a text nor a number", i+1)
		}
		texts = append(texts, cellOf(item).text)
	}
	return texts, nil
}

// Number returns a field's number. It is not present if the cell is empty or says NA, #NULL! or
// the like.
func (r *Row) Number(field string) (value float64, present bool, err error) {
	return r.number(r.cell(field), r.reader.Column(field))
}

// NumberAt is [Row.Number] for an index into [Reader.Columns].
func (r *Row) NumberAt(column int) (value float64, present bool, err error) {
	return r.number(r.at(column), column)
}

func (r *Row) number(c cell, column int) (float64, bool, error) {
	text := c.text
	if IsMissing(text) {
		return 0, false, nil
	}
	style := decimalPoint
	if c.kind != numberCell {
		style = r.reader.marks.of(column)
	}
	value, err := parseNumber(text, style)
	return value, err == nil, r.place(column, err)
}

// Vector returns a field's finite numbers, from a JSON array or from a list in a text. It is nil
// if the cell is empty.
func (r *Row) Vector(field string) ([]float32, error) {
	vector, err := parseVector(r.Text(field))
	return vector, r.place(r.reader.Column(field), err)
}

// Errorf makes an input error that names the file, the row and the field's column.
// With a field of "" it names no column.
func (r *Row) Errorf(field, format string, args ...any) error {
	return r.ErrorfAt(r.reader.Column(field), format, args...)
}

// ErrorfAt is [Row.Errorf] for an index into [Reader.Columns].
func (r *Row) ErrorfAt(column int, format string, args ...any) error {
	return r.place(column, fmt.Errorf(format, args...))
}

// Place names the file and the row, as in "replies.csv, line 7".
func (r *Row) Place() string { return r.reader.place(r.Line) }

func (r *Row) place(column int, err error) error {
	switch {
	case err == nil:
		return nil
	case column < 0 || column >= len(r.reader.columns):
		return fault.Input("%s: %w", r.Place(), err)
	}
	return fault.Input("%s, column %s: %w", r.Place(), quote(r.reader.columns[column]), err)
}

func (o *origin) at(line int) string    { return o.unit + " " + strconv.Itoa(line) }
func (o *origin) place(line int) string { return o.name + ", " + o.at(line) }

func (o *origin) errorAt(line int, format string, args ...any) error {
	return fault.Input("%s: %w", o.place(line), fmt.Errorf(format, args...))
}
