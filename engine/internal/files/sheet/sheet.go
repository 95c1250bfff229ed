// Package sheet reads the tables that people bring: CSV, TSV, xlsx, JSON and JSON Lines, told apart
// by their content. A file as people really save it reads the same as a clean one, and what could
// be read in two ways is an error that names its place.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

// The limits stand far above real use. Input past them is refused.
const (
	maxFileBytes = 64 << 30
	maxRows      = 10_000_000
	maxRowBytes  = 16 << 20
	maxColumns   = 16_384
)

// Field is something that the caller wants from each row. Names match columns whatever their
// case, spacing and punctuation.
type Field struct {
	Name string
	// Aliases serve when no column has the name itself. Two columns among them are an error.
	Aliases []string
	// Fallbacks serve when no alias does. The first that is present wins.
	Fallbacks []string
	// Required fields must have a column or a constant.
	Required bool
	// List lets the field hold a JSON array, for [Row.Texts] or [Row.Vector].
	List bool
}

// Options say what to read.
type Options struct {
	Fields []Field
	// Columns maps a field to the column that the user chose for it.
	Columns map[string]string
	// Constants gives a field one value for every row.
	Constants map[string]string
	// Sheet picks a worksheet, or one of the arrays in a JSON object.
	Sheet string
	// Others is set when the caller also reads the columns that no field names. They must then
	// have distinct names, and are not reported as ignored.
	Others bool
	// Flags is set when the user has --column, --set and --sheet, so that messages can offer them.
	Flags bool
}

// Reader streams the rows of one table.
type Reader struct {
	name    string
	options Options
	format  string
	// countsRows is set where a row has no line of its own.
	countsRows bool
	text       *decoder
	source     source
	file       io.Closer

	columns []string
	bound   map[string]int
	marks   decimalMarks
	read    int
	remarks remarks
}

// source gives the rows below the header, and then io.EOF.
type source interface {
	next() (record, error)
	close()
}

type record struct {
	line  int
	cells []cell
}

// Open starts reading the file at path. The caller must close the reader.
func Open(path string, options Options) (*Reader, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	r, err := NewReader(path, file, options)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

func openFile(path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.Input("%s: there is no such file", path)
	case err != nil:
		return nil, fault.Input("%w", err)
	case info.IsDir():
		return nil, fault.Input("%s is a folder: name a file in it", path)
	case info.Size() > maxFileBytes:
		return nil, fault.Input("%s is larger than the limit of %d GB", path, maxFileBytes>>30)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	return file, nil
}

// NewReader starts reading a stream, which messages call by name. The caller must close the reader.
func NewReader(name string, in io.Reader, options Options) (*Reader, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	r := &Reader{name: name, options: options}
	err := r.start(bufio.NewReader(in))
	if err == nil {
		err = r.bind()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) start(in *bufio.Reader) error {
	if magic, _ := in.Peek(len(zipMagic)); string(magic) == zipMagic {
		return r.startWorkbook(in)
	}
	r.text = newDecoder(r.name, in)
	text := &window{in: r.text, line: 1}
	if err := text.fill(headBytes); err != nil {
		return err
	}
	text.skipFence()
	switch {
	case len(bytes.TrimSpace(text.data)) == 0 && text.ended:
		return fault.Input("%s is empty", r.name)
	case looksLikeJSON(text.data):
		return r.startJSON(text)
	}
	return r.startDelimited(text)
}

// Rows yields each row in the file's order, or one error and no more. A table with no rows is an
// error. Rows, and what they return, may be kept.
func (r *Reader) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		for {
			row, err := r.nextRow()
			if errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func (r *Reader) nextRow() (*Row, error) {
	rec, err := r.source.next()
	switch {
	case errors.Is(err, io.EOF) && r.read == 0:
		return nil, fault.Input("%s has column names but no rows", r.name)
	case err != nil:
		return nil, err
	case r.read == maxRows:
		return nil, r.tooManyRows()
	}
	r.read++
	row := &Row{Line: rec.line, cells: rec.cells, reader: r}
	if err := row.checkShapes(); err != nil {
		return nil, err
	}
	return row, nil
}

func (r *Reader) tooManyRows() error {
	return fault.Input("%s has more than the limit of %d million rows: split it", r.name, maxRows/1_000_000)
}

// Columns lists the file's column names in order. A column with no name is "". JSON may add
// columns as it is read.
func (r *Reader) Columns() []string { return r.columns }

// Column returns the index in [Reader.Columns] that a field is read from, or -1.
func (r *Reader) Column(field string) int {
	if i, ok := r.bound[field]; ok {
		return i
	}
	return -1
}

// Has reports whether a field has a column or a constant.
func (r *Reader) Has(field string) bool {
	_, constant := r.options.Constants[field]
	return constant || r.Column(field) >= 0
}

// Close ends the reading, and closes the file if [Open] opened it.
func (r *Reader) Close() error {
	if r.source != nil {
		r.source.close()
	}
	if r.file != nil {
		return r.file.Close()
	}
	return nil
}
