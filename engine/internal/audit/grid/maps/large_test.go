package maps

import (
	"cmp"
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestALargeMapComesRoughAtFirstAndSurvivesCancelling(t *testing.T) {
	g := parts.MadeUp(t, 8, 2, 40, 16)
	v := g.Grid.View(g.Scope())
	first := scopesOf(v, analysis.OfModel("local:m"))[0]
	w := &watch{view: v, fits: &mapFits{}, scope: first, now: g.Stamp(first.groups...)}
	later := time.Now().Add(time.Hour)
	if err := w.open(later); err != nil || !w.rough || len(w.shown.points) != 320 {
		t.Fatalf("opened %+v, %v", w.liveMap, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	w.view = g.Grid.View(audit.Scope{Ctx: cancelled, Data: g})
	if w.refine(later) == nil || !w.rough {
		t.Fatal("a cancelled request finished the map")
	}
	w.view, w.fits.active = v, nil // as when other maps have taken its room
	if err := w.refine(later); err != nil {
		t.Fatal(err)
	}
	settled := must.Get(settledMap(v, first))
	if w.rough || len(w.fits.active) > 0 || w.shown.points[319] != settled.points[319] {
		t.Errorf("it ends at %v and not %v", w.shown.points[319], settled.points[319])
	}
}

// BenchmarkMapOfAMillion watches each layout of 200 concepts × 50 cultures × 100 samples until it settles.
func BenchmarkMapOfAMillion(b *testing.B) {
	g := parts.MadeUp(b, 200, 50, 100, 384)
	for _, layout := range []string{AllCultures, oneCulture, OneConcept} {
		b.Run(layout, func(b *testing.B) {
			var first time.Duration
			var heap uint64
			for b.Loop() {
				g.Forget()
				first = 0
				for start, unsettled := time.Now(), true; unsettled; {
					unsettled = must.Get(g.Results.Figure(g.Scope(), mapRequest(layout, true))).Unsettled
					first = cmp.Or(first, time.Since(start))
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
