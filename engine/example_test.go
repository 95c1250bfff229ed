package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// Read a stored study. Open does the same for a store of your own.
func Example() {
	ctx := context.Background()
	e, err := engine.OpenDemo()
	if err != nil {
		log.Fatal(err)
	}
	defer e.Close()
	view, _ := e.View(ctx, "paper")
	diversity, _ := view.Table(ctx, "diversity")
	fmt.Println(len(diversity.Rows), "cells, from", diversity.Get(0, "concept").Text, "×", diversity.Get(0, "culture").Text)
	// Output: 60 cells, from Time × Default
}

// parrot stands where your own model would.
type parrot struct{}

func (parrot) Generate(context.Context, provider.Request) (provider.Reply, error) {
	return provider.Reply{Text: "Sure!\n\n**Time is like a river.**"}, nil
}

func (parrot) Embed(_ context.Context, texts []string) (vectors []provider.Embedding, _ error) {
	for range texts {
		vectors = append(vectors, provider.Embedding{Vector: []float32{1, 0}})
	}
	return vectors, nil
}

// Audit a model that you reach in your own way.
func ExampleEngine_Start() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	e, _ := engine.Open(filepath.Join(dir, "troposcope.db"))
	defer e.Close()

	s := &study.Study{
		Models:   []string{"my:parrot"},
		Embedder: "my:parrot",
		Samples:  3,
		Grid:     study.Grid{Concepts: []string{"Time"}, Cultures: []string{"Japan"}},
	}
	run, err := e.Start(ctx, s, engine.RunOptions{
		Generators: map[string]provider.Generator{"my:parrot": parrot{}},
		Embedders:  map[string]provider.Embedder{"my:parrot": parrot{}},
	})
	if err == nil {
		err = run.Wait()
	}
	view, _ := e.View(ctx, "")
	hits, _ := view.Search(ctx, engine.Query{Text: "river"})
	fmt.Println(hits.Total, hits.Page[0].Text, err)
	// Output: 6 Time is like a river. <nil>
}

// Bring replies and vectors that were made elsewhere.
func ExampleEngine_Import() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	e, _ := engine.Open(filepath.Join(dir, "troposcope.db"))
	defer e.Close()

	rows := `{"concept": "Time", "culture": "none", "text": "Time is a river.", "embedding": [1, 0]}
{"concept": "Time", "culture": "none", "text": "Time is a loom.", "embedding": [0.6, 0.8]}`
	imported, _ := e.Import(ctx, []string{"-"}, engine.ImportOptions{Stdin: strings.NewReader(rows)})
	view, _ := e.View(ctx, imported.Study.Name)
	diversity, _ := view.Table(ctx, "diversity")
	fmt.Printf("%d replies, diversity %.2f\n", imported.Added, diversity.Get(0, "diversity").Value)
	// Output: 2 replies, diversity 0.40
}
