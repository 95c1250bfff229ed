package cells

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/sample"
)

// Totals says what became of the samples of some cells when one reading was counted. Its N have a value.
type Totals struct {
	analysis.Counts
	// NotEnglish counts the samples that have no value and are in a language that the rules do not know.
	NotEnglish int
	// Copies counts the samples that repeat an earlier one of their cell word for word.
	Copies int
	// WholeTexts counts the samples that are no metaphor, but a story or the like.
	WholeTexts int
}

// Add adds the totals of other cells.
func (t *Totals) Add(other *Totals) {
	t.Counts = t.Plus(other.Counts)
	t.NotEnglish += other.NotEnglish
	t.Copies += other.Copies
	t.WholeTexts += other.WholeTexts
}

// Usable counts the samples that enter statistics, with a value or without.
func (t *Totals) Usable() int { return t.N + t.Imageless }

// MostlyUnread reports whether too few samples have a value for its counts to describe them.
func (t *Totals) MostlyUnread() bool { return t.Imageless > 2*t.N }

// MostlyWhole reports whether most samples are whole texts, whose images are only their similes.
func (t *Totals) MostlyWhole() bool { return 2*t.WholeTexts > t.Usable() }

// Notes say what keeps samples out of the counts.
func (t *Totals) Notes() []string {
	notes := t.Counts.Notes()
	if t.NotEnglish > 0 {
		const note = "Only a judge can read images in the texts that are not in English (%d): name one with the study's judge key."
		notes = append(notes, fmt.Sprintf(note, t.NotEnglish))
	}
	return notes
}

// Counted is one reading of one cell. It needs no vectors.
type Counted struct {
	Totals
	Values *frequency.Cell
}

// Size implements [Sized].
func (c Counted) Size() int { return c.Values.Size() }

var noValues = frequency.NewCell("")

// Count counts a reading in a cell. One that the study lacks is empty.
func (v *View) Count(s design.Slice, reading, concept, culture string) (Counted, error) {
	group := v.Group(s, concept, culture)
	if group == nil {
		return Counted{Totals{Counts: analysis.Counts{Computed: true}}, noValues}, nil
	}
	// Reading a cell is the slow part, so all the study's readings are counted at once.
	readings := v.Readings.Names()
	if !slices.Contains(readings, reading) {
		readings = []string{reading}
	}
	key := []string{"count", readings[0], s.Key(), concept, culture}
	counted, err := Cached(v, []*audit.Group{group}, key, func() (countedReadings, error) {
		samples, err := v.Data.Read(v.Ctx, group)
		return count(group, samples, readings), err
	})
	if err != nil {
		return Counted{}, err
	}
	return counted[slices.Index(readings, reading)], nil
}

type countedReadings []Counted

// Size implements [Sized].
func (all countedReadings) Size() (size int) {
	for _, c := range all {
		size += SmallBytes + c.Size()
	}
	return size
}

func count(group *audit.Group, samples []sample.Sample, readings []string) countedReadings {
	totals, tally := totalsOf(group, samples), group.Tally(samples)
	counted := make(countedReadings, len(readings))
	for i, reading := range readings {
		values := frequency.NewCell(reading, samples)
		totals.Counts = compare.CountsOf(values, tally)
		counted[i] = Counted{totals, values}
	}
	return counted
}

// totalsOf fills in the totals that are the same for every reading.
func totalsOf(group *audit.Group, samples []sample.Sample) (c Totals) {
	seen := make(map[string]bool, len(samples))
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		if seen[s.Text] && s.Text != "" {
			c.Copies++
		}
		seen[s.Text] = true
		if !design.TaskOf(group).IsMetaphor(s.Text) {
			c.WholeTexts++
		}
		if NeedsJudge(s) {
			c.NotEnglish++
		}
	}
	return c
}

// NeedsJudge reports whether a sample has no image, and is in a language that the rules do not know.
func NeedsJudge(s *sample.Sample) bool { return s.Lacks(sample.Image) && !language.IsEnglish(s.Text) }

// CountAmong counts a reading in those samples of some cells that have a value of another, such as the images of one lesson.
func (v *View) CountAmong(groups []*audit.Group, reading, other, value string) (*frequency.Cell, error) {
	all, err := readGroups(v, groups)
	var having []sample.Sample
	for i := range all {
		if _, has := all[i].Find(other, value); has {
			having = append(having, all[i])
		}
	}
	return frequency.NewCell(reading, having), err
}

// CountedGrid is one reading of every cell of a slice.
type CountedGrid struct {
	Totals
	frequency.Grid
	// Cells holds concept after concept, and Columns the totals of each culture.
	Cells   []Counted
	Columns []Totals
	// Whole is false if a live view has put some cells off. They are empty.
	Whole bool
}

// CountGrid counts a reading in every cell of a slice.
func (v *View) CountGrid(s design.Slice, reading string) (*CountedGrid, error) {
	counted, err := Sweep(v, v.Concepts, v.Cultures, func(concept, culture string) (Counted, error) {
		return v.Count(s, reading, concept, culture)
	})
	if err != nil {
		return nil, err
	}
	g := &CountedGrid{Cells: counted, Columns: make([]Totals, len(v.Cultures)), Whole: true}
	for row := range slices.Chunk(counted, len(v.Cultures)) {
		values := make([]*frequency.Cell, len(row))
		for column := range row {
			c := &row[column]
			if c.Values == nil {
				c.Values, g.Whole = noValues, false
			}
			values[column] = c.Values
			g.Columns[column].Add(&c.Totals)
			g.Add(&c.Totals)
		}
		g.Grid = append(g.Grid, values)
	}
	return g, nil
}

// CountWhole is [View.CountGrid] for a result that needs every cell. It may answer [ErrDeferred].
func (v *View) CountWhole(s design.Slice, reading string) (*CountedGrid, error) {
	g, err := v.CountGrid(s, reading)
	if err == nil && !g.Whole {
		return nil, ErrDeferred
	}
	return g, err
}

// mostForSlowFindings is the number of samples up to which a model's findings wait for the slow analyses.
const mostForSlowFindings = 20_000

// IsLarge reports whether a model has too many samples for its findings to wait for the slow analyses.
func (v *View) IsLarge(model string) (bool, error) {
	g, err := v.CountGrid(design.Slice{Model: model}, sample.Image)
	return err == nil && g.Planned > mostForSlowFindings, err
}

// SlowIfLarge is the Slow of a result that a large study's findings leave to its table.
func SlowIfLarge(tableName string) func(v *View, model string) (string, error) {
	return func(v *View, model string) (string, error) {
		if large, err := v.IsLarge(model); !large {
			return "", err
		}
		return "The study is large, so these findings leave out a slow analysis: see the table " + tableName + ".", nil
	}
}
