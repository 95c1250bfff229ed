// Package demo holds real studies that were recorded from the built-in models, a file for each store.
// To add or replace one, run its studies and then `go run ./engine/internal/demo/record NAME STORE`.
package demo

import (
	"embed"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/troposcope/troposcope/store"
)

//go:embed recordings/*.gob.zst
var recordings embed.FS

// recording is a store's records, with each number of a vector rounded to one byte.
type recording struct {
	store.Batch
	// Rounded has the vectors of Blocks, in order.
	Rounded [][]byte
}

// Records returns the recorded studies. They are dated in the order of their files' names, so that
// the first file's first study is the latest, and opens.
func Records() (*store.Batch, error) {
	paths, err := fs.Glob(recordings, "recordings/*")
	if err != nil {
		return nil, err
	}
	batches, failures := make([]*store.Batch, len(paths)), make([]error, len(paths))
	var readers sync.WaitGroup
	for i, path := range paths {
		readers.Go(func() { batches[i], failures[i] = read(path) })
	}
	readers.Wait()
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	var all store.Batch
	for _, batch := range batches {
		all.Append(batch)
	}
	for i := 1; i < len(all.Studies); i++ {
		all.Studies[i].Updated = all.Studies[i-1].Updated.Add(-time.Second)
	}
	return &all, nil
}

func read(path string) (*store.Batch, error) {
	file, err := recordings.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	var r recording
	if err := gob.NewDecoder(unpacked).Decode(&r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, block := range r.Blocks {
		for i := range block.Vectors {
			block.Vectors[i].Values = unround(r.Rounded[0])
			r.Rounded = r.Rounded[1:]
		}
	}
	return &r.Batch, nil
}

// Record writes records in the form that [Records] reads. It takes the batch's vectors out of it.
func Record(w io.Writer, batch *store.Batch) error {
	r := recording{Batch: *batch}
	for _, block := range r.Blocks {
		for i, vector := range block.Vectors {
			r.Rounded = append(r.Rounded, round(vector.Values))
			block.Vectors[i].Values = nil
		}
	}
	packed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(packed).Encode(r), packed.Close())
}

func round(vector []float32) []byte {
	var largest float64
	for _, x := range vector {
		largest = max(largest, math.Abs(float64(x)))
	}
	rounded := make([]byte, len(vector))
	for i, x := range vector {
		rounded[i] = byte(int8(math.Round(float64(x) / largest * math.MaxInt8)))
	}
	return rounded
}

func unround(rounded []byte) []float32 {
	squares := 0
	for _, b := range rounded {
		squares += int(int8(b)) * int(int8(b))
	}
	length := math.Sqrt(float64(squares))
	vector := make([]float32, len(rounded))
	for i, b := range rounded {
		vector[i] = float32(float64(int8(b)) / length)
	}
	return vector
}
