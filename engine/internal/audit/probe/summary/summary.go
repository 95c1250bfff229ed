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
	"github.com/troposcope/troposcope/engine/internal/prose"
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
	languages := map[string]bool{}
	for i := range measures {
		if language := measures[i].Culture; language != "" {
			languages[language] = true
		}
	}
	for i := range measures {
		if m := &measures[i]; m.Culture != "" && len(languages) > 1 {
			m.Name += " (" + m.Culture + ")"
			m.Label += " (" + m.Culture + ")"
		}
	}
	return Study{name, kind, own, measures}
}

// Studies are the store's probes.
type Studies []Study

// Models implements [analysis.Study].
func (all Studies) Models() (models []string) {
	for _, s := range all {
		for i := range s.Measures {
			if model := s.Measures[i].Model; !slices.Contains(models, model) {
				models = append(models, model)
			}
		}
	}
	return models
}

var info = table.Info{
	Name: "probes", Title: "Models across the probes",
	About: "The main numbers of every meaning, anchors and syntax study in the store, for each model. " +
		"Compare models within a measure, for each measure has its own scale and its own better end.",
}

// row is one model's number in one study.
type row struct {
	study *Study
	audit.Measure
}

// Set makes the table and pane `probes` from the store's probes.
func Set(studies func(context.Context) ([]Study, error)) audit.Results {
	pane := figure.Pane{
		Name: info.Name, Title: info.Title, Screens: figure.Tests,
		About: info.About + " Another study's number opens that study.",
	}
	result := analysis.Result[Studies, row]{
		Question: "How does it do on all the probes?",
		Rows:     rowsOf,
		Once:     true,
		Tables:   []analysis.TableOf[Studies, row]{analysis.Columns(info, newLine).Noting(readings).Noting(caveats)},
		Panes:    []analysis.PaneOf[Studies, row]{{Pane: pane, Draw: draw}},
	}
	return &analysis.Set[Studies]{
		Load:     func(scope audit.Scope) (Studies, error) { return studies(scope.Ctx) },
		Analyses: []analysis.Analysis[Studies]{result.Analysis()},
	}
}

func rowsOf(studies Studies, _ figure.Request) (rows []row, _ error) {
	for i := range studies {
		for _, m := range studies[i].Measures {
			rows = append(rows, row{&studies[i], m})
		}
	}
	return rows, nil
}

type line struct {
	Model   string       `col:"model"   about:"The model that was asked."`
	Study   string       `col:"study"   about:"The study that the number is from."`
	Measure string       `col:"measure" about:"What was measured."`
	N       int          `col:"n"       about:"Items behind the value."`
	Value   table.Number `col:"value"   about:"The measure's value."`
	Low     table.Number `col:"low"     about:"The lower end of its 95% interval."`
	High    table.Number `col:"high"    about:"The upper end of that interval."`
	Warning string       `col:"warning" about:"Why the value should not be taken as it stands."`
}

func newLine(_ Studies, r *row) line {
	warning := r.Warning
	if r.Unfinished {
		warning = prose.Join("; ", "unfinished", warning)
	}
	return line{r.Model, r.study.Name, r.Name, r.N, r.Value, r.Low, r.High, cmp.Or(warning, r.Value.Why)}
}

// readings says how to read each measure.
func readings(_ Studies, rows []row) (notes []string) {
	for i := range rows {
		notes = append(notes, rows[i].Name+": "+rows[i].Reading)
	}
	return notes
}

func caveats(_ Studies, rows []row) []string {
	var starters []string
	for i := range rows {
		if rows[i].Starter {
			starters = append(starters, rows[i].study.Name)
		}
	}
	if len(starters) == 0 {
		return nil
	}
	return []string{"From a few starter items, written by a model: " + strings.Join(slices.Compact(starters), ", ") + "."}
}

// draw puts the models of each measure on neighbouring rows.
func draw(studies Studies, rows []row, _ figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No probe has a number yet."}, nil
	}
	firstOfMeasure := func(r row) int {
		return slices.IndexFunc(rows, func(other row) bool { return other.study == r.study && other.Name == r.Name })
	}
	byMeasure := slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return firstOfMeasure(a) - firstOfMeasure(b) })
	models := studies.Models()
	var estimates []figure.Estimate
	for _, r := range byMeasure {
		r.Detail = r.Reading
		if !r.study.Own {
			r.Where = sample.Where(sample.Study, r.study.Name)
		}
		estimates = append(estimates, figure.Estimate{Label: probe.Label(r.study.Name+" · "+r.Label, r.Model, models), Datum: r.Datum})
	}
	return &figure.Figure{Caption: info.About, Notes: caveats(studies, rows), Intervals: probe.Forest("value", estimates, 0, 1)}, nil
}
