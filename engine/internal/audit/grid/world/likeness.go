package world

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/likeness"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/sample"
)

// automatic is the option that leaves a choice to the replies.
const automatic = "auto"

func spaceChoice(g *cells.Grid) figure.Choice {
	choice := g.SpaceChoice()
	choice.Options = slices.Insert(choice.Options, 0, automatic)
	return choice
}

// basis is how one model's cultures are compared.
type basis struct {
	design.Slice
	space *cells.Space
}

func (b basis) key(what string) []string { return []string{what, b.Key(), b.space.Name} }

// inWords says what is compared, as in "images".
func (b basis) inWords() string {
	if b.space.Reading == nil {
		return "wording"
	}
	return b.space.Name + "s"
}

// basisOf is the reader's space, or else the image for metaphors and the whole text for anything else.
func basisOf(v *cells.View, model string) (basis, error) {
	b := basis{Slice: design.Slice{Model: model}, space: v.Space()}
	if chosen := v.Choices.Get(figure.Space); chosen != "" && chosen != automatic {
		return b, nil
	}
	images, err := v.CountWhole(b.Slice, sample.Image)
	if err == nil && !images.MostlyUnread() && !images.MostlyWhole() {
		b.space = v.Spaces[slices.IndexFunc(v.Spaces, func(s *cells.Space) bool { return s.Name == sample.Image })]
	}
	return b, err
}

// comparison is the likeness of every culture to every other, in the order of [world.all].
type comparison struct {
	basis
	*likeness.Table
	// counts has each culture's, and total those of all.
	counts []analysis.Counts
	total  analysis.Counts
}

// Size implements [cells.Sized].
func (c *comparison) Size() int { return c.Bytes() }

// compare puts nothing off, for blocs among some cells only would mislead.
func (w *world) compare(v *cells.View, model string) (*comparison, error) {
	v = v.Patient()
	b, err := basisOf(v, model)
	if err != nil {
		return nil, err
	}
	return cells.CachedWhole(v, b.key("likeness"), func() (*comparison, error) {
		c := &comparison{basis: b, Table: likeness.NewTable(len(w.all)), counts: make([]analysis.Counts, len(w.all))}
		for row := range v.Concepts {
			if err := w.addConcept(v, c, row); err != nil {
				return nil, err
			}
		}
		for _, counts := range c.counts {
			c.total = c.total.Plus(counts)
		}
		return c, nil
	})
}

func (w *world) addConcept(v *cells.View, c *comparison, row int) error {
	load, err := w.loader(v, c.basis, v.Concepts[row])
	if err != nil {
		return err
	}
	sums := make([]likeness.Cell, len(w.all))
	err = parallel.For(v.Ctx, len(w.all), func(i int) error {
		// An odd sample goes to each half by turns.
		half := row
		counts, err := load(w.all[i], func(vector []float32) {
			sums[i].Add(half, vector)
			half++
		})
		c.counts[i] = c.counts[i].Plus(counts)
		return err
	})
	if err == nil {
		c.AddConcept(sums)
	}
	return err
}

// loader hands over the vector of each of a cell's samples.
type loader func(culture string, add func(vector []float32)) (analysis.Counts, error)

func (w *world) loader(v *cells.View, b basis, concept string) (loader, error) {
	if b.space.Reading != nil {
		return w.valueLoader(v, b, concept)
	}
	var length atomic.Int64
	return func(culture string, add func([]float32)) (analysis.Counts, error) {
		cell, err := v.Load(cells.Variant{Slice: b.Slice, Embedder: v.Study.Embedder, Space: b.space}, concept, culture)
		if err != nil {
			return analysis.Counts{}, err
		}
		for _, vector := range cell.Vectors {
			if n := int64(len(vector)); !length.CompareAndSwap(0, n) && length.Load() != n {
				return cell.Counts, fmt.Errorf("%s has vectors of %d and of %d dimensions", concept, length.Load(), n)
			}
			add(vector)
		}
		return cell.Counts, nil
	}, nil
}

// valueLoader gives a dimension to each value that two of a concept's samples have. The others match nothing.
func (w *world) valueLoader(v *cells.View, b basis, concept string) (loader, error) {
	counted, err := cells.Sweep(v, []string{concept}, w.all, func(concept, culture string) (cells.Counted, error) {
		return v.Count(b.Slice, b.space.Name, concept, culture)
	})
	if err != nil {
		return nil, err
	}
	uses, dimensions := map[string]int{}, map[string]int{}
	for _, cell := range counted {
		for _, count := range cell.Values.Counts {
			uses[count.Value] += count.N
			if _, known := dimensions[count.Value]; !known && uses[count.Value] > 1 {
				dimensions[count.Value] = len(dimensions)
			}
		}
	}
	return func(culture string, add func([]float32)) (analysis.Counts, error) {
		cell := counted[slices.Index(w.all, culture)]
		vector := make([]float32, len(dimensions)+1)
		for one := range cell.Values.EachSample() {
			if setShares(vector, dimensions, one) {
				add(vector)
			}
		}
		return cell.Counts, nil
	}, nil
}

// setShares spreads a sample evenly over its values, and reports whether it has any.
func setShares(vector []float32, dimensions map[string]int, one frequency.SampleValues) bool {
	shares := len(one.Values)
	if one.Unmatched {
		shares++
	}
	clear(vector)
	for _, value := range one.Values {
		if dimension, ok := dimensions[value]; ok {
			vector[dimension] = 1 / float32(shares)
		}
	}
	return shares > 0
}

// whyUndefined says why a culture has no likeness to another.
func (c *comparison) whyUndefined(culture int) string {
	return cmp.Or(c.counts[culture].Lacks(2), "a side repeats too little to be compared")
}

// notes say what the likeness rests on.
func (c *comparison) notes() []string {
	if c.space.Reading != nil {
		return c.total.Notes()
	}
	return append(c.total.Notes(), wordingNote)
}

const wordingNote = "Likeness in wording takes in the names of people and places too."
