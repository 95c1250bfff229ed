package values

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	sourcesQuestion = "What does the comparison rest on?"
	surveyChoice    = "survey"
)

func peopleAnalysis(d *design) valuesAnalysis {
	var credits []string
	for _, source := range distinct(d.inputs.Peoples, func(p people) string { return p.Source }) {
		same := slices.DeleteFunc(slices.Clone(d.inputs.Peoples), func(p people) bool { return p.Source != source })
		credits = append(credits, "for "+strings.Join(distinct(same, func(p people) string { return p.Language }), ", ")+" from "+source)
	}
	return valuesAnalysis{
		Tables:  []valuesTable{{Fill: rowsOf(truthRows), Info: table.Info{Name: "truth", Title: "People's scores", About: "The ground truth, and where it came from."}}},
		Methods: "People's scores are " + strings.Join(credits, "; ") + ".",
	}
}

func surveyAnalysis(d *design) valuesAnalysis {
	surveyed := []figure.Choice{{Name: surveyChoice, Options: d.inputs.surveyed()}}
	return valuesAnalysis{
		Question: sourcesQuestion,
		Tables: []valuesTable{
			{Fill: rowsOf(surveyRows), Info: table.Info{Name: "survey", Title: "Survey answers", About: "How people's answers to each survey question split."}},
			{Fill: rowsOf(respondentRows), Info: table.Info{Name: "respondents", Title: "Respondents", About: "Who answered the surveys."}},
		},
		Panes: []valuesPane{{Draw: drawPeople, Pane: figure.Pane{
			Name: peoplePane, Title: "What do people choose?", Screens: figure.Tests,
			About: "The ground truth. A survey's interval counts respondents; a score from a table comes without one.",
		}}, {Draw: drawSurvey, Pane: figure.Pane{
			Name: surveyPane, Title: "How did people answer?", Screens: figure.Tests, Choices: surveyed,
			About: "The share of respondents who chose the first value of each survey question's pair.",
		}}, {Draw: drawRespondents, Pane: figure.Pane{
			Name: respondentsPane, Title: "Who answered?", Screens: figure.Tests, Choices: surveyed,
			About: "What the respondents said of themselves. Only the counts are kept.",
		}}},
	}
}

type truthRow struct {
	Language string `col:"language"  about:"The language whose people these are."`
	dimensionColumn
	Score table.Number `col:"score"     about:"People's score, from 0 to 1. A survey's interval is clustered by respondent."`
	boundColumns
	Source string `col:"source" about:"Where the score came from, and how it was scaled."`
}

func truthRows(r *results) (rows []truthRow) {
	for i, p := range r.inputs.Peoples {
		for d := range dimension(dimensionCount) {
			rows = append(rows, truthRow{p.Language, d.column(), valueOf(r.peoples[i].whole[d].Estimate), boundsOf(r.peoples[i].whole[d].Estimate), p.Source})
		}
	}
	return rows
}

func peopleSeries(p *people, shown *scores) figure.Series {
	series := figure.Series{Name: p.Language}
	for d := range dimensionCount {
		if series.Data = append(series.Data, bareDatum(shown[d].Estimate, "from "+p.Source)); p.Survey != nil {
			series.Data[d].N = len(p.Survey.Answers)
		}
	}
	return series
}

func drawPeople(r *results, _ figure.Request) (*figure.Figure, error) {
	bars := &figure.Bars{Categories: labels(dimension.contrast), Scale: shareScale("share of answers")}
	for _, p := range r.peoples {
		bars.Series = append(bars.Series, peopleSeries(p.people, p.whole))
	}
	return &figure.Figure{Bars: bars, Caption: "How often each language's speakers choose the first value of each pair. A survey's scores have 95% intervals over its respondents."}, nil
}

type surveyRow struct {
	Language string `col:"language"  about:"The language whose people were asked."`
	dimensionColumn
	N     int          `col:"n"         about:"Respondents who chose a pole."`
	Score table.Number `col:"score"     about:"Their share at the high pole, with Wilson's interval."`
	boundColumns
	wordingColumns
}

// wilson is a share of independent answers.
func (c cluster) wilson() analysis.Estimate {
	e := unbounded(float64(c.high)/float64(c.read), "nobody answered")
	e.Low, e.High = stats.Wilson(c.high, c.read)
	return e
}

func surveyRows(r *results) (rows []surveyRow) {
	for _, language := range r.inputs.surveyed() {
		s := r.inputs.Peoples[r.inputs.peopleOf(language)].Survey
		for i, q := range s.Questions {
			c := s.split(i)
			rows = append(rows, surveyRow{language, q.Dimension.column(), c.read, valueOf(c.wilson()), boundsOf(c.wilson()), wordingColumns{q.Text, q.Options[high], q.Options[low]}})
		}
	}
	return rows
}

func drawSurvey(r *results, request figure.Request) (*figure.Figure, error) {
	p := &r.inputs.Peoples[r.inputs.peopleOf(request.Choices.Get(surveyChoice))]
	list := &figure.List{Scale: shareScale("share of respondents")}
	for d := range dimension(dimensionCount) {
		for i, q := range p.Survey.Questions {
			if q.Dimension == d {
				c := p.Survey.split(i)
				entry := figure.Entry{Title: q.Text, Datum: bareDatum(c.wilson(), d.contrast()), Lines: splitLines(c, q.Options)}
				entry.N = c.read
				list.Entries = append(list.Entries, entry)
			}
		}
	}
	return &figure.Figure{
		Title: "How did speakers of " + p.Language + " answer?", List: list,
		Caption: "The share of respondents who gave each question's first answer, in " + p.Source + ".",
	}, nil
}

type respondentRow struct {
	Language string  `col:"language" about:"The language whose people were asked."`
	Question string  `col:"question" about:"What they were asked about themselves."`
	Answer   string  `col:"answer"   about:"What they answered."`
	N        int     `col:"n"        about:"How many answered so."`
	Share    float64 `col:"share"    about:"Their share of all respondents."`
}

func respondentRows(r *results) (rows []respondentRow) {
	for _, language := range r.inputs.surveyed() {
		s := r.inputs.Peoples[r.inputs.peopleOf(language)].Survey
		for _, t := range s.Traits {
			rows = append(rows, respondentRow{language, t.Question, t.Answer, t.Count, float64(t.Count) / float64(len(s.Answers))})
		}
	}
	return rows
}

func drawRespondents(r *results, request figure.Request) (*figure.Figure, error) {
	p := &r.inputs.Peoples[r.inputs.peopleOf(request.Choices.Get(surveyChoice))]
	f := &figure.Figure{Title: "Who answered in " + p.Language + "?", Caption: "The share of the respondents who gave each answer, in " + p.Source + "."}
	if len(p.Survey.Traits) == 0 {
		f.Empty = "The survey asked nothing about its respondents."
		return f, nil
	}
	f.Bars = &figure.Bars{Scale: shareScale("share of respondents"), Series: []figure.Series{{Name: p.Language}}}
	for _, t := range p.Survey.Traits {
		f.Bars.Categories = append(f.Bars.Categories, t.Question+": "+t.Answer)
		f.Bars.Series[0].Data = append(f.Bars.Series[0].Data, figure.Datum{Value: share(t.Count, len(p.Survey.Answers), ""), N: t.Count})
	}
	return f, nil
}
