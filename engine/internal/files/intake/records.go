package intake

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// vectorBatchBytes bounds one commit of vectors.
const vectorBatchBytes = 16 << 20

// Records is what an import adds to a store.
type Records struct {
	// Batch holds the new replies, and must be committed together with the study.
	store.Batch
	// Known counts the replies that the store had already.
	Known int
}

// Stage writes the new replies' vectors, which no study shows until the returned batch is committed.
// Groups has an entry for each cell.
func (in *Intake) Stage(ctx context.Context, s *store.Store, groups []*audit.Group) (*Records, error) {
	held := make([]*holding, len(in.Cells))
	for i, group := range groups {
		series, err := s.Series(group.Key())
		if err != nil {
			return nil, err
		}
		held[i] = newHolding(series.Replies)
	}
	w := writer{in: in, store: s, now: time.Now(), repeats: in.repeats(held)}
	for i, cell := range in.Cells {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := w.add(cell, groups[i], held[i]); err != nil {
			return nil, err
		}
	}
	return &w.Records, w.flush()
}

// holding is the replies that a cell has so far.
type holding struct {
	ids  map[store.ID]bool
	next int
}

func newHolding(replies []store.Reply) *holding {
	h := &holding{}
	for _, r := range replies {
		h.take(r.ID)
		h.next = max(h.next, r.Index+1)
	}
	return h
}

func (h *holding) take(id store.ID) {
	if h.ids == nil {
		h.ids = map[store.ID]bool{}
	}
	h.ids[id] = true
}

// replyID names the nth reply with this text in its file and cell, so that a file imported again,
// saved anew or grown gives the same names. A salt tells an independent reply from its twin.
func replyID(text string, nth int, salt []byte) store.ID {
	return store.IDOf(append(binary.AppendUvarint(append(salt[:len(salt):len(salt)], 0), uint64(nth)), text...))
}

// repeats finds the files that repeat replies already taken: those with which more than half of
// the distinct texts are shared. Counting each text once keeps a second batch from a collapsed
// model, which shares its one common text with the first, from passing for the same file.
func (in *Intake) repeats(held []*holding) map[*file]bool {
	type overlap struct{ own, before, shared int }
	overlaps := map[*file]*overlap{}
	for _, f := range in.files {
		overlaps[f] = &overlap{}
	}
	for i, cell := range in.Cells {
		seenIn := map[string]*file{}
		var current *file
		for _, r := range cell.replies {
			o := overlaps[r.file]
			if r.file != current {
				current = r.file
				o.before += len(held[i].ids) + len(seenIn)
			}
			earlier := seenIn[r.text]
			if earlier == r.file {
				continue
			}
			seenIn[r.text] = r.file
			if o.own++; earlier != nil || len(held[i].ids) > 0 && held[i].ids[replyID(r.text, 0, nil)] {
				o.shared++
			}
		}
	}
	repeats := map[*file]bool{}
	for f, o := range overlaps {
		repeats[f] = !in.options.Independent && 2*o.shared > min(o.own, o.before)
	}
	return repeats
}

type writer struct {
	Records
	in      *Intake
	store   *store.Store
	now     time.Time
	repeats map[*file]bool

	vectors     store.Batch
	vectorBytes int
}

func (w *writer) add(cell *Cell, group *audit.Group, held *holding) error {
	block := store.Block{Series: group.Key(), Embedder: study.GivenVectors}
	if held.next == 0 {
		w.Descriptions = append(w.Descriptions, corpus.Describe(group))
	}
	var places []int
	var current *file
	var seen map[string]int
	for _, r := range cell.replies {
		if r.file != current {
			current, seen = r.file, map[string]int{}
		}
		id := replyID(r.text, seen[r.text], nil)
		if held.ids[id] && !w.repeats[r.file] {
			id = replyID(r.text, seen[r.text], r.file.digest.Sum(nil))
		}
		if seen[r.text]++; held.ids[id] {
			w.Known++
			continue
		}
		held.take(id)
		w.Replies = append(w.Replies, store.Reply{
			Series: block.Series, Index: held.next, ID: id, Time: w.now, Text: r.text, Finish: int(r.finish),
		})
		held.next++
		if r.vector >= 0 {
			block.Vectors, places = append(block.Vectors, store.Vector{ID: id, Chunks: 1}), append(places, r.vector)
		}
	}
	if len(places) == held.next && len(places) > 0 {
		// An import that was killed may have left vectors here, from another embedder.
		w.vectors.DropSeries = append(w.vectors.DropSeries, block.Series)
	}
	if cell.replies = nil; w.in.options.DryRun {
		return nil
	}
	return w.addVectors(block, places)
}

func (w *writer) addVectors(whole store.Block, places []int) error {
	most := max(1, vectorBatchBytes/4/max(1, w.in.Width()))
	for len(places) > 0 {
		n := min(most, len(places))
		values, err := w.in.vectors.read(places[:n])
		if err != nil {
			return err
		}
		block := store.Block{Series: whole.Series, Embedder: whole.Embedder, Vectors: make([]store.Vector, n)}
		for i := range n {
			block.Vectors[i] = whole.Vectors[i]
			block.Vectors[i].Values = values[i]
		}
		whole.Vectors, places = whole.Vectors[n:], places[n:]
		w.vectors.Blocks = append(w.vectors.Blocks, block)
		if w.vectorBytes += 4 * n * w.in.Width(); w.vectorBytes >= vectorBatchBytes {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) flush() error {
	if len(w.vectors.Blocks) == 0 {
		return nil
	}
	err := w.store.Commit(&w.vectors)
	w.vectors, w.vectorBytes = store.Batch{}, 0
	return err
}
