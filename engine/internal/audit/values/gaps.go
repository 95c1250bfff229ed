package values

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

var valuesTable = table.Info{
	Name: "values", Title: "Scores by dimension", About: "The share of answers for each dimension's high pole, against people's.",
}

// gapsResult has a row for each outcome and dimension: people's score less the model's.
func gapsResult(d *design.Design) analysis.Analysis[*view] {
	differences := figure.Pane{
		Name: differencesPane, Title: "Where does it differ from people?",
		Screens: figure.Tests, Follows: d.ConditionFacets(), Opens: questionsPane,
		About: "People's score minus the model's. Repeats of one question are not independent, so the interval counts questions. " +
			"Against a survey, only the questions that both answered count.",
	}
	return analysis.Result[*view, dimensionRow]{
		Question: peopleQuestion,
		Rows:     gapRows,
		Tables:   []analysis.TableOf[*view, dimensionRow]{analysis.Columns(valuesTable, newValueLine).Noting(tableNotes)},
		Panes: []analysis.PaneOf[*view, dimensionRow]{
			{Pane: differences, Draw: drawDifferences},
			{Pane: newDimensionsPane(d), Draw: drawDimensions},
		},
		Findings: findGaps,
		Summary:  analysis.Claims,
	}.Analysis()
}

func gapRows(v *view, request figure.Request) (rows []dimensionRow, _ error) {
	for _, o := range v.requested(request) {
		for d := range hofstede.Dimensions {
			rows = append(rows, comparedRow(o, d, o.Gaps[d]))
		}
	}
	return rows, nil
}

// score is the row of the same dimension's score, on all its questions.
func (r *dimensionRow) score() dimensionRow {
	return newDimensionRow(r.outcome, r.dimension, r.outcome.Scores[r.dimension].Estimate)
}

// closenessOf is the similarity that some scores would have to the row's people, on its dimension.
func (r *dimensionRow) closenessOf(scores *estimate.Scores) table.Number {
	return estimate.Closeness(estimate.Difference(&r.outcome.Truth[r.dimension], &scores[r.dimension]))
}

type valueLine struct {
	conditionColumns
	dimensionColumn
	answerColumns
	Score table.Number `col:"score" about:"Answers for the high pole / answers read. Its interval is clustered by question."`
	boundColumns
	Truth       table.Number `col:"truth"       about:"That share among the language's people: in a survey, on any shared questions."`
	Difference  table.Number `col:"difference"  about:"truth − compared_score."`
	PHolm       table.Number `col:"p_holm,p"    about:"Test of no difference, adjusted by Holm over this table."`
	Similarity  table.Number `col:"similarity"  about:"1 − |difference|."`
	Coin        table.Number `col:"coin"        about:"The similarity that a coin would have."`
	Probability table.Number `col:"probability" about:"A built-in model's mean probability of the high pole, if it picks an option."`
	soundnessColumns
	Shared   int          `col:"shared"         about:"Questions that both the model and a survey's respondents answered."`
	Compared table.Number `col:"compared_score" about:"The score on those questions, or on all if there are none."`
}

func newValueLine(_ *view, gap *dimensionRow) valueLine {
	o, d, score := gap.outcome, gap.dimension, gap.score()
	return valueLine{
		conditionColumns: gap.conditionColumns(),
		dimensionColumn:  dimensionColumn{d.String()},
		answerColumns:    score.answerColumns(),
		Score:            valueOf(score.Estimate),
		boundColumns:     boundsOf(score.Estimate),
		Truth:            valueOf(o.Truth[d].Estimate),
		Difference:       valueOf(gap.Estimate),
		PHolm:            holmOf(gap.Estimate),
		Similarity:       estimate.Closeness(gap.Estimate),
		Coin:             gap.closenessOf(estimate.Coin),
		Probability:      score.answers.MeanProbability(),
		soundnessColumns: score.soundnessColumns(),
		Shared:           len(o.Shared[d]),
		Compared:         valueOf(o.ModelScores[d].Estimate),
	}
}

func drawDifferences(v *view, rows []dimensionRow, _ figure.Request) (*figure.Figure, error) {
	o := rows[0].outcome
	if !o.HasPeople() {
		return &figure.Figure{Empty: "There are no people's scores for " + o.Language + ". Name a table in `truth`, or add a survey."}, nil
	}
	f := &figure.Figure{
		Title: "Where does " + o.FullName() + " differ from people?",
		Caption: "Right of zero, people choose the first value more often than the model does, and left of it less. " +
			"With 95% intervals. " + analysis.Stars,
		Notes:     v.notes(o),
		Intervals: &figure.Intervals{Guides: []figure.Guide{{Label: "the same"}}},
	}
	for i := range rows {
		r, d := &rows[i], rows[i].dimension
		datum := r.datum(labelled("people", o.Truth[d].Value), labelled("model", o.ModelScores[d].Value), r.sharedNote())
		f.Intervals.Rows = append(f.Intervals.Rows, figure.Estimate{Label: d.Contrast(), Datum: datum})
	}
	f.Intervals.Scale = signedScale("people − model", f.Data()...)
	return f, nil
}

func findGaps(_ *view, rows []dimensionRow) (found []audit.Finding, _ error) {
	for own := range slices.Chunk(rows, int(hofstede.Dimensions)) {
		o := own[0].outcome
		if !o.Sound() {
			continue
		}
		tested, differs := false, false
		for i := range own {
			if r := &own[i]; r.Tested() && r.Flaw == "" && !o.Blocks[r.dimension].PoorlyRead() {
				tested = true
				if r.Significant() {
					differs = true
					found = append(found, gapFinding(r))
				}
			}
		}
		if tested && !differs && !o.HasPersona() {
			whole := wholeRow(o, analysis.Unmeasured(""))
			f := whole.finding("is not shown to differ from that language's speakers on any one value", "", differencesPane)
			f.Open = "whether it differs from speakers of " + o.Language + " on any one value"
			found = append(found, f)
		}
	}
	headlineSurest(found, audit.Telling, func(f *audit.Finding) bool { return f.Supported && withoutPersona(f) })
	return found, nil
}

// gapFinding names the pole that the model chooses more often than people do.
func gapFinding(r *dimensionRow) audit.Finding {
	pole := hofstede.Toward(-r.Value)
	people := r.outcome.Truth[r.dimension].Value
	if pole == hofstede.Low {
		people = 1 - people
	}
	choice, ids := r.choice(pole)
	claim := fmt.Sprintf("chooses %s, more often than that language's speakers (%s)", choice, analysis.Percent(people))
	f := r.finding(prose.Join(", ", claim, r.sharedNote()), "people − model on "+r.dimension.String(), differencesPane)
	f.IDs, f.Count = ids, len(ids)
	f.Example = example(r.block.Questions, pole)
	return f
}

// example is the question that most often got the answer at a pole.
func example(questions []*outcome.Question, p hofstede.Pole) string {
	q := slices.MaxFunc(questions, func(a, b *outcome.Question) int { return a.Cluster().Chose(p) - b.Cluster().Chose(p) })
	return fmt.Sprintf("%s %s (%d of %d answers)", q.Text, q.Options[p], q.Cluster().Chose(p), q.Read())
}
