// Package gridtest makes grids whose samples are in memory, for the tests of the grid's packages.
package gridtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

// PaperSamples is the size of a cell unless a test says otherwise.
const PaperSamples = 20

// Parts says what a test's grid reads from its samples, and what it computes.
type Parts struct {
	// Readings are the image and its domain, if nil.
	Readings []func(*design.Design) *reading.Kind
	Results  func(*cells.Grid) *analysis.Set[*cells.View]
}

// With is a grid that computes only some analyses.
func With(analyses func(*cells.Grid) []cells.Analysis) Parts {
	return Parts{Results: func(g *cells.Grid) *analysis.Set[*cells.View] {
		set := &analysis.Set[*cells.View]{Load: func(scope audit.Scope) (*cells.View, error) { return g.View(scope), nil }}
		for _, a := range analyses(g) {
			set.Analyses = append(set.Analyses, cells.Live(a))
		}
		return set
	}}
}

// Fixture is a grid with its data.
type Fixture struct {
	*Data
	Grid    *cells.Grid
	Results *analysis.Set[*cells.View]
	t       testing.TB
}

// Data implements [audit.Data].
type Data struct {
	Cells map[*audit.Group][]sample.Sample
	// Given holds the samples' vectors, unless Embed stands for the study's embedders.
	Given map[sample.ID][]float32
	Embed func(embedder, text string) []float32
	// Reads counts the times that a cell was read.
	Reads atomic.Int64
	// AlreadyRead is set when the samples come with their readings.
	AlreadyRead bool

	grid   *cells.Grid
	memory *audit.Memory
}

// Reply is an imported row.
type Reply struct {
	Model, Concept, Culture, Text string
	Embedding                     []float32
}

// Prepared makes a study that has no samples yet.
func (p Parts) Prepared(t testing.TB, s *study.Study) *Fixture {
	t.Helper()
	s.Shuffles = cmp.Or(s.Shuffles, 999)
	if _, _, err := design.Prepare(s, nil); err != nil {
		t.Fatal(err)
	}
	if p.Readings == nil {
		p.Readings = []func(*design.Design) *reading.Kind{readings.Image, readings.Domain}
	}
	d := must.Get(design.New(s))
	var kinds reading.Kinds
	for _, kind := range p.Readings {
		kinds = append(kinds, kind(d))
	}
	g := cells.NewGrid(d, kinds)
	data := &Data{grid: g, Cells: map[*audit.Group][]sample.Sample{}, Given: map[sample.ID][]float32{}}
	data.Forget()
	return &Fixture{Data: data, Grid: g, Results: p.Results(g), t: t}
}

// Imported makes a study of replies, whose vectors are given unless the study names an embedder.
func (p Parts) Imported(t testing.TB, s study.Study, replies []Reply) *Fixture {
	t.Helper()
	s.Embedder = cmp.Or(s.Embedder, study.GivenVectors)
	seen := map[study.ImportedCell]bool{}
	for _, r := range replies {
		if c := (study.ImportedCell{Source: "test", Model: r.Model, Concept: r.Concept, Culture: r.Culture}); !seen[c] {
			seen[c] = true
			s.Imported = append(s.Imported, c)
		}
	}
	f := p.Prepared(t, &s)
	if s.Embedder != study.GivenVectors {
		f.Embed = BagOfWords
	}
	for _, r := range replies {
		f.Given[f.Add(f.Group(r.Model, r.Concept, r.Culture), r.Text)] = stats.Unit(r.Embedding)
	}
	return f
}

// Group returns a cell of a model's main grid.
func (f *Fixture) Group(model, concept, culture string) *audit.Group {
	return f.Grid.Layout().At(design.Slice{Model: model}, concept, culture)
}

// Add gives a cell one more reply.
func (f *Fixture) Add(group *audit.Group, text string) sample.ID {
	index := len(f.Cells[group])
	s := sample.Sample{ID: sample.ID(fmt.Sprintf("%x-%d", group.Key(), index)), Facets: group.Facets, Index: index}
	group.Task.Read(group, provider.Reply{Text: text})[0].Fill(&s)
	f.Cells[group] = append(f.Cells[group], s)
	return s.ID
}

// Scope is a request with no choices.
func (f *Fixture) Scope() audit.Scope { return audit.Scope{Ctx: f.t.Context(), Data: f.Data} }

// View starts such a request.
func (f *Fixture) View() *cells.View { return f.Grid.View(f.Scope()) }

// Table computes a table.
func (f *Fixture) Table(name string) *table.Table { return must.Get(f.Results.Table(f.Scope(), name)) }

// Figure draws a pane.
func (f *Fixture) Figure(request figure.Request) *figure.Figure {
	return must.Get(f.Results.Figure(f.Scope(), request))
}

// Row returns the first row of a table that has the given texts in the given columns.
func (f *Fixture) Row(t *table.Table, columnsAndTexts ...string) func(column string) table.Value {
	f.t.Helper()
	return expect.Row(f.t, t, columnsAndTexts...)
}

// Findings are worded and ranked.
func (f *Fixture) Findings() []figure.Finding {
	return analysis.Rank(must.Get(f.Results.Findings(f.Scope())), f.Grid.AllModels)
}

// Summary chooses among the findings.
func (f *Fixture) Summary() []figure.Finding { return must.Get(f.Results.Summary(f.Scope())) }

// Texts gives each finding a line.
func Texts(findings []figure.Finding) string {
	var lines strings.Builder
	for _, finding := range findings {
		lines.WriteString(finding.Text + "\n")
	}
	return lines.String()
}

// Want checks that some findings say each of some things.
func (f *Fixture) Want(findings []figure.Finding, parts ...string) {
	f.t.Helper()
	expect.Phrases(f.t, Texts(findings), parts...)
}

// Opens counts the samples that a filter opens, among those with some IDs if any are given.
func (f *Fixture) Opens(filter sample.Facets, ids []sample.ID) (n int) {
	for group := range f.Cells {
		if !group.Facets.Match(filter) {
			continue
		}
		samples := f.Cells[group]
		if filter.NeedsReadings() {
			samples = must.Get(f.Read(f.t.Context(), group))
		}
		for i := range samples {
			if samples[i].Has(filter) && (ids == nil || slices.Contains(ids, samples[i].ID)) {
				n++
			}
		}
	}
	return n
}
