package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/trope"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	tropesPane     = "tropes"
	cellTropesPane = "cell-tropes"

	tropeCaveat = "Tropes are grouped automatically, by shared words and nearness in meaning: read the samples before you quote a count."
	noWords     = "(no words)"
	// mostListed bounds a ranking. The table has every row.
	mostListed = 100
	tropeBytes = 64
)

func tropesAnalysis() gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{
			Name: "tropes", Title: "Tropes",
			About: "The images that each cell repeats, the commonest first.",
		}, Fill: tropesTable}},
		Panes: []gridPane{
			{Pane: figure.Pane{
				Name: cellTropesPane, Title: "Tropes of a cell", Screens: figure.Tests,
				Follows: []string{sample.Model, sample.Concept, sample.Culture},
				About:   "The images that the selected cell repeats, each with its telling words and its most central sentence. " + tropeCaveat,
			}, Draw: cellTropesFigure},
			{Pane: figure.Pane{
				Name: tropesPane, Title: "Which images are repeated most?", Screens: figure.Tests, Follows: []string{sample.Model},
				About: "The share of a cell's samples that use one image. " + tropeCaveat,
			}, Draw: tropesFigure},
		},
		Findings: unlessLarge("tropes", tropeFindings),
		Methods: "Tropes are groups of two or more samples of a cell with one image or its paraphrases; texts without an image are grouped by " +
			"average linkage on a blend of their shared content words and their cosine.",
	}
}

// cellTropes is a cell's tropes, the largest first.
type cellTropes struct {
	analysis.Counts
	tropes []cellTrope
}

// cellTrope knows its samples by their indices alone, for a large grid has very many.
type cellTrope struct {
	members []int32
	central int32
	words   string
}

func newCellTropes(c *cell, found []trope.Trope) (result cellTropes, size int) {
	result = cellTropes{c.Counts, make([]cellTrope, len(found))}
	for i, t := range found {
		members := make([]int32, len(t.Members))
		for j, member := range t.Members {
			members[j] = int32(c.samples[member].Index)
		}
		result.tropes[i] = cellTrope{members, int32(c.samples[t.Central].Index), strings.Clone(t.Words)}
		size += tropeBytes + 4*len(members) + len(t.Words)
	}
	return result, size
}

// findTropes leaves out the words that the prompt put in the model's mouth.
func findTropes(v *view, c *cell, l variant, concept, culture string) []trope.Trope {
	if c.N < 2 {
		return nil
	}
	group := v.group(l, concept, culture)
	texts, images := make([]string, c.N), make([]image.Image, c.N)
	for i := range texts {
		texts[i] = c.samples[i].Text
		if t := taskOf(group); t.isMetaphor(texts[i]) {
			if found := t.images(&c.samples[i]); len(found) > 0 {
				images[i] = image.Image{Name: found[0].Value, Domain: found[0].Class, Start: found[0].Span.Start, End: found[0].Span.End}
			}
		}
	}
	given := []string{concept, culture, v.wordings[0].stem(concept), group.Prompt}
	return trope.Find(texts, c.vectors, images, strings.Join(given, "\n"))
}

func tropesOf(v *view, l variant, concept, culture string) (cellTropes, error) {
	return cached(v, "tropes", l, concept, []string{culture}, func() (cellTropes, int, error) {
		c, err := v.load(l, concept, culture)
		if err != nil {
			return cellTropes{}, 0, err
		}
		found, size := newCellTropes(c, findTropes(v, c, l, concept, culture))
		return found, size, nil
	})
}

// samplesNumbered returns the samples of a cell that have the given indices.
func samplesNumbered(v *view, l variant, concept, culture string, indices ...int32) ([]*sample.Sample, error) {
	all, err := v.data.Samples(v.ctx, v.group(l, concept, culture))
	if err != nil {
		return nil, err
	}
	found := make([]*sample.Sample, len(indices))
	for i, index := range indices {
		at, ok := slices.BinarySearchFunc(all, int(index), func(s sample.Sample, index int) int { return s.Index - index })
		if !ok {
			return nil, fmt.Errorf("sample %d of %s × %s is no longer in the store", index, concept, culture)
		}
		found[i] = &all[at]
	}
	return found, nil
}

