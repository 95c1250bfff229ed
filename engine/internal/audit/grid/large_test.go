package grid

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

// tooLargeToHold is data that claims not to fit in memory.
type tooLargeToHold struct{ audit.Data }

func (tooLargeToHold) Replies() int { return audit.MostHeldReplies + 1 }

func TestALargeStudysFirstWatchedPaneReadsItForTheOthers(t *testing.T) {
	f := parts.Written(t, study.Study{}, emblematic)
	others := []figure.Request{
		{Pane: distance.DefaultismPane},
		{Pane: readings.GridPane},
		{Pane: distance.DiversityPane, Choices: sample.Where(figure.Space, "stemless")},
		{Pane: distance.CollapsePane, Choices: sample.Where(figure.Space, sample.Image)},
	}
	var want []*figure.Figure
	for _, request := range others {
		want = append(want, f.Figure(request))
	}

	f.Forget()
	large := audit.Scope{Ctx: t.Context(), Data: tooLargeToHold{f.Data}}
	watched := figure.Request{Pane: distance.DiversityPane, Live: true}
	for settled := false; !settled; {
		settled = !must.Get(f.Results.Figure(large, watched)).Unsettled
	}
	for i, request := range others {
		f.Reads.Store(0)
		got := must.Get(f.Results.Figure(large, request))
		if reads := f.Reads.Load(); reads > 0 {
			t.Errorf("%s read %d cells again", request.Pane, reads)
		}
		if diff := cmp.Diff(want[i], got, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("%s: %s", request.Pane, diff)
		}
	}
}

func TestOneFigureOfALargeStudyReadsEachCellOnce(t *testing.T) {
	f := parts.Written(t, study.Study{}, emblematic)
	large := audit.Scope{Ctx: t.Context(), Data: tooLargeToHold{f.Data}}
	f.Reads.Store(0)
	must.Get(f.Results.Figure(large, figure.Request{Pane: distance.DiversityPane}))
	if reads, cells := f.Reads.Load(), len(f.Groups()); reads != int64(cells) {
		t.Errorf("%d cells were read %d times", cells, reads)
	}
}
