package rates

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// JudgePane shows how often the judge gave the reviewers' label.
const JudgePane = "judge"

const allCultures = "all cultures"

// Judge is whether the judge agrees with people.
func Judge() cells.Analysis {
	const title = "Does the judge agree with people?"
	const about = "How often the judge, a model, gave the label that reviewers gave blind. " +
		"It is of use only as far as it beats giving every sample the reviewers' commonest label."
	return analysis.Result[*cells.View, judgeRow]{
		Rows: judgeRows,
		Tables: []analysis.TableOf[*cells.View, judgeRow]{
			analysis.Tagged[*cells.View, judgeRow](table.Info{Name: "judge", Title: title, About: about}).Noting(judgeNotes),
		},
		Panes: []analysis.PaneOf[*cells.View, judgeRow]{{Draw: judgeFigure, Pane: figure.Pane{
			Name: JudgePane, Title: title, About: about, Screens: figure.Tests, Follows: cells.ByModel,
		}}},
		Findings: judgeFindings,
	}.Analysis()
}

type judgeRow struct {
	Model     string       `col:"model"      about:"The model that wrote the samples."`
	Culture   string       `col:"culture"    about:"The culture that the prompt named."`
	Judge     string       `col:"judge"      about:"The model that labelled them."`
	N         int          `col:"n"          about:"Samples with a label from the judge and a blind one from a reviewer."`
	Same      table.Number `col:"same"       about:"Share of those on which they agree."`
	Low       table.Number `col:"low"        about:"Lower end of its 95% interval."`
	High      table.Number `col:"high"       about:"Upper end of that interval."`
	Commonest table.Number `col:"commonest"  about:"The share that a judge would get by always giving the reviewers' commonest label."`
	Alpha     table.Number `col:"alpha"      about:"Krippendorff's alpha between the judge and one reviewer of each sample."`

	where sample.Facets
}

// judgeRows has a row for each culture that both have labelled, after one for them all.
func judgeRows(v *cells.View, request figure.Request) (rows []judgeRow, _ error) {
	pools, err := poolRows(v, request)
	var all []rate.Pair
	for _, p := range culturesOf(v, pools) {
		if pairs := p.Pairs(); len(pairs) > 0 {
			rows = append(rows, agreement(v, p.model, p.culture, p.where, pairs))
			all = append(all, pairs...)
		}
	}
	if len(rows) > 1 {
		slice := cells.MainOf(request)
		rows = slices.Insert(rows, 0, agreement(v, slice.Model, allCultures, v.Where(slice, design.AllConcepts), all))
	}
	return rows, err
}

func agreement(v *cells.View, model, culture string, where sample.Facets, pairs []rate.Pair) judgeRow {
	n, labels := float64(len(pairs)), v.Review.Labels
	same, always, units := stats.Share{Size: n}, make([]float64, len(labels)), make([][]int, len(pairs))
	for i, pair := range pairs {
		same.Value += pair.Same()
		for j, label := range labels {
			always[j] += rate.Pair{Judge: label, People: pair.People}.Same()
		}
		// A label that the study no longer has is the category 0.
		units[i] = []int{1 + slices.Index(labels, pair.Judge), 1 + slices.Index(labels, pair.People[i%len(pair.People)])}
	}
	same.Value /= n
	low, high := same.Interval()
	return judgeRow{
		Model: model, Culture: culture, Judge: v.Study.Judge, N: len(pairs), where: where,
		Same: table.Num(same.Value), Low: table.Num(low), High: table.Num(high), Commonest: table.Num(slices.Max(always) / n),
		Alpha: table.NumOr(stats.Alpha(units, stats.Nominal), "needs two different labels"),
	}
}

func judgeFigure(v *cells.View, rows []judgeRow, _ figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: "This needs a judge, and reviewers' blind labels on some of the same samples."}, nil
	}
	chart := &figure.Intervals{
		Scale:  figure.Scale{Label: "share with the same label", Max: 1},
		Guides: []figure.Guide{{Label: "one label for all", Value: rows[0].Commonest.Value}},
	}
	for _, r := range rows {
		detail := fmt.Sprintf("one label for all would get %s · alpha %s", r.Commonest, r.Alpha)
		d := figure.Datum{Value: r.Same, Low: r.Low, High: r.High, N: r.N, Where: r.where, Detail: detail}
		chart.Rows = append(chart.Rows, figure.Estimate{Label: r.Culture, Datum: d})
	}
	return &figure.Figure{
		Caption: "The share of samples on which the judge gave the reviewers' label, with its 95% interval.",
		Notes:   judgeNotes(v, rows), Intervals: chart,
	}, nil
}

// judgeFindings gives shares and no counts, since a sample on which reviewers differ is split among their labels.
func judgeFindings(v *cells.View, rows []judgeRow) ([]audit.Finding, error) {
	all := &rows[0]
	text := fmt.Sprintf("The judge, %s, gave the reviewers' label %s of the time; one label for all would have matched %s.",
		judgeName(v), analysis.Percent(all.Same.Value), analysis.Percent(all.Commonest.Value))
	f := analysis.Remark(text, JudgePane, all.Model)
	f.Measure, f.Effect, f.Low, f.High = "share with the same label", all.Same, all.Low, all.High
	f.N, f.Where = all.N, all.where
	return []audit.Finding{f}, nil
}
