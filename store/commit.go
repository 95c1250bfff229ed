package store

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Batch is written whole or not at all. Writing a record that is already there changes nothing.
type Batch struct {
	Descriptions []Description
	Replies      []Reply
	Failures     []Failure
	Marks        []Mark
	Blocks       []Block
	Studies      []Study
	Plans        []Plan

	// What is dropped goes before anything is added.
	DropStudies []Study
	DropSeries  []Key
	DropReplies []Reply
	DropMarks   []Mark
	// DropBlocks names a series and an embedder, whose vectors of that series all go.
	DropBlocks []Block
	// DropVectors names embedders whose vectors all go, with their sentinels.
	DropVectors []string
}

// Append takes in the records that another batch adds, but not those that it drops.
func (b *Batch) Append(other *Batch) {
	b.Descriptions = append(b.Descriptions, other.Descriptions...)
	b.Replies = append(b.Replies, other.Replies...)
	b.Failures = append(b.Failures, other.Failures...)
	b.Marks = append(b.Marks, other.Marks...)
	b.Blocks = append(b.Blocks, other.Blocks...)
	b.Studies = append(b.Studies, other.Studies...)
	b.Plans = append(b.Plans, other.Plans...)
}

// Commit writes a batch and syncs it to disk. It creates the store if there is none.
func (s *Store) Commit(batch *Batch) error {
	if err := s.file.update(batch.write); err != nil {
		return err
	}
	s.watchers.notify()
	return nil
}

// writer is one transaction, and the heads of the series that it has changed.
type writer struct {
	tx       *bolt.Tx
	revision uint64
	heads    map[Key]*Head
}

func (b *Batch) write(tx *bolt.Tx) error {
	if err := upgrade(tx); err != nil {
		return err
	}
	w := &writer{tx: tx, revision: counter(tx, revisionKey) + 1, heads: map[Key]*Head{}}
	for _, step := range []func(*Batch) error{w.drop, w.dropParts, w.dropVectors, w.studies, w.replies, w.failures, w.marks, w.blocks} {
		if err := step(b); err != nil {
			return err
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(w.heads), func(a, b Key) int { return bytes.Compare(a[:], b[:]) }) {
		rec := w.heads[key].encode(key)
		if err := heads.in(tx).Put(rec.key, rec.value); err != nil {
			return err
		}
	}
	return setCounter(tx, revisionKey, w.revision)
}

// touch returns the head of the series that a record's key starts with, marked as changed.
func (w *writer) touch(recordKey []byte) *Head {
	key := Key(recordKey[:keySize])
	if w.heads[key] == nil {
		head := headOf(w.tx, key)
		head.Revision = w.revision
		w.heads[key] = &head
	}
	return w.heads[key]
}

// Of two records under one key, the same one must win in any order. Values open with their time.
const (
	earlierWins = -1
	laterWins   = 1
)

// put writes records in key order, which bbolt needs to be quick, and reports each that it wrote.
func (w *writer) put(s bucket, records []record, wins int, wrote func(key []byte, isNew bool) error) error {
	slices.SortFunc(records, func(a, b record) int { return bytes.Compare(a.key, b.key) })
	into := s.in(w.tx)
	const bulk = 1000
	if len(records) > bulk {
		into.FillPercent = 0.95
	}
	for _, r := range records {
		old := into.Get(r.key)
		if old != nil && bytes.Compare(r.value, old) != wins {
			continue
		}
		if err := into.Put(r.key, r.value); err != nil {
			return err
		}
		if wrote != nil {
			if err := wrote(r.key, old == nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func encodeAll[T any](items []T, encode func(*T) record) []record {
	records := make([]record, len(items))
	for i := range items {
		records[i] = encode(&items[i])
	}
	return records
}

func (w *writer) studies(b *Batch) error {
	if err := w.put(plans, encodeAll(b.Plans, (*Plan).encode), earlierWins, nil); err != nil {
		return err
	}
	return w.put(studies, encodeAll(b.Studies, (*Study).encode), laterWins, func([]byte, bool) error {
		return studies.in(w.tx).SetSequence(w.revision)
	})
}

func (w *writer) replies(b *Batch) error {
	err := w.put(series, encodeAll(b.Descriptions, (*Description).encode), earlierWins, func(key []byte, _ bool) error {
		w.touch(key).Descriptions = 1
		return nil
	})
	if err != nil {
		return err
	}
	return w.put(replies, encodeAll(b.Replies, (*Reply).encode), earlierWins, func(key []byte, isNew bool) error {
		head := w.touch(key)
		if isNew {
			head.Replies++
		}
		if slot := key[:slotSize]; head.Failures > 0 && failures.in(w.tx).Get(slot) != nil {
			head.Failures--
			return failures.in(w.tx).Delete(slot)
		}
		return nil
	})
}

func (w *writer) failures(b *Batch) error {
	unanswered := slices.DeleteFunc(encodeAll(b.Failures, (*Failure).encode), func(r record) bool {
		key, _ := replies.in(w.tx).Cursor().Seek(r.key)
		return bytes.HasPrefix(key, r.key)
	})
	return w.put(failures, unanswered, laterWins, func(key []byte, isNew bool) error {
		if head := w.touch(key); isNew {
			head.Failures++
		}
		return nil
	})
}

func (w *writer) marks(b *Batch) error {
	return w.put(marks, encodeAll(b.Marks, (*Mark).encode), earlierWins, func(key []byte, _ bool) error {
		w.touch(key).Marks++
		return nil
	})
}

func (w *writer) blocks(b *Batch) error {
	var records []record
	for _, block := range b.Blocks {
		known, err := knownVectors(w.tx, block)
		if err != nil {
			return err
		}
		block.Vectors = slices.DeleteFunc(slices.Clone(block.Vectors), func(v Vector) bool { return !supersedes(v, known) })
		if len(block.Vectors) == 0 {
			continue
		}
		rec, err := block.encode()
		if err != nil {
			return err
		}
		records = append(records, rec)
	}
	return w.put(vectors, records, earlierWins, func(key []byte, isNew bool) error {
		if head := w.touch(key); isNew {
			head.Blocks++
		}
		return nil
	})
}

func (w *writer) drop(b *Batch) error {
	for _, study := range b.DropStudies {
		if err := studies.in(w.tx).Delete(study.key()); err != nil {
			return err
		}
		if err := studies.in(w.tx).SetSequence(w.revision); err != nil {
			return err
		}
	}
	for _, key := range b.DropSeries {
		// The head stays, emptied, to tell other processes that the series is gone.
		w.heads[key] = &Head{Revision: w.revision}
		for _, s := range seriesBuckets {
			if _, err := w.dropWhere(s, key[:], func([]byte) bool { return true }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) dropVectors(b *Batch) error {
	for _, embedder := range b.DropVectors {
		dropped, err := w.dropWhere(vectors, nil, func(key []byte) bool { return isFrom(key, embedder) })
		if err != nil {
			return err
		}
		for _, key := range dropped {
			w.touch(key).Blocks--
		}
	}
	return nil
}

func (w *writer) dropWhere(s bucket, prefix []byte, doomed func(key []byte) bool) (keys [][]byte, err error) {
	err = s.each(w.tx, prefix, func(r record) error {
		if doomed(r.key) {
			keys = append(keys, bytes.Clone(r.key))
		}
		return nil
	})
	for _, key := range keys {
		err = cmp.Or(err, s.in(w.tx).Delete(key))
	}
	return keys, err
}
