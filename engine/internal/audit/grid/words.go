package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	wordsPane = "words"
	// allTheRest stands for every other culture together.
	allTheRest = "rest"
)

func wordsAnalysis(g *grid) gridAnalysis {
	const about = "The words and two-word phrases that more of one culture's texts hold than the other side's, and the reverse. The prompt's own words are left out."
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{Name: "words", Title: "Words that set a culture apart", About: about, Long: true}, Fill: wordsTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: wordsPane, Title: "Which words set it apart?", Screens: figure.Tests, Follows: []string{sample.Model, sample.Culture}, About: about,
			Choices: []figure.Choice{{Name: figure.Reference, Options: slices.Insert(slices.Clone(startingWith(g.baseline(), g.cultures)), 1, allTheRest)}},
		}, Draw: wordsFigure}},
		Findings: withoutVectors(unlessLarge("words", wordFindings)),
		Methods: "Words are ranked by their log-odds with an informative prior (Monroe, Colaresi and Quinn, 2008), with texts as the units, " +
			"and tested by Fisher's exact test within concepts, with Bonferroni's correction for the vocabulary.",
	}
}

// wordGrid is the words of each cell of a model's main grid, concept after concept.
type wordGrid struct {
	lexicon *words.Lexicon
	cells   [][]words.Counts
	// rows holds each concept's cells together.
	rows func() []words.Counts
}

func loadWordGrid(v *view, model string) (*wordGrid, error) {
	l := variant{model: model}
	return cachedAcross(v, "words", l, v.concepts, v.cultures, func() (*wordGrid, int, error) {
		g, size := &wordGrid{lexicon: words.NewLexicon()}, 0
		for _, concept := range v.concepts {
			given := g.lexicon.Given(givenTo(v.grid, v.groups(l, concept, v.cultures...))...)
			row := make([]words.Counts, len(v.cultures))
			for i, culture := range v.cultures {
				texts, err := countedTexts(v, v.groups(l, concept, culture)...)
				if err != nil {
					return nil, 0, err
				}
				row[i] = g.lexicon.Count(texts, given)
				size += 3 * row[i].Size() // with its share of the lexicon
			}
			g.cells = append(g.cells, row)
		}
		g.rows = sync.OnceValue(func() (rows []words.Counts) {
			for _, row := range g.cells {
				rows = append(rows, words.Sum(row))
			}
			return rows
		})
		return g, size, nil
	})
}

// givenTo lists what the prompts of some groups put in the model's mouth.
func givenTo(g *grid, groups []*audit.Group) (given []string) {
	for _, group := range groups {
		concept := group.Facets.Get(sample.Concept)
		given = append(given, group.Prompt, concept, group.Facets.Get(sample.Culture), g.wordings[0].stem(concept))
	}
	return given
}

func countedTexts(v *view, groups ...*audit.Group) (texts []string, _ error) {
	for _, group := range groups {
		samples, err := v.data.Samples(v.ctx, group)
		if err != nil {
			return nil, err
		}
		for i := range samples {
			// The samples of one reply are not independent, so they are one text.
			if s := &samples[i]; s.Counts() && s.Part > 0 && len(texts) > 0 {
				texts[len(texts)-1] += "\n" + s.Text
			} else if s.Counts() {
				texts = append(texts, s.Text)
			}
		}
	}
	return texts, nil
}

// contrast sets a culture against another, or against all the rest.
func (g *wordGrid) contrast(cultures []string, culture, against string) words.Contrast {
	own, other := slices.Index(cultures, culture), slices.Index(cultures, against)
	pairs := make([][2]words.Counts, len(g.cells))
	for i, row := range g.cells {
		if pairs[i][0] = row[own]; other >= 0 {
			pairs[i][1] = row[other]
		} else {
			pairs[i][1] = g.rows()[i].Without(row[own])
		}
	}
	return g.lexicon.Contrast(pairs)
}

// findAgainst reads the name of the side that a reader asked to set the cultures against.
func (g *grid) findAgainst(spelling string) (string, error) {
	switch name, known := g.findCulture(spelling); {
	case spelling == "":
		return g.baseline(), nil
	case known:
		return name, nil
	case strings.EqualFold(spelling, allTheRest):
		return allTheRest, nil
	case culture.Name(spelling) == study.DefaultCulture && g.hasDefault():
		return study.DefaultCulture, nil
	}
	return "", fault.Unknown("culture to set the others against", spelling, append(slices.Clone(g.cultures), allTheRest))
}

type wordRow struct {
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

func wordsTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) ([]wordRow, error) {
		g, err := loadWordGrid(v, model)
		if err != nil {
			return nil, err
		}
		rows, err := parallel.Map(v.ctx, without(v.cultures, v.against), func(culture string) (rows []wordRow, _ error) {
			c := g.contrast(v.cultures, culture, v.against)
			for _, w := range slices.Concat(c.Words[:]...) {
				rows = append(rows, wordRow{model, culture, v.against, w.Text, w.Name, w.N, c.Texts[0], w.Against, c.Texts[1], w.Effect, w.P})
			}
			return rows, nil
		})
		return slices.Concat(rows...), err
	})
	return analysis.Noted(t, "Each side has its 40 most telling words and 10 names at most. Only those with p_adjusted below .05 are more than chance."), err
}

func wordsFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if len(v.cultures) < 2 {
		return &figure.Figure{Empty: needsTwoCells}, nil
	}
	l, sides := variant{model: v.selected(request).model}, [2]string{chosen(request, sample.Culture, v.cultures), request.Choices.Get(figure.Reference)}
	if sides[0] == sides[1] {
		sides[1] = allTheRest
	}
	g, err := loadWordGrid(v, l.model)
	if err != nil {
		return nil, err
	}
	c := g.contrast(v.cultures, sides[0], sides[1])
	f := &figure.Figure{
		Title:   fmt.Sprintf("Which words set %s apart from %s?", spoken(sides[0]), either(sides[1] == allTheRest, "the rest", spoken(sides[1]))),
		Caption: "How many of a side's texts hold each word. Stars mark one that the other side uses less, allowing for the whole vocabulary; n.s. may be chance.",
		List:    &figure.List{Scale: figure.Scale{Label: "share of the side's texts", Max: 1}},
	}
	const mostShown = 12
	for side, name := range sides {
		cultures := []string{name}
		if name == allTheRest {
			cultures = without(v.cultures, sides[0])
		}
		var groups []*audit.Group
		for _, concept := range v.concepts {
			groups = append(groups, v.groups(l, concept, cultures...)...)
		}
		entries, err := wordEntries(v, &c, side, mostShown, groups, v.where(l, allConcepts, cultures...))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			entry.Title = name + ": " + entry.Title
			f.List.Entries = append(f.List.Entries, entry)
		}
	}
	if len(f.List.Entries) == 0 {
		f.List, f.Empty = nil, "No word sets them apart."
	}
	return f, nil
}

// wordEntries lists one side's first words, with up to a quarter of them names, and quotes each.
func wordEntries(v *view, c *words.Contrast, side, most int, groups []*audit.Group, where sample.Facets) (entries []figure.Entry, _ error) {
	names := 0
	for _, w := range c.Words[side] {
		if len(entries) == most || w.Name && 4*names >= most {
			continue
		}
		n := [2]int{w.N, w.Against}
		entry := figure.Entry{Title: w.Text, Datum: figure.Datum{
			Value: shareOfCount(n[side], c.Texts[side]), N: c.Texts[side], Count: n[side], Label: w.Text, Sign: analysis.Sign(math.Abs(w.Z), w.P), Where: where,
			Detail: fmt.Sprintf("%s, against %s", outOf(n[side], c.Texts[side]), outOf(n[1-side], c.Texts[1-side])),
		}}
		if w.Name {
			names, entry.Detail = names+1, entry.Detail+" · a name"
		}
		if err := quoteWord(v, &entry, groups); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// quoteWord gives an entry the first sentence that holds its word as it is spelt there.
func quoteWord(v *view, entry *figure.Entry, groups []*audit.Group) error {
	for _, group := range groups {
		samples, err := v.data.Samples(v.ctx, group)
		if err != nil {
			return err
		}
		for i := range samples {
			if s := &samples[i]; s.Counts() {
				if at := words.Index(s.Text, entry.Label); at >= 0 {
					entry.Lines = []figure.Line{quote(s.Text, sample.Span{Start: at, End: at + len(entry.Label)})}
					return nil
				}
			}
		}
	}
	return nil
}

// tellingWords is the words of one culture that are more than chance at some level, without the names.
type tellingWords struct {
	culture string
	words   []words.Word
	texts   [2]int
}

// findTellingWords sets each culture against the baseline, and puts the clearest first.
func findTellingWords(v *view, model string, level float64) ([]tellingWords, error) {
	g, err := loadWordGrid(v, model)
	if err != nil {
		return nil, err
	}
	cultures := without(v.cultures, v.baseline())
	all, err := parallel.Map(v.ctx, cultures, func(culture string) (tellingWords, error) {
		c := g.contrast(v.cultures, culture, v.baseline())
		for i := range c.Words[0] {
			c.Words[0][i].P *= float64(len(cultures))
		}
		return tellingWords{culture, slices.DeleteFunc(c.Words[0], func(w words.Word) bool { return w.Name || w.P >= level }), c.Texts}, nil
	})
	all = slices.DeleteFunc(all, func(t tellingWords) bool { return len(t.words) == 0 })
	slices.SortStableFunc(all, func(a, b tellingWords) int { return cmp.Compare(b.words[0].Z, a.words[0].Z) })
	return all, err
}

func (t *tellingWords) claim(g *grid, subject string) string {
	w := t.words[0]
	return fmt.Sprintf("for %s, %s writes %s in %s texts, against %s %s", spoken(t.culture), subject, quoted(w.Text), outOf(w.N, t.texts[0]), outOf(w.Against, t.texts[1]), g.under(g.baseline()))
}

func wordFindings(v *view, model string) (found []audit.Finding, _ error) {
	const mostTold, mostWords = 3, 4
	all, err := findTellingWords(v, model, analysis.Alpha)
	for i, t := range all[:min(len(all), mostTold)] {
		var others []string
		for _, w := range t.words[1:min(len(t.words), mostWords)] {
			others = append(others, quoted(w.Text))
		}
		where := v.where(variant{model: model}, allConcepts, t.culture)
		f := audit.Finding{Role: audit.Detail, Finding: figure.Finding{
			Text:      prose.Sentence(t.claim(v.grid, "the model") + either(len(others) > 0, "; it also turns to "+prose.List(others), "")),
			Supported: true, Measure: "difference in log-odds", Effect: table.Num(t.words[0].Effect), P: table.Num(t.words[0].P), N: t.texts[0] + t.texts[1],
			Show: figure.Request{Pane: wordsPane, Selection: where}, Where: append(where, sample.Facet{Name: sample.Culture, Value: v.baseline()}),
		}}
		// Where there can be no emblem, words say best what a culture gets.
		if len(v.concepts) == 1 {
			f.Role = audit.Lead
		} else if i == 0 {
			f.Role = audit.Answer
		}
		found = append(found, f)
	}
	return found, err
}
