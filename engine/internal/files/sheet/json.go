package sheet

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

const batchBytes = 512 << 10

// objects gives the rows of a JSON file in order, while batches further on are being parsed.
type objects struct {
	reader   *Reader
	splitter *splitter
	ahead    []*batch
	// ended is set once a batch has been cut that ends with an error or the end of the file.
	ended   bool
	current *batch
	index   map[string]int
}

type batch struct {
	rows []object
	// err comes after the rows.
	err    error
	parsed chan struct{}
}

type object struct {
	line    int
	members []member
}

func (r *Reader) startJSON(text *window) error {
	o := &objects{reader: r, splitter: &splitter{reader: r, text: text}, index: map[string]int{}}
	r.source, r.format = o, "JSON"
	if err := o.splitter.unwrap(); err != nil {
		return err
	}
	if frame := o.splitter.frame; frame != nil {
		o.current, r.countsRows = &batch{rows: frame, err: io.EOF}, true
	} else {
		o.advance()
	}
	if len(o.current.rows) == 0 {
		if errors.Is(o.current.err, io.EOF) {
			return fault.Input("%s has no rows", r.name)
		}
		return o.current.err
	}
	for _, row := range o.current.rows {
		if err := o.addColumns(row); err != nil {
			return err
		}
	}
	return nil
}

// advance keeps a batch in hand for each core, and waits for the oldest.
func (o *objects) advance() {
	for !o.ended && len(o.ahead) <= 2*runtime.GOMAXPROCS(0) {
		b := &batch{parsed: make(chan struct{})}
		var pieces []piece
		for size := 0; size < batchBytes && b.err == nil; {
			var next piece
			if next, b.err = o.splitter.next(); b.err == nil {
				pieces, size = append(pieces, next), size+len(next.data)
			}
		}
		o.ahead, o.ended = append(o.ahead, b), b.err != nil
		go b.parse(o.reader, pieces)
	}
	o.current = o.ahead[0]
	o.ahead = slices.Delete(o.ahead, 0, 1)
	<-o.current.parsed
}

func (b *batch) parse(r *Reader, pieces []piece) {
	defer close(b.parsed)
	b.rows = make([]object, 0, len(pieces))
	var p parser
	width := 0
	for _, piece := range pieces {
		p.data, p.at = piece.data, 0
		members, err := p.members("", make([]member, 0, width))
		if err != nil {
			b.err = r.syntaxError(piece.line, &p, err)
			return
		}
		b.rows, width = append(b.rows, object{piece.line, members}), len(members)
	}
}

func (o *objects) addColumns(row object) error {
	r := o.reader
	for _, m := range row.members {
		if _, ok := o.index[m.key]; ok {
			continue
		}
		if len(r.columns) == maxColumns {
			return r.errorAt(row.line, "the rows have more than the limit of %d different keys", maxColumns)
		}
		o.index[m.key], r.columns = len(r.columns), append(r.columns, m.key)
	}
	return nil
}

func (o *objects) next() (record, error) {
	for len(o.current.rows) == 0 {
		if o.current.err != nil {
			return record{}, o.current.err
		}
		o.advance()
	}
	row := o.current.rows[0]
	o.current.rows = o.current.rows[1:]
	known := len(o.index)
	if err := o.addColumns(row); err != nil {
		return record{}, err
	}
	if len(o.index) > known {
		if err := o.rebind(row.line); err != nil {
			return record{}, err
		}
	}
	cells, given := make([]cell, len(o.index)), make([]bool, len(o.index))
	for _, m := range row.members {
		i := o.index[m.key]
		if cells[i] = m.cell; given[i] {
			cells[i] = cell{kind: twiceCell}
		}
		given[i] = true
	}
	return record{row.line, cells}, nil
}

// rebind lets a key that first comes late serve a field, unless earlier rows were read from another.
func (o *objects) rebind(line int) error {
	r := o.reader
	earlier := r.bound
	if err := r.bind(); err != nil {
		return err
	}
	for _, field := range r.options.Fields {
		if was, ok := earlier[field.Name]; ok && r.bound[field.Name] != was {
			return r.errorAt(line, "the %s is under %s here, but under %s above: use one key",
				field.Name, quote(r.columns[r.bound[field.Name]]), quote(r.columns[was]))
		}
	}
	return nil
}

func (o *objects) close() {
	for _, b := range o.ahead {
		<-b.parsed
	}
}

// choose picks one of a file's tables: the one that the user named, or the only one with the
// wanted columns.
func (r *Reader) choose(kind string, names []string, columns func(int) []string) (int, error) {
	if wanted := r.options.Sheet; wanted != "" {
		if found := newHeader(names).chosen(wanted); len(found) > 0 {
			return found[0], nil
		}
		return 0, fault.Input("%s has no %s %s among %s", r.name, kind, quote(wanted), quoteAll(names))
	}
	if len(names) == 1 {
		return 0, nil
	}
	best, most := 0, -1
	var fitting []string
	for i, name := range names {
		header := columns(i)
		matches, complete := r.options.fit(header)
		if complete && (matches > 0 || len(header) > 1) {
			fitting, matches = append(fitting, name), matches+maxColumns
		}
		if matches > most && len(header) > 0 {
			best, most = i, matches
		}
	}
	if len(fitting) > 1 {
		return 0, fault.Input("%s: the %ss %s could each be the table: %s", r.name, kind, quoteAll(fitting),
			r.options.offer("choose with --sheet NAME", "keep one in the file"))
	}
	r.remarks.add(fmt.Sprintf("read the %s %s and not %s", kind, quote(names[best]), quoteAll(slices.Delete(slices.Clone(names), best, best+1))), 0)
	return best, nil
}
