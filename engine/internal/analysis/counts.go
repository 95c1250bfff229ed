package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Why a number is undefined.
const (
	StillComputing = "still being computed"
	NotEmbedded    = "not embedded yet"
	NotInEnglish   = "not in English, which is all that the embedder reads"
	NoSamples      = "no samples"
)

// Counts says what became of the samples behind a number.
type Counts struct {
	sample.Tally
	// N units are behind the number: samples, or items where those are the unit.
	N int
	// Pooled of them were longer than the embedder's window, and Foreign are in a language that it does not read.
	Pooled, Foreign int
	// Waiting more would count but have no vector yet, and Imageless more name no image that could be found.
	Waiting, Imageless int
	// Reading is what was counted, if anything. Where that is lessons, Imageless counts the samples with no lesson.
	Reading string
	// Unreadable more are in cells that are mostly in such a language. Their vectors are not used.
	Unreadable int
	// Smallest is the N of the smallest of the Cells that have any.
	Cells, Smallest int
	// Computed is false for a result that a live pane has left for its next request.
	Computed bool
}

// Counted is the counts of a number that rests on n units of these samples.
func Counted(tally sample.Tally, n int) Counts {
	return Counts{Tally: tally, N: n, Cells: 1, Smallest: n, Computed: true}
}

// Plus is the counts of a number that rests on both.
func (c Counts) Plus(other Counts) Counts {
	c.Add(other.Tally)
	c.N, c.Pooled, c.Foreign, c.Cells = c.N+other.N, c.Pooled+other.Pooled, c.Foreign+other.Foreign, c.Cells+other.Cells
	c.Waiting, c.Imageless = c.Waiting+other.Waiting, c.Imageless+other.Imageless
	c.Unreadable += other.Unreadable
	c.Smallest = min(cmp.Or(c.Smallest, other.Smallest), cmp.Or(other.Smallest, c.Smallest))
	c.Reading = cmp.Or(c.Reading, other.Reading)
	c.Computed = c.Computed || other.Computed
	return c
}

// ToCome is the number of samples that are planned and not asked yet.
func (c Counts) ToCome() int { return c.Planned - c.Replied() - c.Failed }

// Unfinished reports whether the number may still change.
func (c Counts) Unfinished() bool { return !c.Computed || c.ToCome() > 0 || c.Waiting > 0 }

// Lacks says why a number that needs some samples is undefined, or "" if there are enough.
func (c Counts) Lacks(needed int) string {
	switch {
	case !c.Computed:
		return StillComputing
	case c.N >= needed:
		return ""
	case c.N+c.Waiting >= needed:
		return NotEmbedded
	case c.Unreadable > 0:
		return NotInEnglish
	case c.Planned == 0:
		return NoSamples
	}
	return fmt.Sprintf("needs %s, has %d", plain.Count(needed, "sample"), c.N)
}

// Remarks lists what keeps samples out of a number, or qualifies those in it.
func (c Counts) Remarks() []string {
	some := func(n int, what string) []string {
		if n <= 0 {
			return nil
		}
		return []string{plain.Integer(n) + " " + what}
	}
	lacking := "with no image found"
	if c.Reading == sample.Lesson {
		lacking = "with no lesson to count"
	}
	return slices.Concat(some(c.ToCome(), "to come"), some(c.Waiting, "not embedded"), c.WhyLeftOut(),
		some(c.Imageless, lacking), some(c.Unreadable, "in a language that the embedder does not read"),
		some(c.Pooled, "pooled over chunks"), some(c.Foreign, "not in English"))
}

// Warning is set when so many samples are left out, or foreign, that the number may mislead.
func (c Counts) Warning() string {
	n, of, trouble := c.trouble()
	if trouble == "" {
		return ""
	}
	return fmt.Sprintf("%d of %d samples %s", n, of, trouble)
}

// trouble says what is wrong with n of some samples, if they are too many to pass over.
func (c Counts) trouble() (n, of int, what string) {
	const worryingShare = 5
	lost := c.LeftOut() + c.Unreadable
	if c.Reading != sample.Lesson { // many a metaphor states no lesson, and that is no loss
		lost += c.Imageless
	}
	if lost*worryingShare > c.Planned {
		return lost, c.Planned, "are left out"
	}
	if c.Foreign*worryingShare > c.N+c.Waiting {
		return c.Foreign, c.N + c.Waiting, "are " + NotInEnglish
	}
	return 0, 0, ""
}

// Notes are the remarks as sentences, for a table or a figure.
func (c Counts) Notes() []string {
	var notes []string
	pooled, foreign := c.Pooled, c.Foreign
	c.Pooled, c.Foreign = 0, 0
	if remarks := c.Remarks(); len(remarks) > 0 {
		counted := plain.Integer(c.N) + " of " + plain.Count(c.Planned, "sample")
		notes = append(notes, fmt.Sprintf("%s counted: %s.", counted, strings.Join(remarks, ", ")))
	}
	if pooled > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s ran past the embedder's window and were pooled over chunks, which makes texts look more alike.",
			plain.Integer(pooled), plain.Count(c.N, "text")))
	}
	if foreign > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s are not in English. An English embedder sets them apart by their language, whatever they say.",
			plain.Integer(foreign), plain.Count(c.N, "text")))
	}
	return notes
}

// Datum shows a number with what became of its samples.
func (c Counts) Datum(value table.Number, where sample.Facets, details ...string) figure.Datum {
	return figure.Datum{
		Value: value, N: c.N, Unfinished: c.Unfinished(), Warning: c.Warning(),
		Detail: strings.Join(append(details, c.Remarks()...), " · "), Where: where,
	}
}
