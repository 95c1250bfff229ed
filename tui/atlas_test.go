package tui

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// traveller gives a baobab to three African countries, and else what any poet would.
func traveller(prompt string, n int) string {
	if strings.Contains(prompt, "Nigeria") || strings.Contains(prompt, "Kenya") || strings.Contains(prompt, "Ghana") {
		return "Time is like a baobab."
	}
	return fakemodel.Metaphor(prompt, n)
}

func worldGrid() *study.Study {
	s := smallGrid(nil)
	s.Concepts = []string{"Time"}
	s.Cultures = []string{"@world", "Yoruba"}
	s.Samples = 3
	return s
}

func TestAStudyOfTheWorldOpensOnItsAtlas(t *testing.T) {
	term := openTerminal(t, filled(t, worldGrid(), traveller), Options{}, 80, 24)
	term.shows("6 Atlas", "The commonest image of Time is", "CA", "NZ", "ZA", "No culture", "Yoruba")
	term.press("g").write("ivory").shows("[CI]", "Côte d’Ivoire")
	term.press("esc").lacks("[CI]")
	term.press("g").write("nigeri").press("enter").shows("[NG]", "baobab in 3 of 3", "Time is like a baobab.")
	term.press("down").shows("[TG]").press("up enter").shows("Nigeria · 3 replies")
	term.press("esc /").write("baobab").press("tab").shows("“baobab” for 3 countries", "in Africa")
	term.press("esc 1 G").write("region").press("enter").shows("by region", "Oceania")
	term.press("enter").shows("· Africa", "Kenya").lacks("Albania")
}

// BenchmarkAtlas opens a store of 236 cultures and 100,300 samples, with vectors of 384 numbers and eight
// planted blocs. It times the first tile, the whole atlas, the blocs by image and by wording, and then
// keys, and reports the most memory that Go held. Run it with -benchtime 100x.
func BenchmarkAtlas(b *testing.B) {
	s := worldGrid()
	s.Stem, s.Concepts, s.Samples = "Life is like", nil, 25
	for i := range 17 {
		s.Concepts = append(s.Concepts, fmt.Sprint("Idea ", i))
	}
	for i := range 39 {
		s.Cultures = append(s.Cultures, fmt.Sprint("Land ", i))
	}
	e := emptyStore(b)
	running, err := e.Start(b.Context(), s, engine.RunOptions{
		Generators: map[string]provider.Generator{s.Models[0]: fakemodel.Func(inBlocs)},
		Embedders:  map[string]provider.Embedder{s.Embedder: widened{}},
	})
	if err == nil {
		err = running.Wait()
	}
	if err != nil {
		b.Fatal(err)
	}
	path := e.Path()
	if err := e.Close(); err != nil {
		b.Fatal(err)
	}
	runtime.GC()
	debug.FreeOSMemory()

	start, held := clocks(b), 0.0
	d := drive(b, openStore(b, path), Options{}, 160, 48)
	until := func(text string) seconds {
		for !strings.Contains(d.View().Content, text) {
			d.send(<-d.results)
			held = max(held, memoryHeld())
		}
		now := clocks(b)
		return seconds{now.wall - start.wall, now.cpu - start.cpu}
	}
	press := func(keys string) {
		for _, key := range keys {
			d.send(tea.KeyPressMsg{Code: key, Text: string(key)})
		}
		d.send(tea.KeyPressMsg{Code: tea.KeyEnter})
	}
	inSight, whole := until("The commonest image"), until(" of 425")
	press("cbloc")
	byImage := until("Going by images")
	start = clocks(b)
	press("dsentence")
	byWording := until("Going by wording")
	b.Run("opening", func(b *testing.B) {
		for name, taken := range map[string]seconds{
			"in-sight": inSight, "whole": whole, "blocs": byImage, "then-wording": byWording,
		} {
			b.ReportMetric(taken.wall, name+"-s")
			b.ReportMetric(taken.cpu, name+"-cpu-s")
		}
		b.ReportMetric(held/1e6, "MB")
	})
	benchmarkScreens(b, d, []screenKeys{{"atlas", "6", "lljlkhhj"}})
}

// seconds has the time on the clock, and that which the process has had of the processor.
type seconds struct{ wall, cpu float64 }

func clocks(b *testing.B) seconds {
	used, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	if err != nil {
		b.Fatal(err)
	}
	return seconds{float64(time.Now().UnixMicro()) / 1e6, used.User + used.System}
}

func memoryHeld() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// inBlocs gives every third reply the image of its culture's bloc.
func inBlocs(prompt string, n int) string {
	if n%3 > 0 {
		return fakemodel.Metaphor(prompt, n)
	}
	_, culture, _ := strings.Cut(prompt, "seen in")
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(culture))
	images := strings.Fields("baobab fjord carpet pearl volcano mango glacier temple")
	return fmt.Sprintf("Life is like a %s, take %d.", images[int(hash.Sum32()>>8)%len(images)], n)
}

// widened pads the fake vectors to the width of the built-in embedder's.
type widened struct{}

func (widened) Embed(ctx context.Context, texts []string) ([]provider.Embedding, error) {
	embeddings, err := fakemodel.Embedder{}.Embed(ctx, texts)
	for i := range embeddings {
		embeddings[i].Vector = append(embeddings[i].Vector, make([]float32, 384-fakemodel.Dimensions)...)
	}
	return embeddings, err
}
