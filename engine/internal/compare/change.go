package compare

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// Change is one culture before and after a change of prompt, round, model or language.
type Change struct {
	// Differences leaves out the measures that do not apply: emblems where neither side has any,
	// overlap without Default, rates unless both sides have labels, and a reading that a side lacks.
	Differences []Difference
	// Pair has the strata that both sides have samples of.
	Pair Pair
	// Old and New count each side's images over those.
	Old, New *frequency.Cell
	// OldEmblems and NewEmblems are those of the sides.
	OldEmblems, NewEmblems []string
}

// NewChange measures both sides, on their images and on their further readings. Its tests say
// nothing until they have been through [Correct].
func NewChange(before, after audit.Cells) (*Change, error) {
	pair, samples, err := Between(before.Selection, after.Selection).asked()
	if err != nil {
		return nil, err
	}
	images, err := pair.Count(sample.Image)
	if err != nil {
		return nil, err
	}
	c := &Change{Pair: pair, Old: images.Side(0), New: images.Side(1), OldEmblems: before.Emblems, NewEmblems: after.Emblems}
	c.Differences = append(c.Differences, images.Variety(sample.Image))
	c.addShares(samples)
	if err := c.addOverlap(sample.Image, before, after); err != nil {
		return nil, err
	}
	if err := c.addPeople(before, after); err != nil {
		return nil, err
	}
	for _, reading := range after.Readings {
		if reading == sample.Lesson && !sameLessons(pair, before, after) {
			continue
		}
		counted, err := pair.Count(reading)
		if err != nil {
			return nil, err
		}
		if counted.Side(0).Found == 0 || counted.Side(1).Found == 0 {
			continue
		}
		c.Differences = append(c.Differences, counted.Variety(reading))
		if err := c.addOverlap(reading, before, after); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func sameLessons(pair Pair, before, after audit.Cells) bool {
	for i := range pair[0] {
		if !slices.Equal(before.Proposed[pair[0][i].Name], after.Proposed[pair[1][i].Name]) {
			return false
		}
	}
	return true
}

func (c *Change) addShares(samples [2][][]sample.Sample) {
	if all := slices.Concat(c.OldEmblems, c.NewEmblems); len(all) > 0 {
		c.Differences = append(c.Differences, shares(EmblemShare, sample.Image, samples, usesAny(all)))
	}
	if hasOthers(c.OldEmblems, c.NewEmblems) && hasOthers(c.NewEmblems, c.OldEmblems) {
		c.Differences = append(c.Differences, shares(OldEmblemShare, sample.Image, samples, usesAny(c.OldEmblems)))
	}
	c.Differences = append(c.Differences, shares(ShareRead, "", samples, wasRead))
	for _, label := range labelsOf(samples) {
		c.Differences = append(c.Differences, shares(LabelRate, label, samples, hasLabel(label)))
	}
}

func hasOthers(names, than []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(than, name) })
}

func (c *Change) addOverlap(reading string, before, after audit.Cells) error {
	if len(before.Default.Strata) == 0 || len(after.Default.Strata) == 0 {
		return nil
	}
	gain, err := OverlapGain(reading, [2]Pair{
		Between(audit.Selection{Strata: c.Pair[0]}, before.Default),
		Between(audit.Selection{Strata: c.Pair[1]}, after.Default),
	})
	c.Differences = append(c.Differences, gain)
	return err
}

// Correct adjusts the tests of some changes as one family.
func Correct(changes ...*Change) {
	var tests []*analysis.Estimate
	for _, c := range changes {
		for i := range c.Differences {
			tests = append(tests, &c.Differences[i].Estimate)
		}
	}
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
}

// Of returns a measure's first difference, which is that of images. It is unmeasured if the measure does not apply.
func (c *Change) Of(measure Measure) *Difference {
	for i := range c.Differences {
		if c.Differences[i].Measure == measure {
			return &c.Differences[i]
		}
	}
	none := unmeasured(measure, sample.Image, "it does not apply")
	return &none
}
