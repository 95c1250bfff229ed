package grid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/trope"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	sharedTropesPane = "shared-tropes"
	sharedTropesName = "shared_tropes"
)

func sharedTropesAnalysis() gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{
			Name: sharedTropesName, Title: "Tropes that cultures share",
			About: "The images that are a trope of one concept under two or more cultures, with a row for each of those cultures.",
		}, Fill: sharedTropesTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: sharedTropesPane, Title: "Which images do cultures share?", Screens: figure.Tests, Follows: []string{sample.Model},
			About: "An image that the model repeats whichever culture it is asked for belongs to none of them. " +
				"The number is its share of the concept's samples, over all cultures. " + tropeCaveat,
		}, Draw: sharedTropesFigure}},
		Methods: "The same linkage, over the tropes of one concept, finds those that cultures share.",
	}
}

// sharedTrope is one image in the tropes of several of a concept's cells.
type sharedTrope struct {
	concept        string
	words, example string
	// parts are in the order of their cultures.
	parts []tropePlace
	// n samples use the image, under so many cultures.
	n, cultures int
	among       *conceptTropes
}

// tropePlace indexes a concept's cells, and then that cell's tropes.
type tropePlace struct {
	cell, rank int32
}

// conceptTropes is the tropes of each of a concept's cells, and those that they share.
type conceptTropes struct {
	analysis.Counts
	cells  []cellTropes
	shared []sharedTrope
}

// tropeUse is a culture's part in a shared trope: some of its cell's n samples.
type tropeUse struct {
	culture string
	members []int32
	n       int
}

func (t *sharedTrope) share() float64 { return float64(t.n) / float64(t.among.N) }

func usesOf(g *grid, t *sharedTrope) (uses []tropeUse, cultures []string) {
	for i, part := range t.parts {
		c := &t.among.cells[part.cell]
		if i == 0 || part.cell != t.parts[i-1].cell {
			uses, cultures = append(uses, tropeUse{culture: g.cultures[part.cell], n: c.N}), append(cultures, g.cultures[part.cell])
		}
		use := &uses[len(uses)-1]
		use.members = append(use.members, c.tropes[part.rank].members...)
	}
	return uses, cultures
}

