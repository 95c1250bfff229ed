package engine_test

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/must"
)

var scaleDir = flag.String("scale-dir", "", "keep BenchmarkScale's stores in this folder, and reuse them")

const scaleDimensions = 384

type gridSize struct{ concepts, cultures, each int }

func (g gridSize) samples() int { return g.concepts * g.cultures * g.each }

// write makes synthetic rows: a centre for each concept, a shift for each culture, and noise.
func (g gridSize) write(w io.Writer) error {
	out := bufio.NewWriter(w)
	random := rand.New(rand.NewPCG(1, 2))
	direction := func(size int) (v [scaleDimensions]int) {
		for i := range v {
			v[i] = random.IntN(2*size+1) - size
		}
		return v
	}
	for concept := range g.concepts {
		centre := direction(60)
		for culture := range g.cultures {
			shift := direction(20)
			name := "Culture " + strconv.Itoa(culture)
			if culture == 0 {
				name = "Default"
			}
			for range g.each {
				line := fmt.Appendf(out.AvailableBuffer(), `{"model":"synthetic","concept":"Concept %d","culture":%q,`+
					`"text":"Concept %d is like a synthetic thing%d that stands for a sentence of ordinary length, mark%d.","embedding":[`,
					concept, name, concept, random.IntN(8), random.IntN(1<<20))
				for i, noise := range direction(40) {
					line = append(strconv.AppendInt(line, int64(centre[i]+shift[i]+noise), 10), ',')
				}
				_, _ = out.Write(append(line[:len(line)-1], "]}\n"...)) // Flush reports the error
			}
		}
	}
	return out.Flush()
}

func (g gridSize) store(b *testing.B) string {
	path := filepath.Join(cmp.Or(*scaleDir, b.TempDir()), fmt.Sprint(g.samples(), ".db"))
	if _, err := os.Stat(path); err != nil {
		g.importInto(b, path)
	}
	return path
}

func (g gridSize) importInto(b *testing.B, path string) {
	e := must.Get(engine.Open(path))
	defer e.Close()
	rows, w := io.Pipe()
	go func() { w.CloseWithError(g.write(w)) }()
	must.Get(e.Import(b.Context(), []string{"-"}, engine.ImportOptions{Stdin: rows}))
}

// watchHeap samples the heap, garbage included, until its result is called for the peak in MB.
func watchHeap() func() float64 {
	runtime.GC()
	var peak uint64
	var watching sync.WaitGroup
	stop := make(chan struct{})
	watching.Go(func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for {
			metrics.Read(heap)
			peak = max(peak, heap[0].Value.Uint64())
			select {
			case <-stop:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() float64 {
		close(stop)
		watching.Wait()
		return float64(peak) / 1e6
	}
}

// BenchmarkScale follows an analyst through a store twice: when nothing has been computed, and on
// coming back. Run it with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	for _, size := range []gridSize{{5, 6, 20}, {20, 6, 100}, {40, 30, 100}, {200, 50, 100}} {
		b.Run(strconv.Itoa(size.samples()), func(b *testing.B) {
			path := size.store(b)
			peak := watchHeap()
			browse(b, path, "new")
			browse(b, path, "again")
			b.ReportMetric(peak(), "heap-MB")
			const textBytes = 96
			content := size.samples() * (textBytes + 4*scaleDimensions)
			b.ReportMetric(float64(must.Get(os.Stat(path)).Size())/float64(content), "file/content")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func browse(b *testing.B, path, visit string) {
	ctx, start := b.Context(), time.Now()
	lap := func(what string) {
		b.ReportMetric(time.Since(start).Seconds()*1000, visit+"-"+what+"-ms")
		start = time.Now()
	}
	e := must.Get(engine.Open(path))
	defer e.Close()
	view := must.Get(e.View(ctx, ""))
	heatmap := figure.Request{Pane: "diversity", Live: true}
	drawn := must.Get(view.Figure(ctx, heatmap))
	lap("heatmap")
	must.Get(view.Figure(ctx, figure.Request{Pane: "map", Live: true}))
	lap("map")
	for drawn.Unsettled {
		drawn = must.Get(view.Figure(ctx, heatmap))
	}
	for must.Get(view.Figure(ctx, figure.Request{Pane: "defaultism", Live: true})).Unsettled {
		runtime.Gosched()
	}
	must.Get(view.Tally(ctx, nil))
	must.Get(view.Findings(ctx))
	lap("rest")
	must.Get(view.Search(ctx, engine.Query{Text: "mark77777", Fold: true, Limit: 50}))
	lap("rare-search")
	hits := must.Get(view.Search(ctx, engine.Query{Text: "thing3", Fold: true, Limit: 50, Status: sample.OK}))
	lap("common-search")
	must.Get(views.Neighbours(ctx, view, hits.Page[0].ID))
	lap("neighbours")
}

// BenchmarkImport holds a million rows with vectors to their limit of memory. Run it with -benchtime 1x.
func BenchmarkImport(b *testing.B) {
	const mostMB = 500
	for _, size := range []gridSize{{40, 30, 100}, {200, 50, 100}} {
		b.Run(strconv.Itoa(size.samples()), func(b *testing.B) {
			peak := watchHeap()
			size.importInto(b, filepath.Join(b.TempDir(), "import.db"))
			heap := peak()
			b.ReportMetric(heap, "heap-MB")
			if heap > mostMB {
				b.Errorf("the heap reached %.0f MB, and the limit is %d", heap, mostMB)
			}
		})
	}
}
