// Record adds a store's studies to the demo, or replaces the recording of that name. Run it from the
// top of the repository:
//
//	go run ./engine/internal/demo/record 2-world world.db
//
// The demo lists the recordings by name, and opens on the latest study of the first.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/demo"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

const folder = "engine/internal/demo/recordings"

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: record NAME STORE")
	}
	batch, err := gather(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	var recording bytes.Buffer
	if err := demo.Record(&recording, batch); err != nil {
		log.Fatal(err)
	}
	target := filepath.Join(folder, os.Args[1]+".gob.zst")
	if err := os.WriteFile(target, recording.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %d studies, %d replies, %d bytes\n", target, len(batch.Studies), len(batch.Replies), recording.Len())
}

// gather reads a store, less its studies' earlier versions and the vectors of other embedders than the default.
func gather(path string) (*store.Batch, error) {
	s, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var all store.Batch
	err = s.Each(context.Background(), func(b *store.Batch) error {
		b.Studies = slices.DeleteFunc(b.Studies, func(s store.Study) bool { return s.Handle != s.Name })
		b.Blocks = slices.DeleteFunc(b.Blocks, func(b store.Block) bool { return b.Embedder != study.DefaultEmbedder })
		b.Failures = nil // a demo has nothing to ask again
		all.Append(b)
		return nil
	})
	return &all, err
}
