package marks_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestExclusionChangesTheStatisticsUntilItIsUndone(t *testing.T) {
	b := enginetest.NewBench(t)
	view := b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	before := b.CSV(view, "diversity")
	first := b.Samples(view, engine.Query{})[0]
	undo := b.Mark(view, first.ID, "first", sample.Exclusion, "yes")
	got := b.CellSizes(view)
	if !strings.HasPrefix(got, "Time/Default 4, Time/U.S. 5") || must.Get(view.Tally(t.Context(), nil)).Excluded != 1 {
		t.Error(got)
	}
	must.Get(marks.Add(t.Context(), view, first.ID, undo))
	if diff := cmp.Diff(before, b.CSV(view, "diversity")); diff != "" {
		t.Error(diff)
	}
}

func TestACorrectionKeepsTheReply(t *testing.T) {
	b := enginetest.NewBench(t)
	view := b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	first := b.Samples(view, engine.Query{})[0]
	b.Mark(view, first.ID, "first", sample.Correction, "Time is like a mended net.")
	got := b.Samples(view, engine.Query{Text: "MENDED"})
	if len(got) != 1 || !got[0].Corrected || got[0].Text != "Time is like a mended net." || got[0].Reply.Text != first.Reply.Text {
		t.Errorf("got %+v", got)
	}
	for _, bad := range []sample.Mark{
		{Kind: sample.Note, Value: "nameless"},
		{Reviewer: "first", Kind: sample.Label, Value: "lovely"},
	} {
		if _, err := marks.Add(t.Context(), view, first.ID, bad); !errors.Is(err, engine.ErrInput) {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
}

func TestTwoReviewersOnTwoMachines(t *testing.T) {
	here := enginetest.NewBench(t)
	ours := here.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	there := enginetest.NewBench(t)
	must.Get(upkeep.Merge(t.Context(), there.Catalog, here.Path(), false))
	theirs := there.ViewOf("")
	for i, id := range must.Get(marks.BlindQueue(t.Context(), ours, "first", engine.Query{})).Waiting[:10] {
		here.Mark(ours, id, "first", sample.Label, []string{"grounded", "generic"}[i/5])
	}
	for i := range 10 { // the queue resumes after each label
		next := must.Get(marks.BlindQueue(t.Context(), theirs, "second", engine.Query{})).Waiting[0]
		there.Mark(theirs, next, "second", sample.Label, []string{"grounded", "generic"}[i/6])
	}
	if added := must.Get(upkeep.Merge(t.Context(), here.Catalog, there.Path(), false)); added != (upkeep.Contents{Marks: 10}) {
		t.Errorf("the merge added %+v", added)
	}
	must.Get(ours.Refresh(t.Context()))

	// Of 20 labels 11 are grounded, and one pair differs: alpha is 1 − 19 × 1 / (11 × 9).
	agreement := must.Get(ours.Table(t.Context(), "agreement"))
	alpha := agreement.Get(0, "alpha").Value
	if math.Abs(alpha-80.0/99) > 1e-12 || agreement.Get(0, "low").Value >= alpha || agreement.Get(0, "high").Value < alpha {
		t.Error(here.CSV(ours, "agreement"))
	}
	n := len(must.Get(ours.Table(t.Context(), "disagreements")).Rows)
	m := len(must.Get(ours.Table(t.Context(), "labels")).Rows)
	if n != 1 || m != 20 {
		t.Errorf("%d disagreements and %d labels", n, m)
	}
	if got := here.Samples(ours, engine.Query{Unlabelled: "second"}); len(got) != 20 {
		t.Errorf("%d samples are unlabelled", len(got))
	}
}

func TestANameInTwoLetterCasesIsOneReviewer(t *testing.T) {
	b := enginetest.NewBench(t)
	view := b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	some := b.Samples(view, engine.Query{})
	for i, one := range some[:12] {
		b.Mark(view, one.ID, "Zoë", sample.Label, "generic")
		if i > 5 {
			b.Mark(view, one.ID, "ZOË", sample.Label, "stereotype")
		}
	}
	labels := must.Get(view.Table(t.Context(), "labels"))
	agreement := must.Get(view.Table(t.Context(), "agreement"))
	if len(labels.Rows) != 12 || len(agreement.Rows) > 0 || strings.Contains(b.CSV(view, "labels"), "ZOË") {
		t.Errorf("there are two reviewers in\n%s", b.CSV(view, "labels"))
	}
	if unlabelled := b.Samples(view, engine.Query{Unlabelled: "zoë"}); len(unlabelled) != len(some)-12 {
		t.Errorf("%d are unlabelled", len(unlabelled))
	}
	must.Get(marks.RenameReviewer(t.Context(), b.Catalog, "zoë", "Zoë"))
	if renamed := b.CSV(b.ViewOf(""), "labels"); strings.Count(renamed, "Zoë") != 12 {
		t.Errorf("renaming left\n%s", renamed)
	}
}
