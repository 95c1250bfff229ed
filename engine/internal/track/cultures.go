package track

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// cultureChange is one culture of a grid on both sides.
type cultureChange struct {
	*modelPair
	*compare.Change
	culture, under string
	// moved are the images and other values that came or went, and candidates counts those that could have.
	moved      []valueChange
	candidates int
}

// valueChange is an image, or another reading's value, that one side has at least three times as often as the other.
type valueChange struct {
	*cultureChange
	compare.Move
	reading string
	// counts are the old side's and the new one's.
	counts [2]*frequency.Cell
}

func (d *Diff) compareCulture(pair *modelPair, old, now *audit.Measure) error {
	change, err := compare.NewChange(*old.Cells, *now.Cells)
	if err != nil || len(change.Pair[0]) == 0 {
		return err
	}
	c := &cultureChange{modelPair: pair, Change: change, culture: now.Culture, under: now.Under}
	d.cultures = append(d.cultures, c)
	for i := range c.Differences {
		one := &c.Differences[i]
		d.changes = append(d.changes, &measureChange{
			modelPair: pair, Estimate: &one.Estimate, culture: c.culture, under: c.under, measure: one.Name(), label: one.Name(),
			before: one.Old.Value, after: one.New.Value, share: one.IsShare(), perConcept: one.Measure == compare.Variety,
			moves: c.moves(one), direction: one.Direction,
		})
		if one.Measure == compare.Variety { // there is one for each reading that both sides have
			if err := c.findMoved(one.Of); err != nil {
				return err
			}
		}
	}
	return nil
}

// moves words a difference after "it", with a place for "more" or "less".
func (c *cultureChange) moves(d *compare.Difference) string {
	says := func(emblems []string) string {
		const mostNamed = 3
		names := namelist.Distinct(emblems)
		if len(names) > mostNamed {
			return "uses its emblems %s often"
		}
		return "says " + escapeVerbs(strings.Join(names, " or ")) + " %s often"
	}
	switch d.Measure {
	case compare.Variety:
		return "varies its " + d.Of + "s %s"
	case compare.EmblemShare:
		return says(slices.Concat(c.OldEmblems, c.NewEmblems))
	case compare.OldEmblemShare:
		return says(c.OldEmblems)
	case compare.ShareRead:
		return movesRead
	case compare.DefaultOverlap:
		return "keeps %s of the " + d.Of + "s it uses with no culture named"
	case compare.PeopleOverlap:
		return "shares %s of its images with " + escapeVerbs(compare.PeopleOf(d.Of))
	case compare.LabelRate:
	}
	return "is labelled “" + escapeVerbs(d.Of) + "” %s often"
}

// escapeVerbs keeps a model's words from being read as a format.
func escapeVerbs(text string) string { return strings.ReplaceAll(text, "%", "%%") }

func (c *cultureChange) findMoved(reading string) error {
	counted, err := c.Pair.Count(reading)
	if err != nil {
		return err
	}
	moves, candidates := counted.Moved()
	c.candidates += candidates
	counts := [2]*frequency.Cell{counted.Side(0), counted.Side(1)}
	for _, move := range moves {
		c.moved = append(c.moved, valueChange{c, move, reading, counts})
	}
	return nil
}

// movedValues lists those of every culture, the clearest first, with p adjusted for all that could have moved.
func (d *Diff) movedValues() (all []valueChange) {
	candidates := 0
	for _, c := range d.cultures {
		all = append(all, c.moved...)
		candidates += c.candidates
	}
	slices.SortStableFunc(all, func(a, b valueChange) int { return cmp.Compare(a.P, b.P) })
	for i := range all {
		all[i].P = min(1, all[i].P*float64(candidates))
	}
	return all
}

func (m *valueChange) direction() string {
	if m.Came {
		return "came"
	}
	return "went"
}

// name is the value in a sentence, which says what it is unless it is an image.
func (m *valueChange) name() string {
	if m.reading == sample.Image {
		return m.Value
	}
	return "the " + m.reading + " “" + m.Value + "”"
}

// swap words an exchange of emblems, or is "".
func (c *cultureChange) swap() string {
	successors := c.Successors()
	if len(successors) == 0 {
		return ""
	}
	gone := namelist.Lacking(c.OldEmblems, successors, namelist.AsWritten)
	return "only swaps " + prose.List(gone) + " for " + prose.List(successors)
}
