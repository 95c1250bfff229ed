package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

// noSeparator never occurs in UTF-8. It stands for the separator of a file with one column.
const noSeparator = 0xff

var (
	errNeedMore   = errors.New("the row goes on")
	errOpenQuote  = errors.New("a quote is opened here and never closed: the file may have been cut short")
	errStrayQuote = errors.New(`a quoted cell goes on after its closing quote: close the quote, and write a quote within it as ""`)
)

// delimited splits text into rows. It is not encoding/csv, which must either refuse a quote within
// an unquoted cell or let an unclosed one swallow the rows below it.
type delimited struct {
	reader    *Reader
	text      *window
	separator byte
	width     int
}

func (r *Reader) startDelimited(text *window) error {
	if start := strings.ToLower(string(bytes.TrimSpace(text.data[:min(len(text.data), 64)]))); strings.HasPrefix(start, "<!doctype") ||
		strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<?xml") {
		return fault.Input("%s is a web page or XML, not a table: save the data as CSV, xlsx or JSON", r.name)
	}
	separator, declared := declaredSeparator(text)
	if !declared {
		separator = r.guessSeparator(text)
	}
	r.format = "CSV"
	switch separator {
	case '\t':
		r.format = "TSV"
	case ';':
		r.format, r.marks.semicolons = "CSV with semicolons", true
	case '|':
		r.format = "CSV with bars"
	}
	return r.startGrid(&delimited{reader: r, text: text, separator: separator}, true)
}

// declaredSeparator takes Excel's first line, "sep=;".
func declaredSeparator(text *window) (byte, bool) {
	line, _, found := bytes.Cut(text.data, []byte("\n"))
	bare := bytes.TrimPrefix(line, []byte(`"`))
	const prefix = "sep="
	if !found || len(bare) <= len(prefix) || !strings.EqualFold(string(bare[:len(prefix)]), prefix) || bare[len(prefix)] > '~' {
		return 0, false
	}
	text.take(len(line) + 1)
	return bare[len(prefix)], true
}

// guessSeparator prefers the separator that finds the wanted columns, then the one that gives
// rows of one width.
func (r *Reader) guessSeparator(text *window) byte {
	best, bestRank := byte(noSeparator), []int(nil)
	for _, separator := range []byte{',', ';', '\t', '|'} {
		trial := &delimited{reader: &Reader{}, separator: separator, text: &window{data: text.data, ended: true}}
		head, _ := readHead(trial, headerSearch)
		if len(head) == 0 {
			continue
		}
		at := r.options.headerIndex(head)
		width, even := len(head[at].cells), 0
		for _, rec := range head[at:] {
			if len(rec.cells) == width {
				even++
			}
		}
		matches, _ := r.options.fit(head[at].texts())
		rank := []int{matches, min(width, 2), 100 * even / len(head), width}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = separator, rank
		}
	}
	if bestRank != nil && bestRank[1] == 1 {
		return noSeparator
	}
	return best
}

func (d *delimited) close() {}

func (d *delimited) next() (record, error) {
	for {
		if len(d.text.data) == 0 && d.text.ended {
			return record{}, io.EOF
		}
		cells, size, err := d.split(d.text.data)
		switch {
		case size > maxRowBytes, errors.Is(err, errNeedMore) && len(d.text.data) > maxRowBytes:
			return record{}, d.reader.errorAt(d.text.line, "the row is longer than the limit of %d MB: is a quote left open?", maxRowBytes>>20)
		case len(cells) > maxColumns:
			return record{}, d.reader.errorAt(d.text.line, "the row has more than the limit of %d columns", maxColumns)
		case errors.Is(err, errNeedMore):
			if err := d.text.grow(); err != nil {
				return record{}, err
			}
			continue
		case err != nil:
			line := d.text.line + bytes.Count(d.text.data[:size], []byte("\n"))
			return record{}, fault.Input("%s, column %d: %w", d.reader.place(line), len(cells)+1, err)
		}
		rec := record{d.text.line, cells}
		d.text.take(size)
		d.width = len(cells)
		d.restore(rec)
		return rec, nil
	}
}

func (d *delimited) restore(rec record) {
	for i, c := range rec.cells {
		if text := Restore(c.text); text != c.text {
			rec.cells[i].text = clean(text)
			d.reader.remarks.add("removed the apostrophe that keeps a spreadsheet from running a cell as a formula", rec.line)
		}
	}
}

// split reads the row that data starts with. With an error, size is where the faulty cell starts.
func (d *delimited) split(data []byte) (cells []cell, size int, err error) {
	cells = make([]cell, 0, d.width)
	for len(cells) <= maxColumns {
		text, n, err := d.cell(data[size:])
		if err == nil && size+n == len(data) && !d.text.ended {
			err = errNeedMore
		}
		if err != nil {
			return cells, size, err
		}
		cells, size = append(cells, cell{text: clean(text)}), size+n
		if size == len(data) {
			break
		}
		if size++; data[size-1] == '\n' {
			break
		}
	}
	return cells, size, nil
}

// cell reads up to the separator or line end that closes a cell.
func (d *delimited) cell(data []byte) (text string, size int, err error) {
	start := d.pastSpaces(data, 0)
	if start == len(data) || data[start] != '"' {
		return d.bareCell(data)
	}
	end := start + 1
	for {
		next := bytes.IndexByte(data[end:], '"')
		if next < 0 && d.text.ended {
			return "", 0, errOpenQuote
		} else if next < 0 {
			return "", 0, errNeedMore
		}
		if end += next + 1; end == len(data) || data[end] != '"' {
			break
		}
		end++
	}
	inner := data[start+1 : end-1]
	switch size = d.pastSpaces(data, end); {
	case size == len(data), data[size] == d.separator, data[size] == '\n':
		return strings.ReplaceAll(string(inner), `""`, `"`), size, nil
	case bytes.HasSuffix(inner, []byte(`\`)), bytes.Contains(inner, []byte(`\""`)):
		return d.backslashedCell(data, start)
	case !bytes.ContainsFunc(inner, func(r rune) bool { return r == '\n' || r == rune(d.separator) }) && d.rarelyQuotes():
		return d.bareCell(data)
	}
	return "", 0, errStrayQuote
}

// backslashedCell reads a quoted cell whose own quotes are written \", as R's write.table does.
func (d *delimited) backslashedCell(data []byte, start int) (text string, size int, err error) {
	for end := start + 1; end < len(data); end++ {
		if data[end] != '"' || data[end-1] == '\\' {
			continue
		}
		if size = d.pastSpaces(data, end+1); size < len(data) && data[size] != d.separator && data[size] != '\n' {
			return "", 0, errStrayQuote
		}
		return strings.ReplaceAll(string(data[start+1:end]), `\"`, `"`), size, nil
	}
	if d.text.ended {
		return "", 0, errOpenQuote
	}
	return "", 0, errNeedMore
}

// rarelyQuotes is true of the layouts that programs write with no quoting at all, in which a cell
// may start with a quotation.
func (d *delimited) rarelyQuotes() bool { return d.separator == '\t' || d.separator == noSeparator }

func (d *delimited) bareCell(data []byte) (text string, size int, err error) {
	for size < len(data) && data[size] != d.separator && data[size] != '\n' {
		size++
	}
	return string(data[:size]), size, nil
}

func (d *delimited) pastSpaces(data []byte, i int) int {
	for i < len(data) && (data[i] == ' ' || data[i] == '\t') && data[i] != d.separator {
		i++
	}
	return i
}
