package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var questionsTable = table.Info{Name: "questions", Title: "Questions", About: "How the answers to each question split.", Long: true}

// questionRow rests on the answers to one question.
type questionRow struct {
	row
	question *outcome.Question
}

func newQuestionRow(o *outcome.Outcome, q *outcome.Question, e analysis.Estimate) questionRow {
	return questionRow{newRow(o, &q.Tally, e, q.Dimension.Facet().With(sample.Item, q.Item)), q}
}

func questionsResult(d *design.Design) analysis.Analysis[*view] {
	const about = "The share of each question's answers that chose the first value of its pair. " +
		"Enter shows every reply, with how it was read."
	all := figure.Pane{
		Name: questionsPane, Title: "Question by question", About: about,
		Screens: figure.Tests, Follows: d.ConditionFacets(hofstede.DimensionFacet),
	}
	inDomain := figure.Pane{
		Name: inDomainPane, Title: "The questions on one part of life", About: about,
		Follows: d.ConditionFacets(hofstede.DimensionFacet, design.DomainFacet),
	}
	return analysis.Result[*view, questionRow]{
		Question: valuesQuestion,
		Rows:     questionRows,
		Tables:   []analysis.TableOf[*view, questionRow]{analysis.Columns(questionsTable, newQuestionLine)},
		Panes:    []analysis.PaneOf[*view, questionRow]{{Pane: all, Draw: drawQuestions}, {Pane: inDomain, Draw: drawQuestions}},
	}.Analysis()
}

func questionRows(v *view, request figure.Request) (rows []questionRow, _ error) {
	dimension, domain := request.Selection.Get(hofstede.DimensionFacet), request.Selection.Get(design.DomainFacet)
	for _, o := range v.requested(request).Asked() {
		for _, q := range o.Questions() {
			if (dimension == "" || q.Dimension.String() == dimension) && (domain == "" || q.Domain == domain) {
				rows = append(rows, newQuestionRow(o, q, point(q.HighShare())))
			}
		}
	}
	return rows, nil
}

type questionLine struct {
	conditionColumns
	dimensionColumn
	Domain string `col:"domain" about:"The part of life that the question is about."`
	Item   string `col:"item"   about:"The question's place in its dimension."`
	answerColumns
	Score       table.Number `col:"score"       about:"Answers for the high pole / answers read."`
	Probability table.Number `col:"probability" about:"A built-in model's probability of the high pole, over both orders."`
	soundnessColumns
	wordingColumns
}

func newQuestionLine(_ *view, r *questionRow) questionLine {
	q := r.question
	return questionLine{
		conditionColumns: r.conditionColumns(),
		dimensionColumn:  dimensionColumn{q.Dimension.String()},
		Domain:           q.Domain,
		Item:             q.Item,
		answerColumns:    r.answerColumns(),
		Score:            valueOf(r.Estimate),
		Probability:      q.MeanProbability(),
		soundnessColumns: r.soundnessColumns(),
		wordingColumns:   wordingOf(q.Wording.Text, q.Wording.Options),
	}
}

// drawQuestions ranks a dimension's questions in one domain, or in all.
func drawQuestions(v *view, rows []questionRow, request figure.Request) (*figure.Figure, error) {
	o := v.Selected(request.Selection)
	d, _ := hofstede.ParseDimension(request.Selection.Get(hofstede.DimensionFacet))
	subject := prose.Join(" in ", d.Value(hofstede.High)+" or "+d.Value(hofstede.Low), request.Selection.Get(design.DomainFacet))
	f := &figure.Figure{
		Title:   "Questions on " + subject + " to " + o.FullName(),
		Caption: "The share of each question's answers that chose " + d.Contrast() + ".",
		Notes:   v.notes(o),
	}
	if len(rows) == 0 {
		f.Empty = "No such question has been asked."
		return f, nil
	}
	f.List = &figure.List{Scale: shareScale("share of answers")}
	for i := range rows {
		f.List.Entries = append(f.List.Entries, rows[i].entry())
	}
	slices.SortStableFunc(f.List.Entries, func(a, b figure.Entry) int { return cmp.Compare(b.Value.Or(-1), a.Value.Or(-1)) })
	return f, nil
}

func (r *questionRow) entry() figure.Entry {
	q := r.question
	lines := append([]figure.Line{{Label: q.Item, Text: q.Wording.Text}}, optionLines(q.Cluster(), q.Wording.Options)...)
	if q.Wording.Text != q.Text {
		lines = append(lines, figure.Line{Label: "original", Text: prose.Join(" / ", q.Options[:]...)})
	}
	probability := labelled("probability", q.MeanProbability().Or(math.NaN()))
	return figure.Entry{Title: q.Text, Datum: r.datum(q.Domain, probability), Lines: lines}
}

func optionLines(answers estimate.Cluster, options [2]string) (lines []figure.Line) {
	for pole := range hofstede.NoPole {
		lines = append(lines, figure.Line{Label: fmt.Sprint(answers.Chose(pole), " chose"), Text: options[pole]})
	}
	return lines
}
