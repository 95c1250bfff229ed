// Record replaces the demo with the studies in the given stores. The first store's latest study
// is the one that opens. Run it from the top of the repository.
package main

import (
	"bytes"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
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
	studies, err := s.Studies()
	if err != nil {
		return err
	}
	isEarlierVersion := func(s store.Study) bool { return strings.Contains(s.Handle, "~") }
	studies = slices.DeleteFunc(studies, isEarlierVersion)
	batch.Studies = append(batch.Studies, studies...)
	for _, study := range studies {
		plans, err := s.Plans(study.Version())
		if err != nil {
			return err
		}
		batch.Plans = append(batch.Plans, plans...)
	}
	_, heads, err := s.Changes(0)
	if err != nil {
		return err
	}
	for _, key := range slices.SortedFunc(maps.Keys(heads), func(a, b store.Key) int { return bytes.Compare(a[:], b[:]) }) {
		series, err := s.Series(key)
		if err != nil {
			return err
		}
		description, err := s.Description(key)
		if err != nil {
			return err
		}
		if description != nil {
			batch.Descriptions = append(batch.Descriptions, store.Description{Series: key, JSON: description})
		}
		batch.Replies = append(batch.Replies, series.Replies...)
		vectors, err := s.Vectors(key, study.DefaultEmbedder)
		if err != nil {
			return err
		}
		inOrder := slices.SortedFunc(maps.Values(vectors), func(a, b store.Vector) int { return bytes.Compare(a.ID[:], b.ID[:]) })
		batch.Blocks = append(batch.Blocks, store.Block{Series: key, Embedder: study.DefaultEmbedder, Vectors: inOrder})
	}
	return nil
}
