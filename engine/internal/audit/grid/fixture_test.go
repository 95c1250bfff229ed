package grid

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	oracleGrid = "../../../../testdata/oracles/grid.jsonl"
	testMemory = 64 << 20
)

// fixture is a grid with its data in memory.
type fixture struct {
	*grid
	*analysis.Set[*view]
	t       testing.TB
	memory  *audit.Memory
	samples map[*audit.Group][]sample.Sample
	given   map[sample.ID][]float32
	// embed stands for the study's embedders, unless its vectors are given.
	embed func(embedder, text string) []float32
	reads *atomic.Int64
	// hasImages is set when the samples come with theirs.
	hasImages bool
}

// reply is an imported row.
type reply struct {
	Model, Concept, Culture, Text string
	Embedding                     []float32
}

func prepared(t testing.TB, s *study.Study) *fixture {
	t.Helper()
	if s.Shuffles == 0 {
		s.Shuffles = 999
	}
	if _, _, err := Kind.Prepare(s, nil); err != nil {
		t.Fatal(err)
	}
	g, err := newGrid(s)
	if err != nil {
		t.Fatal(err)
	}
	return &fixture{
		grid: g, Set: g.results(), t: t, reads: &atomic.Int64{}, memory: audit.NewMemory(testMemory),
		samples: map[*audit.Group][]sample.Sample{}, given: map[sample.ID][]float32{},
	}
}

// imported makes a study of replies, whose vectors are given unless the study names an embedder.
func imported(t testing.TB, s study.Study, replies []reply) *fixture {
	t.Helper()
	if s.Embedder == "" {
		s.Embedder = study.GivenVectors
	}
	seen := map[study.ImportedCell]bool{}
	for _, r := range replies {
		if c := (study.ImportedCell{Source: "test", Model: r.Model, Concept: r.Concept, Culture: r.Culture}); !seen[c] {
			s.Imported, seen[c] = append(s.Imported, c), true
		}
	}
	f := prepared(t, &s)
	for _, r := range replies {
		f.given[f.add(f.group(f.mainVariant(r.Model), r.Concept, r.Culture), r.Text)] = stats.Unit(r.Embedding)
	}
	return f
}

func importFile(t testing.TB, path string) *fixture {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var replies []reply
	for line := range bytes.Lines(content) {
		var r reply
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		replies = append(replies, r)
	}
	return imported(t, study.Study{Shuffles: 9999}, replies)
}

func (f *fixture) add(group *audit.Group, text string) sample.ID {
	reading, index := group.Task.Read(group, provider.Reply{Text: text})[0], len(f.samples[group])
	id := sample.ID(fmt.Sprintf("%x-%d", group.Key(), index))
	f.samples[group] = append(f.samples[group], sample.Sample{ID: id, Facets: group.Facets, Index: index})
	reading.Fill(&f.samples[group][index])
	return id
}

func (f *fixture) table(name string) *table.Table {
	f.t.Helper()
	t, err := f.Table(f.scope(), name)
	if err != nil {
		f.t.Fatal(err)
	}
	return t
}

func (f *fixture) figure(request figure.Request) *figure.Figure {
	f.t.Helper()
	drawn, err := f.Figure(f.scope(), request)
	if err != nil {
		f.t.Fatal(err)
	}
	return drawn
}

// find returns the first row that has the given texts in the given columns.
func (f *fixture) find(t *table.Table, columnsAndTexts ...string) func(column string) table.Value {
	f.t.Helper()
	for row := range t.Rows {
		matches := true
		for _, wanted := range sample.Where(columnsAndTexts...) {
			matches = matches && t.Get(row, wanted.Name).Text == wanted.Value
		}
		if matches {
			return func(column string) table.Value { return t.Get(row, column) }
		}
	}
	f.t.Fatalf("%s has no row with %v", t.Name, columnsAndTexts)
	return nil
}

func (f *fixture) Groups() []*audit.Group { return f.layout().groups }
func (f *fixture) Memory() *audit.Memory  { return f.memory }

func (f *fixture) Samples(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	f.reads.Add(1)
	return f.samples[group], ctx.Err()
}

func (f *fixture) Vectors(_ context.Context, embedder string, _ *audit.Group, texts []string) ([]audit.Vector, error) {
	vectors := make([]audit.Vector, len(texts))
	for i, text := range texts {
		if f.embed != nil {
			vectors[i].Values = f.embed(embedder, text)
		}
	}
	return vectors, nil
}

func (f *fixture) SampleVectors(_ context.Context, embedder string, _ *audit.Group, samples []sample.Sample) ([]audit.Vector, error) {
	vectors := make([]audit.Vector, len(samples))
	for i := range samples {
		if vectors[i].Values = f.given[samples[i].ID]; f.embed != nil {
			vectors[i].Values = f.embed(embedder, samples[i].Text)
		}
	}
	return vectors, nil
}

func (f *fixture) Stamp(groups ...*audit.Group) (stamp audit.Stamp) {
	for _, group := range groups {
		stamp += audit.Stamp(len(f.samples[group]))
	}
	return stamp
}

func (f *fixture) scope() audit.Scope { return audit.Scope{Ctx: f.t.Context(), Data: f} }

func (f *fixture) ranked() []figure.Finding {
	return analysis.Rank(must(f.Findings(f.scope())), f.models)
}

func (*fixture) Marked(*audit.Group) bool { return false }

func (*fixture) Codebook() *codebook.Book            { return nil }
func (*fixture) Glosses() *codebook.Book             { return nil }
func (*fixture) Readers(*audit.Group) []*audit.Group { return nil }

func (f *fixture) Read(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	samples, err := f.Samples(ctx, group)
	if f.hasImages {
		return samples, err
	}
	samples = slices.Clone(samples)
	return samples, cmp.Or(err, findImages(ctx, f, group, samples))
}
