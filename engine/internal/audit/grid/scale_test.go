package grid

import (
	"context"
	"fmt"
	"hash/maphash"
	"runtime"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// million is 200 concepts × 50 cultures × 100 samples in 384 dimensions. Like a store, it makes
// new copies of what it is asked for.
type million struct {
	*fixture
	texts   []string
	vectors [][]float32
	seed    maphash.Seed
}

func newMillion(b *testing.B) *million {
	b.Helper()
	s := &study.Study{Models: []string{"test:m"}, Embedder: "test:e", Samples: 100}
	for i := range 200 {
		s.Concepts = append(s.Concepts, fmt.Sprint("concept ", i))
	}
	for i := range 49 {
		s.Cultures = append(s.Cultures, fmt.Sprint("culture ", i))
	}
	m, rng := &million{fixture: prepared(b, s), seed: maphash.MakeSeed()}, stats.RNG(1)
	const resultsInAStore = 96 << 20
	m.memory = audit.NewMemory(resultsInAStore)
	centre := around(make([]float32, 384), 1)(rng)
	for range 4096 {
		m.texts = append(m.texts, idiom{names: japanNames, imagery: riverWords}.metaphor(rng, "It"))
		m.vectors = append(m.vectors, around(centre, 0.7)(rng))
	}
	return m
}

func (m *million) Stamp(...*audit.Group) audit.Stamp { return 1 }

func (m *million) Samples(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	samples, first := make([]sample.Sample, group.Count), int(maphash.String(m.seed, group.Prompt)>>32)
	for i := range samples {
		samples[i] = sample.Sample{Facets: group.Facets, Index: i, Status: sample.OK, Text: m.texts[(first+i)%len(m.texts)]}
	}
	return samples, ctx.Err()
}

func (m *million) Vectors(_ context.Context, _ string, _ *audit.Group, texts []string) ([]audit.Vector, error) {
	vectors := make([]audit.Vector, len(texts))
	for i, text := range texts {
		vectors[i].Values = slices.Clone(m.vectors[maphash.String(m.seed, text)%uint64(len(m.vectors))])
	}
	return vectors, nil
}

func (m *million) SampleVectors(ctx context.Context, embedder string, group *audit.Group, samples []sample.Sample) ([]audit.Vector, error) {
	return m.Vectors(ctx, embedder, group, readTexts(samples))
}

// BenchmarkPanesOfAMillion times the panes that the overview does without, each from nothing.
func BenchmarkPanesOfAMillion(b *testing.B) {
	for _, pane := range []string{nearestPane, translationPane, geometryPane, differencesPane} {
		b.Run(pane, func(b *testing.B) {
			for b.Loop() {
				m := newMillion(b)
				must(m.Figure(m.scope(), figure.Request{Pane: pane}))
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys)/1e6, "heap-MB")
		})
	}
}
