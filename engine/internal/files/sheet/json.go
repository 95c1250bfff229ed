package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

const maxDepth = 200

var startsJSON = regexp.MustCompile(`^(?:\s|//.*\n|/\*(?s:.*?)\*/)*(?:\{|\[\s*(?:[{\["\]]|/[/*]|$))`)

func newJSON(text io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// startJSON looks at the first value, to learn whether it is a row, holds the rows or is a whole table.
func (r *Reader) startJSON(text *feed) error {
	text.in = newMender(text.in)
	var path string
	if first := newJSON(text); first.PeekKind() == '{' {
		value, err := first.ReadValue()
		whole := gjson.Parse(cmp.Or(string(value), string(text.held)))
		if alone := first.PeekKind() != '{'; err != nil || alone {
			if _, end := first.ReadToken(); err == nil && errors.Is(end, io.EOF) {
				if rows := r.options.frame(whole); len(rows) > 0 {
					r.unit = "row"
					return r.startObjects("JSON", numbered(rows, func(row string) (string, error) { return row, nil }))
				}
			}
			if path, err = r.pathToRows(whole); err != nil {
				return err
			}
		}
	}
	text.given = 0
	return r.startObjects("JSON", r.inBackground(r.objects(text, path)))
}

// inBackground cuts and checks rows on another core, which is half the work of a file with vectors.
func (r *Reader) inBackground(next func() (object, error)) func() (object, error) {
	type batch struct {
		rows []object
		err  error
	}
	batches, done := make(chan batch, 2), make(chan struct{})
	r.closers = append(r.closers, sync.OnceValue(func() error { close(done); return nil }))
	go func() {
		for b := (batch{}); b.err == nil; {
			b.rows = nil
			for size := 0; size < blockBytes && b.err == nil; {
				var row object
				if row, b.err = next(); b.err == nil {
					b.rows, size = append(b.rows, row), size+len(row.json)
				}
			}
			select {
			case batches <- b:
			case <-done:
				return
			}
		}
	}()
	var current batch
	return func() (row object, _ error) {
		for ; len(current.rows) == 0; current = <-batches {
			if current.err != nil {
				return row, current.err
			}
		}
		row, current.rows = current.rows[0], current.rows[1:]
		return row, nil
	}
}

// pathToRows picks among an object's arrays of objects, unless it is a row itself. It may be cut short.
func (r *Reader) pathToRows(whole gjson.Result) (string, error) {
	var paths, others []string
	var firsts []gjson.Result
	for _, m := range r.options.members(whole, "", nil) {
		first := gjson.Get(m.text, "0")
		if m.kind == listCell && first.IsObject() {
			paths, firsts = append(paths, m.key), append(firsts, first)
		}
		if !first.IsObject() || !r.options.isRow(first.Raw) {
			others = append(others, m.key)
		}
	}
	if matches, complete := r.options.fit(others); len(paths) == 0 || complete && matches > 0 && r.options.Sheet == "" {
		return "", nil
	}
	chosen, err := r.choose("array", paths, func(i int) []string { return keysOf(r.options.members(firsts[i], "", nil)) })
	return paths[chosen], err
}

// objects streams the rows: those in the array at path, or else those at the top or in arrays there.
func (r *Reader) objects(text *feed, path string) func() (object, error) {
	const ahead, behind = -1, -2 // stand for the array's depth while outside it
	in, offset, depth := newJSON(text), int64(0), 0
	if path != "" {
		depth = ahead
	}
	return func() (object, error) {
		for {
			kind, level := in.PeekKind(), in.StackDepth()
			isRow := kind != ']' && kind != 0 && (path == "" && (level > 0 || kind != '[') || path != "" && level == depth)
			var value jsontext.Value
			var err error
			if isRow {
				value, err = in.ReadValue()
			} else if _, err = in.ReadToken(); kind == ']' && level == depth {
				depth = behind
			} else if kind == '[' && depth == ahead && Clean(strings.Join(slices.Collect(in.StackPointer().Tokens()), ".")) == path {
				depth = level + 1
			}
			if err != nil {
				return object{}, r.syntaxError(text, offset, err)
			}
			if depth == behind && level == 0 {
				return object{}, r.errorAt(text.lineAt(int(in.InputOffset()-offset)), "the JSON goes on after the object that holds the rows: save the rest as a file of its own")
			}
			size := int(in.InputOffset() - offset)
			text.release(size - len(value))
			row := object{text.lineAt(0), string(value)}
			text.release(len(value))
			if offset = in.InputOffset(); isRow && kind != '{' {
				return row, r.errorAt(row.line, `each row must be an object such as {"text": "…"}, not %s`, quote(row.json))
			} else if isRow {
				return row, nil
			}
		}
	}
}

func (r *Reader) syntaxError(text *feed, offset int64, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	line := text.lineAt(len(bytes.TrimRight(text.held, " \n")))
	switch {
	case errors.Is(err, errLongRow), errors.Is(err, bufio.ErrTooLong):
		return r.errorAt(text.lineAt(len(text.held)-len(bytes.TrimLeft(text.held, ", \n"))), "%w", errLongRow)
	case errors.Is(err, errDeep):
		return r.errorAt(line, "%w", errDeep)
	case !ok:
		return cause(err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r.errorAt(line, "the JSON ends too early: the file may have been cut short")
	}
	line = text.lineAt(max(0, min(len(text.held), int(syntax.ByteOffset-offset))))
	if strings.Contains(syntax.Err.Error(), `'\n' in string`) {
		return r.errorAt(line, `a text is not closed on its line: close the quote, and write a line break within it as \n`)
	}
	return r.errorAt(line, "the JSON has an %w", syntax.Err)
}

// cause takes the parser's wrapping off an error of the file below it.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil && strings.HasPrefix(err.Error(), "jsontext:") {
		return inner
	}
	return err
}

