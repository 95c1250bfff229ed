package marks

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/review/packet"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/store"
)

// Labelled counts what one reviewer's answers came to.
type Labelled struct {
	Reviewer string
	// Added labels are new, Changed ones replace the reviewer's own, and Known ones were stored already.
	Added, Changed, Known, Notes int
	// Removed counts the labels and notes that were taken back, and Older those that later answers overrule.
	Removed, Older int
	// Guess says that the encoding of one of the reviewer's files was guessed, if it was.
	Guess string
}

// ImportLabels stores the answers to packets: all of them, or none. A reviewer who is named here
// takes the place of any that the files name.
func ImportLabels(ctx context.Context, v *views.View, paths []string, reviewer string) ([]Labelled, error) {
	state, err := markable(ctx, v)
	if err != nil {
		return nil, err
	}
	var answers []packet.Answer
	for _, path := range paths {
		read, err := packet.Read(path, reviewerName(reviewer))
		if err != nil {
			return nil, err
		}
		answers = append(answers, read...)
	}
	ids, err := answered(ctx, state, answers)
	if err != nil {
		return nil, err
	}
	in := labelImport{
		state: state, history: map[markPlace][]sample.Mark{}, loaded: map[store.Key]bool{}, undated: map[markPlace]string{},
	}
	for i := range answers {
		a := &answers[i]
		if ids[a.Digest] == "" {
			return nil, strayAnswer(ctx, v, a)
		}
		if err := in.add(ctx, ids[a.Digest], a); err != nil {
			return nil, err
		}
	}
	if len(in.batch.Marks) == 0 {
		return in.counts, nil
	}
	return in.counts, commitMarks(ctx, v, &in.batch)
}

// answered finds the sample of each answer that is of this study.
func answered(ctx context.Context, s *views.State, answers []packet.Answer) (map[string]sample.ID, error) {
	ids := map[string]sample.ID{}
	for i := range answers {
		ids[answers[i].Digest] = ""
	}
	return ids, audit.EachSample(ctx, s.Data, func(g *audit.Group) bool { return !g.Auxiliary }, func(one *sample.Sample) {
		digest := packet.Digest(one.ID)
		if _, wanted := ids[digest]; wanted {
			ids[digest] = one.ID
		}
	})
}

// strayAnswer looks for the study that an answer belongs to.
func strayAnswer(ctx context.Context, v *views.View, a *packet.Answer) error {
	listings, _ := v.Catalog().Studies() // the answer is refused whatever the search finds
	for _, listing := range listings {
		if other, err := views.Open(ctx, v.Catalog(), listing.Name); err == nil {
			if ids, _ := answered(ctx, other.State(), []packet.Answer{*a}); ids[a.Digest] != "" {
				return a.Errorf("this is of the study %s, not of %s: add --study %[1]s", listing.Name, v.Name())
			}
		}
	}
	return a.Errorf("this is no sample of %s, nor of another study in %s", v.Name(), v.Catalog().Path())
}

// labelImport gathers the marks that some answers add. Each is stored with the time when it was
// made, so the later answer stands in whatever order files are imported or stores are merged.
type labelImport struct {
	state *views.State
	// history holds, in order of time, the marks of the series that are loaded, with those taken back.
	history map[markPlace][]sample.Mark
	loaded  map[store.Key]bool
	// undated holds the values from files that do not say which of them is the later.
	undated map[markPlace]string
	batch   store.Batch
	counts  []Labelled
}

type markPlace struct {
	id sample.ID
	// reviewer is in lower case.
	reviewer string
	kind     sample.MarkKind
}

func placeOf(id sample.ID, mark sample.Mark) markPlace {
	return markPlace{id, strings.ToLower(mark.Reviewer), mark.Kind}
}

