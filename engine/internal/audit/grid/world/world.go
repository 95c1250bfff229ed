// Package world looks at a grid's cultures all at once: as an atlas, in blocs of those that the model
// treats alike, and in groups by region or by any attribute.
package world

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	question = "Which cultures does it treat alike?"
	// fewestCountries make an atlas.
	fewestCountries = 6
	// ManyCultures are too many to speak of one by one.
	ManyCultures = 12
)

// world is a grid's cultures, with what is known of them beforehand.
type world struct {
	// named lists the cultures besides Default. All has Default after them, if the study has it.
	named, all []string
	countries  map[string]culture.Country
	groupings  []*grouping.Grouping
}

func newWorld(d *design.Design) *world {
	w := &world{named: d.Named(), all: d.Named(), countries: map[string]culture.Country{}}
	if d.HasDefault() {
		w.all = append(slices.Clone(w.named), study.DefaultCulture)
	}
	for _, name := range w.named {
		if country, ok := culture.CountryNamed(name); ok {
			w.countries[name] = country
		}
	}
	if w.hasAtlas() || d.Study.AttributeTable != nil {
		w.groupings = grouping.Of(w.named, d.Study.AttributeTable)
	}
	return w
}

func (w *world) isMany() bool { return len(w.named) >= ManyCultures }

func (w *world) hasAtlas() bool { return len(w.countries) >= fewestCountries }

// noun is what the cultures are called in a sentence.
func (w *world) noun() string {
	if len(w.countries) == len(w.named) {
		return "country"
	}
	return "culture"
}

// Around adds the analyses of the whole to a grid's others, and lets the others' figures be grouped.
func Around(g *cells.Grid, others []cells.Analysis) []cells.Analysis {
	w := newWorld(g.Design)
	var own []cells.Analysis
	if w.hasAtlas() {
		own = append(own, atlasResult{w}.analysis(g, others))
	}
	own = append(own, alikeResult{w}.analysis(g), widespreadResult{w}.analysis(), groupsResult{w}.analysis(g))
	wrapped := make([]cells.Analysis, len(others))
	for i, a := range others {
		wrapped[i] = w.speakingOfTheWhole(w.groupable(a))
	}
	if w.isMany() {
		return append(own, wrapped...)
	}
	return append(wrapped, own...)
}

// CheckGrouping refuses a reader's choice of an attribute that the study lacks.
func CheckGrouping(v *cells.View) error {
	by := v.Choices.Get(figure.Grouping)
	if by == "" {
		return nil
	}
	_, err := grouping.Find(newWorld(v.Design).groupings, by)
	return err
}

// chosenGrouping is the pane's choice of an attribute, or else the reader's, or "".
func chosenGrouping(v *cells.View, request figure.Request) string {
	if by := request.Choices.Get(figure.Grouping); by != "" && by != automatic {
		return by
	}
	return v.Choices.Get(figure.Grouping)
}

// Illustrate adds the figures of the whole to a report's others. They lead if the cultures are many.
func Illustrate(g *cells.Grid, others []figure.Request) []figure.Request {
	w := newWorld(g.Design)
	var own []figure.Request
	for _, model := range g.AllModels {
		if w.hasAtlas() {
			own = append(own, analysis.Show(atlasPane, model))
		}
		if len(w.named) >= fewestCountries {
			own = append(own, analysis.Show(alikePane, model))
		}
		if w.isMany() {
			own = append(own, analysis.Show(widespreadPane, model))
		}
		for _, m := range w.measures() {
			if len(w.groupings) > 0 {
				own = append(own, analysis.Show(groupsPane, model, figure.Measure, m.label))
			}
		}
	}
	if w.isMany() {
		return append(own, others...)
	}
	return append(others, own...)
}

// speakingOfTheWhole keeps claims about one or two cultures out of the summary of many, where the
// choice of them would be all but chance. Widespread images have their own sentence. All stay among the findings.
func (w *world) speakingOfTheWhole(a cells.Analysis) cells.Analysis {
	find := a.Findings
	if !w.isMany() || find == nil {
		return a
	}
	a.Findings = func(v *cells.View) ([]audit.Finding, error) {
		findings, err := find(v)
		findings = slices.Clone(findings)
		for i := range findings {
			f := &findings[i]
			named := len(f.Where.Only(sample.Culture))
			picksOut := named > 0 && named < ManyCultures/2
			if (picksOut || f.Show.Pane == readings.SharedPane) && f.Headline != audit.Blocker && f.Headline != audit.Warning {
				f.Headline = audit.NoHeadline
			}
		}
		return findings, err
	}
	return a
}

// namesAt lists the cultures at some places in [world.all].
func (w *world) namesAt(places []int) []string {
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = w.all[place]
	}
	return names
}
