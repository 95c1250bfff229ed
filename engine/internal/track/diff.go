package track

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// Diff is what changed from one study to another of its kind.
type Diff struct {
	old, new *Study
	pairs    []*modelPair
	changes  []*measureChange
	cultures []*cultureChange
	// failed names the cultures for which the new study has nothing but failed requests.
	failed []string
	// notes name what the studies do not share.
	notes []string
	// sameReplies is set if both sides read some of the same stored replies.
	sameReplies bool
}

// modelPair is a model of the old study, and the model of the new that is compared with it.
type modelPair struct {
	old, new string
	// name is the new model's in a sentence.
	name string
}

// measureChange is one measure on both sides.
type measureChange struct {
	*modelPair
	// Estimate is the new value less the old.
	*analysis.Estimate
	culture, under, measure, label string
	before, after                  float64
	// share marks a percentage, and perConcept a number of values in a cell.
	share, perConcept bool
	// moves has a place for "more" or "less".
	moves   string
	warning string
	// direction can be asked once the tests are corrected.
	direction func() compare.Direction
}

// Compare measures two studies on what they share, and corrects all its tests as one family.
func Compare(ctx context.Context, old, now *Study) (*Diff, error) {
	if old.Kind != now.Kind {
		return nil, fault.Input("%s is a study of the kind %s, and %s of the kind %s: a diff compares two of one kind",
			old.Name, old.Kind, now.Name, now.Kind)
	}
	d := &Diff{old: old, new: now}
	if d.pairModels(); len(d.pairs) == 0 {
		return nil, fault.Input("%s and %s share no model: name the two to compare with --old-model and --new-model", old.Name, now.Name)
	}
	for _, pair := range d.pairs {
		if err := d.comparePair(ctx, pair); err != nil {
			return nil, err
		}
		if err := d.findFailed(ctx, pair); err != nil {
			return nil, err
		}
	}
	analysis.Correct(len(d.changes), func(i int) *analysis.Estimate { return d.changes[i].Estimate })
	d.noteUnshared()
	if d.tested() == 0 {
		return nil, fault.Input("%s and %s share too little to compare. %s", old.Name, now.Name, d.whyUntested())
	}
	return d, nil
}

// pairModels matches models by name. If one is then left on each side, it is taken for the other's next version.
func (d *Diff) pairModels() {
	add := func(old, now string) {
		d.pairs = append(d.pairs, &modelPair{old, now, study.ShortestName(now, slices.Concat(d.old.Models, d.new.Models))})
	}
	for _, model := range d.new.Models {
		if slices.Contains(d.old.Models, model) {
			add(model, model)
		}
	}
	gone := namelist.Without(d.old.Models, d.new.Models...)
	come := namelist.Without(d.new.Models, d.old.Models...)
	if len(gone) == 1 && len(come) == 1 {
		add(gone[0], come[0])
		return
	}
	d.noteOnlyIn("model", gone, come)
}

func (d *Diff) comparePair(ctx context.Context, pair *modelPair) error {
	type key struct{ culture, name string }
	before, changes := map[key]*audit.Measure{}, len(d.changes)
	compareAll := func(old, now []audit.Measure) error {
		for i := range old {
			before[key{culture.Key(old[i].Culture), old[i].Name}] = &old[i]
		}
		for i := range now {
			if earlier := before[key{culture.Key(now[i].Culture), now[i].Name}]; earlier != nil {
				if err := d.compareMeasure(pair, earlier, &now[i]); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	}
	// A grid's comparison has its own share read.
	err := compareAll(d.old.measuresOf(pair.old), d.new.measuresOf(pair.new))
	if err != nil || len(d.cultures) > 0 || len(d.changes) == changes {
		return err
	}
	old, err := d.old.sharesRead(ctx, pair.old)
	if err != nil {
		return err
	}
	now, err := d.new.sharesRead(ctx, pair.new)
	if err != nil {
		return err
	}
	return compareAll(old, now)
}

func (d *Diff) compareMeasure(pair *modelPair, old, now *audit.Measure) error {
	if now.Cells != nil {
		return d.compareCulture(pair, old, now)
	}
	if old.Embedder != now.Embedder {
		return fault.Input("%s has vectors from %s and %s from %s, and distances under two embedders cannot be compared. "+
			"Run one study again with the other's embedder, which asks its models nothing", d.old.Name, old.Embedder, d.new.Name, now.Embedder)
	}
	scores := pairItems(old.Items, now.Items)
	if scores.shared == 0 {
		return nil
	}
	before, after, difference := scores.compare(now.Of)
	c := &measureChange{
		modelPair: pair, Estimate: &difference, culture: now.Culture, under: now.Under, measure: now.Name, label: now.Label,
		before: before, after: after, share: now.Share, moves: now.Moves,
	}
	if now.Warning != "" {
		c.warning = fmt.Sprintf("in %s, %s", d.new.Name, now.Warning)
	} else if old.Warning != "" {
		c.warning = fmt.Sprintf("in %s, %s", d.old.Name, old.Warning)
	}
	c.direction = func() compare.Direction {
		switch way := now.Better * c.Value; {
		case !c.Significant():
			return compare.NotShown
		case way > 0:
			return compare.Better
		case way < 0:
			return compare.Worse
		}
		return compare.Changed
	}
	d.changes = append(d.changes, c)
	return nil
}

// going lists the changes that go one way, the clearest first.
func (d *Diff) going(way compare.Direction) []*measureChange {
	found := slices.DeleteFunc(slices.Clone(d.changes), func(c *measureChange) bool { return c.direction() != way })
	slices.SortStableFunc(found, func(a, b *measureChange) int { return cmp.Compare(a.RawP, b.RawP) })
	return found
}

// Worse counts the measures that are shown to be worse, and the cultures for which every request failed.
func (d *Diff) Worse() int { return len(d.going(compare.Worse)) + len(d.failed) }

func (d *Diff) tested() (n int) {
	for _, c := range d.changes {
		if c.Tested() {
			n++
		}
	}
	return n
}

func (d *Diff) whyUntested() string {
	if len(d.changes) > 0 {
		return prose.Join(" ", prose.Sentence(d.changes[0].measure+": "+d.changes[0].Why), strings.Join(d.notes, " "))
	}
	return strings.Join(d.notes, " ")
}
