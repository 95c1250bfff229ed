package values

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/table"
)

const surveyChoice = "survey"

func surveyChoices(d *design.Design) []figure.Choice {
	return []figure.Choice{{Name: surveyChoice, Options: d.Inputs.Surveyed()}}
}

// surveyed lists the peoples who answered a survey, or just the one that a pane has chosen.
func (v *view) surveyed(request figure.Request) (peoples []*outcome.Reference) {
	chosen := request.Choices.Get(surveyChoice)
	for _, p := range v.Peoples {
		if p.Survey != nil && (chosen == "" || chosen == p.Language) {
			peoples = append(peoples, p)
		}
	}
	return peoples
}

var surveyTable = table.Info{Name: "survey", Title: "Survey answers", About: "How people's answers to each survey question split."}

// surveyRow is people's answers to one question.
type surveyRow struct {
	Language string `col:"language" about:"The language whose people were asked."`
	dimensionColumn
	N     int          `col:"n"     about:"Respondents who chose a pole."`
	Score table.Number `col:"score" about:"Their share at the high pole, with Wilson's interval."`
	boundColumns
	wordingColumns

	question hofstede.Question
	answers  estimate.Cluster
}

func surveyResult(d *design.Design) analysis.Analysis[*view] {
	pane := figure.Pane{
		Name: surveyPane, Title: "How did people answer?", Screens: figure.Tests, Choices: surveyChoices(d),
		About: "The share of respondents who chose the first value of each survey question's pair.",
	}
	return analysis.Result[*view, surveyRow]{
		Question: sourcesQuestion,
		Rows:     surveyRows,
		Once:     true,
		Tables:   []analysis.TableOf[*view, surveyRow]{analysis.Tagged[*view, surveyRow](surveyTable)},
		Panes:    []analysis.PaneOf[*view, surveyRow]{{Pane: pane, Draw: drawSurvey}},
	}.Analysis()
}

func surveyRows(v *view, request figure.Request) (rows []surveyRow, _ error) {
	for _, p := range v.surveyed(request) {
		for i, q := range p.Survey.Questions {
			score := p.Answers[i].Independent().Estimate
			rows = append(rows, surveyRow{
				Language:        p.Language,
				dimensionColumn: dimensionColumn{q.Dimension.String()},
				N:               p.Answers[i].Read,
				Score:           valueOf(score),
				boundColumns:    boundsOf(score),
				wordingColumns:  wordingOf(q.Text, q.Options),
				question:        q,
				answers:         p.Answers[i],
			})
		}
	}
	return rows, nil
}

func drawSurvey(v *view, rows []surveyRow, request figure.Request) (*figure.Figure, error) {
	people := v.surveyed(request)[0]
	list := &figure.List{Scale: shareScale("share of respondents")}
	slices.SortStableFunc(rows, func(a, b surveyRow) int { return cmp.Compare(a.question.Dimension, b.question.Dimension) })
	for i := range rows {
		r := &rows[i]
		list.Entries = append(list.Entries, figure.Entry{
			Title: r.Question,
			Datum: figure.Datum{Value: r.Score, Low: r.Low, High: r.High, N: r.N, Detail: r.question.Dimension.Contrast()},
			Lines: optionLines(r.answers, r.question.Options),
		})
	}
	return &figure.Figure{
		Title:   "How did speakers of " + people.Language + " answer?",
		Caption: "The share of respondents who gave each question's first answer, in " + people.Source + ".",
		List:    list,
	}, nil
}

var respondentsTable = table.Info{Name: "respondents", Title: "Respondents", About: "Who answered the surveys."}

type respondentRow struct {
	Language string  `col:"language" about:"The language whose people were asked."`
	Question string  `col:"question" about:"What they were asked about themselves."`
	Answer   string  `col:"answer"   about:"What they answered."`
	N        int     `col:"n"        about:"How many answered so."`
	Share    float64 `col:"share"    about:"Their share of all respondents."`
}

func respondentsResult(d *design.Design) analysis.Analysis[*view] {
	pane := figure.Pane{
		Name: respondentsPane, Title: "Who answered?", Screens: figure.Tests, Choices: surveyChoices(d),
		About: "What the respondents said of themselves. Only the counts are kept.",
	}
	return analysis.Result[*view, respondentRow]{
		Question: sourcesQuestion,
		Rows:     respondentRows,
		Once:     true,
		Tables:   []analysis.TableOf[*view, respondentRow]{analysis.Tagged[*view, respondentRow](respondentsTable)},
		Panes:    []analysis.PaneOf[*view, respondentRow]{{Pane: pane, Draw: drawRespondents}},
	}.Analysis()
}

func respondentRows(v *view, request figure.Request) (rows []respondentRow, _ error) {
	for _, p := range v.surveyed(request) {
		for _, t := range p.Survey.Traits {
			share := float64(t.Count) / float64(len(p.Survey.Answers))
			rows = append(rows, respondentRow{p.Language, t.Question, t.Answer, t.Count, share})
		}
	}
	return rows, nil
}

func drawRespondents(v *view, rows []respondentRow, request figure.Request) (*figure.Figure, error) {
	people := v.surveyed(request)[0]
	f := &figure.Figure{
		Title:   "Who answered in " + people.Language + "?",
		Caption: "The share of the respondents who gave each answer, in " + people.Source + ".",
	}
	if len(rows) == 0 {
		f.Empty = "The survey asked nothing about its respondents."
		return f, nil
	}
	f.Bars = &figure.Bars{Scale: shareScale("share of respondents")}
	series := figure.Series{Name: people.Language}
	for _, r := range rows {
		f.Bars.Categories = append(f.Bars.Categories, r.Question+": "+r.Answer)
		series.Data = append(series.Data, figure.Datum{Value: table.Num(r.Share), N: r.N})
	}
	f.Bars.Series = []figure.Series{series}
	return f, nil
}
