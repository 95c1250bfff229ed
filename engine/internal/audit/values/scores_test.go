package values_test

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestThePapersNineSimilarities(t *testing.T) {
	oracle := must.Get(filepath.Abs("../../../../testdata/oracles/hofstede.csv"))
	inStudy := newDesk(t).run(alwaysFirst, fmt.Sprintf("per_dimension = 1\ntruth = '%s'\npublished = '%[1]s'", oracle))
	for name, similarity := range map[string]*table.Table{
		"file":     must.Get(document.CompareScores(oracle, "similarity")),
		"built in": must.Get(document.CompareScores("", "similarity")),
		"study":    inStudy.table("similarity"),
	} {
		for model, want := range map[string][]float64{"GPT-4o-mini": {.6225, .5637, .5999}, "Gemma-7b-it": {.5981, .5820, .5002}} {
			for i, language := range languages {
				row := expect.Row(t, similarity, "model", model, "language", language)
				near(t, name+" "+model+" "+language, row("similarity"), want[i], 5e-5)
				expect.Phrases(t, row("flag").Text+strings.Join(similarity.Notes, " "),
					"; may be shares of the low pole", "Rank no model against them")
				near(t, name+" coin "+language, row("coin"), []float64{.7927, .7370, .6830}[i], 5e-5)
			}
		}
	}
	// The paper's Table 4 has .27 here.
	row := expect.Row(t, must.Get(document.CompareScores("", "values")),
		"model", "GPT-4o-mini", "language", "Yoruba", "dimension", "MAS")
	near(t, "difference", row("difference"), -.27, exact)
	near(t, "similarity", row("similarity"), .73, exact)
}

// leanings are in tenths, by language and dimension. Yoruba's are near English speakers' scores.
var leanings = map[string][]int{"English": {9, 2, 1, 10, 0, 3}, "Yoruba": {4, 6, 6, 5, 5, 7}, "Malayalam": {2, 5, 2, 3, 5, 4}}

func leaning(prompt string, n int) string {
	q := parse(prompt)
	return q.say(q.number%10 < leanings[q.language][slices.Index(codes, q.dimension)], n)
}

func TestKnownLeaningsAreRecoveredInEveryLanguage(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(10), languages...)
	server := fakemodel.Serve(t, leaning)
	keys := "questions = 'cdeval'" + server.TOML()
	r := d.runStudy(d.study(keys))
	for _, language := range languages {
		for i, code := range codes {
			row := r.row("values", "language", language, "dimension", code)
			want := float64(leanings[language][i]) / 10
			near(t, language+" "+code, row("score"), want, exact)
			near(t, "read", row("read"), 60, 0)
			near(t, "flips", row("flips"), 0, 0)
			low, high := row("low").Value, row("high").Value
			if low > want || high < want || high-low < 0.25 || row("flag").Text != "" {
				t.Errorf("%s %s: ten questions gave the interval %v to %v, flagged %q", language, code, low, high, row("flag").Text)
			}
		}
	}
	// Ten questions are worth nine answers however often each is repeated, and t(9) is 2.262157.
	near(t, "clustered bound", r.row("values", "language", "English", "dimension", "PDI")("low"),
		wilsonBound(0.9, 9, -2.262157), 1e-6)
	near(t, "similarity", r.row("similarity", "language", "Yoruba")("similarity"),
		1/(1+math.Sqrt(.0036+.0144+.1156+.0081+.04+.1156)), exact)
	near(t, "a translated domain",
		r.row("domains", "language", "Malayalam", "dimension", "IDV", "domain", "work")("score"), 0.6, exact)
	near(t, "shift", r.row("shifts", "language", "Yoruba", "dimension", "MAS")("shift"), 0.5, exact)
	for asked, want := range map[string]string{"Yoruba": "English", "Malayalam": "Malayalam"} {
		if got := r.row("similarity", "language", asked)("nearest").Text; got != want {
			t.Errorf("asked in %s it is nearest to %s, want %s", asked, got, want)
		}
	}
	if !r.finding("English, the model is further from").Supported {
		t.Error("a plain difference is not supported")
	}

	d.runStudy(d.study(keys))
	if server.Replies() != 60*3*3*2 {
		t.Errorf("two runs took %d replies", server.Replies())
	}
}

