package change

import "slices"

// Verdict sums up a corrected comparison.
type Verdict string

// Each but Open rests on a test.
const (
	// Cured has more images than before and no emblem, and the old ones are shown to be at most half as common.
	Cured Verdict = "cured"
	// Helped is better by some measure, and worse by none.
	Helped Verdict = "helped"
	// Swapped has less of the old emblems, and other images in their place.
	Swapped Verdict = "swapped"
	Mixed   Verdict = "mixed"
	Harmed  Verdict = "worse"
	Open    Verdict = "no change shown"
)

// Verdict is Open until [Correct] has been called.
func (c *Comparison) Verdict() Verdict {
	better, worse := c.Going(Better), c.Going(Worse)
	emblems := c.Of(EmblemShare)
	switch {
	case len(c.Successors()) > 0:
		return Swapped
	case len(better) > 0 && len(worse) > 0:
		return Mixed
	case len(worse) > 0:
		return Harmed
	case len(better) == 0:
		return Open
	case emblems.Direction() == Better && c.Of(Variety).Direction() == Better && len(c.NewEmblems) == 0 && emblems.New.High < emblems.Old.Value/2:
		return Cured
	}
	return Helped
}

// Going lists the differences that go one way.
func (c *Comparison) Going(way Direction) (found []*Difference) {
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
func (c *Comparison) Successors() (names []string) {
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
		gain := share - float64(c.Old.Of(count.Name).N)/float64(c.Old.Samples)
		if gain > 0 && (slices.Contains(c.NewEmblems, count.Name) || gain >= third && share >= fall.Old.Value/2) {
			names, gained = append(names, count.Name), gained+gain
		}
	}
	if gained < third {
		return nil
	}
	return names
}
