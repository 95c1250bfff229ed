package sheet

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const maxDepth = 200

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
