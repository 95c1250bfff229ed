package anchors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	orderChoice   = "order"
	mostAnchored  = "most anchored"
	leastAnchored = "least anchored"
)

var (
	listsPane = figure.Pane{
		Name: "lists", Title: "Its words with and without the sentence",
		Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model, directionFacet},
		Choices: []figure.Choice{{Name: orderChoice, Options: []string{mostAnchored, leastAnchored}}},
		About:   "Each item's replacements with its sentence and without. Shared words are marked, or the nearest two if none is shared.",
	}
	listsTable = table.Info{
		Name: "anchors", Title: "Anchor scores of items", Long: true, About: "Each item's two lists and their score.",
	}
)

// listsRow is one sample of a trial: its two lists.
type listsRow struct {
	model string
	*trial
	*outcome
}

func (d *design) listsResult() analysis.Analysis[view] {
	return analysis.Result[view, listsRow]{
		Question: anchorsQuestion,
		Rows:     listsRows,
		Tables:   []analysis.TableOf[view, listsRow]{analysis.Columns(listsTable, newListsLine).Noted(d.vectorsNote())},
		Panes:    []analysis.PaneOf[view, listsRow]{{Pane: listsPane, Draw: drawLists}},
	}.Analysis()
}

func listsRows(v view, request figure.Request) (rows []listsRow, _ error) {
	model := probe.ModelOf(request)
	splits, err := splitRows(v, request)
	if err != nil {
		return nil, err
	}
	for i := range splits {
		if !splits[i].isOverall() {
			continue
		}
		for _, t := range splits[i].trials {
			for j := range t.outcomes {
				rows = append(rows, listsRow{model, t.trial, &t.outcomes[j]})
			}
		}
	}
	return rows, nil
}

type listsLine struct {
	Model         string       `col:"model" about:"The model that was asked."`
	Item          string       `col:"item" about:"The item's id, or its row's number."`
	Direction     string       `col:"direction" about:"ML is metaphor to literal, and LM literal to metaphor."`
	Genre         string       `col:"genre" about:"The item's genre in its file."`
	Novelty       table.Number `col:"novelty" about:"The item's novelty in its file."`
	Score         table.Number `col:"score" about:"1 if the lists share a word, and otherwise the largest cosine between them."`
	Chance        table.Number `col:"chance" about:"The mean score against other items' sentence-free lists."`
	Index         int          `col:"index" about:"The number of the sample, from 0."`
	Target        string       `col:"target" about:"The word to replace."`
	Shared        string       `col:"shared" about:"The words in both lists."`
	WordsWith     int          `col:"words_with" about:"How many different words came with the sentence."`
	WordsWithout  int          `col:"words_without" about:"How many came without it."`
	PeopleWith    table.Number `col:"people_with" about:"The share of people's answers that came with the sentence."`
	PeopleWithout table.Number `col:"people_without" about:"The share that came without it."`
	With          string       `col:"with" about:"The words that came with the sentence."`
	Without       string       `col:"without" about:"The words that came without it."`
}

func newListsLine(_ view, r *listsRow) listsLine {
	return listsLine{
		Model: r.model, Item: r.item.ID, Direction: r.direction, Genre: r.item.Genre, Novelty: r.item.Novelty,
		Score: r.score, Chance: r.chance, Index: r.index, Target: r.sentence.Target,
		Shared:    strings.Join(r.shared, listSeparator),
		WordsWith: len(r.with), WordsWithout: len(r.without),
		PeopleWith: r.peopleWith, PeopleWithout: r.peopleWithout,
		With: strings.Join(r.with, listSeparator), Without: strings.Join(r.without, listSeparator),
	}
}

func drawLists(v view, rows []listsRow, request figure.Request) (*figure.Figure, error) {
	direction := cmp.Or(request.Selection.Get(directionFacet), toLiteral)
	rows = slices.DeleteFunc(rows, func(r listsRow) bool { return r.direction != direction || !r.score.Defined })
	slices.SortStableFunc(rows, func(a, b listsRow) int {
		return cmp.Or(cmp.Compare(b.score.Value, a.score.Value), cmp.Compare(len(b.shared), len(a.shared)))
	})
	if request.Choices.Get(orderChoice) == leastAnchored {
		slices.Reverse(rows)
	}
	scale, notes := v.scale(meanScore)
	f := &figure.Figure{
		Title:   v.Label(listsPane.Title+" · "+directionNames[direction], probe.ModelOf(request)),
		Caption: listsPane.About,
		Notes:   notes,
	}
	return analysis.Listing(f, scale, listsTable.Name, rows, listsRow.entry), nil
}

func (r listsRow) entry() figure.Entry {
	detail := fmt.Sprintf("%d shared of %d and %d", len(r.shared), len(r.with), len(r.without))
	if len(r.shared) == 0 {
		detail += " · nearest: " + r.nearest[0] + " and " + r.nearest[1]
	}
	return figure.Entry{
		Title: r.sentence.Target,
		Datum: figure.Datum{Value: r.score, N: 2, Detail: detail, Where: r.where(r.model)},
		Lines: r.lines(),
	}
}

// lines marks the words that the two lists share, or else the nearest two.
func (r listsRow) lines() []figure.Line {
	markedWith, markedWithout := r.shared, r.shared
	if len(r.shared) == 0 {
		markedWith, markedWithout = r.nearest[:1], r.nearest[1:]
	}
	lines := []figure.Line{
		r.sentence.Line("sentence"),
		wordLine("with it", r.with, markedWith),
		wordLine("word alone", r.without, markedWithout),
	}
	if len(r.people) > 0 {
		lines = append(lines, wordLine("people", r.people, r.with))
	}
	return lines
}

func wordLine(label string, words, marked []string) figure.Line {
	line := figure.Line{Label: label}
	for i, word := range words {
		if i > 0 {
			line.Text += listSeparator
		}
		if slices.Contains(marked, word) {
			line.Marked = append(line.Marked, sample.Span{Start: len(line.Text), End: len(line.Text) + len(word)})
		}
		line.Text += word
	}
	return line
}

func introduce(v view, model string) (figure.Intro, error) {
	intro := figure.Intro{
		Question: "Does the model read a metaphor's sentence, or only react to its word?",
		Asked:    fmt.Sprintf("It listed %d words that could replace a word, once with the word's sentence and once without.", wanted),
	}
	rows, err := listsRows(v, analysis.OfModel(model))
	if len(rows) > 0 {
		intro.Example = rows[0].lines()
	}
	return intro, err
}
