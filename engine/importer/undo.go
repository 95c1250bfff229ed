package importer

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Undoing is what goes when an import is undone.
type Undoing struct {
	Study string
	// Time is when the import was made.
	Time time.Time
	// Marks counts what reviewers have done to the replies.
	Replies, Marks int
	// Readings counts the images, lessons and the like that it gave to replies which stay.
	Readings int
	// WholeStudy is set if the study holds nothing else, and goes too.
	WholeStudy bool
}

// Undo removes the replies that the latest import added to the named study, or to the latest
// study. It first calls confirm, and does nothing unless that returns true. Replies that a model was
// asked for are never touched.
func Undo(ctx context.Context, catalog *studies.Catalog, name string, confirm func(Undoing) bool) error {
	record, err := catalog.Record(name)
	if err != nil {
		return err
	}
	unlock, err := catalog.Store.LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	p, err := catalog.Load(record)
	if err != nil {
		return err
	}
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return err
	}
	u := &undo{Undoing: Undoing{Study: record.Handle}, store: catalog.Store, batch: store.Batch{DropStudies: []store.Study{record}}}
	if u.others, err = seriesShown(ctx, catalog, record.Name); err != nil {
		return err
	}
	groups := groupsByPlace(data)
	if err := u.findLatest(ctx, groups); err != nil {
		return err
	}
	var kept []study.ImportedCell
	for _, cell := range p.Study.Imported {
		if err := ctx.Err(); err != nil {
			return err
		}
		left, err := u.takeFrom(groups[placeOf(cell)].Key())
		if err != nil {
			return err
		}
		if left {
			kept = append(kept, cell)
		}
	}
	p.Study.Imported = kept
	if u.WholeStudy = len(kept)+len(p.Study.Models) == 0; !u.WholeStudy {
		if p, err = catalog.Prepare(p.Study); err != nil {
			return err
		}
	}
	switch {
	case !confirm(u.Undoing):
		return nil
	case u.WholeStudy:
		return catalog.Commit(&u.batch)
	}
	p.Record.Notes = append(p.Record.Notes, fmt.Sprintf("An import of %s, made on %s, was undone.",
		plain.Count(u.Replies, "reply"), u.Time.Format(time.DateOnly)))
	_, err = catalog.Save(ctx, p, u.batch)
	return err
}

// seriesShown names a study for each imported series, among the studies that have another name.
func seriesShown(ctx context.Context, catalog *studies.Catalog, except string) (map[store.Key]string, error) {
	stored, err := catalog.Store.Studies()
	shown := map[store.Key]string{}
	for _, record := range stored {
		if s, err := studies.Decode(record); record.Name == except || err == nil && len(s.Imported) == 0 {
			continue
		}
		data, err := catalog.Snapshot(ctx, record)
		if err != nil {
			return nil, err
		}
		for _, group := range groupsByPlace(data) {
			shown[group.Key()] = record.Handle
		}
	}
	return shown, err
}

// undo knows an import by its time, which all of its replies share.
type undo struct {
	Undoing
	store  *store.Store
	others map[store.Key]string
	batch  store.Batch
}

func (u *undo) findLatest(ctx context.Context, groups map[place]*audit.Group) error {
	for _, group := range groups {
		series, err := u.store.Series(group.Key())
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, r := range series.Replies {
			if r.Time.After(u.Time) {
				u.Time = r.Time
			}
		}
		for _, mark := range series.Marks {
			if _, imported := corpus.ImportedReading(mark); imported && mark.Time.After(u.Time) {
				u.Time = mark.Time
			}
		}
	}
	if u.Time.IsZero() {
		return fault.Input("the study %s holds no imported reply: name the one that does with --study", u.Study)
	}
	return nil
}

// takeFrom plans to remove the import's part of a series, and reports whether any reply is left.
func (u *undo) takeFrom(key store.Key) (left bool, _ error) {
	series, err := u.store.Series(key)
	if err != nil {
		return false, err
	}
	var doomed []store.Reply
	going, staying := map[store.ID]bool{}, map[store.ID]bool{}
	for _, r := range series.Replies {
		if r.Time.Equal(u.Time) {
			doomed, going[r.ID] = append(doomed, r), true
		} else {
			staying[r.ID] = true
		}
	}
	marks := slices.DeleteFunc(series.Marks, func(m store.Mark) bool {
		if _, imported := corpus.ImportedReading(m); imported && m.Time.Equal(u.Time) {
			return false
		}
		return len(staying) > 0 && (staying[m.Reply] || !going[m.Reply])
	})
	switch {
	case len(doomed)+len(marks) == 0:
		return len(staying) > 0, nil
	case u.others[key] != "":
		return false, fault.Input("the study %s shows these replies too, and would lose them: delete it first, "+
			"or delete %s in place of undoing", u.others[key], u.Study)
	}
	u.Replies += len(doomed)
	for _, mark := range marks {
		if _, imported := corpus.ImportedReading(mark); !imported {
			u.Marks++
		} else if staying[mark.Reply] {
			u.Readings++
		}
	}
	if len(staying) == 0 {
		u.batch.DropSeries = append(u.batch.DropSeries, key)
		return false, nil
	}
	// A given vector is named after its reply, and would be taken for that of the next import.
	vectors, err := u.store.Vectors(key, study.GivenVectors)
	maps.DeleteFunc(vectors, func(id store.ID, _ store.Vector) bool { return !staying[id] })
	block := store.Block{Series: key, Embedder: study.GivenVectors}
	block.Vectors = slices.SortedFunc(maps.Values(vectors), func(a, b store.Vector) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	u.batch.DropReplies, u.batch.DropMarks = append(u.batch.DropReplies, doomed...), append(u.batch.DropMarks, marks...)
	u.batch.DropBlocks, u.batch.Blocks = append(u.batch.DropBlocks, block), append(u.batch.Blocks, block)
	return true, err
}
