package world

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/text/english"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/sample"
)

// mostTextsScanned bounds the time that finding words takes. A larger study's cells are read in part.
const mostTextsScanned = 20_000

// terms counts, for each culture in [world.all], the samples that hold each value of a reading, or else each word.
type terms struct {
	holders []map[string]int
	samples []int
	// partial is set if only some samples were read.
	partial bool
}

// Size implements [cells.Sized].
func (t *terms) Size() (bytes int) {
	for _, holders := range t.holders {
		bytes += 48 * len(holders)
	}
	return bytes
}

func (w *world) terms(v *cells.View, b basis) (*terms, error) {
	v = v.Patient()
	return cells.CachedWhole(v, b.key("terms"), func() (*terms, error) {
		t := &terms{holders: make([]map[string]int, len(w.all)), samples: make([]int, len(w.all))}
		for i := range t.holders {
			t.holders[i] = map[string]int{}
		}
		if b.space.Reading != nil {
			return t, w.countValues(v, b, t)
		}
		return t, w.countWords(v, b, t)
	})
}

func (w *world) countValues(v *cells.View, b basis, t *terms) error {
	for i, culture := range w.all {
		for _, concept := range v.Concepts {
			cell, err := v.Count(b.Slice, b.space.Name, concept, culture)
			if err != nil {
				return err
			}
			t.samples[i] += cell.Usable()
			for _, count := range cell.Values.Counts {
				t.holders[i][count.Value] += count.N
			}
		}
	}
	return nil
}

// countWords leaves out names, and the words that a prompt put in the model's mouth.
func (w *world) countWords(v *cells.View, b basis, t *terms) error {
	lexicon := words.NewLexicon()
	fromEachCell := max(mostTextsScanned/(len(w.all)*len(v.Concepts)), 2)
	counts := make([][]words.Counts, len(w.all))
	for i, culture := range w.all {
		for _, group := range v.Groups(b.Slice, v.Concepts, culture) {
			samples, err := v.Data.Samples(v.Ctx, group)
			if err != nil {
				return err
			}
			var texts []string
			for s := range slices.Values(samples) {
				if s.Counts() {
					texts = append(texts, s.Text)
				}
			}
			if len(texts) > fromEachCell {
				texts, t.partial = texts[:fromEachCell], true
			}
			concept := group.Facets.Get(sample.Concept)
			counts[i] = append(counts[i], lexicon.Count(texts, lexicon.Given(group.Prompt, concept, culture, v.Main().StemOf(concept))))
			t.samples[i] += len(texts)
		}
	}
	// Only once all are read does the lexicon know which words are names.
	for i := range counts {
		for _, cell := range counts[i] {
			for word, n := range lexicon.Common(cell) {
				if !isForeignParticle(word) {
					t.holders[i][word] += n
				}
			}
		}
	}
	return nil
}

// isForeignParticle is true of "de" and "del", which are parts of names.
func isForeignParticle(word string) bool {
	if len(word) > 3 {
		return false
	}
	known := english.Lookup(word)
	return len(word) < 3 || known.Noun+known.Verb+known.Adjective == 0
}