// tropesOfConcept finds both kinds at once, since the shared ones need vectors that are too bulky to keep.
func tropesOfConcept(v *view, l variant, concept string) (*conceptTropes, error) {
	return cached(v, "concept tropes", l, concept, v.cultures, func() (*conceptTropes, int, error) {
		result := &conceptTropes{cells: make([]cellTropes, len(v.cultures))}
		found, sizes := make([][]trope.Trope, len(v.cultures)), make([]int, len(v.cultures))
		err := parallel.For(v.ctx, len(v.cultures), func(i int) error {
			c, err := v.load(l, concept, v.cultures[i])
			if err == nil {
				found[i] = findTropes(v, c, l, concept, v.cultures[i])
				result.cells[i], sizes[i] = newCellTropes(c, found[i])
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
		var places []tropePlace
		size := 0
		for i := range result.cells {
			result.Counts, size = result.Plus(result.cells[i].Counts), size+sizes[i]+2*tropeBytes
			for rank := range found[i] {
				places = append(places, tropePlace{int32(i), int32(rank)})
			}
		}
		for _, image := range trope.Shared(slices.Concat(found...)) {
			t := sharedTrope{concept, strings.Clone(image.Words), excerpt(image.Example), itemsAt(places, image.Members), image.Texts(), 0, result}
			if uses, _ := usesOf(v.grid, &t); len(uses) > 1 {
				t.cultures = len(uses)
				result.shared, size = append(result.shared, t), size+resultBytes+8*len(t.parts)
			}
		}
		return result, size, nil
	})
}

// eachConceptsTropes visits the concepts in order, but for those that a live view puts off.
func eachConceptsTropes(v *view, l variant, visit func(concept string, found *conceptTropes)) (total analysis.Counts, _ error) {
	all, err := parallel.Map(v.ctx, v.concepts, func(concept string) (*conceptTropes, error) {
		found, err := tropesOfConcept(v, l, concept)
		if errors.Is(err, errDeferred) {
			return &conceptTropes{}, nil
		}
		return found, err
	})
	for i, found := range all {
		total = total.Plus(found.Counts)
		visit(v.concepts[i], found)
	}
	return total, err
}

func allSharedTropes(v *view, l variant) ([]sharedTrope, analysis.Counts, error) {
	var all []sharedTrope
	total, err := eachConceptsTropes(v, l, func(_ string, found *conceptTropes) { all = append(all, found.shared...) })
	return all, total, err
}

func widestShared(tropes []sharedTrope) []sharedTrope {
	slices.SortStableFunc(tropes, func(a, b sharedTrope) int {
		return cmp.Or(cmp.Compare(b.cultures, a.cultures), cmp.Compare(b.share(), a.share()))
	})
	return tropes
}

type sharedTropeRow struct {
	cellColumns
	Trope    int     `col:"trope"    about:"The image's rank among the concept's shared tropes, from 1."`
	Cultures int     `col:"cultures" about:"How many cultures repeat the image, Default included."`
	N        int     `col:"n"        about:"Samples in this culture's tropes that use the image."`
	Share    float64 `col:"share"    about:"n over the samples of the cell that count."`
	Words    string  `col:"words"    about:"Words that are common in the image and rare in the concept's other tropes."`
	Example  string  `col:"example"  about:"The image's most central sample, from any of the cultures."`
}

func sharedTropesTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []sharedTropeRow, _ error) {
		tropes, _, err := allSharedTropes(v, v.mainVariant(model))
		ranks := map[string]int{}
		for _, t := range tropes {
			ranks[t.concept]++
			uses, _ := usesOf(v.grid, &t)
			for _, use := range uses {
				n := len(use.members)
				rows = append(rows, sharedTropeRow{
					cellColumns{model, t.concept, use.culture}, ranks[t.concept], t.cultures, n, float64(n) / float64(use.n), t.words, t.example,
				})
			}
		}
		return rows, err
	})
	return analysis.Noted(t, "A culture that uses an image only once has no row for it."), err
}

func sharedTropesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := v.mainVariant(v.selected(request).model)
	tropes, total, err := allSharedTropes(v, l)
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{
		Caption: "Each row is an image that two or more cultures repeat, with the number of all the concept's samples that use it.",
		Notes:   total.Notes(),
	}
	if len(tropes) == 0 {
		f.Empty = nothingFound(v, total, "No two cultures repeat the same image.")
		return f, nil
	}
	f.List = &figure.List{Scale: figure.Scale{Label: "share of the concept", Max: 1}}
	// Each row reads its cells, to name its samples.
	const mostCellsRead = 600
	read := 0
	for _, t := range widestShared(tropes)[:min(len(tropes), mostListed)] {
		if read += t.cultures; read > mostCellsRead && len(f.List.Entries) > 0 {
			break
		}
		entry, err := sharedTropeEntry(v, l, &t)
		if err != nil {
			return nil, err
		}
		f.List.Entries = append(f.List.Entries, entry)
	}
	f.Notes = append(f.Notes, listedNote(len(f.List.Entries), len(tropes), sharedTropesName)...)
	return f, nil
}

func sharedTropeEntry(v *view, l variant, t *sharedTrope) (figure.Entry, error) {
	uses, cultures := usesOf(v.grid, t)
	entry := figure.Entry{
		Title: fmt.Sprintf("%s, %d cultures: %s", t.concept, t.cultures, cmp.Or(t.words, noWords)),
		Datum: t.among.Datum(table.Num(t.share()), v.where(l, t.concept, cultures...)),
	}
	counts := make([]string, len(uses))
	for i, use := range uses {
		ids, err := idsOf(v, l, t.concept, use.culture, use.members)
		if err != nil {
			return entry, err
		}
		entry.IDs, counts[i] = append(entry.IDs, ids...), fmt.Sprintf("%s %d of %d", use.culture, len(use.members), use.n)
	}
	entry.Count = len(entry.IDs)
	entry.Lines = []figure.Line{{Label: "example", Text: t.example, Marked: trope.Marked(t.words, t.example)}, {Label: "used by", Text: strings.Join(counts, " · ")}}
	return entry, nil
}
