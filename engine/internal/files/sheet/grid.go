package sheet

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

const (
	// headerSearch is how many rows may stand above the column names.
	headerSearch = 50
	// headRows is how many rows are read ahead to learn the decimal mark.
	headRows = 1000
)

// lookahead holds rows that have been read before their turn, and the error that came after them.
type lookahead struct {
	head []record
	err  error
	rest source
}

// fill reads ahead to n rows, or fewer if they are long.
func (l *lookahead) fill(n int) {
	for size := 0; len(l.head) < n && size < maxRowBytes && l.err == nil; {
		var rec record
		if rec, l.err = l.rest(); l.err == nil {
			l.head = append(l.head, rec)
		}
		for _, c := range rec.cells {
			const cellBytes = 64
			size += len(c.text) + cellBytes
		}
	}
}

func (l *lookahead) next() (rec record, err error) {
	if l.fill(1); len(l.head) == 0 {
		return rec, l.err
	}
	rec, l.head = l.head[0], l.head[1:]
	return rec, nil
}

func (l *lookahead) atEnd() bool {
	l.fill(1)
	return len(l.head) == 0 && errors.Is(l.err, io.EOF)
}

// grid finds the table among the rows of a CSV file or a worksheet.
type grid struct {
	*lookahead
	reader *Reader
	// padded is set when rows spell out their empty cells, so that a short one is a fault.
	padded bool
	// named is the number of columns up to the last one with a name.
	named int
}

func (r *Reader) startGrid(rows source, padded bool) error {
	g := &grid{lookahead: readHead(rows, headRows), reader: r, padded: padded}
	if g.atEnd() {
		return fault.Input("%s is empty", r.name)
	} else if len(g.head) == 0 {
		return g.err
	}
	at := r.options.headerIndex(g.head[:min(len(g.head), headerSearch)])
	if at > 0 && qualtricsRows(g.head[at-1:]) > 0 {
		at--
	}
	for _, above := range g.head[:at] {
		r.remarks.Add("skipped what stands above the column names", r.at(above.line))
	}
	extra := qualtricsRows(g.head[at:])
	if r.columns = g.head[at].texts(); extra > 0 {
		r.nameByQuestion(g.head[at+1].texts())
	}
	r.next, g.head = g.next, g.head[at+1+extra:]
	if r.format == "TSV" && hasRowNumbers(g.head, len(r.columns)) {
		r.columns = slices.Insert(r.columns, 0, "")
		r.remarks.Add("skipped a first column of row numbers that has no name", "")
	}
	for i, name := range r.columns {
		if r.columns[i] = strings.Join(strings.Fields(name), " "); name != "" {
			g.named = i + 1
		}
	}
	if r.options.Others && !padded {
		g.widen()
	}
	// What broke the first row says more than that a column is lacking.
	broken := len(g.head) == 0 && g.err != nil && !errors.Is(g.err, io.EOF)
	if _, complete := r.options.fit(r.columns); broken && !complete {
		return g.err
	}
	for _, rec := range g.head {
		r.marks.learn(rec.cells)
	}
	return nil
}

// widen gives a worksheet the columns under a last heading that is merged over several.
func (g *grid) widen() {
	for _, rec := range g.head {
		for len(g.reader.columns) < len(rec.cells) {
			g.reader.columns = append(g.reader.columns, "")
		}
	}
	g.named = len(g.reader.columns)
}

// qualtricsRows counts the rows that Qualtrics puts below its short names: the questions, and in CSV their ids.
func qualtricsRows(rows []record) int {
	if len(rows) > 2 && strings.HasPrefix(rows[2].cells[0].text, `{"ImportId":`) {
		return 2
	}
	if len(rows) > 1 && slices.Contains(rows[0].texts(), "ResponseId") && slices.Contains(rows[1].texts(), "Response ID") {
		return 1
	}
	return 0
}

// nameByQuestion puts a question in place of its short name, unless that is the one that is wanted.
func (r *Reader) nameByQuestion(questions []string) {
	r.remarks.Add("read the rows below the column names as Qualtrics' questions, not as answers", "")
	for i, question := range questions[:min(len(questions), len(r.columns))] {
		if wanted, _ := r.options.fit(r.columns[i : i+1]); wanted == 0 && question != "" && !slices.Contains(r.columns, question) {
			r.columns[i] = question
		}
	}
}

// hasRowNumbers is true of what R's write.table writes: each row starts with a number that the header has no cell for.
func hasRowNumbers(rows []record, names int) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(rec record) bool {
		_, err := strconv.Atoi(rec.cells[0].text)
		return err != nil || len(rec.cells) != names+1 || rec.cells[names].text == ""
	})
}

