package run_test

import (
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/model/prices"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

func wantLine(t *testing.T, lines []string, phrase string) {
	t.Helper()
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, phrase) }) {
		t.Errorf("%q lack %q", lines, phrase)
	}
}

func provenance(r *enginetest.Rig) report.Provenance {
	r.T.Helper()
	p, err := document.Provenance(r.T.Context(), r.View())
	r.Check(err)
	return p
}

// atOwnAddresses sets only the providers' keys, and gives options that send their requests to the rig's server.
func atOwnAddresses(t *testing.T, r *enginetest.Rig) engine.RunOptions {
	for _, protocol := range connect.Protocols() {
		t.Setenv(protocol.URLVar, "")
		for _, name := range protocol.KeyVars {
			t.Setenv(name, "test-key-0123456789")
		}
	}
	return engine.RunOptions{Transport: r.Server, Today: prices.Date()}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

func TestWithOnlyAKeyThePapersStudyHasACostAndKeepsToABudget(t *testing.T) {
	r := enginetest.NewRig(t, 0)
	options := atOwnAddresses(t, r)
	r.Study = &study.Study{Name: "paper", Models: []string{"gemini:gemini-3-flash-preview"}}
	listDate := prices.Date().Format("2 January 2006")

	planned := must.Get(r.Engine.Estimate(t.Context(), r.Study, options))
	if planned.Requests != 600 || planned.Cost.Or(0) <= 0 || len(planned.Warnings) > 0 {
		t.Fatalf("%d requests for %v, with warnings %q", planned.Requests, planned.Cost, planned.Warnings)
	}
	wantLine(t, planned.Notes, listDate)

	options.Budget = 0.005
	first := r.End(r.Start(options), run.ErrStopped, "budget")
	if first.New == 0 || first.Cost.Or(1) > options.Budget {
		t.Errorf("%d replies for %v", first.New, first.Cost)
	}
	options.Budget = 1
	wantLine(t, r.End(r.Start(options), nil).Notes, listDate)
	if r.Tally().OK != 600 || r.Server.Replies() != 600 {
		t.Errorf("%d replies were sold for %+v", r.Server.Replies(), r.Tally())
	}
}

func TestEachStarterHasAListedPrice(t *testing.T) {
	r := enginetest.NewRig(t, 1)
	options := atOwnAddresses(t, r)
	for _, name := range []string{"gemini", "openai", "anthropic"} {
		r.Study.Models = []string{connect.Starter(name)}
		if got := must.Get(r.Engine.Estimate(t.Context(), r.Study, options)); got.Models[0].Cost.Or(0) <= 0 {
			t.Errorf("%s costs %v", r.Study.Models[0], got.Models[0].Cost)
		}
	}
}

func TestListedPricesYieldToTheStudyAnotherAddressAndAge(t *testing.T) {
	r := enginetest.NewRig(t, 1)
	options := atOwnAddresses(t, r)
	model := connect.Starter("openai")
	r.Study.Models = []string{model}
	r.Study.Prices = map[string]study.Price{"fake:embed": {}}
	estimateModel := func() run.ModelEstimate { return must.Get(r.Engine.Estimate(t.Context(), r.Study, options)).Models[0] }

	for name, endpoint := range map[string]study.Endpoint{
		"another address":  {URL: "https://proxy.example/v1"},
		"a tier in a body": {Body: map[string]any{"service_tier": "priority"}},
	} {
		r.Study.Endpoints["openai"] = endpoint
		if got := estimateModel(); got.Cost.Defined {
			t.Errorf("with %s it costs %v", name, got.Cost)
		}
	}
	delete(r.Study.Endpoints, "openai")

	options.Today = prices.Date().AddDate(0, 6, 0)
	options.Budget = 1
	if got := estimateModel(); !got.Cost.Defined {
		t.Error("an old list gives no estimate")
	}
	_, err := r.Engine.Start(t.Context(), r.Study, options)
	if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "too old to back a budget") {
		t.Errorf("got %v", err)
	}
	r.WantNoStore()

	r.Study.Prices[model] = study.Price{Input: 1e3, Output: 0}
	if got := estimateModel(); !near(got.Cost.Value, float64(got.Usage.Input)/1e3) {
		t.Errorf("%+v cost %v", got.Usage, got.Cost)
	}
	r.End(r.Start(options), nil)
}

func TestFlexHalvesTheBillAndBuysNothingAgain(t *testing.T) {
	for _, name := range []string{"gemini", "openai"} {
		r := enginetest.NewRig(t, 2)
		options := atOwnAddresses(t, r)
		r.Study.Models = []string{connect.Starter(name)}
		standard := must.Get(r.Engine.Estimate(t.Context(), r.Study, options))
		r.Study.Endpoints[name] = study.Endpoint{Tier: "flex"}
		flex := must.Get(r.Engine.Estimate(t.Context(), r.Study, options)).Models[0]
		if !near(2*flex.Cost.Value, standard.Models[0].Cost.Value) {
			t.Errorf("%s: %v in flex, and %v without", name, flex.Cost, standard.Models[0].Cost)
		}
		wantLine(t, standard.Notes, "[endpoints."+name+"] would save about "+flex.Cost.Money())

		r.OnPrompt(func(_ http.ResponseWriter, call fakemodel.Call) bool {
			deadline, _ := call.Request.Context().Deadline()
			if !strings.Contains(string(call.Body), `ier":"flex"`) || time.Until(deadline) < 14*time.Minute {
				t.Errorf("%s was sent, to wait until %v", call.Body, deadline)
			}
			return false
		})
		got := r.End(r.Start(options), nil).Models[0]
		price, _ := must.Get(connect.Find(r.Study.Service, got.Model, connect.Replies)).ListedPrice(options.Today)
		full := (price.Standard.Input*float64(got.Usage.Input) + price.Standard.Output*float64(got.Usage.Output)) / 1e6
		if !near(2*got.Cost.Value, full) {
			t.Errorf("%s: billed %v, of a full price of %v", name, got.Cost, full)
		}
		delete(r.Study.Endpoints, name)
		if again := r.End(r.Start(options), nil); again.New != 0 {
			t.Errorf("%s: leaving flex bought %d replies again", name, again.New)
		}
	}
}

func TestAReplyOutsideTheFlexTierIsChargedInFull(t *testing.T) {
	r := enginetest.NewRig(t, 1)
	options := atOwnAddresses(t, r)
	r.Study.Models = []string{connect.Starter("openai")}
	r.Study.Endpoints["openai"] = study.Endpoint{Tier: "flex"}
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		ending(fakemodel.Metaphor(call.Prompt, 0), "stop")(w, call, `"service_tier":"default","usage":{"completion_tokens":1000}`)
		return true
	})
	got := r.End(r.Start(options), nil)
	price, _ := must.Get(connect.Find(r.Study.Service, r.Study.Models[0], connect.Replies)).ListedPrice(options.Today)
	if want := price.Standard.Output * enginetest.RigCells / 1000; !near(got.Models[0].Cost.Value, want) {
		t.Errorf("billed %v, want %v", got.Models[0].Cost, want)
	}
	wantLine(t, got.Warnings, "outside the flex tier")
}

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
