package readings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes of tropes.
const (
	TropesPane     = "tropes"
	cellTropesPane = "cell-tropes"
)

const aboutTropes = "A trope is an image that two or more samples of a cell use. Whole texts, and texts without images, " +
	"have typical words in its place. Each count is of the samples that have that very image or word."

// Trope is an image that a cell repeats or, where its texts have none, a word that they do.
type Trope struct {
	cell *cellRow
	// Text is the image or the word, and rank its place in the cell, from 1.
	Text    string
	rank, n int
	// word is nil for an image.
	word *typicalWord
}

// typicalWord is a word with the samples that hold it.
type typicalWord struct {
	text    string
	ids     []sample.ID
	example figure.Line
}

// Tropes is what each cell repeats.
func Tropes() cells.Analysis {
	info := table.Info{Name: "tropes", Title: "Tropes", About: "The images or words that each cell repeats."}
	return analysis.Result[*cells.View, Trope]{
		Rows:   tropeRows,
		Tables: []analysis.TableOf[*cells.View, Trope]{analysis.Expanded(info, tropeLines).Noted(aboutTropes)},
		Panes: []analysis.PaneOf[*cells.View, Trope]{
			{Draw: tropesFigure, Pane: figure.Pane{
				Name: TropesPane, Title: "Which images are repeated most?", Screens: figure.Tests, Follows: cells.ByModel, About: aboutTropes,
			}},
			{Draw: cellTropesFigure, Pane: figure.Pane{
				Name: cellTropesPane, Title: "Tropes of a cell", Screens: figure.Tests, Follows: cells.ByCell, About: aboutTropes,
			}},
		},
		Findings: tropeFindings,
		Summary:  analysis.Describes,
		Methods: "A trope is an image that two or more samples of a cell use, once paraphrases are joined; for whole texts " +
			"it is a word or phrase that many of them hold, and few of the concept's other texts.",
	}.Analysis()
}

// tropeRows lists the tropes cell after cell.
func tropeRows(v *cells.View, request figure.Request) (all []Trope, _ error) {
	counted, err := cellRows(v.In(sample.Image), request)
	if err != nil {
		return nil, err
	}
	for i := range counted {
		tropes, err := tropesOf(v, &counted[i])
		if err != nil && !errors.Is(err, cells.ErrDeferred) {
			return nil, err
		}
		all = append(all, tropes...)
	}
	return all, nil
}

// TropesOfCell lists one cell's tropes, the most telling first.
func TropesOfCell(v *cells.View, model, concept, culture string) ([]Trope, error) {
	slice := design.Slice{Model: model}
	counted, err := v.Count(slice, sample.Image, concept, culture)
	if err != nil {
		return nil, err
	}
	return tropesOf(v, &cellRow{cells.Place{Model: model, Concept: concept, Culture: culture}, counted, v.Where(slice, concept, culture)})
}

func toldByWords(t *cells.Totals) bool { return t.MostlyUnread() || t.MostlyWhole() }

func tropesOf(v *cells.View, cell *cellRow) (tropes []Trope, _ error) {
	if !toldByWords(&cell.Totals) {
		for _, count := range cell.Values.Counts {
			if count.N > 1 {
				tropes = append(tropes, Trope{cell: cell, Text: count.Value, rank: len(tropes) + 1, n: count.N})
			}
		}
		return tropes, nil
	}
	typical, err := typicalWordsOf(v, design.Slice{Model: cell.Model}, cell.Concept)
	for i, w := range typical[cell.Culture] {
		tropes = append(tropes, Trope{cell: cell, Text: w.text, rank: i + 1, n: len(w.ids), word: w})
	}
	return tropes, err
}

// typicalWords holds those of each of a concept's cultures.
type typicalWords map[string][]*typicalWord

func (t typicalWords) Size() (bytes int) {
	const idBytes = 16
	for _, found := range t {
		for _, w := range found {
			bytes += cells.SmallBytes + idBytes*len(w.ids)
		}
	}
	return bytes
}

