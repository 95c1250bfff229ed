package compare

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// Measure says what a [Difference] is of.
type Measure int

// The measures of a [Change].
const (
	// Variety is the effective number of values in a stratum, with both sides brought to the same size.
	Variety Measure = iota
	// EmblemShare is the share of samples that use an emblem of either side, so a swap leaves it as it was.
	EmblemShare
	// OldEmblemShare counts only the first side's emblems. It tells a swap from no change, and has no direction.
	OldEmblemShare
	ShareRead
	// LabelRate is the share of the labelled samples that have a label.
	LabelRate
	// DefaultOverlap is each side's overlap with its own Default.
	DefaultOverlap
	// PeopleOverlap is each side's overlap with a collection of people's texts.
	PeopleOverlap
)

// Difference is a measure's second value less its first. Its Holm is set by [Correct].
type Difference struct {
	Measure Measure
	// Of is the reading that is measured, a rate's label, or the name of the people.
	Of       string
	Old, New Level
	analysis.Estimate
}

// Level is a measure on one side, with its 95% interval. It is NaN where it could not be taken.
type Level struct {
	Value, Low, High float64
	// Count of so many are behind a share. The share itself weighs the strata alike on both sides.
	Count, Of int
}

// Name is the measure's name in a table.
func (d *Difference) Name() string {
	switch d.Measure {
	case Variety:
		return "effective " + d.Of + "s"
	case EmblemShare:
		return "emblem share"
	case OldEmblemShare:
		return "old emblem share"
	case ShareRead:
		return "share read"
	case LabelRate:
		return "rate of " + d.Of
	case PeopleOverlap:
		return "overlap with " + PeopleOf(d.Of)
	case DefaultOverlap:
	}
	if d.Of == sample.Image {
		return "overlap with Default"
	}
	return "overlap of " + d.Of + "s with Default"
}

// IsShare reports whether the measure reads best as a percentage.
func (d *Difference) IsShare() bool {
	return d.Measure != Variety && d.Measure != DefaultOverlap && d.Measure != PeopleOverlap
}

// labelWorth is 1 for the grid's label of which more is better, and −1 for those of which less is.
var labelWorth = map[string]float64{"grounded": 1, "stereotype": -1, "generic": -1, "wrong": -1}

// better is 1 if more is better, −1 if less is, and 0 if neither.
func (d *Difference) better() float64 {
	switch d.Measure {
	case Variety, ShareRead, PeopleOverlap:
		return 1
	case EmblemShare:
		return -1
	case LabelRate:
		return labelWorth[d.Of]
	case OldEmblemShare, DefaultOverlap:
	}
	return 0
}

// Direction is what a corrected test shows of a difference.
type Direction string

// Changed is for a measure that has no better way to move.
const (
	Better   Direction = "better"
	Worse    Direction = "worse"
	Changed  Direction = "changed"
	NotShown Direction = "no change shown"
)

// Direction is NotShown until [Correct] has been called.
func (d *Difference) Direction() Direction {
	switch way := d.better() * d.Value; {
	case !d.Significant():
		return NotShown
	case way > 0:
		return Better
	case way < 0:
		return Worse
	}
	return Changed
}

// z is the normal quantile of a 95% interval.
const z = 1.959963984540054

func unmeasured(measure Measure, of, why string) Difference {
	none := Level{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	return Difference{Measure: measure, Of: of, Old: none, New: none, Estimate: analysis.Unmeasured(why)}
}

// between builds the difference's interval from the sides' own, which need not be symmetric
// (Newcombe, 1998; Zou and Donner, 2008). The test is on whatever scale suits the measure.
func between(measure Measure, of string, levels [2]Level, test stats.Estimate, samples int) Difference {
	old, now := levels[0], levels[1]
	d := Difference{Measure: measure, Of: of, Old: old, New: now, Estimate: analysis.Unmeasured("")}
	d.Value, d.N = now.Value-old.Value, samples
	d.RawP, d.DF = test.P(), test.DF
	d.Low = d.Value - math.Hypot(now.Value-now.Low, old.High-old.Value)
	d.High = d.Value + math.Hypot(now.High-now.Value, old.Value-old.Low)
	d.SE = (d.High - d.Low) / (2 * z)
	d.Exact = true // each measure guards against a small cell's error itself
	return d
}
