package compare

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// Overlap is 1 when both sides have the same values as often, and 0 when they share none.
type Overlap struct {
	analysis.Estimate
	// Unlisted is set where most of one side's lessons are not in the list. The overlap then shows nothing of them.
	Unlisted bool
}

// Overlap measures how far the sides share the values of a reading.
func (p Pair) Overlap(reading string) (Overlap, error) {
	counted, err := p.Count(reading)
	if err != nil {
		return Overlap{}, err
	}
	return counted.Overlap(reading), nil
}

// Overlap is [Pair.Overlap] for counts that are at hand.
func (c *Counted) Overlap(reading string) Overlap {
	raw, strata := frequency.Overlap(c.Cells)
	o := Overlap{Estimate: analysis.Unmeasured(whyNoOverlap(reading, strata))}
	if reading == sample.Lesson {
		o.Unlisted = 2*c.Unlisted(0) > c.Side(0).Found || 2*c.Unlisted(1) > c.Side(1).Found
	}
	o.Counts, o.Null, o.Exact = c.Counts, frequency.Half, true
	if math.IsNaN(raw.Value + raw.SE) {
		return o
	}
	low, high := raw.Interval()
	// The correction for noise can take the value past 1, which no true overlap is. The interval then
	// holds what is about as likely as 1: cutting it at 1 could leave it no width.
	if excess := raw.Value - 1; excess > 0 {
		low = raw.Value - math.Hypot(excess, raw.Value-low)
	}
	o.Estimate.Estimate, o.Why = raw, ""
	o.Value, o.Low, o.High = min(raw.Value, 1), max(low, 0), min(high, 1)
	return o
}

// Unlisted counts one side's samples whose lesson is "other".
func (c *Counted) Unlisted(side int) (n int) {
	for _, both := range c.Cells {
		n += both[side].Found
		for _, count := range both[side].Counts {
			n -= count.N
		}
	}
	return n
}

func whyNoOverlap(reading string, strata int) string {
	if strata == 0 {
		return "needs 3 replies with " + withArticle(reading) + " on each side"
	}
	return "too few " + reading + "s are repeated"
}

func withArticle(noun string) string {
	switch noun[0] {
	case 'a', 'e', 'i', 'o', 'u':
		return "an " + noun
	}
	return "a " + noun
}

// Alike reports whether the overlap is shown to be above a half.
func (o *Overlap) Alike() bool { return o.Measured() && !o.Unlisted && o.Low > frequency.Half }

// Apart reports whether the overlap is shown to be below a half.
func (o *Overlap) Apart() bool { return o.Measured() && !o.Unlisted && o.High < frequency.Half }

// Verdict says how one side's values stand to another's.
type Verdict int

// Each but Open is shown by the 95% intervals of the overlaps.
const (
	Open Verdict = iota
	// Same is an overlap of values above a half.
	Same
	// Redressed is an overlap of values below a half, and of their classes above it.
	Redressed
	// Different is an overlap of classes below a half, or of values where there are no classes.
	Different
)

// Name is the verdict on a reading in a word or two, as in "same images".
func (v Verdict) Name(reading string) string {
	switch v {
	case Same:
		return "same " + reading + "s"
	case Redressed:
		return "re-dressed"
	case Different:
		return "different " + reading + "s"
	case Open:
	}
	return "open"
}

// Likeness is the verdict on a reading, with the overlaps of its values and of their classes.
type Likeness struct {
	Verdict
	Values, Classes Overlap
}

// Liken gives the verdict on a reading and on the reading that its classes make, which may be "".
// Redressed needs the values to be shown apart, or a model that ignores the culture would earn it
// whenever its images are too varied to show Same.
func (p Pair) Liken(reading, class string) (l Likeness, err error) {
	if l.Values, err = p.Overlap(reading); err != nil {
		return l, err
	}
	l.Classes = Overlap{Estimate: analysis.Unmeasured(withArticle(reading) + " has no class")}
	if class != "" {
		if l.Classes, err = p.Overlap(class); err != nil {
			return l, err
		}
	}
	switch {
	case l.Values.Alike():
		l.Verdict = Same
	case l.Values.Apart() && l.Classes.Alike():
		l.Verdict = Redressed
	case l.Classes.Apart(), class == "" && l.Values.Apart():
		l.Verdict = Different
	}
	return l, nil
}

// Changed reports whether the values are shown to differ. That may hold of an open verdict too,
// which then leaves only their classes in doubt.
func (l *Likeness) Changed() bool { return l.Verdict == Different || l.Values.Apart() }
