//go:build linux || darwin

package tui

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/sys/unix"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/provider"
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

func threadTime(b *testing.B) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return time.Duration(now.Nano())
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
// Tea's renderer makes them. Keys come 30 a second, as when one is held down, and background work
// goes on meanwhile. Run it with -benchtime 100x, and read ms/key; cpu-ms/key is the part that other
// programs cannot stretch. The run gives 50 replies a second.
func BenchmarkKeyToFrame(b *testing.B) {
	for _, s := range []*study.Study{gridOf(5, 6, 20), gridOf(50, 20, 100), gridOf(200, 50, 100)} {
		b.Run(fmt.Sprint(len(s.Concepts)*(len(s.Cultures)+1)*s.Samples), func(b *testing.B) {
			e := filled(b, s, fakemodel.Metaphor)
			still := drive(b, e, Options{}, 200, 60)
			benchmarkScreens(b, "", still)
			still.cancel()
			s.Samples *= 10
			run := startInProcess(b, e, s, steadyModel{time.NewTicker(time.Second / 50)})
			benchmarkScreens(b, " in a run", drive(b, e, Options{Run: run}, 200, 60))
			if run.Progress().Phase != engine.Asking {
				b.Error("the run ended before the benchmark")
			}
		})
	}
}

func benchmarkScreens(b *testing.B, suffix string, d *direct) {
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
	for _, screen := range []struct{ name, opening, keys string }{
		{"overview", "1", "jljlkhkh"}, {"map", "2+", "ll+jL-hk"}, {"review", "4", "jjjjjjjk"},
	} {
		for _, key := range screen.opening {
			d.send(tea.KeyPressMsg{Code: key, Text: string(key)})
			pass(time.Second)
		}
		b.Run(screen.name+suffix, func(b *testing.B) {
			var times []time.Duration
			var total, own time.Duration
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			for b.Loop() {
				key, start := rune(screen.keys[len(times)%len(screen.keys)]), time.Now()
				own -= threadTime(b)
				d.send(tea.KeyPressMsg{Code: key, Text: string(key)})
				cells.Clear()
				uv.NewStyledString(d.View().Content).Draw(cells, cells.Bounds())
				renderer.Render(cells.RenderBuffer)
				if err := renderer.Flush(); err != nil {
					b.Fatal(err)
				}
				own += threadTime(b)
				times = append(times, time.Since(start))
				total += times[len(times)-1]
				pass(time.Second / 30)
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()*1e3/float64(len(times)), "ms/key")
			b.ReportMetric(own.Seconds()*1e3/float64(len(times)), "cpu-ms/key")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1e3, "p95-ms/key")
		})
	}
}
