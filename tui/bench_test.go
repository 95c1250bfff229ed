package tui

import (
	"context"
	"fmt"
	"io"
	"runtime/trace"
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// steadyModel gives a reply at each tick.
type steadyModel struct{ *time.Ticker }

func (m steadyModel) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	select {
	case <-m.C:
	case <-ctx.Done():
	}
	return fakemodel.Func(fakemodel.Metaphor).Generate(ctx, request)
}

func gridOf(concepts, cultures, samples int) *study.Study {
	s := smallGrid(nil)
	s.Concepts, s.Cultures, s.Samples = nil, []string{s.Reference}, samples
	s.Stem = "Life is like"
	for i := range concepts {
		s.Concepts = append(s.Concepts, fmt.Sprint("Idea ", i))
	}
	for i := range cultures - 2 {
		s.Cultures = append(s.Cultures, fmt.Sprint("Land ", i))
	}
	return s
}

// BenchmarkKeyToFrame times a key from Update to the bytes that change a 200×60 terminal, as Bubble
// Tea's renderer makes them. From-due adds the wait before Update: for a core, and for a frame under way.
// Keys come ten at a time, by turns typed and held down, while a first visit's numbers are computed.
// The run gives 50 replies a second. Run it with -benchtime 100x; with -trace, each key is a region.
func BenchmarkKeyToFrame(b *testing.B) {
	for _, s := range []*study.Study{gridOf(5, 6, 20), gridOf(50, 20, 100), gridOf(200, 50, 100)} {
		b.Run(fmt.Sprint(len(s.Concepts)*(len(s.Cultures)+1)*s.Samples), func(b *testing.B) {
			e := filled(b, s, fakemodel.Metaphor)
			b.Run("browsing", func(b *testing.B) { benchmarkScreens(b, drive(b, e, Options{}, 200, 60), gridScreens) })
			b.Run("in a run", func(b *testing.B) {
				s.Samples *= 10
				running := startInProcess(b, e, s, steadyModel{time.NewTicker(time.Second / 50)})
				benchmarkScreens(b, drive(b, e, Options{Run: running}, 200, 60), gridScreens)
				if running.Progress().Phase != run.Asking {
					b.Error("the run ended before the benchmark")
				}
			})
		})
	}
}

// screenKeys is a screen, the keys that open it, and those that are timed on it.
type screenKeys struct{ name, opening, keys string }

var gridScreens = []screenKeys{
	{"overview", "1", "jljlkhkh"}, {"map", "2+", "ll+jL-hk"}, {"review", "4", "jjjjjjjk"}, {"pane", "1nf", "jljlkhkh"},
}

func benchmarkScreens(b *testing.B, d *direct, screens []screenKeys) {
	cells := uv.NewScreenBuffer(d.width, d.height)
	renderer := uv.NewTerminalRenderer(io.Discard, []string{"TERM=xterm-256color"})
	renderer.SetColorProfile(colorprofile.TrueColor)
	renderer.SetFullscreen(true)
	pass := func(span time.Duration) {
		for end := time.After(span); ; {
			select {
			case msg := <-d.results:
				d.send(msg)
			case <-end:
				return
			}
		}
	}
	for d.screens == nil {
		pass(time.Millisecond)
	}
	var allDrawn, allWaited []time.Duration
	for _, screen := range screens {
		for _, key := range screen.opening {
			d.send(tea.KeyPressMsg{Code: key, Text: string(key)})
			pass(time.Second)
		}
		b.Run(screen.name, func(b *testing.B) {
			var drawn, waited []time.Duration
			for b.Loop() {
				interval := []time.Duration{time.Second / 8, time.Second / 30}[len(drawn)/10%2]
				key := rune(screen.keys[len(drawn)%len(screen.keys)])
				due := time.Now().Add(interval)
				pass(interval)
				start := time.Now()
				region := trace.StartRegion(b.Context(), "key")
				d.send(tea.KeyPressMsg{Code: key, Text: string(key)})
				cells.Clear()
				uv.NewStyledString(d.View().Content).Draw(cells, cells.Bounds())
				renderer.Render(cells.RenderBuffer)
				if err := renderer.Flush(); err != nil {
					b.Fatal(err)
				}
				region.End()
				drawn, waited = append(drawn, time.Since(start)), append(waited, time.Since(due))
			}
			reportTimes(b, drawn, waited)
			allDrawn, allWaited = append(allDrawn, drawn...), append(allWaited, waited...)
		})
	}
	if allDrawn != nil {
		b.Run("all", func(b *testing.B) { reportTimes(b, allDrawn, allWaited) })
	}
}

func reportTimes(b *testing.B, drawn, waited []time.Duration) {
	percentile := func(times []time.Duration, percent int) float64 {
		return slices.Sorted(slices.Values(times))[len(times)*percent/100].Seconds() * 1e3
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(drawn, 50), "median-ms")
	b.ReportMetric(percentile(drawn, 95), "p95-ms")
	b.ReportMetric(percentile(waited, 95), "p95-from-due-ms")
}
