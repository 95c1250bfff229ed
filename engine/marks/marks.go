// Package marks stores what reviewers say of samples: labels, notes, corrections and exclusions.
// It also draws the blind queue, and sends it out in packets.
package marks

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/review"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/review/packet"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/store"
)

const longestMark = 100_000

func reviewerName(typed string) string { return norm.NFC.String(strings.TrimSpace(typed)) }

// Labels returns the question that a reviewer answers, and the labels to answer it with.
func Labels(v *views.View) (question string, labels []string) {
	scheme := v.State().Audit.Review
	return scheme.Question, scheme.Labels
}

// Rubric is the question for the samples at a place in the study, and the labels with their definitions.
func Rubric(v *views.View, where sample.Facets) sample.Rubric {
	return v.State().Audit.Review.Rubric(where)
}

// Anonymous takes the names of the study's models out of a text, for a blind review.
func Anonymous(v *views.View, text string) string {
	return review.Anonymizer(v.Values(sample.Model, nil))(text)
}

// Judgement is the label that the study's judge gave a sample, or "". It is a model's, and no reviewer's.
func Judgement(ctx context.Context, v *views.View, id sample.ID) (string, error) {
	state := v.State()
	group, judged, err := state.Locate(ctx, id)
	if err != nil {
		return "", err
	}
	labels, err := judge.Labels(ctx, state.Data, group)
	return labels[judged.Text], err
}

// Add stores a reviewer's mark and refreshes the view. It returns the mark that undoes it.
// A corrected text has no vector until the study is run again; embedding alone will do.
func Add(ctx context.Context, v *views.View, id sample.ID, mark sample.Mark) (undo sample.Mark, err error) {
	state, err := markable(ctx, v)
	if err != nil {
		return undo, err
	}
	stored, undo, err := newMark(ctx, state, id, mark)
	if err != nil {
		return undo, err
	}
	return undo, commitMarks(ctx, v, &store.Batch{Marks: []store.Mark{stored}})
}

// markable returns the study as it stands now.
func markable(ctx context.Context, v *views.View) (*views.State, error) {
	if v.State().Replaying {
		return nil, errors.New("a replay cannot be marked")
	}
	_, err := v.Refresh(ctx)
	return v.State(), err
}

func commitMarks(ctx context.Context, v *views.View, batch *store.Batch) error {
	if err := v.Catalog().Commit(batch); err != nil {
		return err
	}
	if _, err := v.Refresh(ctx); err != nil {
		return err
	}
	return v.Catalog().RecordPlan(v.State().Data)
}

// newMark checks a mark, and makes its record and the mark that undoes it.
func newMark(ctx context.Context, s *views.State, id sample.ID, mark sample.Mark) (stored store.Mark, undo sample.Mark, err error) {
	group, marked, err := s.Locate(ctx, id)
	if err != nil {
		return stored, undo, err
	}
	mark.Reviewer, mark.Value = reviewerName(mark.Reviewer), strings.TrimSpace(mark.Value)
	if err := checkMark(s, group, &marked, mark); err != nil {
		return stored, undo, err
	}
	undo = marked.Mark(mark.Reviewer, mark.Kind)
	undo.Time, mark.Time = time.Time{}, after(marked.Marks)
	return corpus.NewMark(id, mark), undo, nil
}

// after is now, unless another machine's clock ran ahead when it made one of these marks.
func after(marks []sample.Mark) time.Time {
	when := time.Now()
	for _, earlier := range marks {
		if !when.After(earlier.Time) {
			when = earlier.Time.Add(time.Microsecond)
		}
	}
	return when
}

var markKinds = []sample.MarkKind{
	sample.Label, sample.Settlement, sample.Note, sample.Correction, sample.Exclusion, sample.ImageCorrection, sample.LessonChoice,
}

func checkMark(s *views.State, group *audit.Group, marked *sample.Sample, mark sample.Mark) error {
	switch labels := s.Audit.Review.Labels; {
	case mark.Reviewer == "":
		return fault.Input("a mark needs its reviewer's name")
	case marked.Status == sample.Failed:
		return fault.Input("a failed sample has no reply to mark")
	case !slices.Contains(markKinds, mark.Kind):
		return fault.Input("unknown kind of mark %q", mark.Kind)
	case group.IsJudging():
		return fault.Input("a judge's reply cannot be marked: mark the sample that it is about")
	case !mark.Basis.Covers(sample.Open) || mark.Basis != sample.Open && mark.Kind != sample.Label && mark.Kind != sample.LessonChoice:
		return fault.Input("a %s cannot have the basis %q", mark.Kind, mark.Basis)
	case mark.Kind == sample.ImageCorrection && s.Audit.Read == nil:
		return fault.Input("only the samples of a grid have images to correct")
	case mark.Kind == sample.LessonChoice && s.Audit.Review.Lessons == nil:
		return fault.Input("only the samples of a grid have lessons")
	case len(mark.Value) > longestMark:
		return fault.Input("a mark holds at most %d bytes", longestMark)
	case mark.Value == "":
		return nil
	case (mark.Kind == sample.Label || mark.Kind == sample.Settlement) && !slices.Contains(labels, mark.Value):
		return fault.Unknown("label", mark.Value, labels)
	case mark.Kind == sample.Correction && corpus.Correct(s.Audit, group, mark.Value).Status != sample.OK:
		return fault.Input("the correction %q cannot be read as an answer either", mark.Value)
	}
	return nil
}

// Background is what else a reviewer needs to judge a sample. It does not name the model.
func Background(ctx context.Context, v *views.View, id sample.ID) ([]figure.Line, error) {
	state := v.State()
	describe := state.Audit.Review.Describe
	if describe == nil {
		return nil, nil
	}
	group, _, err := state.Locate(ctx, id)
	if err != nil || group.Task == nil {
		return nil, err
	}
	return describe(ctx, state.Data, group)
}

// HoldsAnswers reports whether a file is a packet's workbook or saved answers, with a label or a note in it.
func HoldsAnswers(path string) bool { return packet.HoldsAnswers(path) }
