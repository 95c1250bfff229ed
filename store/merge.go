package store

import (
	"bytes"
	"context"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// copyBatchBytes bounds a transaction of a copy, and so how long other processes wait.
const copyBatchBytes = 16 << 20

// Counts are what a store holds.
type Counts struct {
	Studies, Replies, Failures, Marks int
}

// Count adds up the store's records.
func (s *Store) Count() (Counts, error) {
	all, err := s.Studies()
	if err != nil {
		return Counts{}, err
	}
	counts := Counts{Studies: len(all)}
	_, changed, err := s.Changes(0)
	for _, head := range changed {
		counts.Replies += head.Replies
		counts.Failures += head.Failures
		counts.Marks += head.Marks
	}
	return counts, err
}

// Merge adds everything in other, which may be in use. The result is the same in any order, and
// twice is the same as once, so a merge that was interrupted is finished by repeating it.
func (s *Store) Merge(ctx context.Context, other *Store) error { return other.Each(ctx, s.Commit) }

// Each hands all the store's records to visit, in batches. The last has the studies and their plans.
func (s *Store) Each(ctx context.Context, visit func(*Batch) error) error {
	// A copy that left out hidden records would pass for whole.
	if err := s.file.checkPages(); err != nil {
		return err
	}
	// Studies are read first and written last, so that none arrives without its replies.
	all, err := s.Studies()
	if err != nil {
		return err
	}
	last := &Batch{Studies: all}
	for _, from := range seriesBuckets {
		if err := s.walk(ctx, from, visit); err != nil {
			return err
		}
	}
	for _, study := range all {
		planned, err := s.Plans(study.Version())
		if err != nil {
			return err
		}
		last.Plans = append(last.Plans, planned...)
	}
	return visit(last)
}

// EachBlock is [Store.Each] for the vectors alone.
func (s *Store) EachBlock(ctx context.Context, visit func(*Batch) error) error {
	return s.walk(ctx, vectors, visit)
}

// walk reads a bucket in batches, each in a short transaction of its own.
func (s *Store) walk(ctx context.Context, from bucket, visit func(*Batch) error) error {
	for next := []byte{}; next != nil; {
		if err := ctx.Err(); err != nil {
			return err
		}
		var batch gathering
		start := next
		next = nil
		err := s.file.view(func(tx *bolt.Tx) error {
			cursor, key, value := from.seek(tx, start)
			for ; key != nil && batch.size < copyBatchBytes; key, value = cursor.Next() {
				if err := batch.add(from, record{key, value}); err != nil {
					return err
				}
			}
			next = bytes.Clone(key)
			return nil
		})
		if err == nil && batch.size > 0 {
			err = visit(&batch.Batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// gathering is a batch being filled from raw records.
type gathering struct {
	Batch
	size int
}

func (g *gathering) add(from bucket, r record) (err error) {
	switch from {
	case studies:
		err = appendDecoded(&g.Studies, r, decodeStudy)
	case plans:
		err = appendDecoded(&g.Plans, r, decodePlan)
	case series:
		err = appendDecoded(&g.Descriptions, r, decodeDescription)
	case replies:
		err = appendDecoded(&g.Replies, r, decodeReply)
	case failures:
		err = appendDecoded(&g.Failures, r, decodeFailure)
	case marks:
		err = appendDecoded(&g.Marks, r, decodeMark)
	case vectors:
		err = appendDecoded(&g.Blocks, r, decodeBlock)
		g.joinLastBlocks()
	default:
		err = errRecord
	}
	if err == nil {
		g.size += len(r.key) + len(r.value)
	}
	return err
}

// joinLastBlocks packs the small blocks that a run leaves into one for each series.
func (g *gathering) joinLastBlocks() {
	n := len(g.Blocks)
	if n < 2 {
		return
	}
	a, b := &g.Blocks[n-2], g.Blocks[n-1]
	if a.Series == b.Series && a.Embedder == b.Embedder && len(a.Vectors) > 0 &&
		!slices.ContainsFunc(b.Vectors, func(v Vector) bool { return len(v.Values) != len(a.Vectors[0].Values) }) {
		a.Vectors = append(a.Vectors, b.Vectors...)
		g.Blocks = g.Blocks[:n-1]
	}
}

func appendDecoded[T any](list *[]T, r record, decode func(record) (T, error)) error {
	decoded, err := decode(r)
	if err == nil {
		*list = append(*list, decoded)
	}
	return err
}
