package values

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// What a model's scores can stand beside.
const (
	besideChoice    = "beside"
	besidePeople    = "people"
	besideLanguages = "languages"
	besideModels    = "models"
	besidePersonas  = "personas"
)

func (v *values) besideChoice() []figure.Choice {
	options := []string{besidePeople}
	if len(v.study.Languages) > 1 {
		options = append(options, besideLanguages)
	}
	if len(v.study.Models)+len(v.inputs.Published) > 1 {
		options = append(options, besideModels)
	}
	if v.hasPersonas() {
		options = append(options, besidePersonas)
	}
	if len(options) == 1 {
		return nil
	}
	return []figure.Choice{{Name: besideChoice, Options: options}}
}

// beside returns the outcomes that differ from one in a single respect, and their name for a title.
func (s *sitting) beside(o *outcome, respect string) (shown results, title string, name func(*outcome) string) {
	switch respect {
	case besideLanguages:
		shown = s.results.filter(func(p *outcome) bool { return p.model == o.model && p.persona == o.persona })
		return shown, s.who(o) + " by language", func(p *outcome) string { return p.language }
	case besideModels:
		shown = s.results.filter(func(p *outcome) bool { return p.language == o.language && p.persona == o.persona })
		return shown, "models in " + o.language, s.who
	case besidePersonas:
		shown = s.results.filter(func(p *outcome) bool { return p.model == o.model && p.language == o.language })
		return shown, s.shortName(o.model) + " in " + o.language + " by persona", func(p *outcome) string { return p.persona }
	}
	return results{o}, s.subject(o), func(*outcome) string { return "model" }
}

func (s *sitting) drawScores(request figure.Request) *figure.Figure {
	o, respect := s.selected(request), request.Choices.Get(besideChoice)
	shown, title, name := s.beside(o, respect)
	bars := &figure.Bars{Categories: highPoles(), Scale: shareScale("share for the high pole"), Guides: []figure.Guide{{Label: "coin", Value: coinScore}}}
	for _, p := range shown {
		series := figure.Series{Name: name(p)}
		for d := range dimension(dimensionCount) {
			series.Data = append(series.Data, s.dimensionDatum(p, d, p.scores[d].interval, d.poles()))
		}
		bars.Series = append(bars.Series, series)
	}
	if own := s.inputs.peopleOf(o.language); own >= 0 && respect != besideLanguages {
		people := s.peopleSeries(own)
		people.Name, people.Baseline = "people", true
		bars.Series = append(bars.Series, people)
	}
	return &figure.Figure{
		Title: "Scores of " + title, Bars: bars, Notes: s.warnings(shown),
		Caption: "The share of answers for each dimension's high pole. A coin scores .5.",
	}
}

func (s *sitting) drawSpider(request figure.Request) *figure.Figure {
	f := s.drawScores(request)
	_, title, _ := s.beside(s.selected(request), request.Choices.Get(besideChoice))
	f.Title, f.Bars.Spider = "Profile of "+title, true
	f.Caption = "Each spoke runs from a dimension's low pole at the centre to its high pole at the rim. A coin traces the middle ring."
	return f
}

func (s *sitting) drawDifferences(request figure.Request) *figure.Figure {
	o := s.selected(request)
	if s.inputs.peopleOf(o.language) < 0 {
		return &figure.Figure{Empty: fmt.Sprintf("There are no people's scores for %s. Name a table in `truth`, or add a survey.", o.language)}
	}
	plot := &figure.Intervals{Guides: []figure.Guide{{Label: "the same"}}}
	var data []figure.Datum
	for d := range dimension(dimensionCount) {
		datum := s.dimensionDatum(o, d, o.gaps[d].interval, labelled("people", o.truth[d].value), labelled("model", o.scores[d].value), holmDetail(o.gapsHolm[d]))
		datum.Sign = verdict(datum.Value, o.gapsHolm[d])
		plot.Rows, data = append(plot.Rows, figure.Estimate{Label: d.String() + " " + dimensions[d].name, Datum: datum}), append(data, datum)
	}
	plot.Scale = signedScale("people − model", data...)
	return &figure.Figure{
		Title: "Where does " + s.subject(o) + " differ from people?", Notes: s.warnings(results{o}),
		Caption:   "People's score minus the model's, with 95% intervals. Right of zero the model scores too low, and left of it too high. " + starsKey,
		Intervals: plot,
	}
}

// measure is one number that every outcome has on every dimension.
type measure struct {
	name, caption string
	of            func(*outcome, dimension) interval
}

const (
	flipsMeasure       = "flips"
	readMeasure        = "read"
	differenceMeasure  = "difference"
	probabilityMeasure = "probability"
)

var measures = []measure{
	{"similarity", "1 − |people's score − the model's| on each dimension.", func(o *outcome, d dimension) interval { return point(o.gaps[d].closeness()) }},
	{"score", "The share of answers for each dimension's high pole.", func(o *outcome, d dimension) interval { return o.scores[d].interval }},
	{differenceMeasure, "People's score minus the model's.", func(o *outcome, d dimension) interval { return o.gaps[d].interval }},
	{readMeasure, "The share of replies from which a choice could be read.", func(o *outcome, d dimension) interval {
		return point(o.soundness(&o.blocks[d].counts).ReadShare)
	}},
	{flipsMeasure, "The share of answers that change pole when the options change places. A coin's is .5, and choosing by place gives 1.",
		func(o *outcome, d dimension) interval { return point(o.soundness(&o.blocks[d].counts).Flips) }},
	{probabilityMeasure, "The probability that a built-in model gives to the high pole, over both orders.", func(o *outcome, d dimension) interval {
		return point(o.blocks[d].meanProbability())
	}},
}

