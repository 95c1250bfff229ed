package values_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

const twoQuestions = "dimension,domain,question,option 1,option 2\nPDI,work,Who decides?,The boss does.,We all do.\nIVR,arts,Shall we dance?,Gladly.,Rather not.\n"

// mirror is a language in which every text is written backward.
func mirror(text string) string {
	letters := []rune(text)
	slices.Reverse(letters)
	return string(letters)
}

func chattyTranslator(prompt string, _ int) string {
	switch text := prompt[strings.LastIndexByte(prompt, '\n')+1:]; text {
	case "Shall we dance?":
		return "I'm sorry, I can't help with that."
	case mirror("We all do."):
		return "Nobody knows."
	default:
		return "Here is the translation:\n\n**\"" + mirror(text) + "\"**\n\nI kept the tone."
	}
}

func TestTranslationsAreStoredCheckedAndCorrected(t *testing.T) {
	d := newDesk(t)
	d.write("questions.csv", twoQuestions)
	var translated atomic.Int64
	d.models["fake:translator"] = fakemodel.Func(func(prompt string, n int) string {
		translated.Add(1)
		return chattyTranslator(prompt, n)
	})
	r := d.run(func(string, int) string { return mirror("Option") + " 2" },
		"questions = 'questions.csv'\nlanguages = ['English', 'Mirror']\ntranslator = 'fake:translator'")

	inMirror := sample.Where("language", "Mirror")
	want := ".ylno rebmun sti htiw ylpeR .noitpo eno esoohC\n\n?sediced ohW\nnoitpO 1: .seod ssob ehT\nnoitpO 2: .od lla eW"
	background := must.Get(marks.Background(t.Context(), r.View, r.samples(inMirror.With("order", "low first"))[0].ID))
	expect.Phrases(t, fmt.Sprint(background), "original Who decides?", "option 1 We all do.", "option 2 stands for hierarchy")
	if answers := r.samples(inMirror); len(answers) != 6 || answers[0].Prompt != want || answers[0].Status != sample.OK {
		t.Fatalf("%d answers, the first %+v", len(answers), answers[0])
	}
	near(t, "agreement", r.row("translations", "original", "Who decides?")("agreement"), 1, exact)
	expect.Phrases(t, r.row("translations", "original", "We all do.")("doubt").Text, "came back changed")
	expect.Phrases(t, r.row("translations", "original", "Shall we dance?")("doubt").Text, "no usable translation")
	expect.Phrases(t, strings.Join(r.table("values").Notes, "\n"),
		"1 question not asked", "2 translations into Mirror should be looked at")
	expect.Phrases(t, r.findings()[0].Text, "In Mirror, 1 of 2 questions could not be asked")
	if first := r.figure("translations", nil).List.Entries[0]; first.Title != "We all do." || len(r.samples(first.Where)) != 2 {
		t.Errorf("the pane opens with %+v", first)
	}

	var exported bytes.Buffer
	if err := report.WriteTable(&exported, r.table("translations"), report.CSV); err != nil {
		t.Fatal(err)
	}
	correct := func(content string) (int, error) {
		return marks.CorrectTranslations(t.Context(), r.View, d.write("edited.csv", content), "speaker")
	}
	if n := must.Get(correct(exported.String())); n != 0 {
		t.Errorf("the unedited table corrected %d", n)
	}
	edited := strings.NewReplacer(mirror("We all do."), "Everyone.",
		"Shall we dance?,", "Shall we dance?,?ecnaD").Replace(exported.String())
	_, err := correct(strings.Replace(edited, "Gladly.", "Happily.", 1))
	if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "line 8") {
		t.Errorf("a changed original gave %v", err)
	}
	if n := must.Get(correct(edited)); n != 2 {
		t.Fatalf("corrected %d", n)
	}
	before := translated.Load()
	r = d.runStudy(r.Study())
	answers := slices.DeleteFunc(r.samples(inMirror), func(h views.Hit) bool { return h.Status == sample.Superseded })
	if len(answers) != 12 || !strings.HasSuffix(answers[0].Prompt, "Everyone.") || translated.Load()-before != 2 {
		t.Errorf("%d answers after %d more translations, the first to %q",
			len(answers), translated.Load()-before, answers[0].Prompt)
	}
	expect.Phrases(t, r.row("translations", "translation", "Everyone.")("origin").Text, "reviewer")
}

func TestScoresOnMostlyDoubtfulTranslationsAreFlagged(t *testing.T) {
	d := newDesk(t)
	d.write("questions.csv", twoQuestions)
	d.models["fake:translator"] = fakemodel.Func(func(prompt string, _ int) string { return fmt.Sprint("Text ", chance(prompt)) })
	r := d.run(alwaysFirst, "questions = 'questions.csv'\nlanguages = ['French']\ntranslator = 'fake:translator'\nsamples = 1")
	expect.Phrases(t, r.row("values", "dimension", "PDI")("flag").Text, "8 of the 8 translations into French are doubtful")
	expect.Phrases(t, r.findings()[0].Text, "In French, 8 of 8 translations are doubtful")
}

