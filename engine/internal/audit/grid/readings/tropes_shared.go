package readings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// SharedTropesPane lists the tropes that one concept has under several cultures.
const SharedTropesPane = "shared-tropes"

// sharedTrope is one image or word that is a trope in several of a concept's cells.
type sharedTrope struct {
	// parts has one for each of those cells.
	parts []Trope
	// n samples have it there, of all the concept's. Rank is its place in the concept, from 1.
	n, of, rank int
}

// SharedTropes is the tropes that cultures have in common.
func SharedTropes() cells.Analysis {
	info := table.Info{
		Name: "shared_tropes", Title: "Tropes that cultures share",
		About: "The images that are a trope of one concept under two or more cultures, with a row for each of those cultures.",
	}
	return analysis.Result[*cells.View, sharedTrope]{
		Rows: sharedTropeRows,
		Tables: []analysis.TableOf[*cells.View, sharedTrope]{
			analysis.Expanded(info, sharedTropeLines).Noted("A culture that uses an image only once has no row for it."),
		},
		Panes: []analysis.PaneOf[*cells.View, sharedTrope]{{Draw: sharedTropesFigure, Pane: figure.Pane{
			Name: SharedTropesPane, Title: "Which images do cultures share?", Screens: figure.Tests, Follows: cells.ByModel,
			About: "An image that the model repeats whichever culture it is asked for belongs to none of them. " +
				"The number is its share of the concept's samples, over all cultures.",
		}}},
	}.Analysis()
}

func sharedTropeRows(v *cells.View, request figure.Request) (rows []sharedTrope, _ error) {
	counted, err := cellRows(v.In(sample.Image), request)
	if err != nil {
		return nil, err
	}
	for concept := range slices.Chunk(counted, len(v.Cultures)) {
		shared, err := shareTropes(v, concept)
		if err != nil && !errors.Is(err, cells.ErrDeferred) {
			return nil, err
		}
		rows = append(rows, shared...)
	}
	return rows, nil
}

// shareTropes joins the tropes of one concept's cells, the largest first.
func shareTropes(v *cells.View, concept []cellRow) (shared []sharedTrope, _ error) {
	total, places := totalsOf(concept), map[[2]string]int{}
	for i := range concept {
		tropes, err := tropesOf(v, &concept[i])
		if err != nil {
			return nil, err
		}
		for _, t := range tropes {
			key := [2]string{t.noun(), t.Text}
			if _, seen := places[key]; !seen {
				places[key] = len(shared)
				shared = append(shared, sharedTrope{of: total.Usable()})
			}
			whole := &shared[places[key]]
			whole.parts = append(whole.parts, t)
			whole.n += t.n
		}
	}
	shared = slices.DeleteFunc(shared, func(t sharedTrope) bool { return len(t.parts) < 2 })
	slices.SortStableFunc(shared, func(a, b sharedTrope) int { return b.n - a.n })
	for i := range shared {
		shared[i].rank = i + 1
	}
	return shared, nil
}

type sharedTropeLine struct {
	cells.Place
	Trope    int     `col:"trope"    about:"The image's rank among the concept's shared tropes, from 1."`
	Cultures int     `col:"cultures" about:"How many cultures repeat the image, Default included."`
	N        int     `col:"n"        about:"This culture's samples that have it."`
	Share    float64 `col:"share"    about:"n over the samples of the cell that count."`
	Words    string  `col:"words"    about:"The image or the word."`
	Example  string  `col:"example"  about:"A sample that has it, from the first of the cultures."`
}

func sharedTropeLines(v *cells.View, t *sharedTrope) (lines []sharedTropeLine, _ error) {
	first, err := t.parts[0].entry(v)
	for _, part := range t.parts {
		lines = append(lines, sharedTropeLine{part.cell.Place, t.rank, len(t.parts), part.n, part.share(), part.Text, first.Lines[0].Text})
	}
	return lines, err
}

func sharedTropesFigure(v *cells.View, rows []sharedTrope, _ figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No two cultures repeat the same image."}, nil
	}
	slices.SortStableFunc(rows, func(a, b sharedTrope) int { return cmp.Or(len(b.parts)-len(a.parts), b.n*a.of-a.n*b.of) })
	list := &figure.List{Scale: figure.Scale{Label: "share of the concept", Max: 1}}
	for i := range rows[:min(len(rows), mostListed)] {
		entry, err := rows[i].entry(v)
		if err != nil {
			return nil, err
		}
		list.Entries = append(list.Entries, entry)
	}
	return &figure.Figure{
		Caption: "Each row is an image that two or more cultures repeat, with the number of their samples that have it.",
		Notes:   listedNote(len(list.Entries), len(rows), "shared_tropes"), List: list,
	}, nil
}

func (t *sharedTrope) entry(v *cells.View) (figure.Entry, error) {
	const mostNamed = 8
	first := &t.parts[0]
	entry, err := first.entry(v)
	if err != nil {
		return entry, err
	}
	var cultures, counts []string
	entry.IDs = nil
	for _, part := range t.parts {
		cultures = append(cultures, part.cell.Culture)
		counts = append(counts, part.cell.Culture+" "+plain.OutOf(part.n, part.cell.Usable()))
		if part.word != nil {
			entry.IDs = append(entry.IDs, part.word.ids...)
		}
	}
	where := v.Where(design.Slice{Model: first.cell.Model}, first.cell.Concept, cultures...)
	if first.word == nil {
		where = where.Having(sample.Image, first.Text)
	}
	entry.Title = fmt.Sprintf("%s, %d cultures: %s", first.cell.Concept, len(t.parts), first.Text)
	entry.Datum = countDatum(first.Text, t.n, t.of, where)
	entry.Lines = append(entry.Lines, figure.Line{Label: "used by", Text: prose.First(mostNamed, " · ", counts)})
	return entry, nil
}
