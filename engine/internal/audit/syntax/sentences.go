package syntax

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	sentencesPane = figure.Pane{
		Name: "sentences", Title: "Sentences and answers",
		Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model, conditionFacet},
		About: "The selected condition's sentences with the model's answers. " +
			"Those where the alteration changed the answer come first, then the wrong ones. The number is the share of right answers.",
	}
	sentencesTable = table.Info{
		Name: "sentences", Title: "Altered sentences", Long: true,
		About: "Each sentence as a model saw it, and whether its answer was right.",
	}
)

// sentenceRow is the replies to one sentence, and to its unaltered form.
type sentenceRow struct {
	*replies
	unaltered *replies
}

func sentencesResult() analysis.Analysis[view] {
	return analysis.Result[view, sentenceRow]{
		Question: alterationQuestion,
		Rows:     sentenceRows,
		Tables:   []analysis.TableOf[view, sentenceRow]{analysis.Columns(sentencesTable, newSentenceLine)},
		Panes:    []analysis.PaneOf[view, sentenceRow]{{Pane: sentencesPane, Draw: drawSentences}},
	}.Analysis()
}

func sentenceRows(v view, request figure.Request) (rows []sentenceRow, _ error) {
	s, err := v.scores(probe.ModelOf(request))
	if err != nil {
		return nil, err
	}
	for _, q := range v.Questions {
		rows = append(rows, sentenceRow{s.repliesTo(q), &s.items[q.condition.baseline()][q.place]})
	}
	return rows, nil
}

type sentenceLine struct {
	Model     string       `col:"model"     about:"The model that was asked."`
	Item      string       `col:"item"      about:"The item's id, or its row's number."`
	Condition string       `col:"condition" about:"How the sentence was altered."`
	Right     table.Number `col:"right"     about:"The share of the model's answers that were right."`
	Sentence  string       `col:"sentence"  about:"The sentence, with its target between asterisks."`
}

func newSentenceLine(_ view, r *sentenceRow) sentenceLine {
	return sentenceLine{r.model, r.item.ID, r.conditionName(), r.right, r.sentence().Starred()}
}

func drawSentences(v view, rows []sentenceRow, request figure.Request) (*figure.Figure, error) {
	shown := original
	for c := range conditionCount {
		if c.String() == request.Selection.Get(conditionFacet) {
			shown = c
		}
	}
	rows = slices.DeleteFunc(rows, func(r sentenceRow) bool { return r.condition != shown || r.alone || !r.right.Defined })
	slices.SortStableFunc(rows, func(a, b sentenceRow) int {
		return cmp.Or(cmp.Compare(b.change(), a.change()), cmp.Compare(a.right.Value, b.right.Value))
	})
	f := &figure.Figure{
		Title:   v.Label(sentencesPane.Title+" · "+conditions[shown].title, probe.ModelOf(request)),
		Caption: "Is the marked word metaphorical? Each sentence stands with the model's answer, and changed answers come first.",
	}
	return analysis.Listing(f, accuracyScale, sentencesTable.Name, rows, sentenceRow.entry), nil
}

func (r sentenceRow) change() float64 {
	return math.Abs(r.right.Value - r.unaltered.right.Or(r.right.Value))
}

func (r sentenceRow) entry() figure.Entry {
	entry := figure.Entry{
		Title: r.said() + " · " + excerpt(r.sentence()),
		Datum: figure.Datum{Value: r.right, N: len(r.answers), Where: r.Facets(r.model)},
		Lines: []figure.Line{r.sentence().Line(r.said())},
	}
	if r.condition.isAltered() {
		entry.Lines = append(entry.Lines, r.unaltered.sentence().Line("unaltered, "+r.unaltered.said()))
	}
	if r.condition == pos {
		entry.Detail = r.item.Swap
	}
	return entry
}

func (r *replies) said() string {
	switch {
	case !r.right.Defined:
		return "no answer"
	case r.yes() == 1:
		return "said yes"
	case r.yes() == 0:
		return "said no"
	}
	return analysis.Percent(r.yes()) + " yes"
}
