package readings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// WordsPane lists the words that set the selected culture apart.
const WordsPane = "words"

// allTheRest stands for every other culture together.
const allTheRest = "rest"

// contrastRow is the words of one culture against those of another side.
type contrastRow struct {
	words.Contrast
	model, culture, against string
	grid                    *wordGrid
}

// Words is the words that set each culture apart.
func Words(g *cells.Grid) cells.Analysis {
	const about = "The words and two-word phrases that more of one culture's texts hold than the other side's, and the reverse. " +
		"The prompt's own words are left out."
	const note = "Each side has its 40 most telling words and 10 names at most. Only those with p_adjusted below .05 are more than chance."
	info := table.Info{Name: "words", Title: "Words that set a culture apart", About: about, Long: true}
	others := slices.Insert(slices.Clone(cells.StartingWith(g.Baseline(), g.Cultures)), 1, allTheRest)
	return analysis.Result[*cells.View, contrastRow]{
		Rows:   contrastRows,
		Tables: []analysis.TableOf[*cells.View, contrastRow]{analysis.Expanded(info, wordLines).Noted(note)},
		Panes: []analysis.PaneOf[*cells.View, contrastRow]{{Draw: wordsFigure, Pane: figure.Pane{
			Name: WordsPane, Title: "Which words set it apart?", About: about, Screens: figure.Tests,
			Follows: []string{sample.Model, sample.Culture}, Choices: []figure.Choice{{Name: figure.Reference, Options: others}},
		}}},
		Findings: wordFindings,
		Slow:     cells.SlowIfLarge("words"),
		Summary:  analysis.Claims,
		Methods: "Words are ranked by their log-odds with an informative prior (Monroe, Colaresi and Quinn, 2008), with texts as the " +
			"units, and tested by Fisher's exact test within concepts, with Bonferroni's correction for the vocabulary.",
	}.Analysis()
}

// Against reads the name of the side that the reader asked to set the cultures' words against.
func Against(v *cells.View) (string, error) {
	spelling := v.Choices.Get(figure.Against)
	switch name, known := v.FindCulture(spelling); {
	case spelling == "":
		return v.Baseline(), nil
	case known:
		return name, nil
	case strings.EqualFold(spelling, allTheRest):
		return allTheRest, nil
	case culture.Name(spelling) == study.DefaultCulture && v.HasDefault():
		return study.DefaultCulture, nil
	}
	return "", fault.Unknown("culture to set the others against", spelling, append(slices.Clone(v.Cultures), allTheRest))
}

// contrastRows has a row for each culture or, for the pane, for the selected one.
func contrastRows(v *cells.View, request figure.Request) ([]contrastRow, error) {
	against, err := Against(v)
	if err != nil || len(v.Cultures) < 2 {
		return nil, err
	}
	cultures := namelist.Without(v.Cultures, against)
	if request.Pane == WordsPane {
		cultures = []string{cells.Selected(request, sample.Culture, v.Cultures)}
		if against = request.Choices.Get(figure.Reference); against == cultures[0] {
			against = allTheRest
		}
	}
	slice := cells.MainOf(request)
	g, err := countWords(v, slice)
	if err != nil {
		return nil, err
	}
	return parallel.Map(v.Ctx, cultures, func(name string) (contrastRow, error) {
		return cells.CachedWhole(v.Patient(), []string{"contrast", slice.Key(), name, against}, func() (contrastRow, error) {
			strata := g.strata(slices.Index(v.Cultures, name), slices.Index(v.Cultures, against))
			return contrastRow{g.lexicon.Contrast(strata), slice.Model, name, against, g}, nil
		})
	})
}

// Size implements [cells.Sized].
func (r contrastRow) Size() int { return 80 * (len(r.Words[0]) + len(r.Words[1])) }

// side returns the row's own side, given 0, or the other, given 1.
func (r *contrastRow) side(v *cells.View, which int) *wordSide {
	cultures := []string{r.culture}
	if which == 1 {
		cultures = []string{r.against}
	}
	if which == 1 && r.against == allTheRest {
		cultures = namelist.Without(v.Cultures, r.culture)
	}
	slice := design.Slice{Model: r.model}
	side := &wordSide{lexicon: r.grid.lexicon, where: v.Where(slice, design.AllConcepts, cultures...)}
	for i, both := range r.grid.strata(slices.Index(v.Cultures, r.culture), slices.Index(v.Cultures, r.against)) {
		if both[0].Texts > 0 && both[1].Texts > 0 {
			side.add(v.Groups(slice, v.Concepts[i:i+1], cultures...), r.grid.given[i])
		}
	}
	return side
}

type wordLine struct {
	Model        string  `col:"model"         about:"The model that wrote the samples."`
	Culture      string  `col:"culture"       about:"The culture that the prompt named."`
	Against      string  `col:"against"       about:"The other side: a culture, or rest for all the others."`
	Word         string  `col:"word"          about:"The word or phrase, as it is mostly written. Plurals count with their singular."`
	Name         bool    `col:"name"          about:"Whether it is mostly written with a capital."`
	N            int     `col:"n"             about:"The culture's texts that hold it."`
	Texts        int     `col:"texts"         about:"The culture's texts."`
	NAgainst     int     `col:"n_against"     about:"The other side's texts that hold it."`
	TextsAgainst int     `col:"texts_against" about:"The other side's texts."`
	Effect       float64 `col:"effect"        about:"Difference in log-odds. Above 0, the word is the culture's, and below 0 the other side's."`
	P            float64 `col:"p_adjusted,p"  about:"Exact test, adjusted for the vocabulary."`
}

