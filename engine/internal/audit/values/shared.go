package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func sharedAnalysis(d *design) valuesAnalysis {
	return valuesAnalysis{
		Question: peopleQuestion,
		Tables: []valuesTable{{Fill: scoredRowsOf(sharedRows), Info: table.Info{
			Name: "shared", Title: "Model and survey, question by question", About: "Each question that both a model and the survey's respondents answered.", Long: true,
		}}},
		Panes: []valuesPane{{Draw: drawShared, Pane: figure.Pane{
			Name: sharedPane, Title: "On which questions does it differ from people?", Screens: figure.Tests, Follows: d.conditionFacets(),
			About: "Each question that both the model and the survey's respondents answered, the widest difference first.",
		}}},
		Methods: "A model was compared with a survey on the questions that both answered, so that the errors come from its repeats and from the respondents. " +
			"On a dimension with no such question, both sides' errors allow for their choice of questions.",
	}
}

// questionGap is people's share less the model's on one question.
type questionGap struct {
	*outcome
	q   sharedQuestion
	gap analysis.Estimate
}

func questionGaps(r *results) (all []questionGap) {
	for _, o := range r.outcomes {
		for _, q := range slices.Concat(o.shared[:]...) {
			model, people := sharedScore([]sharedQuestion{q}), score{Estimate: q.people.wilson(), size: float64(q.people.read)}
			people.DF = max(1, people.size-1)
			all = append(all, questionGap{o, q, difference(&people, &model)})
		}
	}
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].gap })
	return all
}

type sharedRow struct {
	conditionColumns
	dimensionColumn
	Item       string       `col:"item"        about:"The question's place in its dimension."`
	Read       int          `col:"read"        about:"The model's answers that could be read."`
	Score      table.Number `col:"score"       about:"Their share at the high pole."`
	People     int          `col:"respondents" about:"Respondents who chose a pole."`
	Truth      table.Number `col:"truth"       about:"Their share at the high pole."`
	Difference table.Number `col:"difference"  about:"truth − score."`
	boundColumns
	PHolm table.Number `col:"p_holm,p" about:"Test of no difference, adjusted by Holm over this table."`
	flagColumn
	wordingColumns
}

func sharedRows(r *results) (rows []sharedRow) {
	for _, g := range questionGaps(r) {
		q := g.q
		rows = append(rows, sharedRow{
			g.columns(), q.Dimension.column(), q.Item, q.read(), q.highShare(), q.people.read, valueOf(q.people.wilson()), valueOf(g.gap), boundsOf(g.gap), holmOf(g.gap),
			flagColumn{g.flag(&q.tally)}, wordingColumns{q.put.text, q.put.options[high], q.put.options[low]},
		})
	}
	return rows
}

func drawShared(r *results, request figure.Request) (*figure.Figure, error) {
	o, list := r.selected(request.Selection), &figure.List{}
	for _, g := range questionGaps(r) {
		if q := g.q; g.outcome == o {
			chose := func(model, people int, option string) figure.Line {
				return figure.Line{Label: fmt.Sprintf("model %d of %d, people %d of %d", model, q.read(), people, q.people.read), Text: option}
			}
			list.Entries = append(list.Entries, figure.Entry{
				Title: q.Text, Datum: o.datum(&q.tally, g.gap, q.Dimension.facet().With(sample.Item, q.Item), q.Dimension.contrast()),
				Lines: []figure.Line{chose(q.high, q.people.high, q.put.options[high]), chose(q.read()-q.high, q.people.read-q.people.high, q.put.options[low])},
			})
		}
	}
	if len(list.Entries) == 0 {
		return &figure.Figure{Empty: "No survey in " + o.language + " has a question that the model has answered."}, nil
	}
	slices.SortStableFunc(list.Entries, func(a, b figure.Entry) int { return cmp.Compare(math.Abs(b.Value.Value), math.Abs(a.Value.Value)) })
	f := &figure.Figure{
		Title: "On which questions does " + o.subject() + " differ from people?", List: list, Notes: r.notes(o),
		Caption: "Above zero, people give the first answer more often than the model does, and below it less. " + analysis.Stars,
	}
	list.Scale = signedScale("people − model", f.Data()...)
	return f, nil
}

// surveyNote says how an outcome was compared with the survey in its language.
func surveyNote(o *outcome) string {
	shared := len(slices.Concat(o.shared[:]...))
	if shared == 0 {
		return "The survey in " + o.language + " has none of the model's questions, so a difference may come from the questions."
	}
	return "Differences from the survey in " + o.language + " rest on the " + plain.Count(shared, "question") + " that both people and the model answered."
}

// onShared says which questions a comparison rests on, or is "" if the two sides share none.
func onShared(o *outcome, d dimension) string {
	if n := len(o.shared[d]); n > 0 {
		return "on the " + plain.Count(n, "question") + " that both answered"
	}
	return ""
}