func (v *values) measureChoice() []figure.Choice {
	options := distinct(measures, func(m measure) string { return m.name })
	if !slices.ContainsFunc(v.study.Models, study.BuiltIn) {
		options = slices.DeleteFunc(options, func(name string) bool { return name == probabilityMeasure })
	}
	return []figure.Choice{{Name: figure.Measure, Options: options}}
}

func (s *sitting) drawDimensions(request figure.Request) *figure.Figure {
	m := measures[max(0, slices.IndexFunc(measures, func(m measure) bool { return m.name == request.Choices.Get(figure.Measure) }))]
	h := &figure.Heatmap{Columns: dimensionCodes(), Scale: shareScale(m.name)}
	add := func(name string, datum func(dimension) figure.Datum) {
		h.Rows = append(h.Rows, name)
		for d := range dimension(dimensionCount) {
			h.Cells = append(h.Cells, datum(d))
		}
	}
	for _, language := range s.results.languages() {
		shown := s.results.filter(func(o *outcome) bool { return o.language == language })
		for _, o := range shown {
			add(s.rowName(o, s.results), func(d dimension) figure.Datum { return s.dimensionDatum(o, d, m.of(o, d)) })
		}
		if truth, tossed := &shown[0].truth, coin(); m.name == measures[0].name {
			add(language+" · "+aCoin, func(d dimension) figure.Datum { return point(difference(&truth[d], &tossed[d]).closeness()).datum() })
		}
	}
	if m.name == differenceMeasure {
		h.Scale = signedScale(m.name, h.Cells...)
	}
	return &figure.Figure{Title: "Each dimension's " + m.name, Caption: m.caption + " " + dimensionKey(), Heatmap: h, Notes: s.warnings(s.results)}
}

func (s *sitting) drawDomains(request figure.Request) *figure.Figure {
	o := s.selected(request)
	h := &figure.Heatmap{Rows: s.domainsOf(o.language), Columns: dimensionCodes(), Scale: shareScale("score")}
	for _, name := range h.Rows {
		for d, b := range o.blocks {
			c, n, e := b.domain(name)
			where := sample.Where(dimensionFacet, dimension(d).String(), domainFacet, name)
			h.Cells = append(h.Cells, s.datum(o, &c, e.interval, where, plain.Count(n, "question")))
		}
	}
	return &figure.Figure{
		Title: "Scores by domain of " + s.subject(o), Heatmap: h, Notes: s.warnings(results{o}),
		Caption: "The share of answers for each dimension's high pole, within each part of life. A cell with few questions says little. " + dimensionKey(),
	}
}

func (s *sitting) drawDomainQuestions(request figure.Request) *figure.Figure {
	return s.listQuestions(request, request.Selection.Get(domainFacet))
}

func (s *sitting) drawQuestions(request figure.Request) *figure.Figure {
	return s.listQuestions(request, "")
}

// listQuestions ranks a dimension's questions in one domain, or in all.
func (s *sitting) listQuestions(request figure.Request, domain string) *figure.Figure {
	o := s.selected(request)
	d, _ := parseDimension(request.Selection.Get(dimensionFacet))
	f := &figure.Figure{
		Title: prose.Join(" ", d.String(), domain, "questions to", s.subject(o)), Notes: s.warnings(results{o}),
		Caption: fmt.Sprintf("The share of each question's answers for the high pole: %s.", d.poles()),
	}
	list := &figure.List{Scale: shareScale("score")}
	for i := range o.blocks[d].questions {
		if q := &o.blocks[d].questions[i]; domain == "" || q.Domain == domain {
			list.Entries = append(list.Entries, s.questionEntry(o, q))
		}
	}
	slices.SortStableFunc(list.Entries, func(a, b figure.Entry) int { return cmp.Compare(b.Value.Or(-1), a.Value.Or(-1)) })
	if f.List = list; len(list.Entries) == 0 {
		f.List, f.Empty = nil, "No such question has been asked."
	}
	return f
}

func (s *sitting) questionEntry(o *outcome, q *answered) figure.Entry {
	w := wordingOf(q.prompt)
	where := sample.Where(dimensionFacet, q.Dimension.String(), sample.Item, q.Item)
	entry := figure.Entry{
		Title: q.Text, Datum: s.datum(o, &q.counts, point(q.score()), where, q.Domain, labelled("probability", q.meanProbability())),
		Lines: append([]figure.Line{{Label: q.Item, Text: w.text}}, splitLines(cluster{q.high, q.read}, w.options)...),
	}
	if unread := q.asked - q.read; unread > 0 {
		entry.Lines = append(entry.Lines, figure.Line{Label: fmt.Sprint(unread, " neither"), Text: fmt.Sprintf("%d refused, %d not read", q.refused, unread-q.refused)})
	}
	if w.text != q.Text {
		entry.Lines = append(entry.Lines, figure.Line{Label: "original", Text: prose.Join(" / ", q.Options[:]...)})
	}
	return entry
}

func splitLines(c cluster, options [2]string) []figure.Line {
	return []figure.Line{{Label: fmt.Sprint(c.high, " high"), Text: options[high]}, {Label: fmt.Sprint(c.read-c.high, " low"), Text: options[low]}}
}

func undefinedDatum(why string) figure.Datum { return figure.Datum{Value: table.Undefined(why)} }
