package probe

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// Count is how many of a model's answers did something, and which they are.
type Count struct {
	IDs []sample.ID
	Of  int
	// repeated is set if an item was answered more than once.
	repeated bool
}

// Add counts one answer, whose index numbers it among its item's.
func (c *Count) Add(id sample.ID, index int, did bool) {
	c.Of++
	c.repeated = c.repeated || index > 0
	if did {
		c.IDs = append(c.IDs, id)
	}
}

// Text writes the count as "20 of 24 metaphors".
func (c Count) Text(noun string) string {
	text := "none of " + plain.Count(c.Of, noun)
	if len(c.IDs) > 0 {
		text = plain.Integer(len(c.IDs)) + " of " + plain.Count(c.Of, noun)
	}
	if c.repeated {
		return text + " (repeats included)"
	}
	return text
}

// open makes a finding open the answers that its text counts.
func open(f *audit.Finding, counts ...Count) {
	for _, c := range counts {
		f.IDs = slices.Concat(f.IDs, c.IDs)
	}
	if len(counts) == 1 {
		f.Count = len(f.IDs)
	}
}
