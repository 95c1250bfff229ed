package syntax

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	accuracyPane = figure.Pane{
		Name: "syntax", Title: "Does it still spot the metaphor in a broken sentence?", Screens: figure.Overview | figure.Tests, Opens: "sentences",
		About: "The share of metaphorical words that a model calls metaphorical: as written, with the sentence shuffled, " +
			"with the word given the wrong part of speech (bad grammar), and with the word moved. " +
			"In the two literal conditions the right answer is no: a model that always says yes gets 0 there. " +
			"Arrows mark a change from the unaltered sentences of the same items. " + analysis.Stars,
	}
	changePane = figure.Pane{
		Name: "changes", Title: "What does each alteration change?", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model},
		About: "The share of right answers after an alteration less that before it, on the same items, with a 95% interval. " +
			"A rise with bad grammar, or a fall on shuffled literal sentences, means that the model takes an odd sentence for a metaphor.",
	}
	sentencesPane = figure.Pane{
		Name: "sentences", Title: "Sentences and answers", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model, conditionFacet},
		About: "The selected condition's sentences with the model's answers. Those where the alteration changed the answer come first, then the wrong ones. " +
			"The number is the share of right answers.",
	}

	accuracyScale = figure.Scale{Label: "share of right answers", Max: 1}
	noDifference  = figure.Guide{Label: "no difference"}
)

func (r results) drawAccuracy(figure.Request) (*figure.Figure, error) {
	h := &figure.Heatmap{Scale: accuracyScale}
	for _, s := range r.models {
		h.Columns = append(h.Columns, r.Short(s.model))
	}
	for c := range conditionCount {
		h.Rows = append(h.Rows, conditions[c].title)
		for _, s := range r.models {
			h.Cells = append(h.Cells, s.cell(c))
		}
	}
	return &figure.Figure{
		Heatmap: h, Notes: r.posNotes(),
		Caption: "The share of right answers: yes to a metaphor, no to a literal word. Arrows mark a change from the unaltered sentences.",
	}, nil
}

// cell is a condition's accuracy, with the verdict on its change.
func (s *scores) cell(c condition) figure.Datum {
	score := &s.conditions[c]
	var details []string
	if change := &score.change; change.Tested() {
		details = append(details, fmt.Sprintf("%+.3f against the same %s unaltered", change.Value, plain.Count(change.N, "item")), "p "+table.Num(change.Holm).P())
	}
	if score.unchanged > 0 {
		details = append(details, fmt.Sprintf("%d unchanged", score.unchanged))
	}
	cell := score.accuracy.Described(where(s.model, c), details...)
	cell.Sign = score.change.Shown(nil).Sign
	return cell
}

func (r results) drawChanges(request figure.Request) (*figure.Figure, error) {
	s := r.models[r.Selected(request)]
	var rows []figure.Estimate
	for c := range conditionCount {
		if c != c.baseline() {
			rows = append(rows, figure.Estimate{Label: conditions[c].title, Datum: s.conditions[c].change.Shown(where(s.model, c))})
		}
	}
	return &figure.Figure{
		Title: r.Label(changePane.Title, s.model), Intervals: probe.Forest("change in right answers", rows, -1, 1, noDifference),
		Caption: "The share of right answers less that on the same items' unaltered sentences, with 95% intervals.",
	}, nil
}

func (r results) drawSentences(request figure.Request) (*figure.Figure, error) {
	s, c := r.models[r.Selected(request)], original
	for other := range conditionCount {
		if other.String() == request.Selection.Get(conditionFacet) {
			c = other
		}
	}
	right, before := s.right[c], s.right[c.baseline()]
	var order []int
	for i := range r.Items {
		if right[i].Defined {
			order = append(order, i)
		}
	}
	shift := func(i int) float64 { return math.Abs(right[i].Value - before[i].Or(right[i].Value)) }
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(shift(b), shift(a)), cmp.Compare(right[a].Value, right[b].Value))
	})
	f := &figure.Figure{
		Title:   r.Label(sentencesPane.Title+" · "+conditions[c].title, s.model),
		Caption: "Is the marked word metaphorical? Each sentence stands with the model's answer, and changed answers come first.",
	}
	return analysis.Listing(f, accuracyScale, sentencesTable, order, func(i int) figure.Entry {
		it := &r.Items[i]
		entry := figure.Entry{
			Title: said(c, right[i]) + " · " + excerpt(*it.Sentences[c]),
			Datum: figure.Datum{Value: right[i], N: 1, Where: where(s.model, c).With(sample.Item, it.ID)},
			Lines: []figure.Line{it.Sentences[c].Line(said(c, right[i]))},
		}
		if c != c.baseline() {
			entry.Lines = append(entry.Lines, it.Sentences[c.baseline()].Line("unaltered, "+said(c, before[i])))
		}
		if c == pos {
			entry.Detail = it.Swap
		}
		return entry
	}), nil
}

func said(c condition, right table.Number) string {
	switch right.Value = c.yes(right.Value); {
	case !right.Defined:
		return "no answer"
	case right.Value == 1:
		return "said yes"
	case right.Value == 0:
		return "said no"
	}
	return analysis.Percent(right.Value) + " yes"
}
