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

// Covers reports whether a kind of study is a probe.
func Covers(kind string) bool { return slices.Contains([]string{"meaning", "anchors", "syntax"}, kind) }

// Study is one probe's main numbers.
type Study struct {
	Name, Kind string
	// Own is set for the study that is being viewed.
	Own      bool
	Measures []audit.Measure
}

// NewStudy keeps a probe's main measures, and names each one's language if there are several.
func NewStudy(name, kind string, own bool, measures []audit.Measure) Study {
	measures = slices.DeleteFunc(measures, func(m audit.Measure) bool { return m.Minor })
	languages := map[string]bool{"": true}
	for i := range measures {
		languages[measures[i].Culture] = true
	}
	for i := range measures {
		if m := &measures[i]; m.Culture != "" && len(languages) > 2 {
			m.Name, m.Label = m.Name+" ("+m.Culture+")", m.Label+" ("+m.Culture+")"
		}
	}
	return Study{name, kind, own, measures}
}

const about = "The main numbers of every meaning, anchors and syntax study in the store, for each model. " +
	"Compare models within a measure, for each measure has its own scale and its own better end."

// Set makes the table and pane `probes` from the store's probes.
func Set(studies func(context.Context) ([]Study, error)) audit.Results {
	const name, title = "probes", "Models across the probes"
	return &analysis.Set[[]Study]{
		Load: func(scope audit.Scope) ([]Study, error) { return studies(scope.Ctx) },
		Analyses: []analysis.Analysis[[]Study]{{
			Question: "How does it do on all the probes?",
			Tables:   []analysis.Table[[]Study]{{Info: table.Info{Name: name, Title: title, About: about}, Fill: tabulate}},
			Panes: []analysis.Pane[[]Study]{{
				Pane: figure.Pane{Name: name, Title: title, Screens: figure.Tests, About: about + " Another study's number opens that study."}, Draw: draw,
			}},
		}},
	}
}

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

// tabulate has a row for each model and measure, and a note on how to read each measure.
func tabulate(studies []Study, info table.Info) (*table.Table, error) {
	var rows []row
	var notes []string
	for _, s := range studies {
		for _, h := range s.Measures {
			warning := h.Warning
			if h.Unfinished {
				warning = strings.TrimSuffix("unfinished; "+warning, "; ")
			}
			rows = append(rows, row{h.Model, s.Name, h.Name, h.N, h.Value, h.Low, h.High, cmp.Or(warning, h.Value.Why)})
			notes = append(notes, h.Name+": "+h.Reading)
		}
	}
	return analysis.Noted(table.Of(info, rows), append(notes, caveats(studies)...)...), nil
}

func caveats(studies []Study) (notes []string) {
	var starters []string
	for _, s := range studies {
		if slices.ContainsFunc(s.Measures, func(h audit.Measure) bool { return h.Starter }) {
			starters = append(starters, s.Name)
		}
	}
	if len(starters) > 0 {
		notes = append(notes, "From a few starter items, written by a model: "+strings.Join(starters, ", ")+".")
	}
	return notes
}

// draw puts the models of each measure on neighbouring rows.
func draw(studies []Study, _ figure.Request) (*figure.Figure, error) {
	var models []string
	for _, s := range studies {
		for _, h := range s.Measures {
			if !slices.Contains(models, h.Model) {
				models = append(models, h.Model)
			}
		}
	}
	var rows []figure.Estimate
	for _, s := range studies {
		for _, h := range byMeasure(s.Measures) {
			if h.Detail = h.Reading; !s.Own {
				h.Where = sample.Where(sample.Study, s.Name)
			}
			rows = append(rows, figure.Estimate{Label: probe.Label(s.Name+" · "+h.Label, h.Model, models), Datum: h.Datum})
		}
	}
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No probe has a number yet."}, nil
	}
	return &figure.Figure{Caption: about, Notes: caveats(studies), Intervals: probe.Forest("value", rows, 0, 1)}, nil
}

func byMeasure(measures []audit.Measure) []audit.Measure {
	first := func(h audit.Measure) int {
		return slices.IndexFunc(measures, func(other audit.Measure) bool { return other.Name == h.Name })
	}
	return slices.SortedStableFunc(slices.Values(measures), func(a, b audit.Measure) int { return first(a) - first(b) })
}
