package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Reviewer is the person at the keys, and what they can undo.
type Reviewer struct {
	ui          *ui.Context
	store       *shown.Store
	name, login string
	done        []*change
}

// Corrected says that a study has a corrected text, which needs a vector.
type Corrected struct{ Study *study.Study }

// change is a mark. Only the queue of writes touches its undo, which is nil if it was not stored.
type change struct {
	study *shown.Study
	id    sample.ID
	kind  sample.MarkKind
	undo  *sample.Mark
}

// NewReviewer is asked for a name at their first mark if they have none, and offered the login.
func NewReviewer(store *shown.Store, name, login string) *Reviewer {
	return &Reviewer{ui: store.UI, store: store, name: norm.NFC.String(strings.TrimSpace(name)), login: login}
}

// named first asks who is reviewing, if that is not known.
func (r *Reviewer) named(do func()) {
	if r.name == "" {
		r.askName(do)
	} else {
		do()
	}
}

func (r *Reviewer) askName(then func()) {
	typed := dialog.Line("Name", "", cmp.Or(r.name, r.login))
	f := &dialog.Form{Title: "Who is reviewing?", Intro: "Your marks are stored under this name.", Verb: "save", Fields: []*dialog.Field{typed}}
	f.Submit = func() error {
		if r.name = norm.NFC.String(cmp.Or(typed.Text(), r.name, r.login)); r.name == "" {
			return errors.New("type a name, or press Esc")
		}
		f.Close()
		then()
		return nil
	}
	r.ui.Post(f)
}

func (r *Reviewer) ownMark(s *sample.Sample, kind sample.MarkKind) string {
	if i := slices.IndexFunc(s.Marks, func(m sample.Mark) bool { return m.IsBy(r.name) && m.Kind == kind }); i >= 0 {
		return s.Marks[i].Value
	}
	return ""
}

func (r *Reviewer) toggleExclusion(s *sample.Sample) {
	r.mark(s.ID, sample.Exclusion, map[string]string{"": "excluded"}[r.ownMark(s, sample.Exclusion)])
}

// write asks for a mark that is a text.
func (r *Reviewer) write(s *sample.Sample, kind sample.MarkKind, title, intro string) {
	answer := dialog.Long(r.ownMark(s, kind))
	before, f := answer.Text(), &dialog.Form{Title: title, Intro: intro, Verb: "save", Fields: []*dialog.Field{answer}}
	f.Submit = func() error {
		if f.Close(); answer.Text() != before {
			r.mark(s.ID, kind, answer.Text())
		}
		return nil
	}
	r.ui.Post(f)
}

// correct asks for what should have been read from a reply: its text and, in a grid, its image.
func (r *Reviewer) correct(s *sample.Sample) {
	var names []string
	for _, image := range s.Images() {
		names = append(names, image.Value)
	}
	text := dialog.Long(cmp.Or(r.ownMark(s, sample.Correction), s.Text, s.Reply.Text))
	current := cmp.Or(r.ownMark(s, sample.ImageCorrection), strings.Join(names, ", "))
	image := dialog.Line("Image", current, "what it is likened to, or none").ShownIf(r.store.Study.HasImages)
	oldText, oldImage := text.Text(), image.Text()
	f := &dialog.Form{
		Title: "Correct the extraction", Intro: "The reply is kept as it came. An empty field removes your correction.",
		Verb: "save", Fields: []*dialog.Field{text, image},
	}
	f.Submit = func() error {
		if f.Close(); text.Text() != oldText {
			r.mark(s.ID, sample.Correction, text.Text())
		}
		if image.Text() != oldImage {
			r.mark(s.ID, sample.ImageCorrection, image.Text())
		}
		return nil
	}
	r.ui.Post(f)
}

// label settles a sample on which the reviewer can see that others disagree, and so leaves their labels be.
func (r *Reviewer) label(s *sample.Sample, label string, basis sample.Basis) {
	if basis == sample.Open && s.Disputed() {
		r.mark(s.ID, sample.Settlement, label)
		r.ui.Tell("Settled as %s. The reviewers' own labels stay. u undoes it.", label)
		return
	}
	r.save(s.ID, sample.Mark{Reviewer: r.name, Kind: sample.Label, Value: label, Basis: basis})
	r.ui.Tell("Labelled %s. u undoes it.", label)
}

func (r *Reviewer) mark(id sample.ID, kind sample.MarkKind, value string) {
	r.save(id, sample.Mark{Reviewer: r.name, Kind: kind, Value: value})
}

func (r *Reviewer) save(id sample.ID, mark sample.Mark) {
	c := &change{study: r.store.Study, id: id, kind: mark.Kind}
	r.done = append(r.done, c)
	r.ui.Writes.Add(&r.ui.Tasks, func(ctx context.Context) task.Done {
		undo, err := marks.Add(ctx, c.study.Live, id, mark)
		if err == nil {
			c.undo = &undo
		}
		return r.marked(ctx, c, err)
	})
}

func (r *Reviewer) undo(back func(sample.ID)) {
	last := len(r.done) - 1
	if last < 0 || r.done[last].study != r.store.Study {
		r.ui.Tell("Nothing to undo.")
		return
	}
	c := r.done[last]
	r.done = r.done[:last]
	r.ui.Tell("Undid the %s.", c.kind)
	back(c.id)
	r.ui.Writes.Add(&r.ui.Tasks, func(ctx context.Context) task.Done {
		if c.undo == nil {
			return func() {}
		}
		_, err := marks.Add(ctx, c.study.Live, c.id, *c.undo)
		return r.marked(ctx, c, err)
	})
}

// marked is called in the background. Marking refreshes the view, so news from elsewhere comes with it.
func (r *Reviewer) marked(ctx context.Context, c *change, err error) task.Done {
	update := c.study.Reread(ctx)
	return func() {
		if update(); err != nil {
			r.done = slices.DeleteFunc(r.done, func(other *change) bool { return other == c })
			r.ui.Fail(fmt.Errorf("the %s was not stored: %w", c.kind, err))
		} else if c.kind == sample.Correction {
			r.ui.Post(Corrected{c.study.Live.Study()})
		}
	}
}
