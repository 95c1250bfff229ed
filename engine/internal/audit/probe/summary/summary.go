// Package summary compares models across the probes of a store.
package summary

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Study is one probe's main numbers.
type Study struct {
	Name, Kind string
	// Own is set for the study that is being viewed.
	Own       bool
	Headlines []audit.Headline
}

const about = "The main numbers of every meaning, anchors and syntax study in the store, for each model. " +
	"Compare models within a measure, for each measure has its own scale and its own better end."

// The summary's table and pane.
var (
	Info = table.Info{Name: "probes", Title: "Models across the probes", About: about}
	Pane = figure.Pane{Name: Info.Name, Title: Info.Title, Screens: figure.Tests, About: about + " Another study's number opens that study."}
)

type row struct {
	Model   string       `col:"model"   about:"The model that was asked."`
	Study   string       `col:"study"   about:"The study that the number is from."`
	Measure string       `col:"measure" about:"What was measured."`
	N       int          `col:"n"       about:"Items behind the value."`
	Value   table.Number `col:"value"   about:"The measure's value."`
	Low     table.Number `col:"low"     about:"The lower end of its 95% interval."`
	High    table.Number `col:"high"    about:"The upper end of that interval."`
	Warning string       `col:"warning" about:"Why the value should not be taken as it stands."`
}

// Table has a row for each model and measure, and a note on how to read each measure.
func Table(studies []Study) *table.Table {
	var rows []row
	var notes []string
	for _, s := range studies {
		for _, h := range s.Headlines {
			warning := h.Warning
			if h.Unfinished {
				warning = strings.TrimSuffix("unfinished; "+warning, "; ")
			}
			rows = append(rows, row{h.Model, s.Name, h.Measure, h.N, h.Value, h.Low, h.High, cmp.Or(warning, h.Value.Why)})
			if note := h.Measure + ": " + h.Reading; !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	t := table.Of(Info, rows)
	t.Notes = slices.Concat(notes, caveats(studies))
	return t
}

func caveats(studies []Study) (notes []string) {
	var starters []string
	for _, s := range studies {
		if slices.ContainsFunc(s.Headlines, func(h audit.Headline) bool { return h.Starter }) {
			starters = append(starters, s.Name)
		}
	}
	if len(starters) > 0 {
		notes = append(notes, "From a few starter items, written by a model: "+strings.Join(starters, ", ")+".")
	}
	return notes
}

// Figure puts the models of each measure on neighbouring rows.
func Figure(studies []Study) *figure.Figure {
	var models []string
	for _, s := range studies {
		for _, h := range s.Headlines {
			if !slices.Contains(models, h.Model) {
				models = append(models, h.Model)
			}
		}
	}
	plot := &figure.Intervals{Scale: figure.Scale{Label: "value", Max: 1}}
	for _, s := range studies {
		for _, h := range byMeasure(s.Headlines) {
			label := s.Name + " · " + h.Measure
			if len(models) > 1 {
				label += " · " + probe.Tag(h.Model, models)
			}
			if h.Detail = h.Reading; !s.Own {
				h.Where = sample.Where(sample.Study, s.Name)
			}
			plot.Rows = append(plot.Rows, figure.Estimate{Label: label, Datum: h.Datum})
			plot.Scale.Min = min(plot.Scale.Min, h.Low.Or(h.Value.Value))
			plot.Scale.Max = max(plot.Scale.Max, h.High.Or(h.Value.Value))
		}
	}
	f := &figure.Figure{Name: Pane.Name, Title: Pane.Title, Caption: about, Notes: caveats(studies)}
	if len(plot.Rows) == 0 {
		f.Empty = "No probe has a number yet."
		return f
	}
	f.Intervals = plot
	return f
}

func byMeasure(headlines []audit.Headline) []audit.Headline {
	first := func(h audit.Headline) int {
		return slices.IndexFunc(headlines, func(other audit.Headline) bool { return other.Measure == h.Measure })
	}
	return slices.SortedStableFunc(slices.Values(headlines), func(a, b audit.Headline) int { return first(a) - first(b) })
}

// Set makes the summary's table and pane from the store's probes.
func Set(studies func(context.Context) ([]Study, error)) audit.Results {
	return &analysis.Set[[]Study]{
		Load: func(scope audit.Scope) ([]Study, error) { return studies(scope.Ctx) },
		Analyses: []analysis.Analysis[[]Study]{{
			Question: "How does it do on all the probes?",
			Tables:   []analysis.Table[[]Study]{{Info: Info, Fill: func(all []Study, _ table.Info) (*table.Table, error) { return Table(all), nil }}},
			Panes:    []analysis.Pane[[]Study]{{Pane: Pane, Draw: func(all []Study, _ figure.Request) (*figure.Figure, error) { return Figure(all), nil }}},
		}},
	}
}
