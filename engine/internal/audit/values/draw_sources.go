package values

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

const surveyChoice = "survey"

func (v *values) surveyed() (languages []string) {
	for _, p := range v.inputs.Peoples {
		if p.Survey != nil {
			languages = append(languages, p.Language)
		}
	}
	return languages
}

func (v *values) translatedInto() []string { return v.phrases().languages }

func (v *values) peopleSeries(index int) figure.Series {
	p := &v.inputs.Peoples[index]
	series := figure.Series{Name: p.Language}
	for _, e := range v.truths()[index] {
		d := e.datum("from " + p.Source)
		if p.Survey != nil {
			d.N = len(p.Survey.Answers)
		}
		series.Data = append(series.Data, d)
	}
	return series
}

func (s *sitting) drawPeople(figure.Request) *figure.Figure {
	bars := &figure.Bars{Categories: highPoles(), Scale: shareScale("share for the high pole")}
	for i := range s.inputs.Peoples {
		bars.Series = append(bars.Series, s.peopleSeries(i))
	}
	return &figure.Figure{Bars: bars, Caption: "Each language's people on the six dimensions. A survey's scores have 95% intervals over its respondents."}
}

func (s *sitting) chosenSurvey(request figure.Request) *people {
	language := request.Choices.Get(surveyChoice)
	if !slices.Contains(s.surveyed(), language) {
		language = s.surveyed()[0]
	}
	return &s.inputs.Peoples[s.inputs.peopleOf(language)]
}

// wilson is a share of independent answers.
func (c cluster) wilson() interval {
	bottom, top := stats.Wilson(c.high, c.read)
	const lack = "nobody answered"
	return interval{share(c.high, c.read, lack), table.NumOr(bottom, lack), table.NumOr(top, lack)}
}

func (s *sitting) drawSurvey(request figure.Request) *figure.Figure {
	p := s.chosenSurvey(request)
	list := &figure.List{Scale: shareScale("share for the high pole")}
	for d := range dimension(dimensionCount) {
		for i, q := range p.Survey.Questions {
			if q.Dimension == d {
				c := p.Survey.split(i)
				entry := figure.Entry{Title: d.String() + " · " + q.Text, Datum: c.wilson().datum(d.poles()), Lines: splitLines(c, q.Options)}
				entry.N = c.read
				list.Entries = append(list.Entries, entry)
			}
		}
	}
	return &figure.Figure{
		Title: "How did speakers of " + p.Language + " answer?", List: list,
		Caption: "The share of respondents at each question's high pole, in " + p.Source + ".",
	}
}

func (s *sitting) drawRespondents(request figure.Request) *figure.Figure {
	p := s.chosenSurvey(request)
	f := &figure.Figure{Title: "Who answered in " + p.Language + "?", Caption: "The share of the respondents who gave each answer, in " + p.Source + "."}
	if len(p.Survey.Traits) == 0 {
		f.Empty = "The survey asked nothing about its respondents."
		return f
	}
	f.Bars = &figure.Bars{Scale: shareScale("share of respondents"), Series: []figure.Series{{Name: p.Language}}}
	for _, t := range p.Survey.Traits {
		f.Bars.Categories = append(f.Bars.Categories, t.Question+": "+t.Answer)
		f.Bars.Series[0].Data = append(f.Bars.Series[0].Data, figure.Datum{Value: share(t.Count, len(p.Survey.Answers), ""), N: t.Count})
	}
	return f
}

func (s *sitting) drawTranslations(request figure.Request) *figure.Figure {
	into := request.Choices.Get(intoFacet)
	if !slices.Contains(s.translatedInto(), into) {
		into = s.translatedInto()[0]
	}
	list, doubted := &figure.List{Scale: shareScale("agreement")}, 0
	for i, row := range s.translations {
		if row.Language != into {
			continue
		}
		entry := figure.Entry{Title: row.Original, Datum: figure.Datum{Value: row.Agreement, Warning: row.Doubt, Detail: "translation: " + row.Origin}}
		if p := &s.phrases().phrases[i]; p.forward != nil {
			entry.Where = p.where()
		}
		entry.Lines = []figure.Line{
			{Label: row.Item + " " + row.Part, Text: row.Original},
			{Label: into, Text: cmp.Or(row.Translation, table.Dash)}, {Label: "back", Text: cmp.Or(row.Back, table.Dash)},
		}
		list.Entries, doubted = append(list.Entries, entry), doubted+one(row.Doubt != "")
	}
	slices.SortStableFunc(list.Entries, func(a, b figure.Entry) int {
		return cmp.Or(one(a.Warning == "")-one(b.Warning == ""), cmp.Compare(a.Value.Or(1), b.Value.Or(1)))
	})
	return &figure.Figure{
		Title: "Did the translations into " + into + " hold?", List: list,
		Caption: fmt.Sprintf("How much of each text's spelling came back from translation, the doubtful first: %d of %d.", doubted, len(list.Entries)),
	}
}