// mender turns what people and Python write into JSON, line for line: it drops comments, last commas,
// commas between lines and a code fence, and takes NaN. The JSON5 libraries cannot stream.
type mender struct {
	pieces *bufio.Scanner
	// ready may be handed on. Waiting is the commas and spaces after it, which may prove to be last.
	ready, waiting []byte
	depth          int
	last           byte
}

var (
	errDeep  = fmt.Errorf("the JSON is nested deeper than the limit of %d", maxDepth)
	notJSON  = strings.NewReplacer("NaN", "null", "-Infinity", `"-Infinity"`, "Infinity", `"Infinity"`, fence, "", "\ufeff", "")
	notLines = regexp.MustCompile(`[^\n]+`)
)

func newMender(in io.Reader) *mender {
	m := &mender{pieces: bufio.NewScanner(in)}
	m.pieces.Buffer(make([]byte, blockBytes), maxRowBytes)
	m.pieces.Split(func(data []byte, ended bool) (int, []byte, error) {
		size := pieceSize(data)
		if size <= 0 && !ended || len(data) == 0 {
			return 0, nil, nil
		} else if size <= 0 {
			size = len(data)
		}
		return size, data[:size], nil
	})
	return m
}

// pieceSize measures a string, a comment, a bracket or what lies between them, or is 0 if it may go on.
func pieceSize(data []byte) int {
	switch {
	case len(data) < 2:
		return 0
	case data[0] == '"':
		for i := 1; i < len(data); i++ {
			switch data[i] {
			case '\\':
				i++
			case '"', '\n':
				return i + 1
			}
		}
		return 0
	case data[0] == '/' && data[1] == '/':
		return bytes.IndexByte(data, '\n')
	case data[0] == '/' && data[1] == '*':
		if end := bytes.Index(data[2:], []byte("*/")); end >= 0 {
			return end + 4
		}
		return 0
	}
	if size := bytes.IndexAny(data, `"/[]{}`); size != 0 {
		return size
	}
	return 1
}

func (m *mender) Read(p []byte) (int, error) {
	for len(m.ready) < len(p) && m.depth <= maxDepth && m.pieces.Scan() {
		m.mend(m.pieces.Bytes())
	}
	n := copy(p, m.ready)
	m.ready = m.ready[:copy(m.ready, m.ready[n:])]
	switch {
	case n > 0:
		return n, nil
	case m.depth > maxDepth:
		return 0, errDeep
	case m.pieces.Err() != nil:
		return 0, m.pieces.Err()
	}
	return 0, io.EOF
}

func (m *mender) mend(piece []byte) {
	first := piece[0]
	switch {
	case first == '"' && bytes.IndexByte(piece, '\t') >= 0:
		piece = bytes.ReplaceAll(piece, []byte("\t"), []byte(`\t`))
	case first == '"':
	case first == '/' && len(piece) > 1:
		piece = notLines.ReplaceAll(piece, nil)
	case m.depth == 0 || bytes.IndexByte(piece, 'N') >= 0 || bytes.IndexByte(piece, 'I') >= 0:
		piece = []byte(notJSON.Replace(string(piece)))
	}
	if m.depth == 0 || first == ']' || first == '}' {
		m.waiting = slices.DeleteFunc(m.waiting, func(c byte) bool { return c == ',' })
	}
	if first == '{' && m.last == '}' && m.depth > 0 && !slices.Contains(m.waiting, ',') {
		m.waiting = append(m.waiting, ',') // JSON Lines that someone has put in brackets
	}
	switch first {
	case '[', '{':
		m.depth++
	case ']', '}':
		m.depth--
	}
	body := bytes.TrimRight(piece, ", \t\n")
	if first == '"' || len(m.waiting) > maxRowBytes {
		body = piece
	}
	if len(body) > 0 {
		m.ready, m.waiting = append(append(m.ready, m.waiting...), body...), m.waiting[:0]
		m.last = body[len(body)-1]
	}
	m.waiting = append(m.waiting, piece[len(body):]...)
}
