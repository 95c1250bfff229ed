// Record replaces the demo with the studies in the given stores. The first store's latest study
// is the one that opens. Run it from the top of the repository.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/demo"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

const target = "engine/internal/demo/recording.gob.gz"

func main() {
	var batch store.Batch
	for _, path := range os.Args[1:] {
		if err := gather(&batch, path); err != nil {
			log.Fatal(err)
		}
	}
	for i := 1; i < len(batch.Studies); i++ {
		batch.Studies[i].Updated = batch.Studies[i-1].Updated.Add(-time.Second)
	}
	var recording bytes.Buffer
	if err := demo.Record(&recording, &batch); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(target, recording.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %d studies, %d replies, %d bytes\n", target, len(batch.Studies), len(batch.Replies), recording.Len())
}

func gather(batch *store.Batch, path string) error {
	s, err := store.Open(path)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Each(context.Background(), func(b *store.Batch) error {
		batch.Studies = append(batch.Studies, slices.DeleteFunc(b.Studies, func(s store.Study) bool { return s.Handle != s.Name })...)
		batch.Blocks = append(batch.Blocks, slices.DeleteFunc(b.Blocks, func(b store.Block) bool { return b.Embedder != study.DefaultEmbedder })...)
		batch.Plans, batch.Descriptions = append(batch.Plans, b.Plans...), append(batch.Descriptions, b.Descriptions...)
		batch.Replies = append(batch.Replies, b.Replies...)
		return nil
	})
}
