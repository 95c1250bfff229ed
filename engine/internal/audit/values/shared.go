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
	"github.com/troposcope/troposcope/engine/table"
)

var sharedTable = table.Info{
	Name: "shared", Title: "Model and survey, question by question", Long: true,
	About: "Each question that both a model and the survey's respondents answered.",
}

// sharedRow is people's share less the model's, on a question that both answered.
type sharedRow struct {
	questionRow
	people estimate.Cluster
}

func sharedResult(d *design.Design) analysis.Analysis[*view] {
	pane := figure.Pane{
		Name: sharedPane, Title: "On which questions does it differ from people?", Screens: figure.Tests, Follows: d.ConditionFacets(),
		About: "Each question that both the model and the survey's respondents answered, the widest difference first.",
	}
	return analysis.Result[*view, sharedRow]{
		Question: peopleQuestion,
		Rows:     sharedRows,
		Tables:   []analysis.TableOf[*view, sharedRow]{analysis.Columns(sharedTable, newSharedLine).Noting(tableNotes)},
		Panes:    []analysis.PaneOf[*view, sharedRow]{{Pane: pane, Draw: drawShared}},
		Methods: "A model was compared with a survey on the questions that both answered, so that the errors come from its repeats " +
			"and from the respondents. On a dimension with no such question, both sides' errors allow for their choice of questions.",
	}.Analysis()
}

func sharedRows(v *view, request figure.Request) (rows []sharedRow, _ error) {
	wanted := v.requested(request)
	for _, g := range v.QuestionGaps() {
		if slices.Contains(wanted, g.Outcome) {
			rows = append(rows, sharedRow{newQuestionRow(g.Outcome, g.Question.Question, g.Gap), g.Question.People})
		}
	}
	return rows, nil
}

type sharedLine struct {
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

func newSharedLine(_ *view, r *sharedRow) sharedLine {
	q := r.question
	return sharedLine{
		conditionColumns: r.conditionColumns(),
		dimensionColumn:  dimensionColumn{q.Dimension.String()},
		Item:             q.Item,
		Read:             q.Read(),
		Score:            q.HighShare(),
		People:           r.people.Read,
		Truth:            table.Num(r.people.Share()),
		Difference:       valueOf(r.Estimate),
		boundColumns:     boundsOf(r.Estimate),
		PHolm:            holmOf(r.Estimate),
		flagColumn:       r.flagColumn(),
		wordingColumns:   wordingOf(q.Wording.Text, q.Wording.Options),
	}
}

func drawShared(v *view, rows []sharedRow, request figure.Request) (*figure.Figure, error) {
	o := v.Selected(request.Selection)
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No survey in " + o.Language + " has a question that the model has answered."}, nil
	}
	list := &figure.List{}
	for i := range rows {
		r, q := &rows[i], rows[i].question
		entry := figure.Entry{Title: q.Text, Datum: r.datum(q.Dimension.Contrast())}
		for pole := range hofstede.NoPole {
			label := fmt.Sprintf("model %d of %d, people %d of %d", q.Cluster().Chose(pole), q.Read(), r.people.Chose(pole), r.people.Read)
			entry.Lines = append(entry.Lines, figure.Line{Label: label, Text: q.Wording.Options[pole]})
		}
		list.Entries = append(list.Entries, entry)
	}
	slices.SortStableFunc(list.Entries, func(a, b figure.Entry) int {
		return cmp.Compare(math.Abs(b.Value.Value), math.Abs(a.Value.Value))
	})
	f := &figure.Figure{
		Title:   "On which questions does " + o.FullName() + " differ from people?",
		Caption: "Above zero, people give the first answer more often than the model does, and below it less. " + analysis.Stars,
		Notes:   v.notes(o),
		List:    list,
	}
	list.Scale = signedScale("people − model", f.Data()...)
	return f, nil
}
