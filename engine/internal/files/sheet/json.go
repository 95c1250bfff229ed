package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

var startsJSON = regexp.MustCompile(`^(?:\s|//.*\n|/\*(?s:.*?)\*/)*(?:\{|\[\s*(?:[{\["\]]|/[/*]|$))`)

func newJSON(text io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// startJSON looks at the first value, to learn whether it is a row, holds the rows or is a whole table.
func (r *Reader) startJSON(text *feed) error {
	text.in = newMender(text.in)
	first := newJSON(text)
	path := ""
	if first.PeekKind() == '{' {
		value, err := first.ReadValue()
		// A first value that is broken or too long is still looked at, as far as it was read.
		whole := gjson.Parse(cmp.Or(string(value), string(text.held)))
		isLines := err == nil && first.PeekKind() == '{'
		if err == nil && !isLines && isAtEnd(first) {
			if rows := r.options.frame(whole); len(rows) > 0 {
				r.unit = "row"
				return r.startObjects("JSON", numbered(rows, func(row string) (string, error) { return row, nil }))
			}
		}
		if !isLines {
			if path, err = r.pathToRows(whole); err != nil {
				return err
			}
		}
	}
	text.given = 0
	return r.startObjects("JSON", r.inBackground(r.objects(text, path)))
}

func isAtEnd(in *jsontext.Decoder) bool {
	_, err := in.ReadToken()
	return errors.Is(err, io.EOF)
}

// inBackground cuts and checks rows on another core, which is half the work of a file with vectors.
func (r *Reader) inBackground(next func() (object, error)) func() (object, error) {
	type batch struct {
		rows []object
		err  error
	}
	batches, done := make(chan batch, 2), make(chan struct{})
	r.closers = append(r.closers, sync.OnceValue(func() error {
		close(done)
		return nil
	}))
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
func (o *origin) objects(text *feed, path string) func() (object, error) {
	const ahead, behind = -1, -2 // stand for the array's depth while outside it
	in, offset, depth := newJSON(text), int64(0), 0
	if path != "" {
		depth = ahead
	}
	return func() (object, error) {
		for {
			kind, level := in.PeekKind(), in.StackDepth()
			isRow := level == depth
			if path == "" {
				isRow = level > 0 || kind != '['
			}
			isRow = isRow && kind != ']' && kind != 0
			var value jsontext.Value
			var err error
			if isRow {
				value, err = in.ReadValue()
			} else {
				_, err = in.ReadToken()
			}
			size := int(in.InputOffset() - offset)
			switch {
			case err != nil:
				return object{}, o.syntaxError(text, offset, err)
			case depth == behind && level == 0:
				return object{}, o.errorAt(text.lineAt(size),
					"the JSON goes on after the object that holds the rows: save the rest as a file of its own")
			case kind == ']' && level == depth:
				depth = behind
			case kind == '[' && depth == ahead && pathOf(in) == path:
				depth = level + 1
			}
			offset = in.InputOffset()
			text.release(size - len(value))
			row := object{text.lineAt(0), string(value)}
			text.release(len(value))
			if isRow && kind != '{' {
				return row, o.errorAt(row.line, `each row must be an object such as {"text": "…"}, not %s`, quote(row.json))
			}
			if isRow {
				return row, nil
			}
		}
	}
}

func pathOf(in *jsontext.Decoder) string {
	return Clean(strings.Join(slices.Collect(in.StackPointer().Tokens()), "."))
}

func (o *origin) syntaxError(text *feed, offset int64, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	line := text.lineAt(len(bytes.TrimRight(text.held, " \n")))
	switch {
	case errors.Is(err, errLongRow), errors.Is(err, bufio.ErrTooLong):
		return o.errorAt(text.lineAt(len(text.held)-len(bytes.TrimLeft(text.held, ", \n"))), "%w", errLongRow)
	case errors.Is(err, errDeep):
		return o.errorAt(line, "%w", errDeep)
	case !ok:
		return cause(err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return o.errorAt(line, "the JSON ends too early: the file may have been cut short")
	}
	line = text.lineAt(max(0, min(len(text.held), int(syntax.ByteOffset-offset))))
	if strings.Contains(syntax.Err.Error(), `'\n' in string`) {
		return o.errorAt(line, `a text is not closed on its line: close the quote, and write a line break within it as \n`)
	}
	return o.errorAt(line, "the JSON has an %w", syntax.Err)
}

// cause takes the parser's wrapping off an error of the file below it.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil && strings.HasPrefix(err.Error(), "jsontext:") {
		return inner
	}
	return err
}
