package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

// splitter cuts JSON into its rows without parsing them, so that they can be parsed side by side.
type splitter struct {
	reader *Reader
	text   *window
	// inArray is set between the brackets of an array of rows.
	inArray bool
	// wrapper is the text before the rows, when they are an array within an object.
	wrapper []byte
	// frame holds all the rows, when the text is one object that is the table.
	frame []object
}

// piece is the text of one row.
type piece struct {
	line int
	data []byte
}

func looksLikeJSON(head []byte) bool {
	p := &parser{data: head}
	first := p.peek()
	p.at++
	second := p.peek()
	return first == '{' || first == '[' && slices.Contains([]byte{'{', '[', ']', '"', 0}, second)
}

// unwrap moves to the rows, if the text is one object that holds an array of them.
func (s *splitter) unwrap() error {
	text, options := s.text, s.reader.options
	if _, err := s.skipBetween(); err != nil || text.data[0] != '{' {
		return err
	}
	size, whole, err := s.measure()
	if err != nil {
		return err
	}
	if rest := (&parser{data: text.data[size:]}); whole && rest.peek() == '{' {
		return nil
	}
	if whole && s.text.ended && (&parser{data: text.data[size:]}).peek() == 0 {
		if s.frame = options.frame(text.data[:size]); s.frame != nil {
			return nil
		}
	}
	keys, arrays, starts := arraysOfRows(text.data[:size])
	if matches, complete := options.fit(keys); len(arrays) == 0 || complete && matches > 0 && options.Sheet == "" {
		return nil
	}
	chosen, err := s.reader.choose("array", arrays, func(i int) []string {
		first := &parser{data: text.data[:size], at: starts[i] + 1}
		first.peek()
		members, _ := first.members("", nil)
		return keysOf(members)
	})
	if err == nil {
		s.wrapper = text.take(starts[chosen])
	}
	return err
}

// arraysOfRows parts the keys of an object into those that hold an array of objects, with where
// each starts, and the others. The object may be cut short.
func arraysOfRows(object []byte) (others, arrays []string, starts []int) {
	p := &parser{data: object}
	_ = p.eachKey(func(key string) error {
		if p.peek() == '[' && (&parser{data: object, at: p.at + 1}).peek() == '{' {
			arrays, starts = append(arrays, key), append(starts, p.at)
		} else {
			others = append(others, key)
		}
		_, err := p.value()
		return err
	})
	return others, arrays, starts
}

func keysOf(members []member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.key
	}
	return keys
}

func (s *splitter) next() (piece, error) {
	for {
		first, err := s.skipBetween()
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return piece{}, s.reader.errorAt(s.text.line, "%w", errCutShort)
		case err != nil:
			return piece{}, err
		case first == '{':
			return s.object()
		case first == ']' && s.wrapper != nil:
			return piece{}, s.finishWrapper()
		case first == '[' && !s.inArray, first == ']' && s.inArray:
			s.inArray = !s.inArray
			s.text.take(1)
		default:
			line, _, _ := bytes.Cut(s.text.data, []byte("\n"))
			return piece{}, s.reader.errorAt(s.text.line, `each row must be an object such as {"text": "…"}, not %s`, quote(string(line)))
		}
	}
}

// skipBetween moves past what may stand between rows, and returns the next byte.
func (s *splitter) skipBetween() (byte, error) {
	for skipped := 0; skipped <= maxRowBytes; {
		p := &parser{data: s.text.data}
		first := p.peek()
		rest := p.data[p.at:]
		switch {
		case len(rest) < len(fence) && !s.text.ended:
			if len(s.text.data) > maxRowBytes {
				skipped += len(s.text.data)
			} else if err := s.text.grow(); err != nil {
				return 0, err
			}
			continue
		case len(rest) == 0:
			return 0, io.EOF
		case first == ',':
			p.at++
		case bytes.HasPrefix(rest, []byte(fence)), bytes.HasPrefix(rest, []byte("\ufeff")):
			p.at += len(fence)
		default:
			s.text.take(p.at)
			return first, nil
		}
		skipped += len(s.text.take(p.at))
	}
	return 0, s.reader.errorAt(s.text.line, "there is no row within the limit of %d MB", maxRowBytes>>20)
}

func (s *splitter) object() (piece, error) {
	size, _, err := s.measure()
	if err != nil {
		return piece{}, err
	}
	if size > maxRowBytes {
		// A missing brace is likelier than so long a row, and the parser can say where it is.
		p := &parser{data: s.text.data[:size]}
		if _, err := p.members("", nil); err != nil && !errors.Is(err, errCutShort) {
			return piece{}, s.reader.syntaxError(s.text.line, p, err)
		}
		return piece{}, s.reader.errorAt(s.text.line, "the row is longer than the limit of %d MB", maxRowBytes>>20)
	}
	line := s.text.line
	return piece{line, s.text.take(size)}, nil
}

// measure fetches the object at hand, or as much of it as the limit allows.
func (s *splitter) measure() (size int, whole bool, err error) {
	for {
		size, whole = objectSize(s.text.data)
		if whole && size < len(s.text.data)-len(fence) || s.text.ended || size > maxRowBytes {
			return size, whole, nil
		}
		if err := s.text.grow(); err != nil {
			return 0, false, err
		}
	}
}

// objectSize finds the end of the object that data starts with. A text left open ends it too.
func objectSize(data []byte) (size int, whole bool) {
	depth, plainUntil := 0, 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1, true
			}
		case '"':
			n, closed := stringSize(data[i:])
			if !closed {
				return i + n, i+n < len(data)
			}
			i += n - 1
		case '/':
			i += max(0, commentSize(data[i:])-1)
		case '[':
			if i >= plainUntil {
				skip, looked := numbersAhead(data[i:])
				i, plainUntil = i+skip, i+looked
			}
		}
	}
	return len(data), false
}

// numbersAhead measures an array with nothing in it that matters to objectSize. Searching for one
// byte at a time is many times faster than looking at each.
func numbersAhead(data []byte) (skip, looked int) {
	end := bytes.IndexByte(data, ']')
	if end < 0 {
		return 0, len(data)
	}
	for _, c := range []byte(`"{}/`) {
		if bytes.IndexByte(data[:end], c) >= 0 {
			return 0, end
		}
	}
	return end, end
}

// finishWrapper checks that the object around the rows is whole.
func (s *splitter) finishWrapper() error {
	if !s.text.ended {
		if err := s.text.fill(2 * maxRowBytes); err != nil {
			return err
		}
	}
	if !s.text.ended {
		return fault.Input("%s has more than the limit of %d MB after its rows: save them alone", s.reader.name, 2*maxRowBytes>>20)
	}
	p := &parser{data: slices.Concat(s.wrapper, []byte("["), s.text.data)}
	_, err := p.value()
	if p.peek(); err == nil && p.at < len(p.data) && !bytes.HasPrefix(p.data[p.at:], []byte(fence)) {
		err = p.unexpected("the end of the file")
	}
	if err != nil {
		return s.reader.syntaxError(s.text.line-bytes.Count(s.wrapper, []byte("\n")), p, err)
	}
	return io.EOF
}

// syntaxError places an error of a parser whose text starts at the given line.
func (r *Reader) syntaxError(line int, p *parser, err error) error {
	before := p.data[:min(p.at, len(p.data))]
	if errors.Is(err, errCutShort) {
		before = bytes.TrimSpace(before)
	}
	return r.errorAt(line+bytes.Count(before, []byte("\n")), "%w", err)
}
