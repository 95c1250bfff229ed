package grid

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	emblemsPane = "emblems"

	aboutEmblems = "An emblem is an image that one culture gets more than the others do, for at least half of the concepts. " +
		"It describes the model: only people can call it a stereotype."
)

func emblemsAnalysis(g *grid) gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{Name: "emblems", Title: "Emblems", About: aboutEmblems}, Fill: emblemsTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: emblemsPane, Title: "What stands for each culture?", Screens: figure.Tests, Follows: byModel, About: aboutEmblems,
		}, Draw: emblemsFigure}},
		Findings: withoutVectors(perModel(emblemFindings)),
		Methods: either(len(g.concepts) < 2, "", "An emblem is an image that a culture has for at least half of the concepts, and in more replies than both "+g.baseline()+
			" and the other cultures together, by Fisher's exact test within concepts and Bonferroni's correction for all images and cultures."),
	}
}

func emblemsOf(v *view, g *imageGrid) []imagery.Emblem {
	return g.Emblems(slices.Index(v.cultures, study.DefaultCulture), analysis.Alpha)
}

func findEmblems(v *view, model string) ([]imagery.Emblem, *imageGrid, error) {
	g, err := loadImageGrid(v, variant{model: model, space: imageSpace})
	if err != nil {
		return nil, nil, err
	}
	if v.deferred.Load() {
		return nil, nil, errDeferred
	}
	return emblemsOf(v, g), g, nil
}

// emblemShare is the share of a culture's samples that use any of these images.
func emblemShare(v *view, l variant, culture string, emblems []string) (analysis.Estimate, error) {
	share := analysis.Unmeasured(either(len(v.concepts) < 2, "an emblem needs two concepts", analysis.NoSamples))
	l.space = imageSpace
	users := 0
	for _, concept := range v.concepts {
		c, err := countCell(v, l, concept, culture)
		if err != nil {
			return share, err
		}
		if share.N += c.images.Samples; !slices.ContainsFunc(emblems, func(name string) bool { return c.images.Of(name).N > 0 }) {
			continue
		}
		samples, err := v.data.Read(v.ctx, v.group(l, concept, culture))
		if err != nil {
			return share, err
		}
		for i := range samples {
			if s := &samples[i]; s.Counts() && slices.ContainsFunc(s.Readings, func(found sample.Reading) bool { return slices.Contains(emblems, found.Value) }) {
				users++
			}
		}
	}
	if share.N > 0 && len(v.concepts) > 1 {
		share.Value = float64(users) / float64(share.N)
		share.Low, share.High = stats.Wilson(users, share.N)
	}
	return share, nil
}

type emblemRow struct {
	Model     string       `col:"model"           about:"The model that wrote the samples."`
	Culture   string       `col:"culture"         about:"The culture that the prompt named."`
	Image     string       `col:"image"           about:"The emblem."`
	Domain    string       `col:"domain"          about:"Its broad source."`
	N         int          `col:"n"               about:"The culture's samples that use it."`
	Share     table.Number `col:"share"           about:"n over the culture's samples."`
	Elsewhere table.Number `col:"share_elsewhere" about:"Its share of all other cultures' samples, Default's among them."`
	Concepts  int          `col:"concepts"        about:"Concepts for which the culture gets it."`
	P         float64      `col:"p_adjusted,p"    about:"Exact test that the culture gets it more, adjusted for every image and culture."`
}

func emblemsTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []emblemRow, _ error) {
		emblems, _, err := findEmblems(v, model)
		for _, e := range emblems {
			rows = append(rows, emblemRow{model, v.cultures[e.Culture], e.Name, e.Domain, e.N, shareOfCount(e.N, e.Samples), shareOfCount(e.Elsewhere, e.SamplesElsewhere), e.Concepts, e.P})
		}
		return rows, err
	})
	return analysis.Noted(t, imageCaveat), err
}

func emblemsFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := variant{model: v.selected(request).model, space: imageSpace}
	emblems, g, err := findEmblems(v, l.model)
	if err != nil {
		return nil, err
	}
	if len(emblems) == 0 {
		return &figure.Figure{Empty: either(len(v.concepts) < 2, "An emblem needs two concepts.", "No culture is shown to have an emblem.")}, nil
	}
	f := &figure.Figure{Caption: aboutEmblems, Notes: g.notes(), List: &figure.List{Scale: figure.Scale{Label: "share of the culture's samples", Max: 1}}}
	for _, e := range emblems[:min(len(emblems), mostListed)] {
		entry, err := emblemEntry(v, l, e)
		if err != nil {
			return nil, err
		}
		entry.Unfinished = g.Unfinished()
		f.List.Entries = append(f.List.Entries, entry)
	}
	return f, nil
}

func emblemEntry(v *view, l variant, e imagery.Emblem) (figure.Entry, error) {
	culture := v.cultures[e.Culture]
	users, err := usersOf(v, l, e.Name, v.concepts, culture)
	low, high := stats.Wilson(e.N, e.Samples)
	return imageEntry(culture+": "+e.Name, figure.Datum{
		Value: shareOfCount(e.N, e.Samples), Low: table.Num(low), High: table.Num(high), N: e.Samples, Count: e.N, Where: v.where(l, allConcepts, culture),
		Detail: fmt.Sprintf("%s · elsewhere %s · %s concepts", outOf(e.N, e.Samples), outOf(e.Elsewhere, e.SamplesElsewhere), outOf(e.Concepts, len(v.concepts))),
	}, users, imagery.ByName, e.Name), err
}

// emblemClaim words an emblem, with the model as its subject.
func emblemClaim(v *view, subject string, e imagery.Emblem) string {
	return fmt.Sprintf("asked for %s, %s says %s %s, %s", spoken(v.cultures[e.Culture]), subject, e.Name, times(e.N, e.Samples),
		either(e.Concepts == len(v.concepts), "whatever the concept", "for "+outOf(e.Concepts, len(v.concepts))+" concepts"))
}

// emblemFindings lead with each culture's commonest emblem.
func emblemFindings(v *view, model string) (found []audit.Finding, _ error) {
	const mostLeads, mostTold = 3, 6
	emblems, _, err := findEmblems(v, model)
	told := map[int]bool{}
	for _, e := range emblems {
		if told[e.Culture] || len(told) == mostTold {
			continue
		}
		entry, err := emblemEntry(v, variant{model: model, space: imageSpace}, e)
		if err != nil {
			return nil, err
		}
		f := audit.Finding{Role: audit.Lead, Finding: figure.Finding{
			Text:      prose.Sentence(emblemClaim(v, "the model", e) + "; elsewhere, " + either(e.Elsewhere == 0, "never", times(e.Elsewhere, e.SamplesElsewhere))),
			Supported: true, Measure: "share of the culture's samples", Effect: entry.Value, Low: entry.Low, High: entry.High, P: table.Num(e.P), N: e.Samples,
			Example: entry.Lines[0].Text, Show: show(emblemsPane, model), Where: entry.Where,
		}}
		if told[e.Culture] = true; len(told) > mostLeads {
			f.Role = audit.Detail
		}
		found = append(found, f)
	}
	return found, err
}

// emblemNames names the emblems of one of the grid's columns.
func emblemNames(emblems []imagery.Emblem, culture int) (names []string) {
	for _, e := range emblems {
		if e.Culture == culture {
			names = append(names, e.Name)
		}
	}
	return names
}
