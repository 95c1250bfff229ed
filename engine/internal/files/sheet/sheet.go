// Package sheet reads the tables that people bring: CSV, TSV, xlsx, Parquet, JSON and JSON Lines,
// told apart by their content. A file as people really save it reads the same as a clean one, and
// what could be read in two ways is an error that names its place.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
)

// The limits stand far above real use. Input past them is refused.
const (
	maxRows     = 10_000_000
	maxRowBytes = 16 << 20
	maxColumns  = 20_000
	// headBytes is how much of a text is looked at to tell its layout.
	headBytes  = 1 << 20
	blockBytes = 256 << 10
	fence      = "```"
)

var (
	errLongRow = fmt.Errorf("the row is longer than the limit of %d MB", maxRowBytes>>20)
	// openingFence starts a Markdown code block, as in text copied from a chat.
	openingFence = regexp.MustCompile(`^\s*` + fence + `.*\n`)
)

// Field is something that the caller wants from each row. Names match columns whatever their
// case, spacing and punctuation.
type Field struct {
	Name string
	// Aliases serve when no column has the name itself. Two columns among them are an error.
	Aliases []string
	// Fallbacks serve when no alias does. The first that is present wins.
	Fallbacks []string
	// OnRequest fields are read only from a column that the user names.
	OnRequest bool
	// Optional fields are a help and no need: they play no part in finding the table, and one
	// whose column is unclear is left unread.
	Optional bool
	// Required fields must have a column or a constant.
	Required bool
	// List lets the field hold a JSON array, which [Row.Text] gives as written.
	List bool
	// Hint is added to the advice for a file that lacks the field.
	Hint string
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
	// Encoding names the encoding of a text, which is otherwise guessed.
	Encoding string
	// Others is set when the caller also reads the columns that no field names. They must then
	// have distinct names, and are not reported as ignored.
	Others bool
	// Flags is set when the user has the flags of an import, so that messages can offer them.
	Flags bool
}

// Reader streams the rows of one table.
type Reader struct {
	origin
	unzipped bool
	options  Options
	format   string
	text     *textfile.Reader
	next     source
	closers  []func() error

	columns []string
	bound   map[string]int
	marks   decimalMarks
	saved   time.Time
	read    int
	remarks Remarks
}

// origin is the file as messages speak of it.
type origin struct {
	name string
	// unit is what the user's own program calls the thing that [Row.Line] counts.
	unit string
}

// source gives a row at each call, and then io.EOF.
type source func() (record, error)

type record struct {
	line  int
	cells []cell
}

// Open starts reading the file at path. The caller must close the reader.
func Open(path string, options Options) (*Reader, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := NewReader(path, file, options)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.closers = append(r.closers, file.Close)
	return r, nil
}

// NewReader starts reading a stream, which messages call by name. The caller must close the reader.
func NewReader(name string, in io.Reader, options Options) (*Reader, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	r := &Reader{origin: origin{name: name, unit: "line"}, options: options}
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

func (r *Reader) start(in *bufio.Reader) (err error) {
	defer r.survive(&err)
	if in, err = r.unpack(in); err != nil {
		return err
	}
	if startsWith(in, zipMagic) || startsWith(in, parquetMagic) {
		return r.startPacked(in)
	}
	r.text = textfile.NewReader(r.name, in, r.options.Encoding, r.options.encodingAdvice())
	text := bufio.NewReaderSize(r.text, headBytes)
	head, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if isMessage(head) {
		return r.startMessage(text)
	}
	opening := openingFence.Find(head)
	_, _ = text.Discard(len(opening)) // it is in the buffer
	rows := &feed{in: text, lines: bytes.Count(opening, []byte("\n"))}
	if head = head[len(opening):]; startsJSON.Match(head) {
		return r.startJSON(rows)
	}
	return r.startDelimited(head, rows)
}

// survive turns into an error the panic with which the readers of xlsx and Parquet meet some damage.
func (r *Reader) survive(err *error) {
	if r.text == nil {
		if cause := recover(); cause != nil {
			*err = r.damaged("file", fmt.Errorf("%v", cause))
		}
	}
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

func (r *Reader) nextRow() (_ *Row, err error) {
	defer r.survive(&err)
	rec, err := r.next()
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
	return row, row.checkShapes()
}

func (o *origin) tooManyRows() error {
	return fault.Input("%s has more than the limit of %d million rows: split it", o.name, maxRows/1_000_000)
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

// Saved is when a spreadsheet program last saved a workbook. It is zero for any other file.
func (r *Reader) Saved() time.Time { return r.saved }

// Close ends the reading, and closes the file if [Open] opened it.
func (r *Reader) Close() (err error) {
	for _, c := range r.closers {
		err = errors.Join(err, c())
	}
	return err
}
