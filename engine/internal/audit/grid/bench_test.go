package grid

import (
	"flag"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

var gridFile = flag.String("grid", oracleGrid, "a JSON Lines grid with vectors, for the benchmarks")

// BenchmarkDefaultism times the whole defaultism table, both tests, at 9,999 shuffles.
func BenchmarkDefaultism(b *testing.B) {
	f := parts.Imported(b, study.Study{Shuffles: 9999}, readReplies(b, *gridFile))
	for b.Loop() {
		f.Forget()
		f.Table("defaultism")
	}
}

// BenchmarkImagesAndWords should take under 5 s for 100,000 metaphors on two cores, and grow linearly.
func BenchmarkImagesAndWords(b *testing.B) {
	actual := readReplies(b, largerModel)
	for _, n := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			replies := make([]gridtest.Reply, n)
			for i := range replies {
				const inARound = 3000 // so that a cell has a hundred
				r := actual[i%len(actual)]
				concept := fmt.Sprint(r.Concept, " ", i/inARound)
				r.Concept, r.Text = concept, strings.Replace(r.Text, r.Concept, concept, 1)
				replies[i] = r
			}
			f := parts.Imported(b, study.Study{}, replies)
			for b.Loop() {
				f.Forget()
				for _, name := range []string{"verdicts", "emblems", "shared_images", "words"} {
					f.Table(name)
				}
			}
		})
	}
}

// BenchmarkPanesOfAMillion times the panes that the overview does without, each from nothing.
func BenchmarkPanesOfAMillion(b *testing.B) {
	m := parts.MadeUp(b, 200, 50, 100, 384)
	for _, pane := range []string{distance.NearestPane, distance.GeometryPane, distance.DifferencesPane} {
		b.Run(pane, func(b *testing.B) {
			for b.Loop() {
				m.Forget()
				must.Get(m.Results.Figure(m.Scope(), figure.Request{Pane: pane}))
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys)/1e6, "heap-MB")
		})
	}
}
