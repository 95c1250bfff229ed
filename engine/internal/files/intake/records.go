package intake

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// stageBytes bounds one commit of what no study shows yet.
const stageBytes = 16 << 20

// Records is what an import adds to a store.
type Records struct {
	// Batch holds the new replies of cells that are in sight, and must be committed together with the study.
	store.Batch
	// Added counts the new replies, and Known those that the store had already.
	Added, Known int
	// Staged lists the series that were written ahead, to be dropped if the study is not.
	Staged []store.Key
}

// Stage writes what stays out of sight until the returned batch is committed: the new vectors, and
// the replies of series that no study shows. Groups has an entry for each cell. It returns the
// records with an error too.
func (in *Intake) Stage(ctx context.Context, s *store.Store, commit func(*store.Batch) error, groups []*audit.Group, shown map[store.Key]bool) (*Records, error) {
	w := writer{in: in, commit: commit, now: time.Now()}
	held := make([]*holding, len(in.Cells))
	order := make([]int, len(in.Cells))
	for i, group := range groups {
		var series store.Series
		if shown[group.Key()] {
			var err error
			if series, err = s.Series(group.Key()); err != nil {
				return &w.Records, err
			}
		}
		held[i], order[i] = newHolding(series.Replies), i
		held[i].key, held[i].shown = group.Key(), shown[group.Key()]
	}
	// In the store's own order, each commit fills new pages and rewrites few.
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(held[a].key[:], held[b].key[:]) })
	w.repeats = in.repeats(held)
	for _, i := range order {
		if err := w.add(ctx, in.Cells[i], groups[i], held[i]); err != nil {
			return &w.Records, err
		}
		held[i], in.Cells[i].replies = nil, nil
	}
	return &w.Records, w.flush()
}

// holding is the replies that a cell has so far.
type holding struct {
	key   store.Key
	shown bool
	ids   map[store.ID]bool
	next  int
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
		seenIn := map[store.ID]*file{}
		var current *file
		for _, r := range cell.replies {
			o := overlaps[r.file]
			if r.file != current {
				current = r.file
				o.before += len(held[i].ids) + len(seenIn)
			}
			earlier := seenIn[r.id]
			if earlier == r.file {
				continue
			}
			seenIn[r.id] = r.file
			if o.own++; earlier != nil || held[i].ids[r.id] {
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
	commit  func(*store.Batch) error
	now     time.Time
	repeats map[*file]bool

	ahead      store.Batch
	aheadBytes int
}

func (w *writer) add(ctx context.Context, cell *Cell, group *audit.Group, held *holding) error {
	into := &w.Batch
	if !held.shown {
		into, w.Staged = &w.ahead, append(w.Staged, held.key)
	}
	if held.next == 0 {
		// An import that was killed may have left records here, even from another embedder.
		w.ahead.DropSeries = append(w.ahead.DropSeries, held.key)
		into.Descriptions = append(into.Descriptions, corpus.Describe(group))
	}
	var current *file
	var seen map[store.ID]int
	for _, r := range cell.replies {
		if r.file != current {
			current, seen = r.file, map[store.ID]int{}
		}
		width := 0
		if r.finish == provider.Finished {
			width = w.in.width
		}
		text, vector, err := w.in.spool.read(r.place, int(r.length), width)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		id := replyID(text, seen[r.id], nil)
		if held.ids[id] && !w.repeats[r.file] {
			id = replyID(text, seen[r.id], r.file.digest.Sum(nil))
		}
		if seen[r.id]++; held.ids[id] {
			w.Known++
			continue
		}
		held.take(id)
		into.Replies = append(into.Replies, store.Reply{Series: held.key, Index: held.next, ID: id, Time: w.now, Text: text, Finish: int(r.finish)})
		held.next++
		w.Added++
		if err := w.stage(held.key, id, len(text), vector); err != nil {
			return err
		}
	}
	return nil
}

// stage adds a reply's vector, if it has one, and commits once enough has gathered.
func (w *writer) stage(series store.Key, id store.ID, textBytes int, vector []float32) error {
	if len(vector) > 0 {
		if n := len(w.ahead.Blocks); n == 0 || w.ahead.Blocks[n-1].Series != series {
			w.ahead.Blocks = append(w.ahead.Blocks, store.Block{Series: series, Embedder: study.GivenVectors})
		}
		block := &w.ahead.Blocks[len(w.ahead.Blocks)-1]
		block.Vectors = append(block.Vectors, store.Vector{ID: id, Chunks: 1, Values: vector})
	}
	const replyBytes = 200
	if w.aheadBytes += replyBytes + textBytes + 4*len(vector); w.aheadBytes < stageBytes {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() (err error) {
	if !w.in.options.DryRun && len(w.ahead.Replies)+len(w.ahead.Blocks)+len(w.ahead.DropSeries) > 0 {
		err = w.commit(&w.ahead)
	}
	w.ahead, w.aheadBytes = store.Batch{}, 0
	return err
}
