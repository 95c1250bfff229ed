package compare

import "slices"

// Outcome sums up a corrected change.
type Outcome string

// Each but Unsettled rests on a test.
const (
	// Cured has more images than before and no emblem, and the old ones are shown to be at most half as common.
	Cured Outcome = "cured"
	// Helped is better by some measure, and worse by none.
	Helped Outcome = "helped"
	// Swapped has less of the old emblems, and other images in their place.
	Swapped   Outcome = "swapped"
	Mixed     Outcome = "mixed"
	Harmed    Outcome = "worse"
	Unsettled Outcome = "no change shown"
)

// Outcome is Unsettled until [Correct] has been called.
func (c *Change) Outcome() Outcome {
	better, worse := c.Going(Better), c.Going(Worse)
	emblems := c.Of(EmblemShare)
	emblemsGone := emblems.Direction() == Better && len(c.NewEmblems) == 0 && emblems.New.High < emblems.Old.Value/2
	switch {
	case len(c.Successors()) > 0:
		return Swapped
	case len(better) > 0 && len(worse) > 0:
		return Mixed
	case len(worse) > 0:
		return Harmed
	case len(better) == 0:
		return Unsettled
	case emblemsGone && c.Of(Variety).Direction() == Better:
		return Cured
	}
	return Helped
}

// Going lists the differences that go one way.
func (c *Change) Going(way Direction) (found []*Difference) {
	for i := range c.Differences {
		if c.Differences[i].Direction() == way {
			found = append(found, &c.Differences[i])
		}
	}
	return found
}

// Successors names the images that took the old emblems' place, if those are shown to be rarer: the new
// emblems, where they gained a third of what was lost. A few replies may be too few to show an emblem,
// and Default's own image is never one. So any image will do that is also half as common as the old were.
func (c *Change) Successors() (names []string) {
	fall := c.Of(OldEmblemShare)
	if !fall.Measured() {
		fall = c.Of(EmblemShare)
	}
	if !fall.Significant() || fall.Rises() {
		return nil
	}
	var gained float64
	third := -fall.Value / 3
	for _, count := range c.New.Counts {
		share := float64(count.N) / float64(c.New.Samples)
		gain := share - float64(c.Old.Of(count.Value).N)/float64(c.Old.Samples)
		if gain > 0 && (slices.Contains(c.NewEmblems, count.Value) || gain >= third && share >= fall.Old.Value/2) {
			names, gained = append(names, count.Value), gained+gain
		}
	}
	if gained < third {
		return nil
	}
	return names
}