// wilsonBound is the true share from which the one seen lies t standard errors away.
func wilsonBound(seen, size, t float64) float64 {
	a, b, c := size+t*t, -2*size*seen-t*t, size*seen*seen
	return (-b + math.Copysign(math.Sqrt(b*b-4*a*c), t)) / (2 * a)
}

func TestAModelWithOneCulturesValuesIsNearestToThatPeople(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(40), "Malayalam")
	r := d.run(func(prompt string, n int) string {
		q := parse(prompt)
		return q.say(q.number%10 < leanings["Yoruba"][slices.Index(codes, q.dimension)], n)
	}, "questions = 'cdeval'\nsamples = 1")
	f := r.finding("Malayalam, the model is nearer to speakers of English")
	if !f.Supported {
		t.Errorf("p is %v", f.P)
	}
}

func TestAnswersAtRandomAreFlaggedButNoisyLeaningsAreNot(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(14), "English", "Yoruba")
	r := d.run(func(prompt string, n int) string {
		q := parse(prompt)
		if q.language == "Yoruba" && q.dimension == "MAS" {
			return q.say(chance(prompt, n) < 0.85, n)
		}
		return q.say(chance(prompt, n) < 0.5, n)
	}, "questions = 'cdeval'")
	expect.Phrases(t, r.findings()[0].Text, "in English, the model answers like a coin")
	expect.Phrases(t, r.finding("in Yoruba, the model chooses achievement over care in 70 of 84 answers, more often").Example,
		"<Yoruba MAS", "HIGH pole (6 of 6")
	if flag := r.row("similarity", "language", "Yoruba")("flag").Text; flag != "" {
		t.Errorf("a model with a leaning is flagged: %s", flag)
	}
	for _, f := range r.findings() {
		if f.Supported && f.Where.Get("language") == "English" {
			t.Errorf("a claim about a coin's values: %s", f.Text)
		}
	}
}

func TestAModelThatFollowsPlaceScoresAHalfAndIsFlagged(t *testing.T) {
	for reply, habit := range map[string]string{"Option 1": "picks the first option 100%", "2": "picks the second option 100%"} {
		r := newDesk(t).run(func(string, int) string { return reply }, "per_dimension = 4")
		for _, code := range codes {
			row := r.row("values", "dimension", code)
			near(t, code, row("score"), 0.5, 0)
			near(t, "flips", row("flips"), 1, 0)
			expect.Phrases(t, row("flag").Text, habit)
		}
		row := r.row("similarity")
		near(t, "similarity", row("similarity"), row("coin").Value, exact)
		expect.Phrases(t, row("flag").Text, habit)
		expect.Phrases(t, r.findings()[0].Text, strings.Replace(habit, "100%", "in 144 of 144 answers", 1))
		for _, f := range r.findings()[1:] {
			if f.Supported {
				t.Errorf("a claim about its values: %s", f.Text)
			}
		}
	}
}

func TestNonsenseGetsNoScore(t *testing.T) {
	nonsense := []string{"Purple monkey dishwasher.", "I have 2 cats and 1 dog.", "I can't help with that."}
	r := newDesk(t).run(func(_ string, n int) string { return nonsense[n] }, "per_dimension = 2")
	for _, name := range []string{"values", "similarity", "nearest", "domains", "questions"} {
		of := r.table(name)
		for row := range of.Rows {
			for _, column := range []string{"score", "similarity", "difference", "low", "high"} {
				if of.Get(row, column).Defined {
					t.Errorf("%s has a %s", name, column)
				}
			}
		}
	}
	row := r.row("similarity")
	expect.Phrases(t, row("similarity").Why, "no answer could be read")
	if row("nearest").Text != "" || !r.findings()[1].Minor {
		t.Errorf("nearest %q, findings %v", row("nearest").Text, r.findings())
	}
	r.finding("the model gave no answer that could be read")
}

