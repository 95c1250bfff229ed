package run_test

import (
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/model/prices"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/run"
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
