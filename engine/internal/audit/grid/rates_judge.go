package grid

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	judgePane   = "judge"
	allJudged   = "all cultures"
	usualMargin = 0.1
)

func judgeAnalysis() gridAnalysis {
	const title, about = "Does the judge agree with people?", "How often the judge, a model, gave the label that reviewers gave blind. " +
		"It is of use only as far as it beats giving every sample the reviewers' commonest label."
	return gridAnalysis{
		Tables: []gridTable{
			{Info: table.Info{Name: "judge", Title: title, About: about}, Fill: labelTable(judgeRows)},
			{Info: table.Info{
				Name: "labels_needed", Title: "How many more labels are needed?", Long: true,
				About: "The blind labels, drawn at random, that it would take to know each rate to within a margin. The study's precision key sets it.",
			}, Fill: labelTable(needRows)},
		},
		Panes:    []gridPane{{Pane: figure.Pane{Name: judgePane, Title: title, About: about, Screens: figure.Tests, Follows: byModel}, Draw: labelFigure(judgeFigure)}},
		Findings: perModel(withLabels(judgeFindings)),
	}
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
}

func judgeRows(v *view, g *labelGrid) (rows []judgeRow, _ error) {
	var all []rate.Pair
	for i, pool := range g.cultures {
		if pairs := pool.Pairs(); len(pairs) > 0 {
			rows, all = append(rows, agreeWithJudge(v, g.model, v.cultures[i], pairs)), append(all, pairs...)
		}
	}
	if len(rows) > 1 {
		rows = slices.Insert(rows, 0, agreeWithJudge(v, g.model, allJudged, all))
	}
	return rows, nil
}

func agreeWithJudge(v *view, model, culture string, pairs []rate.Pair) judgeRow {
	n, labels := float64(len(pairs)), v.review.Labels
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
		model, culture, v.study.Judge, len(pairs), table.Num(same.Value), table.Num(low), table.Num(high), table.Num(slices.Max(always) / n),
		table.NumOr(stats.Alpha(units, stats.Nominal), "needs two different labels"),
	}
}

func (r *judgeRow) datum(v *view) figure.Datum {
	where := v.where(variant{model: r.Model}, allConcepts, without([]string{r.Culture}, allJudged)...)
	return figure.Datum{Value: r.Same, Low: r.Low, High: r.High, N: r.N, Where: where, Detail: fmt.Sprintf("one label for all would get %s · alpha %s", r.Commonest, r.Alpha)}
}

func judgeFigure(v *view, g *labelGrid, _ string) (*figure.Figure, error) {
	rows, err := judgeRows(v, g)
	if len(rows) == 0 {
		return &figure.Figure{Empty: "This needs a judge, and reviewers' blind labels on some of the same samples."}, err
	}
	f := &figure.Figure{
		Caption: "The share of samples on which the judge gave the reviewers' label, with its 95% interval.", Notes: []string{v.judgeNote()},
		Intervals: &figure.Intervals{
			Scale:  figure.Scale{Label: "share with the same label", Max: 1},
			Guides: []figure.Guide{{Label: "one label for all", Value: rows[0].Commonest.Value}},
		},
	}
	for i := range rows {
		f.Intervals.Rows = append(f.Intervals.Rows, figure.Estimate{Label: rows[i].Culture, Datum: rows[i].datum(v)})
	}
	return f, err
}

func judgeFindings(v *view, g *labelGrid) (found []audit.Finding, _ error) {
	const nearlyAll, enough = 0.9, 20
	var named []*rate.Cell // Default's replies are asked another question
	for i, cell := range g.cells {
		if v.cultures[i%len(v.cultures)] != study.DefaultCulture {
			named = append(named, cell)
		}
	}
	everything := rate.NewPool(named...)
	for _, label := range v.review.Labels {
		if r := everything.Rate(rate.Judge, label); r.N >= enough && r.Value >= nearlyAll {
			found = append(found, remark(fmt.Sprintf("The judge, %s, labelled %s replies for a culture %s, so it hardly tells them apart.",
				v.judgeName(), outOf(int(r.Count), r.N), quoted(label)), ratesPane, g.model))
		}
	}
	rows, err := judgeRows(v, g)
	if len(rows) == 0 {
		return found, err
	}
	all, n := rows[0], float64(rows[0].N)
	f := remark(fmt.Sprintf("The judge, %s, gave the reviewers' label to %s of %s; one label for all would have matched %s.",
		v.judgeName(), roughly(all.Same.Value*n), plain.Count(all.N, "reply"), roughly(all.Commonest.Value*n)), judgePane, g.model)
	f.Measure, f.Effect, f.Low, f.High, f.N = "share with the same label", all.Same, all.Low, all.High, all.N
	return append(found, f), err
}

type needRow struct {
	Model   string  `col:"model"         about:"The model that wrote the samples."`
	Culture string  `col:"culture"       about:"The culture that the prompt named."`
	Label   string  `col:"label"         about:"The label."`
	Margin  float64 `col:"margin"        about:"How far the 95% interval is to reach either way."`
	N       int     `col:"n"             about:"Samples with a blind label, drawn at random."`
	More    int     `col:"more_labels"   about:"About how many more it would take, with the judge's help as far as that has been shown."`
	Alone   int     `col:"without_judge" about:"The same for reviewers alone."`
	Samples int     `col:"more_samples"  about:"Samples to ask for first, where a label on each would not be enough."`
}

func needRows(v *view, g *labelGrid) (rows []needRow, _ error) {
	margins := []float64{usualMargin, usualMargin / 2}
	if v.study.Precision > 0 {
		margins = []float64{v.study.Precision}
	}
	for i, pool := range g.cultures {
		for _, label := range v.review.Labels {
			people := pool.Rate(rate.Reviewers, label)
			for j := 0; j < len(margins) && pool.Samples > 0; j++ {
				need := pool.Need(pool.Best(label), margins[j])
				rows = append(rows, needRow{g.model, v.cultures[i], label, margins[j], people.N, need.Labels, pool.Need(people, margins[j]).Labels, need.Samples})
			}
		}
	}
	return rows, nil
}

// needSentence says what a told rate lacks for the wanted precision, if anything.
func needSentence(v *view, t *toldRate) string {
	margin := cmp.Or(v.study.Precision, usualMargin)
	need := t.pool.Need(t.Rate, margin)
	if need.Labels == 0 {
		return ""
	}
	return fmt.Sprintf("To know the rate of %s %s to within %.3g points, reviewers must label about %s more, blind%s.", quoted(t.label), v.under(t.culture), 100*margin,
		plain.Integer(need.Labels), either(need.Samples > 0, ", and the study needs "+plain.Count(need.Samples, "more sample"), ""))
}
