package study

import (
	"bytes"
	"errors"
	"reflect"
	"regexp"

	"github.com/pelletier/go-toml/v2"
)

var (
	oddSpaces    = regexp.MustCompile(`^[\p{Zs}\x{200B}\x{FEFF}]+`)
	fenceLine    = regexp.MustCompile("^\\s*```\\w*\\s*$")
	quotedNumber = regexp.MustCompile(`^["'](-?\d+(?:\.\d+)?|true|false)["']`)
)

// forgive mends what copying from a page or a chat does to a file, where it has only one meaning:
// a code fence, a no-break space, a number in quotes. It looks only where the parser stops, so it
// never changes a text, and it keeps every line's number.
func forgive(content []byte) []byte {
	const mostRepairs = 500
	for range mostRepairs {
		var stop *toml.DecodeError
		if !errors.As(toml.Unmarshal(content, new(Study)), &stop) {
			break
		}
		lines := bytes.Split(content, []byte("\n"))
		row, column := stop.Position()
		if row < 1 || row > len(lines) || column < 1 || column > len(lines[row-1]) {
			break
		}
		line := lines[row-1]
		before, rest := line[:column-1], line[column-1:]
		switch field := typeAt(stop.Key()); {
		case fenceLine.Match(line):
			before, rest = nil, nil
		case oddSpaces.Match(rest):
			rest = oddSpaces.ReplaceAll(rest, []byte(" "))
		case field != nil && elementOf(field).Kind() != reflect.String:
			rest = quotedNumber.ReplaceAll(rest, []byte("$1"))
		}
		lines[row-1] = bytes.Join([][]byte{before, rest}, nil)
		if bytes.Equal(lines[row-1], line) {
			break
		}
		content = bytes.Join(lines, []byte("\n"))
	}
	return content
}
