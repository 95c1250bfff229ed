package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const maxDepth = 200

var errCutShort = errors.New("the JSON ends too early: the file may have been cut short")

// member is a key of a row and its value. Keys of nested objects are joined with dots.
type member struct {
	key string
	cell
}

// parser reads one JSON value. It is here for speed, since vectors are most of a large file. It also
// takes the comments and last commas that people type, and the NaN that Python writes.
type parser struct {
	data  []byte
	at    int
	depth int
	// vectorHint is the length of the last vector, which the next is likely to share.
	vectorHint int
}

// peek moves past spaces and comments, and returns the next byte or 0.
func (p *parser) peek() byte {
	for p.at < len(p.data) {
		switch c := p.data[p.at]; {
		case c == ' ', c == '\n', c == '\t':
			p.at++
		case c != '/':
			return c
		default:
			size := commentSize(p.data[p.at:])
			if size == 0 {
				return c
			}
			p.at += size
		}
	}
	return 0
}

// commentSize measures the comment that data starts with. One that is not closed takes all of data.
func commentSize(data []byte) int {
	var closing string
	switch {
	case bytes.HasPrefix(data, []byte("//")):
		closing = "\n"
	case bytes.HasPrefix(data, []byte("/*")):
		closing = "*/"
	default:
		return 0
	}
	if end := bytes.Index(data[2:], []byte(closing)); end >= 0 {
		return 2 + end + len(closing)
	}
	return len(data)
}

func (p *parser) unexpected(wanted string) error {
	if p.at >= len(p.data) {
		return errCutShort
	}
	found, _ := utf8.DecodeRune(p.data[p.at:])
	return fmt.Errorf("the JSON has %q where %s should be", found, wanted)
}

// each calls item for every item between the bracket at hand and its closing one.
func (p *parser) each(closing byte, item func() error) error {
	if p.depth++; p.depth > maxDepth {
		return fmt.Errorf("the JSON is nested deeper than the limit of %d", maxDepth)
	}
	for p.at++; p.peek() != closing; {
		if err := item(); err != nil {
			return err
		}
		if next := p.peek(); next == ',' {
			p.at++
		} else if next != closing {
			return p.unexpected(fmt.Sprintf("a comma or %q", closing))
		}
	}
	p.at++
	p.depth--
	return nil
}

// eachKey calls value with the parser at the value of each key of the object at hand.
func (p *parser) eachKey(value func(key string) error) error {
	return p.each('}', func() error {
		if p.peek() != '"' {
			return p.unexpected("a key in double quotes")
		}
		key, err := p.text()
		if err != nil {
			return err
		}
		if p.peek() != ':' {
			return p.unexpected("a colon")
		}
		p.at++
		return value(key)
	})
}

func (p *parser) members(prefix string, into []member) ([]member, error) {
	const longestPrefix = 200
	err := p.eachKey(func(key string) (err error) {
		if len(into) == maxColumns {
			return fmt.Errorf("the row has more than the limit of %d keys", maxColumns)
		}
		if p.peek() == '{' && len(prefix)+len(key) < longestPrefix {
			into, err = p.members(prefix+key+".", into)
			return err
		}
		value, err := p.value()
		into = append(into, member{prefix + key, value})
		return err
	})
	return into, err
}

func (p *parser) value() (cell, error) {
	first := p.peek()
	start := p.at
	skip := func() error { _, err := p.value(); return err }
	switch first {
	case '"':
		text, err := p.text()
		return cell{text: text}, err
	case '{':
		err := p.eachKey(func(string) error { return skip() })
		return cell{kind: listCell, list: p.data[start:p.at]}, err
	case '[':
		if vector := p.vector(); vector != nil {
			return cell{kind: listCell, list: p.data[start:p.at], vector: vector}, nil
		}
		p.at = start
		err := p.each(']', skip)
		return cell{kind: listCell, list: p.data[start:p.at]}, err
	}
	return p.word()
}

// vector reads an array of plain numbers, or returns nil.
func (p *parser) vector() []float32 {
	const shortest = 16
	var vector []float32
	data, at := p.data, p.at+1
	for {
		for at < len(data) && data[at] <= ' ' {
			at++
		}
		value, size := scanFloat(data[at:])
		if size == 0 {
			return nil
		}
		if len(vector) == cap(vector) {
			room := max(shortest, 2*len(vector))
			if len(vector) == shortest {
				room = max(room, p.vectorHint)
			}
			vector = append(make([]float32, 0, room), vector...)
		}
		vector = append(vector, value)
		for at += size; at < len(data) && data[at] <= ' '; {
			at++
		}
		if at == len(data) || data[at] != ',' {
			break
		}
		at++
	}
	if at == len(data) || data[at] != ']' {
		return nil
	}
	if p.at = at + 1; len(vector) > shortest {
		p.vectorHint = len(vector)
	}
	return vector
}

func (p *parser) word() (cell, error) {
	end := p.at
	for end < len(p.data) && strings.IndexByte(",]} \n\t/", p.data[end]) < 0 {
		end++
	}
	word := p.data[p.at:end]
	value := cell{text: string(word)}
	switch value.text {
	case "null", "NaN":
		value.text = ""
	case "true", "false", "Infinity", "-Infinity":
	default:
		if end == len(p.data) {
			p.at = end
		}
		if p.at == end || word[0] != '-' && word[0]-'0' > 9 || !json.Valid(word) {
			return cell{}, p.unexpected("a value")
		}
		value.kind = numberCell
	}
	p.at = end
	return value, nil
}

func (p *parser) text() (string, error) {
	size, closed := stringSize(p.data[p.at:])
	raw := p.data[p.at : p.at+size]
	if !closed {
		if p.at+size == len(p.data) && raw[size-1] != '\n' {
			return "", errCutShort
		}
		return "", errors.New(`a text is not closed on its line: close the quote, and write a line break within it as \n`)
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		p.at += size
		return clean(string(raw[1 : size-1])), nil
	}
	var text string
	if err := json.Unmarshal(bytes.ReplaceAll(raw, []byte("\t"), []byte(`\t`)), &text); err != nil {
		return "", fmt.Errorf("the JSON has an %w", err)
	}
	p.at += size
	return clean(strings.ReplaceAll(text, "\r\n", "\n")), nil
}

// stringSize measures the string that data starts with, up to its closing quote or its line's end.
func stringSize(data []byte) (size int, closed bool) {
	for i := 1; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return i + 1, true
		case '\n':
			return i + 1, false
		}
	}
	return len(data), false
}

// listItems gives the texts of an array that has been parsed once already.
func listItems(list []byte) (texts []string, err error) {
	p := &parser{data: list}
	err = p.each(']', func() error {
		item, err := p.value()
		if err == nil && (item.kind == listCell || list[0] != '[') {
			return fmt.Errorf("item %d of the list is neither a text nor a number", len(texts)+1)
		}
		texts = append(texts, item.text)
		return err
	})
	return texts, err
}