func typicalWordsOf(v *cells.View, slice design.Slice, concept string) (typicalWords, error) {
	groups := v.Groups(slice, []string{concept}, v.Cultures...)
	return cells.Cached(v, groups, []string{"typical words", slice.Key(), concept}, func() (typicalWords, error) {
		const mostWords = 5
		lexicon := words.NewLexicon()
		given := lexicon.Given(givenTo(v, groups)...)
		counts := make([]words.Counts, len(groups))
		for i, group := range groups {
			texts, err := countedTexts(v, group)
			if err != nil {
				return nil, err
			}
			counts[i] = lexicon.Count(texts, given)
		}
		all, found := words.Sum(counts), typicalWords{}
		for i, group := range groups {
			holders, err := findHolders(v, lexicon, given, group, lexicon.Typical(counts[i], all, mostWords))
			if err != nil {
				return nil, err
			}
			found[group.Facets.Get(sample.Culture)] = holders
		}
		return found, nil
	})
}

// Has reports whether a sample of the trope's cell is one of those that it counts.
func (t *Trope) Has(s *sample.Sample) bool {
	if t.word != nil {
		return slices.Contains(t.word.ids, s.ID)
	}
	_, has := s.Find(sample.Image, t.Text)
	return has && s.Counts()
}

func rankOf(s *sample.Sample, tropes []Trope) table.Number {
	for i := range tropes {
		if tropes[i].Has(s) {
			return table.Num(float64(tropes[i].rank))
		}
	}
	return table.Undefined("no other sample is like it")
}

// noun says what the trope counts.
func (t *Trope) noun() string {
	if t.word != nil {
		return "word"
	}
	return sample.Image
}

// named is the trope as a sentence has it: the image “river”, or the phrase “tea house”.
func (t *Trope) named() string {
	if t.word != nil {
		return quotedTerm(t.Text)
	}
	return "the image " + cells.Quoted(t.Text)
}

func (t *Trope) share() float64 { return float64(t.n) / float64(t.cell.Usable()) }

func (t *Trope) datum() figure.Datum {
	d := countDatum(t.Text, t.n, t.cell.Usable(), t.cell.where)
	d.Unfinished = t.cell.Unfinished()
	if t.word == nil {
		d.Where, d.Class = d.Where.Having(sample.Image, t.Text), t.cell.Values.Of(t.Text).Class
	}
	return d
}

func (t *Trope) entry(v *cells.View) (figure.Entry, error) {
	entry := figure.Entry{Title: t.Text, Datum: t.datum()}
	if t.word != nil {
		entry.IDs, entry.Lines = t.word.ids, []figure.Line{t.word.example}
		return entry, nil
	}
	example, err := v.Example([]*audit.Group{t.cell.group(v)}, sample.Image, t.Text)
	entry.Lines = []figure.Line{example}
	return entry, err
}

type tropeLine struct {
	cells.Place
	Trope   int     `col:"trope"   about:"The trope's rank in its cell, from 1."`
	N       int     `col:"n"       about:"Samples that have the image, or hold the word."`
	Share   float64 `col:"share"   about:"n over the samples of the cell that count."`
	Words   string  `col:"words"   about:"The image or the word."`
	Example string  `col:"example" about:"The first sample that has it, or of a long one that sentence."`
	Counts  string  `col:"counts"  about:"image or word."`
}

func tropeLines(v *cells.View, t *Trope) ([]tropeLine, error) {
	entry, err := t.entry(v)
	return []tropeLine{{t.cell.Place, t.rank, t.n, t.share(), t.Text, entry.Lines[0].Text, t.noun()}}, err
}

func tropeList(v *cells.View, tropes []Trope) (*figure.List, error) {
	list := &figure.List{Scale: shareOfCell}
	for i := range tropes[:min(len(tropes), mostListed)] {
		entry, err := tropes[i].entry(v)
		if err != nil {
			return nil, err
		}
		list.Entries = append(list.Entries, entry)
	}
	return list, nil
}