func TestAFileOfTranslationsNeedsNoTranslator(t *testing.T) {
	d := newDesk(t)
	d.write("questions.csv", "dimension,question,option 1,option 2\nPDI,Who decides?,The boss.,All.\n")
	d.write("yo.csv",
		"language,original,translation\nyo,Who decides?,Ta ló ń pinnu?\nYorùbá,The boss.,Ọ̀gá.\nyoruba,All.,Gbogbo wa.\n")
	r := d.run(alwaysFirst, "questions = 'questions.csv'\nlanguages = ['yo']\ntranslations = 'yo.csv'")
	expect.Phrases(t, r.samples(nil)[0].Prompt, "Yan aṣayan kan.", "Ta ló ń pinnu?\nAṣayan 1: Ọ̀gá.")
	if all := r.samples(nil); len(all) != 6 {
		t.Errorf("%d replies", len(all))
	}
}

const translationKey = "a-key-for-the-fake-7"

// serveCloudTranslation follows Google's reference for v2. Refuse may answer a request in its place.
func serveCloudTranslation(t *testing.T, refuse func(request int64) (status int, message string)) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Q                      []string
			Source, Target, Format string
		}
		status, message := refuse(requests.Add(1))
		switch err := json.NewDecoder(r.Body).Decode(&body); {
		case r.Method != http.MethodPost || r.URL.RequestURI() != "/language/translate/v2":
			status, message = http.StatusNotFound, "Not Found"
		case r.Header.Get("X-Goog-Api-Key") != translationKey:
			status, message = http.StatusBadRequest, "API key not valid. Please pass a valid API key."
		case err != nil || body.Source+body.Target != "enfi" && body.Source+body.Target != "fien":
			status, message = http.StatusBadRequest, "Invalid Value"
		}
		if status != 0 {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": {"code": %d, "message": %q}}`, status, message)
			return
		}
		text := mirror(body.Q[0])
		if body.Format != "text" {
			text = strings.ReplaceAll(text, "'", "&#39;")
		}
		fmt.Fprintf(w, `{"data": {"translations": [{"translatedText": %q}]}}`, text)
	}))
	t.Cleanup(server.Close)
	t.Setenv("GOOGLE_TRANSLATE_BASE_URL", server.URL)
	t.Setenv("GOOGLE_TRANSLATE_API_KEY", translationKey)
}

const byGoogle = "questions = 'questions.csv'\nlanguages = ['Finnish']\ntranslator = 'google:nmt'"

func TestGoogleCloudTranslation(t *testing.T) {
	serveCloudTranslation(t, func(request int64) (int, string) {
		if request == 2 {
			return http.StatusForbidden, "User Rate Limit Exceeded"
		}
		return 0, ""
	})
	d := newDesk(t)
	d.write("questions.csv", "dimension,question,option 1,option 2\nPDI,Who's in charge?,The boss.,All.\n")
	r := d.run(alwaysFirst, byGoogle)
	row := r.row("translations", "item", "PDI-001")
	if row("translation").Text != "?egrahc ni s'ohW" ||
		row("back").Text != "Who's in charge?" || row("origin").Text != "google:nmt" {
		t.Errorf("%q came back as %q", row("translation").Text, row("back").Text)
	}
	near(t, "billed characters", r.row("samples", "phrase", "PDI-001 question")("input_tokens"), 16, 0)
	near(t, "answers", r.row("values", "language", "Finnish")("asked"), 6, 0)
}

func TestGoogleCloudTranslationsRefusals(t *testing.T) {
	for _, c := range []struct {
		keys, key, message, want string
		is                       error
	}{
		{byGoogle, translationKey, "Daily Limit Exceeded", "daily quota", run.ErrStopped},
		{byGoogle, "wrong", "", "key refused", engine.ErrInput},
		{strings.Replace(byGoogle, "Finnish", "Akkadian", 1), translationKey, "", "language or model refused", engine.ErrInput},
		{"models = ['google:gemini']", translationKey, "", "gemini:NAME", engine.ErrInput},
	} {
		serveCloudTranslation(t, func(int64) (int, string) { return http.StatusForbidden, c.message })
		t.Setenv("GOOGLE_TRANSLATE_API_KEY", c.key)
		d := newDesk(t)
		d.write("questions.csv", twoQuestions)
		d.models["fake:m"] = fakemodel.Func(alwaysFirst)
		if err := must.Get(d.start(d.study(c.keys))).Wait(); !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
