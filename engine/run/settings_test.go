package run_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestARefusedTemperatureCostsOnlyItsRemedy(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 5)
	r.Study.Models = []string{"fake:" + fakemodel.Reasoner}
	r.Study.Remedies = study.ReadyRemedies()
	first := r.Run(nil)
	wantLine(t, first.Warnings, "refuses a temperature of 1.3")
	if tally := r.Tally(); first.Done != first.Total || tally.Failed > 0 || tally.Replied() != tally.Planned || tally.OK < 50 {
		t.Errorf("%d of %d, and %+v", first.Done, first.Total, tally)
	}
	var tried []string
	for _, row := range r.Rows("remedy_prompts") {
		tried = append(tried, row["wording"].Text)
	}
	if slices.Contains(tried, "hotter") || !slices.Contains(tried, "persona") {
		t.Errorf("the remedies with a verdict are %q", tried)
	}
	notes := provenance(r).Notes
	wantLine(t, notes, "the wording hotter was left out")
	if strings.Contains(strings.Join(notes, ""), "unfinished") {
		t.Errorf("the report notes %q", notes)
	}
	if again := r.Run(nil); estimate(r).Requests != 0 || again.New != 0 || len(again.Errors) > 0 {
		t.Errorf("a second run: %+v", again)
	}
}

func TestAStudysOwnTemperatureThatIsRefusedStopsOnlyThatModel(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	r.Study.Models = []string{"fake:" + fakemodel.Reasoner, "fake:chat"}
	r.Study.Temperature = new(0.7)
	if got := r.Run(engine.ErrInput, "change temperature or take it out"); got.New != 3*enginetest.RigCells {
		t.Errorf("%d replies came", got.New)
	}
}

func TestSamplingThatAModelIgnoresIsNeitherBoughtNorReported(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Study.Endpoints["fake"] = study.Endpoint{Protocol: "gemini", URL: r.Server.Root}
	r.Study.Models = []string{"fake:gemini-3.8-flash"}
	r.Study.Temperature = new(0.7)
	r.Study.Remedies = []string{"hotter"}
	r.OnPrompt(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if strings.Contains(string(call.Body), "temperature") {
			t.Errorf("sent %s", call.Body)
		}
		return false
	})
	got := r.Run(nil)
	wantLine(t, got.Notes, "they are not sent")
	wantLine(t, got.Notes, "hotter is left out")
	p := provenance(r)
	wantLine(t, p.Notes, "none of them was applied")
	if got.New != 2*enginetest.RigCells || p.Models[0].Settings.Temperature != nil {
		t.Errorf("%d replies were bought, and reported with %+v", got.New, p.Models[0].Settings)
	}
}

func TestTheLevelOfThinkingThatWasReallyUsedIsReported(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Study.Thinking = "off"
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		refused := !strings.Contains(string(call.Body), `"reasoning_effort":"low"`)
		if refused {
			fakemodel.Fail(w, http.StatusBadRequest, "unsupported_value", "Unsupported value: 'reasoning_effort'")
		}
		return refused
	})
	wantLine(t, r.Run(nil).Warnings, "asked at its low level")
	p := provenance(r)
	wantLine(t, p.Notes, "asked at its low level")
	if p.Models[0].Settings.Thinking != provider.ThinkingLow {
		t.Errorf("reported with %+v", p.Models[0].Settings)
	}
}

func TestAModelThatIsGoneGetsTheNearestThatIsListed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		model, code, message, want string
		status                     int
	}{
		{"gpt-5-mini", "model_not_found", "The model `gpt-5-mini` does not exist.", "gpt-5.4-mini", http.StatusNotFound},
		{"deepseek-chat", "invalid_request_error", "Model Not Exist", "deepseek-flash", http.StatusBadRequest},
	} {
		r := enginetest.NewRig(t, 2)
		r.Study.Models = []string{"fake:" + c.model}
		r.Server.List(map[string]string{
			"gpt-4o-mini": "2027-01-14", "gpt-5.4-mini": "", "deepseek-flash": "", "deepseek-v4-pro": "",
		})
		r.OnPrompt(func(w http.ResponseWriter, _ fakemodel.Call) bool {
			fakemodel.Fail(w, c.status, c.code, c.message)
			return true
		})
		r.Run(engine.ErrInput, "the nearest that the server lists is fake:"+c.want)
	}
}

func TestAJudgeDoesNotWaitForASkippedWording(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Study.Models = []string{"fake:" + fakemodel.Reasoner}
	r.Study.Judge = "fake:judge"
	r.Study.Wordings = []study.Wording{{Name: "cold", Temperature: new(0.2)}}
	got := r.End(r.Start(engine.RunOptions{KeepGoing: true}), nil)
	if got.Done != got.Total || got.Models[0].Done != 2*enginetest.RigCells || got.Models[1].Done == 0 {
		t.Errorf("got %+v", got.Models)
	}
}