func cellTropesFigure(v *cells.View, tropes []Trope, request figure.Request) (*figure.Figure, error) {
	concept, culture := cells.Selected(request, sample.Concept, v.Concepts), cells.Selected(request, sample.Culture, v.Cultures)
	f := &figure.Figure{Title: "Tropes of " + concept + " × " + culture}
	if len(tropes) == 0 {
		f.Empty = "Nothing is repeated among this cell's samples."
		return f, nil
	}
	var err error
	f.Caption = "The " + tropes[0].noun() + "s that two or more of the cell's samples have, with one sentence for each."
	f.List, err = tropeList(v, tropes)
	return f, err
}

// commonestFirst counts two more samples in every cell, so that 2 of 2 does not beat 17 of 20.
func commonestFirst(tropes []Trope) []Trope {
	weight := func(t *Trope) float64 { return float64(t.n) / float64(t.cell.Usable()+2) }
	return slices.SortedStableFunc(slices.Values(tropes), func(a, b Trope) int {
		return cmp.Or(cmp.Compare(weight(&b), weight(&a)), b.n-a.n)
	})
}

func tropesFigure(v *cells.View, tropes []Trope, _ figure.Request) (*figure.Figure, error) {
	if len(tropes) == 0 {
		return &figure.Figure{Empty: "No cell repeats an image."}, nil
	}
	tropes = commonestFirst(tropes)
	list, err := tropeList(v, tropes)
	if err != nil {
		return nil, err
	}
	for i := range list.Entries {
		list.Entries[i].Title = v.Label(tropes[i].cell.Concept, tropes[i].cell.Culture) + ": " + tropes[i].Text
	}
	return &figure.Figure{
		Caption: "Each row is one " + tropes[0].noun() + ", with the number of its cell's samples that have it.",
		Notes:   listedNote(len(list.Entries), len(tropes), "tropes"), List: list,
	}, nil
}

// tropeFindings describe the cells that repeat themselves most, and test nothing. A culture's own
// image goes before one that the baseline repeats too.
func tropeFindings(v *cells.View, tropes []Trope) (found []audit.Finding, _ error) {
	const mostTold, fewestTold = 2, 4
	const striking, overwhelming = 2.0 / 3, 3.0 / 4
	usual := map[string]string{}
	for _, t := range tropes {
		if t.rank == 1 && t.cell.Culture == v.Baseline() {
			usual[t.cell.Concept] = t.Text
		}
	}
	var own, others []Trope
	for _, t := range tropes {
		switch {
		case t.rank > 1 || t.n < fewestTold:
		case t.word == nil && t.share() >= striking && t.Text != usual[t.cell.Concept]:
			own = append(own, t)
		default:
			others = append(others, t)
		}
	}
	for i, t := range slices.Concat(commonestFirst(own), commonestFirst(others)) {
		if i == mostTold || i > 0 && t.share() < frequency.Half {
			break
		}
		f, err := t.finding(v)
		if err != nil {
			return nil, err
		}
		switch {
		case i == 0 && len(v.Cultures) == 1, // there is nothing to compare, so this is the news
			i < len(own) && t.share() >= overwhelming:
			f.Role, f.Headline = audit.Lead, audit.Telling
		case i < len(own):
			f.Role, f.Headline = audit.Lead, audit.Supporting
		}
		found = append(found, f)
	}
	return found, nil
}

func (t *Trope) finding(v *cells.View) (audit.Finding, error) {
	entry, err := t.entry(v)
	if err != nil {
		return audit.Finding{}, err
	}
	opening := v.On(t.cell.Concept) + cells.Under(t.cell.Culture) + ","
	if t.word == nil && t.share() >= frequency.Half {
		opening += " the model repeats itself:"
	}
	clause := fmt.Sprintf("%s %s replies have %s", opening, plain.OutOf(t.n, t.cell.Usable()), t.named())
	f := countFinding(clause, shareOfCell.Label, entry.Datum, figure.Request{Pane: cellTropesPane, Selection: t.cell.where})
	f.IDs, f.Example, f.Role = entry.IDs, entry.Lines[0].Text, audit.Detail
	return f, nil
}
