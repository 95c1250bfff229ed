package run_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var soak = flag.Int("soak", 120, "samples to get from a failing server; the full check is 100000")

// failAThird fails 30% of requests, in six ways.
func failAThird() fakemodel.Interceptor {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(3, 4))
	return func(w http.ResponseWriter, call fakemodel.Call) bool {
		mu.Lock()
		way := random.IntN(20)
		mu.Unlock()
		switch way {
		case 0:
			w.Header().Set("Retry-After-Ms", "20")
			fakemodel.Fail(w, http.StatusTooManyRequests, "rate_limit_exceeded", "slow down")
		case 1:
			fakemodel.Fail(w, http.StatusServiceUnavailable, "server_error", "try later")
		case 2:
			fakemodel.Fail(w, http.StatusOK, "502", "an error in a 200")
		case 3:
			_, _ = io.WriteString(w, `{"choices":[{"mess`)
		case 4:
			panic(http.ErrAbortHandler)
		case 5:
			<-call.Request.Context().Done()
		default:
			return false
		}
		return true
	}
}

func liveHeap() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / 1e6
}

func TestAFailingServerStillGivesAWholeStudy(t *testing.T) {
	const large = 10_000
	r := enginetest.NewRig(t, (*soak+enginetest.RigCells-1)/enginetest.RigCells)
	if *soak < large {
		t.Parallel()
	} else {
		r.Study.Grid = study.Grid{}
		r.Study.Samples = (*soak + 29) / 30
	}
	r.Limit(study.Endpoint{Concurrency: 256, Timeout: 0.5})
	r.Server.Intercept(failAThird())
	running := r.Start(engine.RunOptions{})
	var heaps []float64
	for tenth := 1; tenth < 10 && *soak >= large; tenth++ {
		r.Await(running, func(p run.Progress) bool { return p.Done >= *soak*tenth/10 })
		heaps = append(heaps, liveHeap())
	}
	got := r.End(running, nil)
	t.Logf("%d samples and %d retries in %v; live MB at each tenth: %.0f", got.Done, got.Retries, got.Elapsed, heaps)
	tally := r.Tally()
	if tally.OK != tally.Planned || tally.OK < *soak ||
		got.Embedders[0].Done != tally.OK*enginetest.RigTexts || got.Retries < *soak/5 {
		t.Errorf("got %+v with %d vectors after %d retries", tally, got.Embedders[0].Done, got.Retries)
	}
	r.CheckStore()
}

// BenchmarkRunRate gives the share of the ideal rate reached with 200 ms replies and 256 in
// flight, over HTTP, with every reply synced to disk and embedded. The target is 90%.
func BenchmarkRunRate(b *testing.B) {
	const inFlight, delay, samples = 256, 200 * time.Millisecond, 512
	for range b.N {
		r := enginetest.NewRig(b, samples)
		r.Study.Grid = study.Grid{}
		r.Limit(study.Endpoint{Concurrency: inFlight})
		r.OnPrompt(func(http.ResponseWriter, fakemodel.Call) bool {
			time.Sleep(delay)
			return false
		})
		running := r.Start(engine.RunOptions{})
		r.Await(running, func(p run.Progress) bool { return p.Done == 30*samples })
		asked := running.Progress().Elapsed
		ideal := 30 * samples / inFlight * delay
		b.ReportMetric(100*float64(ideal)/float64(asked), "%-of-ideal")
		b.ReportMetric(100*float64(ideal)/float64(r.End(running, nil).Elapsed), "%-with-last-vectors")
	}
}

// BenchmarkNewSamples times 3,000 new samples of a new model in stores that hold more and more.
func BenchmarkNewSamples(b *testing.B) {
	for _, stored := range []int{0, 4000} {
		b.Run(fmt.Sprint("stored=", 30*stored), func(b *testing.B) {
			r := enginetest.NewRig(b, 0)
			r.Study.Grid = study.Grid{}
			ask := func(name string, samples int) {
				r.Study.Name = name
				r.Study.Models = []string{"fake:" + name}
				r.Study.Samples = samples
				r.End(r.Start(engine.RunOptions{
					Generators: map[string]provider.Generator{"fake:" + name: unhurried{}},
					Embedders:  map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
				}), nil)
			}
			if stored > 0 {
				ask("old", stored)
			}
			n := 0
			for b.Loop() {
				n++
				ask(fmt.Sprint("new", n), 100)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(3000*n), "µs/sample")
		})
	}
}

// unhurried takes a moment over each reply, so that requests overlap as they do on a server.
type unhurried struct{}

func (unhurried) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	time.Sleep(time.Millisecond)
	return fakemodel.Func(fakemodel.Metaphor).Generate(ctx, request)
}
