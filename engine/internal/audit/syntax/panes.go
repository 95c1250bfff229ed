package syntax

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	accuracyPane = figure.Pane{
		Name: "syntax", Title: "Does detection survive a broken sentence?", Screens: figure.Overview | figure.Tests, Opens: "sentences",
		About: "The share of metaphorical words that a model calls metaphorical: in the original sentence, after a random shuffle, " +
			"swapped for a synonym of another part of speech (POS), or moved to the start, middle or end. " +
			"In the last two columns the word is literal, intact and shuffled, and the right answer is no: a model that always says yes gets 0 there. " +
			"Arrows mark a change from the unaltered sentences of the same items, with stars at Holm-corrected p below .05, .01 and .001.",
	}
	changePane = figure.Pane{
		Name: "changes", Title: "What does each alteration change?", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model},
		About: "Accuracy after an alteration less accuracy before it, on the same items, with a 95% interval. " +
			"A rise under POS, or a fall on shuffled literal sentences, means that the model takes odd grammar for metaphor.",
	}
	sentencesPane = figure.Pane{
		Name: "sentences", Title: "Altered sentences", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model, conditionFacet},
		About: "The selected condition's sentences with the model's answers. Those where the alteration changed the answer come first, then the wrong ones. " +
			"The number is the share of right answers.",
	}
	detectionPane = figure.Pane{
		Name: "detection", Title: "Does it tell metaphors from literal uses?", Screens: figure.Tests,
		About: "The share of yes to metaphors minus the share of yes to literal controls. A perfect detector gets 1, and any fixed answer gets 0.",
	}
)

var (
	accuracyScale = figure.Scale{Label: "accuracy", Max: 1}
	zero          = []figure.Guide{{Label: "no difference"}}
)

func (d *detector) Panes() []figure.Pane {
	return []figure.Pane{accuracyPane, changePane, sentencesPane, detectionPane}
}

func (d *detector) Figure(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	all, err := d.scores(ctx, data)
	if err != nil {
		return nil, err
	}
	var f *figure.Figure
	switch selected := all[d.Selected(request)]; request.Pane {
	case accuracyPane.Name:
		f = d.heatmap(all)
	case changePane.Name:
		f = d.changes(selected)
	case sentencesPane.Name:
		f = d.sentences(selected, conditionNamed(request.Selection.Get(conditionFacet)))
	case detectionPane.Name:
		f = d.detection(all)
	default:
		return nil, probe.NoSuchPane(request.Pane, d.Panes())
	}
	f.Name, f.Notes = request.Pane, append(f.Notes, d.Source.Caveats()...)
	return f, nil
}

// Illustrations shows the sentences of the condition that the paper's finding rests on.
func (d *detector) Illustrations(audit.Data) []figure.Request {
	telling := pos
	if d.NoWordNet {
		telling = random
	}
	requests := []figure.Request{{Pane: accuracyPane.Name}, {Pane: detectionPane.Name}}
	for _, model := range d.Study.Models {
		requests = append(requests,
			figure.Request{Pane: changePane.Name, Selection: sample.Where(sample.Model, model)},
			figure.Request{Pane: sentencesPane.Name, Selection: where(model, telling)})
	}
	return requests
}

func conditionNamed(name string) condition {
	for c := range conditionCount {
		if c.String() == name {
			return c
		}
	}
	return original
}

func (d *detector) heatmap(all []*scores) *figure.Figure {
	h := &figure.Heatmap{Scale: accuracyScale}
	for c := range conditionCount {
		h.Columns = append(h.Columns, c.title())
	}
	for _, s := range all {
		h.Rows = append(h.Rows, d.Short(s.model))
		for _, score := range s.conditions {
			h.Cells = append(h.Cells, score.accuracy)
		}
	}
	return &figure.Figure{
		Title: accuracyPane.Title, Heatmap: h, Notes: d.posNotes(),
		Caption: "The share of right answers: yes in the six metaphor conditions, no in the two literal ones. Arrows mark a change from the unaltered sentences.",
	}
}

func (d *detector) changes(s *scores) *figure.Figure {
	plot := &figure.Intervals{Scale: figure.Scale{Label: "change in accuracy", Min: -1, Max: 1, Diverging: true}, Guides: zero}
	for c := range conditionCount {
		if c != c.baseline() {
			plot.Rows = append(plot.Rows, figure.Estimate{Label: c.title(), Datum: s.conditions[c].change.Datum})
		}
	}
	return &figure.Figure{
		Title: d.Titled(changePane, s.model), Intervals: plot,
		Caption: "Accuracy minus that on the same items' unaltered sentences, with 95% intervals.",
	}
}

func (d *detector) detection(all []*scores) *figure.Figure {
	plot := &figure.Intervals{Scale: figure.Scale{Label: "hits minus false alarms", Min: -1, Max: 1, Diverging: true}, Guides: zero}
	for _, s := range all {
		plot.Rows = append(plot.Rows, figure.Estimate{Label: d.Short(s.model), Datum: s.discrimination.Datum})
	}
	return &figure.Figure{Title: detectionPane.Title, Caption: detectionPane.About, Intervals: plot}
}

func (d *detector) sentences(s *scores, c condition) *figure.Figure {
	right, before := s.right[c], s.right[c.baseline()]
	var order []int
	for i := range d.Items {
		if right[i].Defined {
			order = append(order, i)
		}
	}
	shift := func(i int) float64 { return math.Abs(right[i].Value - before[i].Or(right[i].Value)) }
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(shift(b), shift(a)), cmp.Compare(right[a].Value, right[b].Value))
	})
	f := &figure.Figure{
		Title:   d.Titled(sentencesPane, s.model, c.title()),
		Caption: "Is the marked word metaphorical? Each sentence stands with the model's answer, and changed answers come first.",
	}
	return probe.Listing(f, accuracyScale, sentencesTable.Name, order, func(i int) figure.Entry {
		it := &d.Items[i]
		entry := figure.Entry{
			Title: excerpt(*it.Sentences[c]),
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
	})
}

func said(c condition, right table.Number) string {
	if c.isControl() {
		right.Value = 1 - right.Value
	}
	switch {
	case !right.Defined:
		return "no answer"
	case right.Value == 1:
		return "said yes"
	case right.Value == 0:
		return "said no"
	}
	return probe.Percent(right) + " yes"
}
