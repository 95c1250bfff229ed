package values

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/table"
)

var truthTable = table.Info{Name: "truth", Title: "People's scores", About: "The ground truth, and where it came from."}

// truthResult has a row for each people.
func truthResult(d *design.Design) analysis.Analysis[*view] {
	result := analysis.Result[*view, *outcome.Reference]{
		Question: sourcesQuestion,
		Rows:     func(v *view, _ figure.Request) ([]*outcome.Reference, error) { return v.Peoples, nil },
		Once:     true,
		Tables:   []analysis.TableOf[*view, *outcome.Reference]{analysis.Expanded(truthTable, truthLines)},
		Methods:  truthMethod(d.Inputs.Peoples),
	}
	if len(d.Inputs.Surveyed()) > 0 {
		pane := figure.Pane{
			Name: peoplePane, Title: "What do people choose?", Screens: figure.Tests,
			About: "The ground truth. A survey's interval counts respondents; a score from a table comes without one.",
		}
		result.Panes = []analysis.PaneOf[*view, *outcome.Reference]{{Pane: pane, Draw: drawPeople}}
	}
	return result.Analysis()
}

func truthMethod(peoples []inputs.People) string {
	var sources, credits []string
	languages := map[string][]string{}
	for _, p := range peoples {
		if languages[p.Source] == nil {
			sources = append(sources, p.Source)
		}
		languages[p.Source] = append(languages[p.Source], p.Language)
	}
	for _, source := range sources {
		credits = append(credits, "for "+strings.Join(languages[source], ", ")+" from "+source)
	}
	return "People's scores are " + strings.Join(credits, "; ") + "."
}

type truthLine struct {
	Language string `col:"language" about:"The language whose people these are."`
	dimensionColumn
	Score table.Number `col:"score" about:"People's score, from 0 to 1. A survey's interval is clustered by respondent."`
	boundColumns
	Source string `col:"source" about:"Where the score came from, and how it was scaled."`
}

func truthLines(_ *view, row **outcome.Reference) (lines []truthLine, _ error) {
	p := *row
	for d := range hofstede.Dimensions {
		score := p.Whole[d].Estimate
		lines = append(lines, truthLine{p.Language, dimensionColumn{d.String()}, valueOf(score), boundsOf(score), p.Source})
	}
	return lines, nil
}

func peopleSeries(p *inputs.People, scores *estimate.Scores) figure.Series {
	series := figure.Series{Name: p.Language}
	for d := range scores {
		datum := bareDatum(scores[d].Estimate, "from "+p.Source)
		if p.Survey != nil {
			datum.N = len(p.Survey.Answers)
		}
		series.Data = append(series.Data, datum)
	}
	return series
}

func drawPeople(_ *view, peoples []*outcome.Reference, _ figure.Request) (*figure.Figure, error) {
	bars := &figure.Bars{Categories: hofstede.Names(hofstede.Dimension.Contrast), Scale: shareScale("share of answers")}
	for _, p := range peoples {
		bars.Series = append(bars.Series, peopleSeries(p.People, p.Whole))
	}
	return &figure.Figure{
		Caption: "How often each language's speakers choose the first value of each pair. " +
			"A survey's scores have 95% intervals over its respondents.",
		Bars: bars,
	}, nil
}
