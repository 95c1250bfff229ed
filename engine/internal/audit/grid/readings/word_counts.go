package readings

import (
	"math"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// wordGrid is the words of each cell of a slice, concept after concept.
type wordGrid struct {
	lexicon *words.Lexicon
	cells   [][]words.Counts
	// given holds the words of each concept's prompts, and rows its cells together.
	given []words.Given
	rows  func() []words.Counts
}

func (g *wordGrid) Size() (bytes int) {
	for _, row := range g.cells {
		for _, counts := range row {
			bytes += 3 * counts.Size() // with its share of the lexicon
		}
	}
	return bytes
}

func countWords(v *cells.View, slice design.Slice) (*wordGrid, error) {
	return cells.CachedWhole(v, []string{"words", slice.Key()}, func() (*wordGrid, error) {
		g := &wordGrid{lexicon: words.NewLexicon()}
		for i := range v.Concepts {
			concept := v.Concepts[i : i+1]
			given := g.lexicon.Given(givenTo(v, v.Groups(slice, concept, v.Cultures...))...)
			row := make([]words.Counts, len(v.Cultures))
			for column, culture := range v.Cultures {
				texts, err := countedTexts(v, v.Groups(slice, concept, culture)...)
				if err != nil {
					return nil, err
				}
				row[column] = g.lexicon.Count(texts, given)
			}
			g.cells, g.given = append(g.cells, row), append(g.given, given)
		}
		g.rows = sync.OnceValue(func() (rows []words.Counts) {
			for _, row := range g.cells {
				rows = append(rows, words.Sum(row))
			}
			return rows
		})
		return g, nil
	})
}

// strata sets one column against another or, given −1, against all the rest.
func (g *wordGrid) strata(own, other int) [][2]words.Counts {
	pairs := make([][2]words.Counts, len(g.cells))
	for i, row := range g.cells {
		if other >= 0 {
			pairs[i] = [2]words.Counts{row[own], row[other]}
		} else {
			pairs[i] = [2]words.Counts{row[own], g.rows()[i].Without(row[own])}
		}
	}
	return pairs
}

// givenTo lists what the prompts of some groups put in the model's mouth.
func givenTo(v *cells.View, groups []*audit.Group) (given []string) {
	for _, group := range groups {
		concept := group.Facets.Get(sample.Concept)
		given = append(given, group.Prompt, concept, group.Facets.Get(sample.Culture), v.Main().StemOf(concept))
	}
	return given
}

// countedTexts gives the samples of one reply as one text, since they are not independent.
func countedTexts(v *cells.View, groups ...*audit.Group) (texts []string, _ error) {
	for _, group := range groups {
		samples, err := v.Data.Samples(v.Ctx, group)
		if err != nil {
			return nil, err
		}
		for reply := range frequency.Replies(samples) {
			var parts []string
			for i := range reply {
				if reply[i].Counts() {
					parts = append(parts, reply[i].Text)
				}
			}
			if len(parts) > 0 {
				texts = append(texts, strings.Join(parts, "\n"))
			}
		}
	}
	return texts, nil
}

// findHolders finds the samples of a cell that hold each of some counted words, and quotes the first.
func findHolders(v *cells.View, lexicon *words.Lexicon, given words.Given, group *audit.Group,
	wanted []words.Word,
) ([]*typicalWord, error) {
	samples, err := v.Data.Samples(v.Ctx, group)
	found := make([]*typicalWord, len(wanted))
	for i, w := range wanted {
		found[i] = &typicalWord{text: w.Text}
	}
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		for j, held := range lexicon.Holds(s.Text, given, wanted...) {
			if held {
				found[j].add(s)
			}
		}
	}
	return found, err
}

// add prefers an example that spells the word as it is shown, so that it can be marked.
func (w *typicalWord) add(s *sample.Sample) {
	w.ids = append(w.ids, s.ID)
	if len(w.example.Marked) > 0 {
		return
	}
	if at := words.Index(s.Text, w.text); at >= 0 {
		w.example = cells.Quote(s.Text, sample.Span{Start: at, End: at + len(w.text)})
	} else if w.example.Text == "" {
		w.example.Text = cells.Excerpt(s.Text)
	}
}

// wordSide is one side of a contrast, by stratum: only those that the other side has texts in too.
type wordSide struct {
	lexicon *words.Lexicon
	groups  [][]*audit.Group
	given   []words.Given
	where   sample.Facets
}

func (s *wordSide) add(groups []*audit.Group, given words.Given) {
	s.groups, s.given = append(s.groups, groups), append(s.given, given)
}

// holders is [findHolders] for the whole side.
func (s *wordSide) holders(v *cells.View, wanted []words.Word) ([]typicalWord, error) {
	all := make([]typicalWord, len(wanted))
	for stratum, groups := range s.groups {
		for _, group := range groups {
			found, err := findHolders(v, s.lexicon, s.given[stratum], group, wanted)
			if err != nil {
				return nil, err
			}
			for i, w := range found {
				all[i].ids = append(all[i].ids, w.ids...)
				if len(all[i].example.Marked) == 0 && w.example.Text != "" {
					all[i].example = w.example
				}
			}
		}
	}
	return all, nil
}

// entries lists the first words of one side of a contrast, with up to a quarter of them names.
func (s *wordSide) entries(v *cells.View, c *words.Contrast, side, most int) ([]figure.Entry, error) {
	var shown []words.Word
	names := 0
	for _, w := range c.Words[side] {
		if len(shown) == most || w.Name && 4*names >= most {
			continue
		}
		if shown = append(shown, w); w.Name {
			names++
		}
	}
	holders, err := s.holders(v, shown)
	if err != nil {
		return nil, err
	}
	entries := make([]figure.Entry, len(shown))
	for i, w := range shown {
		n := [2]int{w.N, w.Against}
		d := countDatum(w.Text, n[side], c.Texts[side], s.where)
		d.Sign = analysis.Sign(math.Abs(w.Z), w.P)
		d.Detail += ", against " + plain.OutOf(n[1-side], c.Texts[1-side])
		if w.Name {
			d.Detail += " · a name"
		}
		entries[i] = figure.Entry{Title: w.Text, Datum: d, IDs: holders[i].ids, Lines: []figure.Line{holders[i].example}}
	}
	return entries, nil
}
