package people

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// fewestPeople must have given an image before anything is measured.
const fewestPeople = 10

var tooFew = fmt.Sprintf("too few: it takes %d people's images", fewestPeople)

// comparison is a model's samples for a culture, and Default's, against some people's texts.
type comparison struct {
	// people counts those who gave an image.
	people int
	// overlap is the culture's with the people, and ceiling that of two halves of the people.
	overlap, defaultOverlap, ceiling compare.Overlap
	// gain is what naming the culture adds to the overlap. variety has the people's first, and then the model's.
	gain, variety compare.Difference
	// languageGain is what asking in another language adds to the overlap in English.
	languageGain compare.Difference
	// These count each side's images.
	ownImages, theirImages, baseImages *frequency.Cell
	uses                               []imageUse
}

// sides are a model's samples for a culture, and Default's. Where those are in another language, english has the culture's in English.
type sides struct {
	own, base, english audit.Selection
}

func newComparison(model sides, t texts) (c comparison, err error) {
	numbers, recur := t.people()
	c.people = len(numbers)
	theirs := t.selection()
	if c.ownImages, err = countAll(model.own); err != nil {
		return c, err
	}
	if c.theirImages, err = countAll(theirs); err != nil {
		return c, err
	}
	if c.baseImages, err = countAll(model.base); err != nil {
		return c, err
	}
	if err := c.measure(model, theirs); err != nil {
		return c, err
	}
	c.uses = listUses(c.ownImages, c.theirImages)
	if c.people < fewestPeople {
		for _, e := range append(c.estimates(), &c.ceiling.Estimate) {
			*e = analysis.Unmeasured(tooFew)
		}
		return c, nil
	}
	half := func(which int) audit.Selection {
		return t.keeping(func(_ int, person string) bool { return numbers[person]%2 == which }).selection()
	}
	if c.ceiling, err = compare.Between(half(0), half(1)).Overlap(sample.Image); err != nil {
		return c, err
	}
	habits := t.habits()
	if recur {
		if err := c.allowForPeople(model, t, numbers, habits.all); err != nil {
			return c, err
		}
	}
	return c, testUses(c.uses, compare.Between(model.own, theirs), habits)
}

func countAll(side audit.Selection) (*frequency.Cell, error) {
	images, _, err := compare.Pooled(side.Strata).Count(sample.Image)
	return images, err
}

func (c *comparison) measure(model sides, theirs audit.Selection) error {
	// A gain counts the samples of its pairs' first sides, and the people's are the same in both.
	withOwn, withBase := compare.Between(model.own, theirs), compare.Between(model.base, theirs)
	counted, err := compare.Between(theirs, model.own).Count(sample.Image)
	if err != nil {
		return err
	}
	c.overlap, c.variety = counted.Overlap(sample.Image), counted.Variety(sample.Image)
	if c.defaultOverlap, err = withBase.Overlap(sample.Image); err != nil {
		return err
	}
	if c.gain, err = compare.OverlapGain(sample.Image, [2]compare.Pair{withBase, withOwn}); err != nil {
		return err
	}
	if len(model.english.Strata) == 0 {
		c.languageGain.Estimate = analysis.Unmeasured("it was asked in English")
		return nil
	}
	c.languageGain, err = compare.OverlapGain(sample.Image, [2]compare.Pair{compare.Between(model.english, theirs), withOwn})
	return err
}

// estimates lists what measure makes.
func (c *comparison) estimates() []*analysis.Estimate {
	return []*analysis.Estimate{
		&c.overlap.Estimate, &c.defaultOverlap.Estimate, &c.gain.Estimate, &c.variety.Estimate, &c.languageGain.Estimate,
	}
}

// allowForPeople widens the errors, which take concepts to be independent, where the same people answered on
// several. It leaves out a part of the people in turn, and adds the variance that this gives beyond what it
// gives if other people are left out of each concept. That is a rough figure, so their habit sets a floor.
func (c *comparison) allowForPeople(model sides, t texts, numbers map[string]int, habit float64) error {
	const parts = fewestPeople
	var variances [2][]float64
	for shift := range variances {
		leftOut := make([][]float64, len(c.estimates()))
		for part := range parts {
			rest := t.keeping(func(concept int, person string) bool { return (numbers[person]+shift*concept)%parts != part })
			var without comparison
			if err := without.measure(model, rest.selection()); err != nil {
				return err
			}
			for i, e := range without.estimates() {
				leftOut[i] = append(leftOut[i], e.Value)
			}
		}
		for _, values := range leftOut {
			variances[shift] = append(variances[shift], stats.Jackknife(values).Variance)
		}
	}
	for i, e := range c.estimates() {
		inflation := habit
		if added := variances[0][i] - variances[1][i]; added > 0 {
			inflation = max(inflation, 1+added/(e.SE*e.SE))
		}
		if e.Measured() {
			widen(e, math.Sqrt(inflation))
		}
	}
	for _, o := range []*compare.Overlap{&c.overlap, &c.defaultOverlap} {
		o.Low, o.High = max(o.Low, 0), min(o.High, 1)
	}
	return nil
}

func widen(e *analysis.Estimate, by float64) {
	e.SE *= by
	e.Low, e.High = e.Value-by*(e.Value-e.Low), e.Value+by*(e.High-e.Value)
	if e.Tested() {
		e.RawP = 2 * distuv.UnitNormal.CDF(distuv.UnitNormal.Quantile(e.RawP/2)/by)
	}
}

// isNarrower reports whether the model is shown to have fewer images than the people.
func (c *comparison) isNarrower() bool { return c.variety.Significant() && !c.variety.Rises() }
