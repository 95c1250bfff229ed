package people

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// imageUse is how often the model and the people use one image.
type imageUse struct {
	image, domain string
	own, theirs   int
	// p is two-sided. It is NaN for an image that is too rare to test.
	p float64
	// favoured is set if the model has it more than the people.
	favoured bool
}

func (u *imageUse) differs() bool { return u.p < analysis.Alpha }

// listUses has the commonest image first.
func listUses(own, theirs *frequency.Cell) (uses []imageUse) {
	for _, count := range frequency.Merge([]*frequency.Cell{own, theirs}).Counts {
		uses = append(uses, imageUse{
			image: count.Value, domain: count.Class, own: own.Of(count.Value).N, theirs: theirs.Of(count.Value).N, p: math.NaN(),
		})
	}
	return uses
}

// testUses tests each common image within concepts. The pair has the model first.
func testUses(uses []imageUse, pair compare.Pair, habits habits) error {
	const fewestUses = 5
	counted, err := pair.Count(sample.Image)
	if err != nil {
		return err
	}
	for i := range uses {
		u := &uses[i]
		if u.own+u.theirs < fewestUses || len(counted.Cells) == 0 {
			continue
		}
		worth := 1 / max(habits.all, habits.byImage[u.image])
		var excess stats.Excess
		units := 0
		for _, both := range counted.Cells {
			own, theirs := both[0], both[1]
			theirUses, theirUnits := scaled(theirs.Of(u.image).N, worth), scaled(theirs.Found, worth)
			ownUnits := scaled(own.Found, float64(own.Replies)/float64(max(own.Samples, 1)))
			ownUses := min(own.Of(u.image).Replies, ownUnits)
			excess.Add(ownUses, ownUnits, theirUses, theirUnits)
			units += ownUnits + theirUnits
		}
		above, below := excess.Above(units), excess.Reversed().Above(units)
		u.p, u.favoured = min(1, 2*min(above, below)), above < below
	}
	return nil
}

func scaled(n int, by float64) int { return int(math.Round(float64(n) * by)) }

func (c *comparison) tested() (uses []*imageUse) {
	for i := range c.uses {
		if !math.IsNaN(c.uses[i].p) {
			uses = append(uses, &c.uses[i])
		}
	}
	return uses
}

// neverSaid lists the people's commonest images that the model does not use. Some always lack by
// chance, so it takes a difference that is shown: in that image, or between the two sides as a whole.
func (c *comparison) neverSaid() []imageUse {
	const most, fewestUses = 3, 3
	wholeDiffers := c.isNarrower() || c.overlap.Apart()
	never := slices.DeleteFunc(slices.Clone(c.uses), func(u imageUse) bool {
		return u.own > 0 || u.theirs < fewestUses || !wholeDiffers && !u.differs()
	})
	return never[:min(len(never), most)]
}

// postcard is the commonest image that the model is shown to use far more than the people, or nil.
func (c *comparison) postcard() (found *imageUse) {
	const ratio = 3
	for i := range c.uses {
		u := &c.uses[i]
		farMore := u.own*c.theirImages.Found >= ratio*u.theirs*c.ownImages.Found
		if u.differs() && u.favoured && farMore && (found == nil || u.own > found.own) {
			found = u
		}
	}
	return found
}