func wordLines(_ *cells.View, r *contrastRow) (lines []wordLine, _ error) {
	for _, w := range slices.Concat(r.Words[:]...) {
		lines = append(lines, wordLine{
			Model: r.model, Culture: r.culture, Against: r.against, Word: w.Text, Name: w.Name,
			N: w.N, Texts: r.Texts[0], NAgainst: w.Against, TextsAgainst: r.Texts[1], Effect: w.Effect, P: w.P,
		})
	}
	return lines, nil
}

func wordsFigure(v *cells.View, rows []contrastRow, _ figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: cells.NeedsTwoCells}, nil
	}
	const mostShown = 12
	r, list := &rows[0], &figure.List{Scale: figure.Scale{Label: "share of the side's texts", Max: 1}}
	for which, name := range []string{r.culture, r.against} {
		entries, err := r.side(v, which).entries(v, &r.Contrast, which, mostShown)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			entry.Title = name + ": " + entry.Title
			list.Entries = append(list.Entries, entry)
		}
	}
	f := &figure.Figure{Title: fmt.Sprintf("Which words set %s apart from %s?", sideName(r.culture), sideName(r.against))}
	if len(list.Entries) == 0 {
		f.Empty = "No word sets them apart."
		return f, nil
	}
	f.List = list
	f.Caption = "How many of a side's texts hold each word. Stars mark one that the other side uses less, " +
		"allowing for the whole vocabulary; n.s. may be chance."
	return f, nil
}

func sideName(name string) string {
	switch name {
	case allTheRest:
		return "the rest"
	case study.DefaultCulture:
		return name
	}
	return cells.Spoken(name)
}

// tellingWord is a culture's clearest word that is no name, with its p corrected for the cultures too.
type tellingWord struct {
	words.Word
	row *contrastRow
}

func findTellingWords(rows []contrastRow) (telling []tellingWord) {
	for i := range rows {
		for _, w := range rows[i].Words[0] {
			if w.P *= float64(len(rows)); !w.Name && w.P < analysis.Alpha {
				telling = append(telling, tellingWord{w, &rows[i]})
				break
			}
		}
	}
	slices.SortStableFunc(telling, func(a, b tellingWord) int { return cmp.Compare(b.Z, a.Z) })
	return telling
}

// wordFindings lead where images cannot: for whole texts, and for a single concept, which has no emblem.
func wordFindings(v *cells.View, rows []contrastRow) (found []audit.Finding, _ error) {
	const mostTold = 3
	counted, err := v.CountGrid(design.Slice{Model: rows[0].model}, sample.Image)
	if err != nil {
		return nil, err
	}
	headlines := [mostTold]audit.Headline{audit.Telling, audit.Supporting, audit.Extra}
	switched, err := switchedCultures(v, rows[0].model)
	if err != nil {
		return nil, err
	}
	telling := slices.DeleteFunc(findTellingWords(rows), func(w tellingWord) bool { return slices.Contains(switched, w.row.culture) })
	for i, w := range telling[:min(len(telling), mostTold)] {
		f, err := w.finding(v)
		if err != nil {
			return nil, err
		}
		switch {
		case len(v.Concepts) == 1 || toldByWords(&counted.Totals):
			f.Role, f.Headline = audit.Lead, headlines[i]
		case i == 0:
			f.Role = audit.Answer
		}
		found = append(found, f)
	}
	return found, nil
}

func (w *tellingWord) finding(v *cells.View) (audit.Finding, error) {
	r := w.row
	side := r.side(v, 0)
	holders, err := side.holders(v, []words.Word{w.Word})
	if err != nil {
		return audit.Finding{}, err
	}
	other := cells.Under(r.against)
	if r.against == allTheRest {
		other = "for the rest"
	}
	clause := fmt.Sprintf("%s, the model writes %s in %s texts, against %s %s",
		cells.Under(r.culture), quotedTerm(w.Text), plain.OutOf(w.N, r.Texts[0]), plain.OutOf(w.Against, r.Texts[1]), other)
	show := figure.Request{Pane: WordsPane, Selection: side.where, Choices: sample.Where(figure.Reference, r.against)}
	return audit.Finding{Role: audit.Detail, Finding: figure.Finding{
		Text: prose.Sentence(clause), Supported: true, Example: holders[0].example.Text,
		Measure: "difference in log-odds", Effect: table.Num(w.Effect), P: table.Num(w.P), N: r.Texts[0] + r.Texts[1],
		Show: show, Where: side.where, IDs: holders[0].ids, Count: w.N,
	}}, nil
}

func quotedTerm(term string) string {
	if strings.Contains(term, " ") {
		return "the phrase " + cells.Quoted(term)
	}
	return "the word " + cells.Quoted(term)
}
