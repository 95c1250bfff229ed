package wordvec

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/troposcope/troposcope/engine/fault"
)

const longestLine = 1 << 20

// line is one word and its numbers, not yet parsed: most lines are never needed.
type line struct {
	text       []byte
	number     int
	dimensions int
}

func (l *line) opening() []byte {
	if end := bytes.IndexAny(l.text, " \t"); end >= 0 {
		return l.text[:end]
	}
	return l.text
}

func (l *line) fields() []string {
	return strings.FieldsFunc(string(l.text), func(r rune) bool { return r == ' ' || r == '\t' })
}

// parse counts the numbers from the end, because a few of GloVe's words hold spaces.
func (l *line) parse() (word string, values []float32, err error) {
	fields := l.fields()
	wordEnd := len(fields) - l.dimensions
	if _, surplus := number(fields[max(0, wordEnd-1)]); wordEnd < 1 || wordEnd > 1 && surplus {
		return "", nil, fmt.Errorf("line %d has %d numbers, where the first has %d", l.number, len(fields)-1, l.dimensions)
	}
	values = make([]float32, l.dimensions)
	for i, field := range fields[wordEnd:] {
		var ok bool
		if values[i], ok = number(field); !ok {
			return "", nil, fmt.Errorf("line %d: %.20q is not a number", l.number, field)
		}
	}
	return strings.Join(fields[:wordEnd], " "), values, nil
}

func number(field string) (float32, bool) {
	value, err := strconv.ParseFloat(strings.Replace(strings.Replace(field, ",", ".", 1), "−", "-", 1), 32)
	return float32(value), err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// declared reads word2vec's first line, which counts the words and the dimensions.
func (l *line) declared() (dimensions int, ok bool) {
	fields := l.fields()
	if len(fields) != 2 {
		return 0, false
	}
	_, countErr := strconv.Atoi(fields[0])
	dimensions, err := strconv.Atoi(fields[1])
	return dimensions, countErr == nil && err == nil && dimensions > 1 && dimensions < longestLine
}

func scanFile(path string, visit func(*line) (more bool, err error)) error {
	if err := scan(path, visit); err != nil {
		return fault.Input("word_vectors: %s: %w", path, err)
	}
	return nil
}

func scan(path string, visit func(*line) (more bool, err error)) error {
	f, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer f.Close()
	text, err := unpack(f)
	if err != nil {
		return err
	}
	scanner := bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, 1<<16), longestLine)
	scanner.Split(splitLines)
	var l line
	empty := true
	for scanner.Scan() {
		l.number++
		if l.text = bytes.Trim(scanner.Bytes(), " \t\r\x1a"); len(l.text) == 0 {
			continue
		}
		if l.dimensions == 0 {
			if dimensions, ok := l.declared(); ok {
				l.dimensions = dimensions
				continue
			}
			if l.dimensions = len(l.fields()) - 1; l.dimensions < 2 {
				return fmt.Errorf("line %d is not a word and its numbers, with spaces between them", l.number)
			}
		}
		if empty && bytes.ContainsFunc(l.text, func(r rune) bool { return r < '\t' }) {
			return errors.New("it is a binary file: save the vectors as text")
		}
		empty = false
		if more, err := visit(&l); err != nil || !more {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than 1 MB", l.number+1)
	}
	if empty && scanner.Err() == nil {
		return errors.New("it holds no vectors")
	}
	return scanner.Err()
}

// splitLines ends a line at LF, or at CR in a file that has no LF.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	if bytes.IndexByte(data, '\n') < 0 {
		if end := bytes.IndexByte(data, '\r'); end >= 0 && end+1 < len(data) {
			return end + 1, data[:end], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

func unpack(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	magic, _ := buffered.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return nil, errors.New("it is a zip archive: unpack it and name one of its files")
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}
