package readings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes of the main grid, and of one of its cells. Both show any reading, by their choice of space.
const (
	GridPane = "images"
	CellPane = "cell-images"
)

// LabelsMeasure is the main grid's other measure, beside its readings.
const LabelsMeasure = "labels"

const (
	wordsStandIn = "Where few texts have an image, a word that is typical of the cell stands in its place."
	// mostListed bounds a ranking. The table has every row.
	mostListed = 100
)

var shareOfCell = figure.Scale{Label: "share of the cell", Max: 1}

// cellRow is one reading of one cell.
type cellRow struct {
	cells.Place
	cells.Counted
	where sample.Facets
}

// Commonest is what each cell says. Labels draws the main grid with reviewers' labels in place of a reading.
func Commonest(g *cells.Grid, labels func(*cells.View, figure.Request) (*figure.Figure, error)) cells.Analysis {
	drawGrid := func(v *cells.View, rows []cellRow, request figure.Request) (*figure.Figure, error) {
		if request.Choices.Get(figure.Measure) == LabelsMeasure {
			return labels(v, request)
		}
		return gridFigure(v, rows)
	}
	var about []string
	for _, kind := range g.Readings {
		about = append(about, kind.About)
	}
	info := table.Info{
		Name: "images", Title: "Images", Long: true,
		About: "What each metaphor likens its concept to, or each simile of a whole text, with its domain and its trope.",
	}
	return analysis.Result[*cells.View, cellRow]{
		Rows:   cellRows,
		Tables: []analysis.TableOf[*cells.View, cellRow]{analysis.Expanded(info, imageLines).Noting(cellNotes).Noted(imageCaveat(g))},
		Panes: []analysis.PaneOf[*cells.View, cellRow]{
			{Draw: drawGrid, Pane: figure.Pane{
				Name: GridPane, Title: g.Readings[0].Title, Screens: figure.Overview, Follows: cells.ByModel, Opens: CellPane, Leads: true,
				Choices: []figure.Choice{{Name: figure.Measure, Options: []string{GridPane, LabelsMeasure}}, g.ReadingChoice()},
				About:   prose.Join(" ", append(about, imageCaveat(g))...),
			}},
			{Draw: cellFigure, Pane: figure.Pane{
				Name: CellPane, Title: "Images of a cell", Screens: figure.Overview, Follows: cells.ByCell,
				Choices: []figure.Choice{g.ReadingChoice()},
				About:   "The images of the selected cell, the commonest first, each with one of its sentences. " + imageCaveat(g),
			}},
		},
		Findings: cellFindings,
		Summary:  analysis.Describes,
		Methods:  imageMethods(g),
	}.Analysis()
}

func judgeReadsImages(g *cells.Grid) bool {
	return slices.Contains(g.Study.JudgeReads, study.JudgeImages)
}

func imageCaveat(g *cells.Grid) string {
	const advice = "read the samples before you quote a count."
	if judgeReadsImages(g) {
		return "Images are read by a judge, which is a model: " + advice
	}
	return "Images are found by rule. In tests, 5% were wrong in ornate metaphors, 2% in a small model's and 1% in short answers: " +
		advice
}

func imageMethods(g *cells.Grid) string {
	what := "A metaphor's image is the head of the phrase that the concept is likened to"
	if g.Main().Whole {
		what = "A text's images are the things that its similes name"
	}
	how := "found by rule"
	if judgeReadsImages(g) {
		how = "read by the judge " + g.Study.Judge
	}
	return what + ", " + how + ", and an image's domain follows from WordNet 3.0 (Princeton University, 2006). " +
		"Texts in which none was found are counted and left out."
}

// askedCells is the selected cell for a pane of one cell, and otherwise the whole grid.
func askedCells(v *cells.View, request figure.Request) (concepts, cultures []string) {
	if request.Pane != CellPane && request.Pane != cellTropesPane {
		return v.Concepts, v.Cultures
	}
	concept, culture := cells.Selected(request, sample.Concept, v.Concepts), cells.Selected(request, sample.Culture, v.Cultures)
	return []string{concept}, []string{culture}
}

