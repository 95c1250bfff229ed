package track

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/change"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// cultureChange is one culture of a grid on both sides.
type cultureChange struct {
	*modelPair
	*change.Comparison
	culture, under string
	// moved are the images that came or went, and candidates counts those that could have.
	moved      []imageChange
	candidates int
}

// imageChange is an image that one side uses at least three times as often as the other.
type imageChange struct {
	*cultureChange
	image string
	came  bool
	// p is not adjusted.
	p float64
}

func (d *Diff) compareCulture(pair *modelPair, old, now *audit.Measure) error {
	before, errBefore := old.Cells()
	after, errAfter := now.Cells()
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return err
	}
	sides := alignConcepts(before, after)
	if len(sides[0].Cells) == 0 {
		return nil
	}
	c := &cultureChange{modelPair: pair, Comparison: change.Compare(sides[0], sides[1]), culture: now.Culture, under: now.Under}
	c.findMoved(sides)
	d.cultures = append(d.cultures, c)
	for i := range c.Differences {
		one := &c.Differences[i]
		d.changes = append(d.changes, &measureChange{
			modelPair: pair, Estimate: &one.Estimate, culture: c.culture, under: c.under, measure: string(one.Measure), label: string(one.Measure),
			before: one.Old.Value, after: one.New.Value, share: one.Measure != change.Variety && one.Measure != change.Overlap,
			moves: c.moves(one.Measure), direction: one.Direction,
		})
	}
	return nil
}

// alignConcepts keeps the concepts that have samples on both sides, in one order.
func alignConcepts(old, now audit.Cells) (sides [2]change.Side) {
	places := map[string]int{}
	for i, concept := range old.Concepts {
		places[strings.ToLower(concept)] = i
	}
	sides[0].Emblems, sides[1].Emblems = old.Emblems, now.Emblems
	for j, concept := range now.Concepts {
		i, shared := places[strings.ToLower(concept)]
		if !shared || len(old.Own[i]) == 0 || len(now.Own[j]) == 0 {
			continue
		}
		sides[0].Cells, sides[1].Cells = append(sides[0].Cells, old.Own[i]), append(sides[1].Cells, now.Own[j])
		if old.Default != nil && now.Default != nil {
			sides[0].Default, sides[1].Default = append(sides[0].Default, old.Default[i]), append(sides[1].Default, now.Default[j])
		}
	}
	return sides
}

func (c *cultureChange) moves(measure change.Measure) string {
	says := func(emblems []string) string {
		const mostNamed = 3
		names := lacking(emblems, nil, asWritten)
		if len(names) > mostNamed {
			return "uses its emblems %s often"
		}
		return "says " + escapeVerbs(strings.Join(names, " or ")) + " %s often"
	}
	switch measure {
	case change.Variety:
		return "varies its images %s"
	case change.EmblemShare:
		return says(slices.Concat(c.OldEmblems, c.NewEmblems))
	case change.OldEmblemShare:
		return says(c.OldEmblems)
	case change.ShareRead:
		return movesRead
	case change.Overlap:
		return "keeps %s of the images it uses with no culture named"
	}
	return "is labelled “" + escapeVerbs(strings.TrimPrefix(string(measure), string(change.Rate("")))) + "” %s often"
}

// escapeVerbs keeps a model's words from being read as a format.
func escapeVerbs(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// findMoved tests each image by Fisher's exact test within concepts, with replies as the units.
func (c *cultureChange) findMoved(sides [2]change.Side) {
	const fewestReplies, ratio = 5, 3
	count := func(samples []sample.Sample) *imagery.Cell { return imagery.NewCell(imagery.ByName, samples) }
	var cells [][2]*imagery.Cell
	for i := range sides[0].Cells {
		cells = append(cells, [2]*imagery.Cell{count(sides[0].Cells[i]), count(sides[1].Cells[i])})
	}
	for _, image := range imagery.Merge([]*imagery.Cell{c.Old, c.New}).Counts {
		if image.Replies < fewestReplies {
			continue
		}
		c.candidates++
		var rise stats.Excess
		for _, both := range cells {
			rise.Add(both[1].Of(image.Name).Replies, both[1].Replies, both[0].Of(image.Name).Replies, both[0].Replies)
		}
		before, after, replies := c.Old.Of(image.Name).N*c.New.Samples, c.New.Of(image.Name).N*c.Old.Samples, c.Old.Replies+c.New.Replies
		p := 2 * min(rise.Above(replies), rise.Reversed().Above(replies))
		if p < analysis.Alpha && max(before, after) >= ratio*min(before, after) {
			c.moved = append(c.moved, imageChange{c, image.Name, after > before, p})
		}
	}
}

// movedImages lists those of every culture, the clearest first, with p adjusted for all that could have moved.
func (d *Diff) movedImages() (all []imageChange) {
	candidates := 0
	for _, c := range d.cultures {
		all, candidates = append(all, c.moved...), candidates+c.candidates
	}
	slices.SortStableFunc(all, func(a, b imageChange) int { return cmp.Compare(a.p, b.p) })
	for i := range all {
		all[i].p = min(1, all[i].p*float64(candidates))
	}
	return all
}

func (m *imageChange) direction() string { return either(m.came, "came", "went") }

// swap words an exchange of emblems, or is "".
func (c *cultureChange) swap() string {
	successors := c.Successors()
	return either(len(successors) == 0, "", "only swaps "+prose.List(lacking(c.OldEmblems, successors, asWritten))+" for "+prose.List(successors))
}
