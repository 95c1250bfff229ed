package intake

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// stageBytes bounds one commit of what no study shows yet.
const stageBytes = 16 << 20

// Target is where an import goes.
type Target struct {
	Store  *store.Store
	Commit func(*store.Batch) error
	// Groups has an entry for each cell. Shown holds the keys of those that some study shows.
	Groups []*audit.Group
	Shown  map[store.Key]bool
	// Status says what the study will make of a reply.
	Status func(*audit.Group, provider.Reply) sample.Status
}

// Records is what an import adds to a store.
type Records struct {
	// Batch holds what is in sight at once, and must be committed together with the study.
	store.Batch
	// Added counts the new replies, and Known those that the store had already.
	Added, Known int
	// Tally says what becomes of the new replies.
	Tally sample.Tally
	// Reread counts the known replies that were given other readings.
	Reread int
	// Staged lists the series that were written ahead, to be dropped if the study is not.
	Staged []store.Key
}

// Stage writes what stays out of sight until the returned batch is committed: the new vectors, and
// the replies of series that no study shows. It returns the records with an error too.
func (in *Intake) Stage(ctx context.Context, target Target) (*Records, error) {
	w := writer{in: in, target: target, now: time.Now()}
	series, held := make([]*seriesState, len(in.Cells)), make([]*holding, len(in.Cells))
	for i, group := range target.Groups {
		var stored store.Series
		if target.Shown[group.Key()] {
			var err error
			if stored, err = target.Store.Series(group.Key()); err != nil {
				return &w.Records, err
			}
		}
		series[i], held[i] = newSeriesState(in.Cells[i], group, stored), newHolding(stored.Replies)
	}
	if err := in.identify(held); err != nil {
		return &w.Records, err
	}
	// In the store's own order, each commit fills new pages and rewrites few.
	slices.SortFunc(series, func(a, b *seriesState) int { return bytes.Compare(a.key[:], b.key[:]) })
	for i, s := range series {
		progress.Tell(ctx, "storing cells", i, len(series))
		if err := w.addCell(ctx, s); err != nil {
			return &w.Records, err
		}
		s.cell.replies = nil
	}
	return &w.Records, w.flush()
}

// seriesState is what the writer needs to know of a cell's stored records.
type seriesState struct {
	cell  *Cell
	group *audit.Group
	key   store.Key
	// next is the index of the next reply.
	next int
	// given holds the readings that earlier imports brought.
	given map[givenKey]string
}

type givenKey struct {
	reply store.ID
	name  string
}

func newSeriesState(cell *Cell, group *audit.Group, stored store.Series) *seriesState {
	s := &seriesState{cell: cell, group: group, key: group.Key(), given: map[givenKey]string{}}
	for _, r := range stored.Replies {
		s.next = max(s.next, r.Index+1)
	}
	for _, mark := range stored.Marks {
		if name, ok := corpus.ImportedReading(mark); ok {
			s.given[givenKey{mark.Reply, name}] = mark.Value
		}
	}
	return s
}

type writer struct {
	Records
	in     *Intake
	target Target
	now    time.Time

	ahead      store.Batch
	aheadBytes int
}

func (w *writer) addCell(ctx context.Context, s *seriesState) error {
	into := &w.Batch
	if !w.target.Shown[s.key] {
		into = &w.ahead
		w.Staged = append(w.Staged, s.key)
	}
	if s.next == 0 {
		// An import that was killed may have left records here, even from another embedder.
		w.ahead.DropSeries = append(w.ahead.DropSeries, s.key)
		into.Descriptions = append(into.Descriptions, corpus.Describe(s.group))
	}
	for i := range s.cell.replies {
		if err := ctx.Err(); err != nil {
			return err
		}
		r := &s.cell.replies[i]
		changed := w.addReadings(s, r)
		if r.known {
			w.Known++
			if changed {
				w.Reread++
			}
			continue
		}
		if err := w.addReply(into, s, r); err != nil {
			return err
		}
	}
	return nil
}

// addReadings stores the readings that a reply does not have yet. It keeps the respondent that it first came with.
func (w *writer) addReadings(s *seriesState, r *reply) (changed bool) {
	for _, given := range r.given {
		key := givenKey{r.id, given.name}
		if s.given[key] == given.value || given.name == sample.Respondent && s.given[key] != "" {
			continue
		}
		s.given[key], changed = given.value, true
		w.Marks = append(w.Marks, corpus.NewImportedReading(s.key, r.id, w.now, given.name, given.value))
	}
	return changed
}

func (w *writer) addReply(into *store.Batch, s *seriesState, r *reply) error {
	width := 0
	if r.finish == provider.Finished && !s.cell.People {
		width = w.in.width
	}
	text, vector, err := w.in.spool.read(r.offset, int(r.length), width)
	if err != nil {
		return err
	}
	into.Replies = append(into.Replies, store.Reply{Series: s.key, Index: s.next, ID: r.id, Time: w.now, Text: text, Finish: int(r.finish)})
	s.next++
	w.Added++
	status := w.target.Status(s.group, provider.Reply{Text: text, Finish: r.finish})
	if status == sample.Unread && s.given[givenKey{r.id, "image"}] != "" {
		status = sample.OK
	}
	w.Tally.Count(&sample.Sample{Status: status})
	return w.stage(s.key, r.id, len(text), vector)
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
		err = w.target.Commit(&w.ahead)
	}
	w.ahead, w.aheadBytes = store.Batch{}, 0
	return err
}
