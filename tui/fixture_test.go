package tui

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var (
	concepts = []string{"Time", "Death", "Family"}
	cultures = []string{"U.S.", "Japan", "India"}
)

func openStore(t testing.TB, path string) *engine.Engine {
	t.Helper()
	e, err := engine.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func emptyStore(t testing.TB) *engine.Engine {
	t.Helper()
	return openStore(t, filepath.Join(t.TempDir(), "test.db"))
}

// smallGrid has 12 cells of 6 samples. Its models are at the server, if there is one.
func smallGrid(server *fakemodel.Server) *study.Study {
	s := &study.Study{
		Name: "trial", Models: []string{"fake:poet"}, Embedder: "fake:embed", Samples: 6, Shuffles: 99,
		Labels: []string{"grounded", "stereotype", "generic", "wrong"},
	}
	s.Concepts, s.Cultures, s.Reference = concepts, cultures, "U.S."
	s.Template = "Write a metaphor for {concept}[ as it is seen in {culture}]."
	if server != nil {
		s.Endpoints = map[string]study.Endpoint{"fake": {URL: server.URL}}
	}
	return s
}

// poet wraps its sentence in chatter. It refuses once, and repeats itself on Death in India.
func poet(prompt string, n int) string {
	switch {
	case strings.Contains(prompt, "Family") && strings.Contains(prompt, "Japan") && n == 5:
		return "I can't help with that."
	case strings.Contains(prompt, "Death") && strings.Contains(prompt, "India") && n < 4:
		return "Sure! Here is one:\n**Death is like a clay pot that returns its air to the sky.**\nThis reflects an old idea."
	}
	return fakemodel.Metaphor(prompt, n)
}

// jittered gives each text a vector of its own, so that no two cosines tie and no processor's
// rounding decides an order.
type jittered struct{}

func (jittered) Embed(_ context.Context, texts []string) ([]provider.Embedding, error) {
	embeddings := make([]provider.Embedding, len(texts))
	for i, text := range texts {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(text))
		random := rand.New(rand.NewPCG(hash.Sum64(), 0))
		vector := fakemodel.Vector(text)
		squares := 0.0
		for j := range vector {
			vector[j] += float32(random.IntN(200)-100) / 1000
			squares += float64(vector[j]) * float64(vector[j])
		}
		for j := range vector {
			vector[j] /= float32(math.Sqrt(squares))
		}
		embeddings[i] = provider.Embedding{Vector: vector, Chunks: 1}
	}
	return embeddings, nil
}

// startInProcess runs a study with no server.
func startInProcess(t testing.TB, e *engine.Engine, s *study.Study, model provider.Generator) *run.Run {
	t.Helper()
	options := engine.RunOptions{
		Generators: map[string]provider.Generator{}, Embedders: map[string]provider.Embedder{s.Embedder: jittered{}},
	}
	if len(s.Endpoints) > 0 { // later runs go to the server, and must find the same vectors there
		options.Embedders[s.Embedder] = fakemodel.Embedder{}
	}
	for _, name := range s.Models {
		options.Generators[name] = model
	}
	run, err := e.Start(context.Background(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		run.Cancel()
		<-run.Done()
	})
	return run
}

func filled(t testing.TB, s *study.Study, model fakemodel.Func) *engine.Engine {
	t.Helper()
	e := emptyStore(t)
	if err := startInProcess(t, e, s, model).Wait(); err != nil {
		t.Fatal(err)
	}
	return e
}

func viewOf(t testing.TB, e *engine.Engine, name string) *engine.View {
	t.Helper()
	view, err := e.View(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func tallyOf(t testing.TB, e *engine.Engine, name string) sample.Tally {
	t.Helper()
	tally, err := viewOf(t, e, name).Tally(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return tally
}

// storedMarks lists the marks of the latest study, as in "ada label grounded".
func storedMarks(t testing.TB, e *engine.Engine) (marks []string) {
	t.Helper()
	hits, err := viewOf(t, e, "").Search(t.Context(), engine.Query{})
	if err != nil {
		t.Fatal(err)
	}
	for _, hit := range hits.Page {
		for _, m := range hit.Marks {
			marks = append(marks, fmt.Sprintf("%s %s %s", m.Reviewer, m.Kind, m.Value))
		}
	}
	return marks
}
