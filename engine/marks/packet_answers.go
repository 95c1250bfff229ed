package marks

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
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
	in := labelImport{state: state, given: map[givenMark]string{}}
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

// labelImport gathers the marks that some answers add.
type labelImport struct {
	state  *views.State
	given  map[givenMark]string
	batch  store.Batch
	counts []Labelled
}

type givenMark struct {
	id       sample.ID
	reviewer string
	kind     sample.MarkKind
}

func (in *labelImport) add(ctx context.Context, id sample.ID, a *packet.Answer) error {
	label, err := a.Among(in.state.Audit.Review.Labels)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(in.counts, func(c Labelled) bool { return c.Reviewer == a.Reviewer })
	if at < 0 {
		at, in.counts = len(in.counts), append(in.counts, Labelled{Reviewer: a.Reviewer})
	}
	for _, mark := range []sample.Mark{{Kind: sample.Label, Value: label, Basis: a.Basis}, {Kind: sample.Note, Value: a.Note}} {
		key := givenMark{id, a.Reviewer, mark.Kind}
		if earlier := in.given[key]; mark.Value == "" || earlier == mark.Value {
			continue
		} else if earlier != "" {
			return a.Errorf("%s gave this sample the %s %q here, and %q before: import only the later answers", a.Reviewer, mark.Kind, mark.Value, earlier)
		}
		in.given[key], mark.Reviewer = mark.Value, a.Reviewer
		stored, old, err := newMark(ctx, in.state, id, mark)
		if err != nil {
			return a.Errorf("%v", err)
		}
		known := old.Value == mark.Value && old.Basis.Covers(mark.Basis)
		if in.counts[at].count(old, known); !known {
			in.batch.Marks = append(in.batch.Marks, stored)
		}
	}
	return nil
}

func (c *Labelled) count(old sample.Mark, known bool) {
	switch {
	case old.Kind == sample.Note && known:
	case old.Kind == sample.Note:
		c.Notes++
	case known:
		c.Known++
	case old.Value == "":
		c.Added++
	default:
		c.Changed++
	}
}