// cellRows counts the reader's reading for a pane, and images for the table and the findings.
func cellRows(v *cells.View, request figure.Request) ([]cellRow, error) {
	slice, name := cells.MainOf(request), sample.Image
	if request.Pane != "" {
		name = v.Reading().Name
	}
	concepts, cultures := askedCells(v, request)
	return cells.Sweep(v, concepts, cultures, func(concept, culture string) (cellRow, error) {
		row := cellRow{Place: cells.Place{Model: slice.Model, Concept: concept, Culture: culture}, where: v.Where(slice, concept, culture)}
		var err error
		if row.Counted, err = v.Count(slice, name, concept, culture); errors.Is(err, cells.ErrDeferred) {
			row.Values, err = frequency.NewCell(name), nil
		}
		return row, err
	})
}

func (r *cellRow) group(v *cells.View) *audit.Group {
	return v.Group(design.Slice{Model: r.Model}, r.Concept, r.Culture)
}

func totalsOf(rows []cellRow) (total cells.Totals) {
	for i := range rows {
		total.Add(&rows[i].Totals)
	}
	return total
}

func cellNotes(_ *cells.View, rows []cellRow) []string {
	total := totalsOf(rows)
	return total.Notes()
}

type imageLine struct {
	cells.Place
	Index  int           `col:"index"     about:"The reply's number in its cell."`
	Image  string        `col:"image"     about:"What the concept is likened to. Empty where none was found."`
	Domain string        `col:"domain"    about:"The broad source of the image. Empty where it is unknown."`
	Trope  table.Number  `col:"trope,int" about:"The sample's first trope, by its rank in the tropes table. Empty if it is in none."`
	Source sample.Source `col:"source"    about:"Who named the image: rules, judge, import or reviewer."`
	Text   string        `col:"text"      about:"The metaphor, or the sentence that holds the simile."`
}

func imageLines(v *cells.View, row *cellRow) (lines []imageLine, _ error) {
	group := row.group(v)
	if group == nil {
		return nil, nil
	}
	samples, err := v.Data.Read(v.Ctx, group)
	if err != nil {
		return nil, err
	}
	tropes, err := tropesOf(v, row)
	if err != nil {
		return nil, err
	}
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		line := imageLine{Place: row.Place, Index: s.Index, Trope: rankOf(s, tropes), Text: s.Text}
		images := s.Images()
		if len(images) == 0 {
			images = make([]sample.Reading, 1)
		}
		for _, found := range images {
			line.Image, line.Domain, line.Source = found.Value, found.Class, found.Source
			if !design.TaskOf(group).IsMetaphor(s.Text) {
				line.Text = cells.Quote(s.Text, found.Span).Text
			}
			lines = append(lines, line)
		}
	}
	return lines, nil
}

// fallsBack reports whether a cell is shown by its words, for want of images.
func fallsBack(v *cells.View, row *cellRow) bool {
	name := v.Reading().Name
	return row.MostlyUnread() && (name == sample.Image || name == sample.Domain)
}

func gridFigure(v *cells.View, rows []cellRow) (*figure.Figure, error) {
	kind, total := v.Reading(), totalsOf(rows)
	f := &figure.Figure{
		Title: kind.Title, Notes: total.Notes(),
		Caption: fmt.Sprintf("Each cell's commonest %s, with the number of its samples that have it.", kind.Name),
	}
	if kind.Name != sample.Image {
		f.Name = GridPane + "-" + kind.Name
	} else if v.Main().Whole {
		f.Title = "What are things likened to?"
	}
	data := make([]figure.Datum, len(rows))
	for i := range rows {
		row := &rows[i]
		data[i] = CommonestDatum(&row.Counted, kind.Name, row.where)
		if !fallsBack(v, row) {
			continue
		}
		tropes, err := tropesOf(v, row)
		if err != nil && !errors.Is(err, cells.ErrDeferred) {
			return nil, err
		}
		if len(tropes) > 0 {
			data[i] = tropes[0].datum()
			data[i].Where, data[i].Detail = row.where, plain.OutOf(tropes[0].n, row.Usable())+" hold this word"
			if !slices.Contains(f.Notes, wordsStandIn) {
				f.Notes = append(f.Notes, wordsStandIn)
			}
		}
	}
	f.Heatmap = analysis.Heatmap(v.Concepts, v.Cultures, shareOfCell, func(i int, _, _ string) figure.Datum { return data[i] })
	f.Heatmap.Words, f.Heatmap.Scale = true, shareOfCell
	return f, nil
}

