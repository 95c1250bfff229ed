package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

const (
	// noSeparator is no character. It stands for the separator of a file with one column.
	noSeparator = '\uffff'
	// plainQuote never occurs in UTF-8. It stands for a quote that is part of a cell's text.
	plainQuote = "\xfe"
)

var (
	markup  = regexp.MustCompile(`(?i)^\s*<(!doctype|html|\?xml)`)
	sepLine = regexp.MustCompile(`(?i)^"?sep=([\t -~]).*\n`)
	formats = map[rune]string{',': "CSV", noSeparator: "CSV", '\t': "TSV", ';': "CSV with semicolons", '|': "CSV with bars"}
)

func (r *Reader) startDelimited(head []byte, text *feed) error {
	if markup.Match(head) {
		return fault.Input("%s is a web page or XML, not a table: save the data as CSV, xlsx or JSON", r.name)
	}
	var separator rune
	if line := sepLine.FindSubmatch(head); line != nil {
		separator, text.lines = rune(line[1][0]), text.lines+1
		_, _ = io.CopyN(io.Discard, text.in, int64(len(line[0]))) // it is in the buffer
	} else {
		separator = r.options.guessSeparator(head)
	}
	r.format, r.marks.semicolons = formats[separator], separator == ';'
	return r.startGrid(r.delimited(text, separator), true)
}

// guessSeparator prefers the separator that finds the wanted columns, then the one that gives
// rows of one width.
func (o Options) guessSeparator(text []byte) rune {
	best, bestRank := ',', []int(nil)
	for _, separator := range ",;\t|" {
		head := readHead((&Reader{}).delimited(&feed{in: bytes.NewReader(text)}, separator), headerSearch).head
		if len(head) == 0 {
			continue
		}
		at := o.headerIndex(head)
		width := len(head[at].cells)
		even := slices.DeleteFunc(slices.Clone(head[at:]), func(rec record) bool { return len(rec.cells) != width })
		matches, _ := o.fit(head[at].texts())
		if rank := []int{matches, min(width, 2), 100 * len(even) / len(head), width}; slices.Compare(rank, bestRank) > 0 {
			best, bestRank = separator, rank
		}
	}
	if bestRank != nil && bestRank[1] == 1 {
		return noSeparator
	}
	return best
}

// delimited reads strictly, since csv's LazyQuotes lets an unclosed quote swallow the rows below.
// Where a quote can mean only one thing, it mends the row and reads it again.
func (r *Reader) delimited(text *feed, separator rune) source {
	var rows *csv.Reader
	var offset int64
	return func() (record, error) {
		for mends := 0; ; mends++ {
			if rows == nil {
				rows, offset = csv.NewReader(text), 0
				rows.Comma = separator
				rows.FieldsPerRecord = -1
				rows.ReuseRecord = true
				rows.TrimLeadingSpace = separator != '\t'
			}
			texts, err := rows.Read()
			raw := text.held[:rows.InputOffset()-offset]
			line := text.lineAt(len(raw) - len(bytes.TrimLeft(raw, "\n")))
			syntax, faulty := errors.AsType[*csv.ParseError](err)
			switch {
			case text.overran():
				return record{}, r.errorAt(line, "%w: is a quote left open?", errLongRow)
			case len(texts) > maxColumns:
				return record{}, r.errorAt(line, "the row has more than the limit of %d columns", maxColumns)
			case !faulty:
				offset = rows.InputOffset()
				text.release(len(raw))
				return r.recordOf(line, texts), err
			}
			mended, err := mendQuote(raw, syntax, separator)
			if err == nil && mends*len(raw) > 64*maxRowBytes {
				err = errStrayQuote
			}
			if err != nil {
				return record{}, fault.Input("%s, column %d: %w", r.place(line), len(texts)+1, err)
			}
			text.rewind(len(raw), mended)
			rows = nil
		}
	}
}

var errStrayQuote = errors.New(`a quoted cell goes on after its closing quote: close the quote, and write a quote within it as ""`)

// mendQuote rewrites a row that has been read up to the end of the line with the fault.
func mendQuote(raw []byte, syntax *csv.ParseError, separator rune) ([]byte, error) {
	row := string(raw)
	start := strings.LastIndexByte(strings.TrimSuffix(row, "\n"), '\n') + 1
	at := min(start+syntax.Column-1, len(row))
	before, after := row[:at], strings.TrimPrefix(row[at:], `"`)
	rest := strings.TrimLeft(after, strings.Trim(" \t", string(separator)))
	opening := strings.LastIndexByte(before, '"')
	spacedOff := strings.HasSuffix(before, " ") && strings.HasSuffix(strings.TrimRight(before, " "), string(separator))
	neverQuoted := separator == '\t' || separator == noSeparator
	switch {
	case errors.Is(syntax, csv.ErrBareQuote) && spacedOff:
		row = strings.TrimRight(before, " ") + `"` + after
	case errors.Is(syntax, csv.ErrBareQuote):
		row = before + plainQuote + after
	case rest != after && (rest == "" || rest[0] == '\n' || rune(rest[0]) == separator):
		row = before + `"` + rest
	case strings.Contains(row, `\"`): // as R's write.table has it
		row = strings.ReplaceAll(row, `\"`, plainQuote)
	case !strings.HasPrefix(row[at:], `"`):
		return nil, errors.New("a quote is opened here and never closed: the file may have been cut short")
	case neverQuoted && opening >= start && !strings.ContainsRune(before[opening:], separator):
		// Programs write these layouts with no quoting at all, so a cell may start with a quotation.
		row = before[:opening] + plainQuote + before[opening+1:] + plainQuote + after
	default:
		return nil, errStrayQuote
	}
	return []byte(row), nil
}

func (r *Reader) recordOf(line int, texts []string) record {
	rec := record{line, make([]cell, len(texts))}
	for i, text := range texts {
		text = Clean(strings.ReplaceAll(text, plainQuote, `"`))
		if rec.cells[i].text = Restore(text); rec.cells[i].text != text {
			rec.cells[i].text = Clean(rec.cells[i].text)
			r.remarks.Add("removed the apostrophe that keeps a spreadsheet from running a cell as a formula", r.at(line))
		}
	}
	return rec
}

// feed hands text to a parser, and holds the row at hand: to count lines, to bound its length, and
// to have it read again.
type feed struct {
	in io.Reader
	// held starts at the row, after so many lines. The parser has been given its first bytes.
	held         []byte
	given, lines int
}

func (f *feed) Read(p []byte) (n int, err error) {
	switch {
	case f.overran():
		return 0, errLongRow
	case f.given < len(f.held):
		n = copy(p, f.held[f.given:])
	default:
		n, err = f.in.Read(p[:min(len(p), blockBytes)])
		f.held = append(f.held, p[:n]...)
	}
	f.given += n
	return n, err
}

func (f *feed) overran() bool    { return f.given > maxRowBytes+blockBytes }
func (f *feed) lineAt(n int) int { return f.lines + 1 + bytes.Count(f.held[:n], []byte("\n")) }
func (f *feed) release(n int)    { f.lines, f.held, f.given = f.lineAt(n)-1, f.held[n:], f.given-n }

// rewind starts over, with the first n bytes replaced.
func (f *feed) rewind(n int, with []byte) { f.held, f.given = slices.Replace(f.held, 0, n, with...), 0 }