// readHead passes over blank rows, and reads up to n others ahead.
func readHead(rows source, n int) *lookahead {
	l := &lookahead{rest: func() (record, error) {
		const mostBlank = 2_000_000
		for range mostBlank {
			rec, err := rows()
			if filled := rec.filled(); err != nil || filled > 1 || filled == 1 && rec.cells[0].text != fence {
				return rec, err
			}
		}
		return record{}, fault.Input("the file has more than the limit of %d million blank rows in a run", mostBlank/1_000_000)
	}}
	l.fill(n)
	return l
}

func (rec record) filled() (n int) {
	for _, c := range rec.cells {
		if c.text != "" || c.kind == formulaCell {
			n++
		}
	}
	return n
}

func (rec record) texts() []string {
	texts := make([]string, len(rec.cells))
	for i, c := range rec.cells {
		texts[i] = c.text
	}
	return texts
}

// headerIndex finds the column names: the row that names most fields, or else the first row that
// is about as wide as those below it.
func (o Options) headerIndex(head []record) int {
	widths := make([]int, len(head))
	for i, rec := range head {
		widths[i] = rec.filled()
	}
	usual := slices.Sorted(slices.Values(widths))[len(widths)/2]
	firstWide := slices.IndexFunc(widths, func(width int) bool { return width*3 > usual*2 })
	best, most := firstWide, 0
	for i, rec := range head {
		matches, complete := o.fit(rec.texts())
		// One match within the table is more likely a value that happens to be a field's name,
		// and one above it a detail such as "Model: x".
		if matches == 1 && (i > firstWide || i < firstWide && !complete) {
			continue
		}
		if matches > most || matches == most && matches > 0 && i == firstWide {
			best, most = i, matches
		}
	}
	return best
}

func (g *grid) next() (record, error) {
	for {
		rec, err := g.lookahead.next()
		if err != nil {
			return rec, err
		}
		if what := g.notData(rec); what != "" {
			g.reader.remarks.Add("skipped "+what, g.reader.at(rec.line))
			continue
		}
		return rec, g.checkWidth(rec)
	}
}

func (g *grid) notData(rec record) string {
	switch {
	case g.repeatsHeader(rec):
		return "a repeat of the column names"
	case g.reader.read == 0 && g.named > 1 && isUnits(rec):
		return "a row of units"
	case g.reader.read > 0 && g.named > 1 && isTotal(rec) && g.atEnd():
		return "a row of totals"
	case g.padded && len(rec.cells) == 1 && g.named > 1 && strings.HasPrefix(rec.cells[0].text, "# "):
		return "a comment"
	}
	return ""
}

func (g *grid) repeatsHeader(rec record) bool {
	return g.named > 1 && slices.EqualFunc(rec.cells, g.reader.columns, func(c cell, name string) bool { return c.text == name })
}

// isUnits is true of a row that holds only short words in brackets, such as "(years)", and dashes.
func isUnits(rec record) bool {
	const longestUnit = 16
	return !slices.ContainsFunc(rec.cells, func(c cell) bool {
		if c.text == "" || c.text == "-" {
			return false
		}
		bracketed := strings.ContainsAny(c.text[:1], "([") && strings.ContainsAny(c.text[len(c.text)-1:], ")]")
		return !bracketed || len(c.text) > longestUnit
	})
}

// isTotal is true of a row that says "Total" and otherwise holds only numbers.
func isTotal(rec record) bool {
	labelled := false
	for _, c := range rec.cells {
		if strings.Trim(c.text, "0123456789.,+-% ") == "" {
			continue
		}
		const longestLabel = 16
		if labelled || len(c.text) > longestLabel || !slices.Contains([]string{"total", "totals", "grandtotal", "sum"}, Fold(c.text)) {
			return false
		}
		labelled = true
	}
	return labelled
}

func (g *grid) checkWidth(rec record) error {
	r, used := g.reader, len(rec.cells)
	for used > 0 && rec.cells[used-1].text == "" {
		used--
	}
	switch {
	case !g.padded && used > g.named:
		r.remarks.Add("ignored cells to the right of the named columns", r.at(rec.line))
	case !g.padded:
	case used > g.named && len(rec.cells) != len(r.columns):
		return r.errorAt(rec.line, "the row has %d cells but there are %d column names: "+
			"put quotes around a cell that holds the separator", used, g.named)
	case len(rec.cells) < g.named && g.atEnd():
		return r.errorAt(rec.line, "the last row has %d of %d cells: the file may have been cut short", len(rec.cells), g.named)
	case len(rec.cells) < g.named:
		return r.errorAt(rec.line, "the row has %d of %d cells: "+
			"fill it out, or put quotes around a cell that holds a line break", len(rec.cells), g.named)
	}
	return nil
}
