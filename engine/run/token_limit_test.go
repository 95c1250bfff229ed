package run_test

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// sellLongReplies makes every fourth reply need 6,000 tokens, up to so many. It counts the replies that it sells.
func sellLongReplies(r *enginetest.Rig, long int64) *atomic.Int64 {
	var sold atomic.Int64
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		var body struct {
			MaxTokens int `json:"max_tokens"`
		}
		r.Check(json.Unmarshal(call.Body, &body))
		n := sold.Add(1)
		if n%4 != 0 || n > 4*long || body.MaxTokens == 0 || body.MaxTokens >= 6000 {
			ending(enginetest.DistinctMetaphor(call.Prompt, int(n)), "stop")(w, call, `"usage":{"completion_tokens":20}`)
			return true
		}
		usage := must.Get(json.Marshal(map[string]int{"completion_tokens": body.MaxTokens}))
		ending("Time is li", "length")(w, call, `"usage":`+string(usage))
		return true
	})
	return &sold
}

func TestAReplyThatALimitCutIsKeptAndAHigherLimitAsksOnlyForIt(t *testing.T) {
	t.Parallel()
	const replies, long = 4 * enginetest.RigCells, 5
	const checked = 1 // one known text is embedded again, to check the embedder
	for name, firstLimit := range map[string]int{"a budget's limit": 0, "the study's": 100} {
		r := enginetest.NewRig(t, 4)
		r.Study.MaxTokens = firstLimit
		r.Study.Prices = map[string]study.Price{"fake:chat": {Output: 1}, "fake:embed": {}}
		sold := sellLongReplies(r, long)
		first := r.End(r.Start(engine.RunOptions{Budget: 1}), nil)
		if firstLimit == 0 {
			wantLine(t, first.Warnings, "kept as truncated")
		}
		r.End(r.Start(engine.RunOptions{Budget: 1}), nil)
		if tally := r.Tally(); tally.Truncated != long || tally.OK != replies-long || sold.Load() != replies {
			t.Fatalf("%s: %d were sold for %+v", name, sold.Load(), tally)
		}
		marked := markOne(r)

		r.Study.MaxTokens = 8000
		embedded := r.Server.Embedded()
		if planned := estimate(r); planned.Requests != long {
			t.Errorf("%s: a higher limit would ask for %d", name, planned.Requests)
		}
		r.End(r.Start(engine.RunOptions{Budget: 1}), nil)
		r.WantCells(4)
		if sold.Load() != replies+long || r.Server.Embedded()-embedded > long*enginetest.RigTexts+checked {
			t.Errorf("%s: %d replies were sold, and %d more texts embedded", name, sold.Load(), r.Server.Embedded()-embedded)
		}
		wantMarked(r, marked)
		r.CheckStore()
	}
}

func TestALimitThatWouldHaveCutSomeRepliesAsksForAllAfresh(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Run(nil)
	r.Study.MaxTokens = 500
	if got := r.Run(nil); got.New != 0 || got.Done != 2*enginetest.RigCells {
		t.Errorf("a limit that cuts nothing bought %d, and has %d", got.New, got.Done)
	}
	r.Study.MaxTokens = 5
	if got := r.Run(nil); got.New != 2*enginetest.RigCells {
		t.Errorf("a limit below the replies' length bought %d", got.New)
	}
}

// markOne marks a usable sample, and returns its text.
func markOne(r *enginetest.Rig) string {
	view := r.View()
	one := must.Get(view.Search(r.T.Context(), engine.Query{Text: "take"})).Page[0].Sample
	must.Get(marks.Add(r.T.Context(), view, one.ID, sample.Mark{Reviewer: "reviewer", Kind: sample.Note, Value: "kept"}))
	return one.Text
}

func wantMarked(r *enginetest.Rig, text string) {
	for _, hit := range must.Get(r.View().Search(r.T.Context(), engine.Query{Text: text})).Page {
		if len(hit.Marks) == 1 {
			return
		}
	}
	r.T.Errorf("the mark on %q is gone", text)
}