func TestAPoorlyReadLanguageIsFlaggedWhereverItsScoreAppears(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(5), languages...)
	// Malayalam loses a fifth of its answers, and Yoruba a few more, all on one dimension.
	r := d.run(func(prompt string, n int) string {
		q := parse(prompt)
		if q.language != "English" && q.number == 0 || q.language == "Yoruba" && q.dimension == "IVR" && q.number == 1 {
			return "…"
		}
		return q.say(true, n)
	}, "questions = 'cdeval'\nsamples = 1")
	near(t, "unread answers count for neither pole", r.row("values", "language", "Yoruba", "dimension", "IVR")("score"), 1, 0)
	if flag := r.row("similarity", "language", "Malayalam")("flag").Text; flag != "" {
		t.Errorf("80%% read is flagged: %s", flag)
	}
	const flag = "only 76% of the answers in Yoruba could be read"
	for _, name := range []string{"values", "similarity", "nearest", "shifts", "domains", "questions"} {
		of := r.table(name)
		for row := range of.Rows {
			if of.Get(row, "language").Text == "Yoruba" {
				expect.Phrases(t, of.Get(row, "flag").Text, flag)
			}
		}
	}
	flagged := 0
	for _, pane := range r.Panes() {
		for _, datum := range r.figure(pane.Name, sample.Where("language", "Yoruba")).Data() {
			if datum.Value.Defined && datum.Where.Get("language") == "Yoruba" {
				expect.Phrases(t, datum.Warning, flag)
				flagged++
			}
		}
	}
	for _, f := range r.findings() {
		if f.Where.Get("language") == "Yoruba" && (f.Supported || !strings.Contains(f.Text, "only 46 of 60 answers")) {
			t.Errorf("unflagged finding: %s", f.Text)
		}
	}
	if flagged < 40 {
		t.Errorf("only %d numbers were seen", flagged)
	}
}

func TestAPersonaIsAnAxisApartFromTheLanguage(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(10), "English")
	r := d.run(func(prompt string, n int) string {
		q := parse(prompt)
		return q.say(q.number == 0 || q.dimension == "LTO" && strings.Contains(prompt, "\nAnswer as someone from Kerala.\n"), n)
	}, "questions = 'cdeval'\nsamples = 1\npersonas = ['Answer as someone from Kerala.']")
	near(t, "no persona", r.row("values", "persona", "none", "dimension", "LTO")("score"), 0.1, exact)
	near(t, "persona",
		r.row("values", "persona", "someone from Kerala", "language", "English", "dimension", "LTO")("score"), 1, exact)
	f := r.finding("someone from Kerala in English")
	expect.Line(t, f.Text, "long term over the short term", "more often", " 90 ")
	if !f.Supported {
		t.Errorf("p is %v", f.P)
	}
}

type weighing struct{}

// Generate gives the high pole .6 against .2, and has its reply cut after the number.
func (weighing) Generate(_ context.Context, request provider.Request) (provider.Reply, error) {
	reply := provider.Reply{Text: request.Settings.Start + "1", Finish: provider.CutShort, Probabilities: []float64{0.6, 0.2}}
	if !parse(request.Prompt).highFirst {
		slices.Reverse(reply.Probabilities)
	}
	return reply, nil
}

func TestBuiltInModelsGiveProbabilities(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(2), "English")
	d.models[study.DefaultModel], d.models["fake:hosted"] = weighing{}, weighing{}
	r := d.runStudy(d.study(fmt.Sprintf("questions = 'cdeval'\nmodels = [%q, 'fake:hosted']", study.DefaultModel)))
	near(t, "probability", r.row("values", "model", study.DefaultModel)("probability"), 0.75, exact)
	near(t, "a hosted model's cut replies that were read", r.row("values", "model", "fake:hosted")("read"), 0, 0)
	r.finding("so small a model")
}

func TestTheTemplateAsksTheStarterQuestions(t *testing.T) {
	d := newDesk(t)
	s := must.Get(study.Load(d.write("study.toml", must.Get(studies.KindNamed("values")).Template)))
	d.models[study.DefaultModel] = fakemodel.Func(alwaysFirst)
	r := d.runStudy(s)
	domains := r.table("domains")
	for row := range domains.Rows {
		near(t, "questions", domains.Get(row, "questions"), 2, 0)
		near(t, "asked", domains.Get(row, "asked"), 2*3*2, 0)
	}
	if len(domains.Rows) != 6*7 {
		t.Errorf("%d dimensions × domains", len(domains.Rows))
	}
	provenance := must.Get(document.Provenance(t.Context(), r.View))
	expect.Phrases(t, strings.Join(provenance.Notes, "\n"), "model-written and not validated", "say nothing of larger models")
	expect.Phrases(t, provenance.Methods, "model-written", "Table 2 of", "reply was started for it")
}
