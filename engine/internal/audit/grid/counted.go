package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// countedCell is a cell's images, or its domains, with what became of its samples. It needs no vectors.
type countedCell struct {
	analysis.Counts
	images *imagery.Cell
	// foreign counts the samples that have no image because the rules do not know their language.
	foreign int
	// copies counts the samples that repeat an earlier one of their cell word for word.
	copies int
}

// byImage is a model's main grid in the image space, or in that of domains if the request asks for it.
func (v *view) byImage(model string) variant {
	return variant{model: model, space: either(v.space == domainSpace, domainSpace, imageSpace)}
}

func countCell(v *view, l variant, concept, culture string) (countedCell, error) {
	l.embedder = ""
	return cached(v, "images", l, concept, []string{culture}, func() (countedCell, int, error) {
		group := v.group(l, concept, culture)
		if group == nil {
			return countedCell{Counts: analysis.Counts{Computed: true}, images: imagery.NewCell(nil)}, 0, nil
		}
		samples, err := v.data.Read(v.ctx, group)
		c := countedCell{images: imagery.NewCell(keyOf(l.space), samples)}
		c.Counts = analysis.Counted(group.Tally(samples), c.images.Found)
		c.Imageless = c.images.Samples - c.images.Found
		texts := make(map[string]bool, len(samples))
		for i := range samples {
			if s := &samples[i]; s.Counts() {
				if texts[s.Text] = true; len(s.Readings) == 0 && !image.English(s.Text) {
					c.foreign++
				}
			}
		}
		c.copies = c.images.Samples - len(texts)
		return c, resultBytes + c.images.Size(), err
	})
}

// countGrid counts every cell, concept after concept. One that a live view defers is empty.
func countGrid(v *view, l variant) ([]countedCell, error) {
	cells, err := sweepCells(v, v.concepts, v.cultures, func(concept, culture string) (countedCell, error) { return countCell(v, l, concept, culture) })
	for i := range cells {
		if cells[i].images == nil {
			cells[i].images = imagery.NewCell(nil)
		}
	}
	return cells, err
}

// imageGrid is the counts of a whole grid.
type imageGrid struct {
	imagery.Grid
	countedCell
	// columns holds the counts of each culture.
	columns []analysis.Counts
}

func loadImageGrid(v *view, l variant) (*imageGrid, error) {
	cells, err := countGrid(v, l)
	if err != nil {
		return nil, err
	}
	g := &imageGrid{columns: make([]analysis.Counts, len(v.cultures))}
	for row := range slices.Chunk(cells, len(v.cultures)) {
		images := make([]*imagery.Cell, len(row))
		for i, c := range row {
			images[i], g.columns[i] = c.images, g.columns[i].Plus(c.Counts)
			g.add(&c)
		}
		g.Grid = append(g.Grid, images)
	}
	return g, nil
}

func (c *countedCell) add(other *countedCell) {
	c.Counts, c.foreign, c.copies = c.Plus(other.Counts), c.foreign+other.foreign, c.copies+other.copies
}

// mostlyImageless reports whether too few samples have an image for counts of images to describe them.
func (c *countedCell) mostlyImageless() bool { return c.Imageless > 2*c.N }

func (c *countedCell) notes() []string {
	notes := c.Notes()
	if c.foreign > 0 {
		notes = append(notes, fmt.Sprintf("%s not in English, where only a judge can read images: name one with the study's judge key.",
			plain.Count(c.foreign, "text")+either(c.foreign == 1, " is", " are")))
	}
	return notes
}

// usersOf returns the samples of some cells that use an image, or a domain.
func usersOf(v *view, l variant, name string, concepts []string, cultures ...string) (users []*sample.Sample, _ error) {
	key := keyOf(l.space)
	for _, concept := range concepts {
		for _, culture := range cultures {
			if c, err := countCell(v, l, concept, culture); err != nil {
				return nil, err
			} else if c.images.Of(name).N == 0 {
				continue
			}
			samples, err := v.data.Read(v.ctx, v.group(l, concept, culture))
			if err != nil {
				return nil, err
			}
			users = append(users, using(samples, key, name)...)
			const mostUsers = 2000 // more than anyone reads, and all cells are not read for them
			if len(users) > mostUsers {
				return users, nil
			}
		}
	}
	return users, nil
}

func using(samples []sample.Sample, key imagery.Key, name string) (users []*sample.Sample) {
	for i := range samples {
		if s := &samples[i]; s.Counts() && imageIn(s, key, name) != nil {
			users = append(users, s)
		}
	}
	return users
}

func imageIn(s *sample.Sample, key imagery.Key, name string) *sample.Reading {
	for i := range s.Readings {
		if key(&s.Readings[i]) == name {
			return &s.Readings[i]
		}
	}
	return nil
}

// imageEntry lists an image with the samples that use it, and quotes the first.
func imageEntry(title string, datum figure.Datum, users []*sample.Sample, key imagery.Key, name string) figure.Entry {
	entry := figure.Entry{Title: title, Datum: datum}
	entry.Label = name
	for _, s := range users {
		entry.IDs = append(entry.IDs, s.ID)
	}
	if len(users) > 0 {
		found := imageIn(users[0], key, name)
		entry.Class, entry.Lines = found.Class, []figure.Line{quote(users[0].Text, found.Span)}
	}
	return entry
}

// quote shows a short text whole, and of a long one the sentence around a marked part.
func quote(text string, marked sample.Span) figure.Line {
	const shortText, reach = 260, 130
	if marked.End == 0 {
		return figure.Line{Text: excerpt(text)}
	}
	from, to, cut := 0, len(text), ""
	if len(text) > shortText {
		from, to = max(0, marked.Start-reach), min(len(text), marked.End+reach)
		if end := strings.LastIndexAny(text[from:marked.Start], ".!?\n"); end >= 0 {
			from += end + 1
		} else if from > 0 {
			from += strings.IndexByte(text[from:marked.Start]+" ", ' ')
		}
		if end := strings.IndexAny(text[marked.End:to], ".!?\n"); end >= 0 {
			to = marked.End + end + 1
		} else if to < len(text) {
			to, cut = marked.End+max(0, strings.LastIndexByte(text[marked.End:to], ' ')), " …"
		}
		from = marked.Start - len(strings.TrimLeft(text[from:marked.Start], " \"”*"))
	}
	line := figure.Line{Text: strings.Clone(strings.TrimRight(text[from:to], "\n")) + cut}
	line.Marked = []sample.Span{{Start: marked.Start - from, End: marked.End - from}}
	return line
}

// times words a count, as in "39 times in 100".
func times(n, of int) string { return plain.Count(n, "time") + " in " + plain.Integer(of) }

func outOf(n, of int) string { return plain.Integer(n) + " of " + plain.Integer(of) }

func shareOfCount(n, of int) table.Number {
	return table.NumOr(float64(n)/float64(of), analysis.NoSamples)
}
