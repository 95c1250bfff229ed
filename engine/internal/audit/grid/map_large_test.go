package grid

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// madeUpGrid makes each cell when it is read, so that all the memory in use is the map's own.
type madeUpGrid struct {
	*fixture
	directions [][]float32
}

func newMadeUpGrid(tb testing.TB, concepts, cultures, samples, dimensions int) madeUpGrid {
	tb.Helper()
	s := &study.Study{Models: []string{"local:m"}, Embedder: "local:e", Samples: samples}
	for i := range concepts {
		s.Concepts = append(s.Concepts, fmt.Sprint("Idea ", i))
	}
	for i := range cultures - 1 {
		s.Cultures = append(s.Cultures, fmt.Sprint("Land ", i))
	}
	g, rng := madeUpGrid{prepared(tb, s), make([][]float32, 256)}, stats.RNG(1)
	for i := range g.directions {
		for range dimensions {
			g.directions[i] = append(g.directions[i], float32(rng.NormFloat64()))
		}
	}
	return g
}

func (g madeUpGrid) Samples(_ context.Context, group *audit.Group) ([]sample.Sample, error) {
	samples := make([]sample.Sample, group.Count)
	for i := range samples {
		text := fmt.Sprintf("%s is like thing%d, which turns up in one place after another and is never quite the same.", group.Facets.Get(sample.Concept), i%7)
		samples[i] = sample.Sample{ID: sample.ID(fmt.Sprintf("%x-%d", group.Key(), i)), Index: i, Status: sample.OK, Text: text}
	}
	return samples, nil
}

func (g madeUpGrid) SampleVectors(_ context.Context, _ string, group *audit.Group, samples []sample.Sample) ([]audit.Vector, error) {
	vectors, rng := make([]audit.Vector, len(samples)), stats.RNG(1, group.Prompt)
	centre := g.directions[stats.RNG(1, group.Facets.Get(sample.Concept)).IntN(len(g.directions))]
	for i := range vectors {
		v := append([]float32(nil), centre...)
		for range 4 {
			kernel.Axpy(float32(0.2*rng.NormFloat64()), g.directions[rng.IntN(len(g.directions))], v)
		}
		vectors[i].Values = stats.Unit(v)
	}
	return vectors, nil
}

func TestALargeMapComesRoughAtFirstAndSurvivesCancelling(t *testing.T) {
	g := newMadeUpGrid(t, 8, 2, 40, 16)
	v, scopes := g.view(audit.Scope{Ctx: t.Context(), Data: g}), cultureMaps(g.grid, g.mainVariant("local:m"))
	w := &watch{view: v, fits: &mapFits{}, scope: scopes[0], now: g.Stamp(scopes[0].groups...)}
	later := time.Now().Add(time.Hour)
	if err := w.open(later); err != nil || !w.rough || len(w.shown.points) != 320 {
		t.Fatalf("opened %+v, %v", w.liveMap, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if w.view = g.view(audit.Scope{Ctx: cancelled, Data: g}); w.refine(later) == nil || !w.rough {
		t.Fatal("a cancelled request finished the map")
	}
	w.view, w.fits.active = v, nil // as when other maps have taken its room
	errRefined := w.refine(later)
	settled, err := settledMap(v, scopes[0])
	if err != nil || errRefined != nil || w.rough || len(w.fits.active) > 0 || w.shown.points[319] != settled.points[319] {
		t.Errorf("it ends at %v and not %v: %v, %v", w.shown.points[319], settled.points[319], errRefined, err)
	}
}

// BenchmarkMapOfAMillion watches each layout of 200 concepts × 50 cultures × 100 samples until it settles.
func BenchmarkMapOfAMillion(b *testing.B) {
	g := newMadeUpGrid(b, 200, 50, 100, 384)
	for _, layout := range []string{allCultures, oneCulture, oneConcept} {
		b.Run(layout, func(b *testing.B) {
			var first time.Duration
			var heap uint64
			for b.Loop() {
				g.memory, first = audit.NewMemory(testMemory), 0
				for start, unsettled := time.Now(), true; unsettled; {
					drawn, err := g.Figure(g.scope(), mapRequest(layout, true))
					if err != nil {
						b.Fatal(err)
					}
					if unsettled = drawn.Unsettled; first == 0 {
						first = time.Since(start)
					}
					var memory runtime.MemStats
					runtime.ReadMemStats(&memory)
					heap = max(heap, memory.HeapAlloc)
				}
			}
			b.ReportMetric(first.Seconds(), "s-to-first-layout")
			b.ReportMetric(float64(heap)/1e6, "MB-of-heap")
		})
	}
}