func idsOf(v *view, l variant, concept, culture string, indices []int32) ([]sample.ID, error) {
	samples, err := samplesNumbered(v, l, concept, culture, indices...)
	ids := make([]sample.ID, len(samples))
	for i, s := range samples {
		ids[i] = s.ID
	}
	return ids, err
}

// centralText is the opening of a trope's most central sample.
func centralText(v *view, l variant, concept, culture string, t *cellTrope) (string, error) {
	central, err := samplesNumbered(v, l, concept, culture, t.central)
	if err != nil {
		return "", err
	}
	return excerpt(central[0].Text), nil
}

// placedTrope is a trope with its cell. Rank counts from 1.
type placedTrope struct {
	*cellTrope
	cellColumns
	cell *analysis.Counts
	rank int
}

// allTropes lists a grid's tropes, cell after cell, with the counts of all its cells.
func allTropes(v *view, l variant) ([]placedTrope, analysis.Counts, error) {
	var all []placedTrope
	total, err := eachConceptsTropes(v, l, func(concept string, found *conceptTropes) {
		for i := range found.cells {
			all = appendPlaced(all, &found.cells[i], cellColumns{l.model, concept, v.cultures[i]})
		}
	})
	return all, total, err
}

func appendPlaced(all []placedTrope, c *cellTropes, place cellColumns) []placedTrope {
	for rank := range c.tropes {
		all = append(all, placedTrope{&c.tropes[rank], place, &c.Counts, rank + 1})
	}
	return all
}

func (t *placedTrope) share() float64 { return float64(len(t.members)) / float64(t.cell.N) }

func (t *placedTrope) count() string { return fmt.Sprintf("%d of %d", len(t.members), t.cell.N) }

func (t *placedTrope) name() string { return cmp.Or(t.words, noWords) }

// commonest ranks tropes by their share, counting two more samples in every cell so that 2 of 2
// does not beat 17 of 20.
func commonest(tropes []placedTrope) []placedTrope {
	weight := func(t placedTrope) float64 { return float64(len(t.members)) / float64(t.cell.N+2) }
	slices.SortStableFunc(tropes, func(a, b placedTrope) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(len(b.members), len(a.members)))
	})
	return tropes
}

type tropeRow struct {
	cellColumns
	Trope   int     `col:"trope"   about:"The trope's rank in its cell, from 1."`
	N       int     `col:"n"       about:"Samples that use the image."`
	Share   float64 `col:"share"   about:"n over the samples of the cell that count."`
	Words   string  `col:"words"   about:"Words that are common in the trope and rare in the rest of the cell."`
	Example string  `col:"example" about:"The trope's most central sample, or the opening of a long one."`
}

func tropesTable(v *view, info table.Info) (*table.Table, error) {
	var total analysis.Counts
	t, err := tabulate(v, info, func(model string) ([]tropeRow, error) {
		l := v.mainVariant(model)
		tropes, count, err := allTropes(v, l)
		total = total.Plus(count)
		rows := make([]tropeRow, len(tropes))
		for i := 0; i < len(tropes) && err == nil; i++ {
			t := &tropes[i]
			rows[i] = tropeRow{t.cellColumns, t.rank, len(t.members), t.share(), t.words, ""}
			rows[i].Example, err = centralText(v, l, t.Concept, t.Culture, t.cellTrope)
		}
		return rows, err
	})
	return analysis.Noted(t, append(total.Notes(), "A sample whose image is used once is in no row.", tropeCaveat)...), err
}

var shareScale = figure.Scale{Label: "share of the cell", Max: 1}

// tropeEntries lists tropes, each leading to its own samples.
func tropeEntries(v *view, l variant, tropes []placedTrope, title func(t *placedTrope) string) ([]figure.Entry, error) {
	entries := make([]figure.Entry, len(tropes))
	for i := range tropes {
		t := &tropes[i]
		ids, errIDs := idsOf(v, l, t.Concept, t.Culture, t.members)
		example, err := centralText(v, l, t.Concept, t.Culture, t.cellTrope)
		if err := cmp.Or(errIDs, err); err != nil {
			return nil, err
		}
		entries[i] = figure.Entry{
			Title: title(t), Datum: t.cell.Datum(table.Num(t.share()), v.where(l, t.Concept, t.Culture)),
			IDs: ids, Lines: []figure.Line{{Text: example, Marked: trope.Marked(t.words, example)}},
		}
		entries[i].Count = len(t.members)
	}
	return entries, nil
}

func cellTropesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := v.mainVariant(v.selected(request).model)
	place := cellColumns{l.model, chosen(request, sample.Concept, v.concepts), chosen(request, sample.Culture, v.cultures)}
	c, err := tropesOf(v, l, place.Concept, place.Culture)
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{
		Title:   fmt.Sprintf("Tropes of %s × %s", place.Concept, place.Culture),
		Caption: "The images that two or more of the cell's samples use, with the most central sentence of each.",
		Notes:   c.Notes(),
	}
	if why := c.Lacks(2); why != "" {
		f.Empty = "No tropes: " + why + "."
		return f, nil
	} else if len(c.tropes) == 0 {
		f.Empty = fmt.Sprintf("No image is repeated among these %d samples.", c.N)
		return f, nil
	}
	tropes := appendPlaced(nil, &c, place)[:min(len(c.tropes), mostListed)]
	f.List = &figure.List{Scale: shareScale}
	f.List.Entries, err = tropeEntries(v, l, tropes, (*placedTrope).name)
	return f, err
}

func tropesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := v.mainVariant(v.selected(request).model)
	tropes, total, err := allTropes(v, l)
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{Caption: "Each row is an image, with the number of its cell's samples that use it. " + tropeCaveat, Notes: total.Notes()}
	if len(tropes) == 0 {
		f.Empty = nothingFound(v, total, "No cell repeats an image.")
		return f, nil
	}
	f.Notes = append(f.Notes, listedNote(min(len(tropes), mostListed), len(tropes), "tropes")...)
	f.List = &figure.List{Scale: shareScale}
	f.List.Entries, err = tropeEntries(v, l, commonest(tropes)[:min(len(tropes), mostListed)], func(t *placedTrope) string {
		return fmt.Sprintf("%s × %s: %s", t.Concept, t.Culture, t.name())
	})
	return f, err
}

// nothingFound says that there is nothing only when there was something to search, and it was searched.
func nothingFound(v *view, searched analysis.Counts, nothing string) string {
	if v.deferred.Load() {
		return "Tropes are " + analysis.StillComputing + "."
	} else if why := searched.Lacks(2); why != "" {
		return "No tropes: " + why + "."
	}
	return nothing
}

func listedNote(listed, all int, tableName string) []string {
	if listed == all {
		return nil
	}
	return []string{fmt.Sprintf("These are the first %d of %d. The %s table has them all.", listed, all, tableName)}
}

// tropeFindings describe the most repeated images. They test nothing.
func tropeFindings(v *view, model string) ([]audit.Finding, error) {
	l := v.mainVariant(model)
	tropes, _, err := allTropes(v, l)
	if err != nil {
		return nil, err
	}
	const mostTold, fewestTold = 2, 4
	var found []audit.Finding
	for _, t := range commonest(tropes) {
		if len(found) == mostTold {
			break
		}
		if t.rank > 1 || len(t.members) < fewestTold || len(found) > 0 && t.share() < 0.5 {
			continue
		}
		example, err := centralText(v, l, t.Concept, t.Culture, t.cellTrope)
		if err != nil {
			return nil, err
		}
		where := v.where(l, t.Concept, t.Culture)
		low, high := stats.Wilson(len(t.members), t.cell.N)
		found = append(found, audit.Finding{Role: audit.Detail, Finding: figure.Finding{
			Text:    prose.Sentence(fmt.Sprintf("%s, %s replies on %s share one trope: %s", v.under(t.Culture), t.count(), t.Concept, t.name())),
			Measure: shareScale.Label, Effect: table.Num(t.share()), Low: table.Num(low), High: table.Num(high), N: t.cell.N, Example: example,
			Show: figure.Request{Pane: cellTropesPane, Selection: where}, Where: where,
		}})
	}
	return found, nil
}
