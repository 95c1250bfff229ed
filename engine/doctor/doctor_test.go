package doctor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/doctor"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestDoctorSaysHowToMendEachFault(t *testing.T) {
	const right, wrong = "sk-right-0123456789", "sk-wrong-0123456789"
	t.Setenv("RIGHT_KEY", right)
	t.Setenv("WRONG_KEY", wrong)
	t.Setenv("UNSET_KEY", "")
	r := enginetest.NewRig(t, 1)
	dead := fakemodel.Serve(t, fakemodel.Metaphor)
	dead.Close()
	r.Server.RequireKey(right)
	r.Study.Endpoints = map[string]study.Endpoint{
		"fake":    {URL: r.Server.URL, KeyEnv: "RIGHT_KEY"},
		"pool":    {URLs: []string{r.Server.URL, dead.URL}, KeyEnv: "RIGHT_KEY"},
		"gemini":  {URL: r.Server.Root, KeyEnv: "WRONG_KEY"},
		"openai":  {URL: r.Server.URL, KeyEnv: "WRONG_KEY"},
		"keyless": {URL: r.Server.URL, KeyEnv: "UNSET_KEY"},
		"ollama":  {URL: r.Server.Root},
	}
	r.Run(nil)
	isBroken := func(c doctor.Check) bool { return c.Health == doctor.Broken }
	checks := doctor.Examine(t.Context(), r.Engine.Catalog, r.Study)
	if slices.ContainsFunc(checks, isBroken) || !strings.Contains(checks[0].Finding, "replies 6") {
		t.Errorf("a sound study: %+v", checks)
	}

	requests := r.Server.Requests()
	for model, want := range map[string]string{
		"fake:chta":     "the nearest that it lists is fake:chat",
		"pool:chat":     "start the server",
		"gemini:chat":   "check the key in WRONG_KEY",
		"openai:chat":   "check the key in WRONG_KEY",
		"keyless:chat":  "set UNSET_KEY",
		"ollama:llama3": "ollama pull llama3",
		"nobody:chat":   "unknown provider",
	} {
		r.Study.Models = []string{model}
		checks := doctor.Examine(t.Context(), r.Engine.Catalog, r.Study)
		if all := fmt.Sprint(checks); strings.Contains(all, right) || strings.Contains(all, wrong) {
			t.Errorf("%s: a key is in %s", model, all)
		}
		broken := slices.DeleteFunc(checks, func(c doctor.Check) bool { return !isBroken(c) })
		if len(broken) != 1 || broken[0].Subject != model || !strings.Contains(broken[0].Finding+broken[0].Remedy, want) {
			t.Errorf("%s: got %+v, want %q", model, broken, want)
		}
	}
	if r.Server.Requests() != requests {
		t.Error("the doctor made a request that would be billed")
	}
}

func TestDoctorWarnsOfAModelThatIsAboutToBeRetired(t *testing.T) {
	r := enginetest.NewRig(t, 1)
	lastDay := time.Now().UTC().AddDate(0, 0, 12)
	soon := lastDay.Format(time.DateOnly)
	r.Server.List(map[string]string{"mini-4": soon, "mini-4.1": soon, "mini-6-b": "", "embed": ""})
	r.Study.Models = []string{"fake:mini-4"}
	for _, protocol := range []string{"openai", "anthropic"} {
		r.Limit(study.Endpoint{Protocol: protocol})
		checks := doctor.Examine(t.Context(), r.Engine.Catalog, r.Study)
		warns := func(c doctor.Check) bool {
			return c.Health == doctor.Expiring && strings.HasSuffix(c.Remedy, "fake:mini-6-b") &&
				c.Finding == "is to be retired on "+lastDay.Format("2 January 2006")+", in 12 days"
		}
		if !slices.ContainsFunc(checks, warns) {
			t.Errorf("%s: %+v", protocol, checks)
		}
	}
}