// CommonestDatum shows the commonest value of a reading in some samples, and names the next ones.
func CommonestDatum(c *cells.Counted, name string, where sample.Facets) figure.Datum {
	counts := c.Values.Counts
	if len(counts) == 0 {
		why := c.Lacks(1)
		if c.Imageless > 0 {
			why = "no " + name + " was found"
		}
		if c.Imageless > 0 && name == sample.Lesson {
			why = "there is no lesson to count"
		}
		return c.Datum(table.Undefined(why), where)
	}
	const mostNamed = 3
	top, details := counts[0], []string{plain.OutOf(counts[0].N, c.Usable())}
	for _, next := range counts[1:min(len(counts), mostNamed)] {
		details = append(details, fmt.Sprint(next.Value, " ", next.N))
	}
	d := c.Datum(cells.ShareOf(top.N, c.Usable()), where, details...)
	d.Label, d.Class, d.Count, d.N = top.Value, top.Class, top.N, c.Usable()
	return d
}

func cellFigure(v *cells.View, rows []cellRow, request figure.Request) (*figure.Figure, error) {
	row, name := &rows[0], v.Reading().Name
	if fallsBack(v, row) {
		tropes, err := tropesOf(v, row)
		if err != nil {
			return nil, err
		}
		f, err := cellTropesFigure(v, tropes, request)
		if err == nil {
			f.Notes = append(row.Notes(), wordsStandIn)
		}
		return f, err
	}
	f := &figure.Figure{
		Title: row.Concept + " × " + row.Culture, Notes: row.Notes(),
		Caption: "The cell's " + name + "s, with the number of its samples that have each.",
	}
	if row.N == 0 && name == sample.Lesson {
		return restatementsFigure(v, row, f)
	}
	if row.N == 0 {
		f.Empty = "No " + name + "s: " + row.Lacks(1) + "."
		return f, nil
	}
	entries, err := ValueEntries(v, row.Values, name, []*audit.Group{row.group(v)}, row.where, mostListed)
	for i := range entries {
		entries[i].Unfinished = row.Unfinished()
	}
	f.List = &figure.List{Scale: shareOfCell, Entries: entries}
	return f, err
}

// ValueEntries lists the first values that were counted in some cells, each opening its own samples.
func ValueEntries(v *cells.View, c *frequency.Cell, name string, groups []*audit.Group, where sample.Facets,
	most int,
) ([]figure.Entry, error) {
	entries := make([]figure.Entry, min(len(c.Counts), most))
	for i := range entries {
		count := c.Counts[i]
		example, err := v.Example(groups, name, count.Value)
		if err != nil {
			return nil, err
		}
		d := countDatum(count.Value, count.N, c.Samples, where.Having(name, count.Value))
		d.Class = count.Class
		entries[i] = figure.Entry{Title: count.Value, Datum: d, Lines: []figure.Line{example}}
		if name != sample.Lesson {
			continue
		}
		images, err := v.CountAmong(groups, sample.Image, name, count.Value)
		if err != nil {
			return nil, err
		}
		if len(images.Counts) > 0 {
			entries[i].Lines = append(entries[i].Lines, carriedBy(images.Counts))
		}
	}
	return entries, nil
}

// carriedBy names the commonest images that carry a lesson.
func carriedBy(images []frequency.Count) figure.Line {
	const mostNamed = 6
	names := make([]string, len(images))
	for i, image := range images {
		names[i] = fmt.Sprint(image.Value, " ", image.N)
	}
	return figure.Line{Label: "images", Text: prose.First(mostNamed, " · ", names)}
}

// countDatum shows that n of so many samples have a value. Where opens those n.
func countDatum(value string, n, of int, where sample.Facets) figure.Datum {
	return figure.Datum{Value: cells.ShareOf(n, of), Label: value, Count: n, N: of, Detail: plain.OutOf(n, of), Where: where}
}

// countFinding puts a count's numbers below a sentence that says it.
func countFinding(clause, measure string, d figure.Datum, show figure.Request) audit.Finding {
	low, high := stats.Wilson(d.Count, d.N)
	return audit.Finding{Finding: figure.Finding{
		Text: prose.Sentence(clause), Measure: measure, Show: show, Where: d.Where,
		Effect: d.Value, Low: table.Num(low), High: table.Num(high), N: d.N, Count: d.Count,
	}}
}
