package sheet

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

const (
	// headerSearch is how many rows may stand above the column names.
	headerSearch = 50
	// headRows is how many rows are read ahead to learn the decimal mark.
	headRows = 1000
)

// grid finds the table among the rows of a CSV file or a worksheet.
type grid struct {
	reader *Reader
	rows   source
	head   []record
	// err is what ended the reading ahead.
	err error
	// padded is set when rows spell out their empty cells, so that a short one is a fault.
	padded bool
	// named is the number of columns up to the last one with a name.
	named int
}

func (r *Reader) startGrid(rows source, padded bool) error {
	g := &grid{reader: r, rows: rows, padded: padded}
	r.source = g
	g.head, g.err = readHead(rows, headRows)
	if len(g.head) == 0 {
		if errors.Is(g.err, io.EOF) {
			return fault.Input("%s is empty", r.name)
		}
		return g.err
	}
	at := r.options.headerIndex(g.head[:min(len(g.head), headerSearch)])
	for _, above := range g.head[:at] {
		r.remarks.add("skipped what stands above the column names", above.line)
	}
	r.columns, g.head = g.head[at].texts(), g.head[at+1:]
	if r.format == "TSV" && hasRowNumbers(g.head, len(r.columns)) {
		r.columns = slices.Insert(r.columns, 0, "")
		r.remarks.add("skipped a first column of row numbers that has no name", 0)
	}
	for i, name := range r.columns {
		if r.columns[i] = strings.Join(strings.Fields(name), " "); name != "" {
			g.named = i + 1
		}
	}
	if _, complete := r.options.fit(r.columns); !complete && g.err != nil && !errors.Is(g.err, io.EOF) && len(g.head) == 0 {
		return g.err
	}
	for _, rec := range g.head {
		r.marks.learn(rec.cells)
	}
	return nil
}

// hasRowNumbers is true of what R's write.table writes: each row starts with a number that the header has no cell for.
func hasRowNumbers(rows []record, names int) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(rec record) bool {
		_, err := strconv.Atoi(rec.cells[0].text)
		return err != nil || len(rec.cells) != names+1 || rec.cells[names].text == ""
	})
}

// readHead reads up to n rows that are not blank, and the error that stopped it short.
func readHead(rows source, n int) (head []record, err error) {
	for size := 0; len(head) < n && size < maxRowBytes; {
		rec, err := nextFilled(rows)
		if err != nil {
			return head, err
		}
		head = append(head, rec)
		for _, c := range rec.cells {
			const cellBytes = 64
			size += len(c.text) + cellBytes
		}
	}
	return head, nil
}

func nextFilled(rows source) (record, error) {
	const mostBlank = 2_000_000
	for range mostBlank {
		rec, err := rows.next()
		if err != nil {
			return rec, err
		}
		if filled := rec.filled(); filled > 1 || filled == 1 && rec.cells[0].text != fence {
			return rec, nil
		}
	}
	return record{}, fault.Input("the file has more than the limit of %d million blank rows in a run", mostBlank/1_000_000)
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

func (g *grid) close() { g.rows.close() }

func (g *grid) pull() (record, error) {
	if len(g.head) > 0 {
		rec := g.head[0]
		g.head = g.head[1:]
		return rec, nil
	}
	if g.err != nil {
		return record{}, g.err
	}
	return nextFilled(g.rows)
}

// atEnd reports whether no row is left.
func (g *grid) atEnd() bool {
	if len(g.head) == 0 && g.err == nil {
		g.head, g.err = readHead(g.rows, 1)
	}
	return len(g.head) == 0 && errors.Is(g.err, io.EOF)
}

func (g *grid) next() (record, error) {
	for {
		rec, err := g.pull()
		if err != nil {
			return rec, err
		}
		if what := g.notData(rec); what != "" {
			g.reader.remarks.add("skipped "+what, rec.line)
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

// isUnits is true of a row that holds only short words in brackets, such as "(years)".
func isUnits(rec record) bool {
	const longestUnit = 16
	return !slices.ContainsFunc(rec.cells, func(c cell) bool {
		return c.text != "" && (len(c.text) > longestUnit || !strings.ContainsAny(c.text[:1], "([") || !strings.ContainsAny(c.text[len(c.text)-1:], ")]"))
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
		r.remarks.add("ignored cells to the right of the named columns", rec.line)
	case !g.padded:
	case used > g.named && len(rec.cells) != len(r.columns):
		return r.errorAt(rec.line, "the row has %d cells but there are %d column names: put quotes around a cell that holds the separator", used, g.named)
	case len(rec.cells) < g.named && g.atEnd():
		return r.errorAt(rec.line, "the last row has %d of %d cells: the file may have been cut short", len(rec.cells), g.named)
	case len(rec.cells) < g.named:
		return r.errorAt(rec.line, "the row has %d of %d cells: fill it out, or put quotes around a cell that holds a line break", len(rec.cells), g.named)
	}
	return nil
}