func (in *labelImport) add(ctx context.Context, id sample.ID, a *packet.Answer) error {
	if err := in.load(id); err != nil {
		return err
	}
	at := slices.IndexFunc(in.counts, func(c Labelled) bool { return strings.EqualFold(c.Reviewer, a.Reviewer) })
	if at < 0 {
		at = len(in.counts)
		in.counts = append(in.counts, Labelled{Reviewer: a.Reviewer})
	}
	in.counts[at].Guess = cmp.Or(in.counts[at].Guess, a.Guess)
	for _, mark := range a.Marks {
		mark.Reviewer = in.counts[at].Reviewer
		if mark.Kind != sample.Note {
			choices, err := in.choices(ctx, id, mark.Kind)
			if err != nil {
				return err
			}
			if mark.Value, err = a.Among(mark.Value, choices); err != nil {
				return err
			}
		}
		if err := in.addMark(ctx, id, mark, &in.counts[at]); err != nil {
			return a.Errorf("%v", err)
		}
	}
	return nil
}

// choices lists the labels, or the lessons of a sample's concept.
func (in *labelImport) choices(ctx context.Context, id sample.ID, kind sample.MarkKind) ([]string, error) {
	if kind == sample.Label {
		return in.state.Audit.Review.Labels, nil
	}
	group, _, err := in.state.Locate(ctx, id)
	if err != nil {
		return nil, err
	}
	return lessonNames(ctx, in.state, group.Facets.Get(sample.Concept))
}

func (in *labelImport) load(id sample.ID) error {
	key, _, _ := corpus.SplitID(id)
	if in.loaded[key] {
		return nil
	}
	series, err := in.state.Catalog.Store.Series(key)
	if err != nil {
		return err
	}
	in.loaded[key] = true
	for _, stored := range series.Marks {
		mark := corpus.MarkOf(stored)
		place := placeOf(corpus.SampleID(key, stored.Reply), mark)
		in.history[place] = append(in.history[place], mark)
	}
	return nil
}

func (in *labelImport) addMark(ctx context.Context, id sample.ID, mark sample.Mark, counts *Labelled) error {
	place := placeOf(id, mark)
	history := in.history[place]
	var standing sample.Mark
	if len(history) > 0 {
		standing = history[len(history)-1]
	}
	same := standing.Value == mark.Value && (mark.Value == "" || standing.Basis.Covers(mark.Basis))
	dated := !mark.Time.IsZero()
	if !dated {
		if seen, err := in.seenUndated(place, mark); seen || err != nil {
			return err
		}
		mark.Time = after(history)
	}
	older := mark.Time.Before(standing.Time)
	counts.count(mark, standing, same, older)
	// An answer that changes nothing is still stored for its time, which an older file must not overrule.
	if older || same && (!dated || mark.Time.Equal(standing.Time)) {
		return nil
	}
	stored, _, err := newMark(ctx, in.state, id, mark)
	if err != nil {
		return err
	}
	if mark.Time.Equal(standing.Time) {
		mark.Time = mark.Time.Add(time.Microsecond) // a file that was edited by hand
	}
	stored.Time = mark.Time
	in.batch.Marks = append(in.batch.Marks, stored)
	in.history[place] = append(history, mark)
	return nil
}

// seenUndated refuses two answers that differ where nothing tells which is the later.
func (in *labelImport) seenUndated(place markPlace, mark sample.Mark) (bool, error) {
	earlier, seen := in.undated[place]
	if seen && earlier != mark.Value {
		return true, fault.Input("%s gave this sample the %s %q here, and %q before: import only the later answers",
			mark.Reviewer, mark.Kind, mark.Value, earlier)
	}
	in.undated[place] = mark.Value
	return seen, nil
}

func (c *Labelled) count(mark, standing sample.Mark, same, older bool) {
	switch {
	case same && (mark.Kind == sample.Note || mark.Value == ""):
	case same:
		c.Known++
	case older:
		c.Older++
	case mark.Value == "":
		c.Removed++
	case mark.Kind == sample.Note:
		c.Notes++
	case standing.Value == "":
		c.Added++
	default:
		c.Changed++
	}
}
