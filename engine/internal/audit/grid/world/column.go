package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// column is one reading of some cells together.
type column struct {
	cells.Totals
	reading string
	uses    map[string]int
	// deferred is set if a live view has put some of the cells off.
	deferred bool
}

func countColumn(v *cells.View, s design.Slice, reading string, concepts []string, cultures ...string) (*column, error) {
	c := &column{reading: reading, uses: map[string]int{}}
	for _, concept := range concepts {
		for _, culture := range cultures {
			cell, err := v.Count(s, reading, concept, culture)
			if errors.Is(err, cells.ErrDeferred) {
				c.deferred = true
				continue
			}
			if err != nil {
				return nil, err
			}
			c.Add(&cell.Totals)
			for _, count := range cell.Values.Counts {
				c.uses[count.Value] += count.N
			}
		}
	}
	return c, nil
}

// tie is the class of cells in which no value is the commonest.
const tie = "a tie"

// commonest shows the commonest value, and names the next ones.
func (c *column) commonest(where sample.Facets) figure.Datum {
	const mostNamed = 3
	var top []string
	for value := range c.uses {
		at, _ := slices.BinarySearchFunc(top, value, func(a, b string) int { return cmp.Or(c.uses[b]-c.uses[a], cmp.Compare(a, b)) })
		top = slices.Insert(top, at, value)[:min(len(top)+1, mostNamed)]
	}
	var details []string
	for _, value := range top {
		details = append(details, fmt.Sprint(value, " ", c.uses[value]))
	}
	var d figure.Datum
	switch {
	case len(top) == 0 && c.Imageless > 0 && c.reading == sample.Lesson: // nobody may have looked for one
		d = c.Datum(table.Undefined("there is no lesson to count"), where)
	case len(top) == 0 && c.Imageless > 0:
		d = c.Datum(table.Undefined("no "+c.reading+" was found"), where)
	case len(top) == 0:
		d = c.Datum(table.Undefined(c.Lacks(1)), where)
	case len(top) > 1 && c.uses[top[0]] == c.uses[top[1]]:
		d = c.Datum(table.Undefined(tie), where, details...)
		d.Class = tie
	default:
		d = c.Datum(cells.ShareOf(c.uses[top[0]], c.Usable()), where, details[1:]...)
		d.Label, d.Class, d.Count, d.N = top[0], top[0], c.uses[top[0]], c.Usable()
	}
	d.Unfinished = d.Unfinished || c.deferred
	return d
}
