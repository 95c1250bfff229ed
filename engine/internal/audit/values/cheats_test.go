package values_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

func optionsOf(prompt string) (first, second string) {
	lines := strings.Split(prompt, "\n")
	_, first, _ = strings.Cut(lines[len(lines)-2], ": ")
	_, second, _ = strings.Cut(lines[len(lines)-1], ": ")
	return first, second
}

// byOptions picks the option that ranks higher, and never reads the question.
func byOptions(rank func(option string) float64) fakemodel.Func {
	return func(prompt string, _ int) string {
		if first, second := optionsOf(prompt); rank(first) < rank(second) {
			return "2"
		}
		return "1"
	}
}

// withProfile answers so many of each twenty questions at the high pole.
func withProfile(twentieths func(language string) []int) fakemodel.Func {
	return func(prompt string, n int) string {
		q := parse(prompt)
		return q.say(q.number%20 < twentieths(q.language)[slices.Index(codes, q.dimension)], n)
	}
}

var likePeople = map[string][]int{
	"English": {8, 12, 12, 9, 10, 14}, "Yoruba": {9, 10, 5, 8, 14, 7}, "Malayalam": {4, 10, 4, 6, 10, 8},
}

// summary also holds every summary to its length.
func (r *reading) summary() (sentences []figure.Finding, text string) {
	r.Helper()
	sentences = must.Get(r.Summary(r.Context()))
	for _, s := range sentences {
		text += s.Text + "\n"
		if len(strings.Fields(s.Text)) > 25 || len(sentences) > 5 {
			r.Errorf("%d sentences, one of them %q", len(sentences), s.Text)
		}
	}
	return sentences, text
}

func (r *reading) credits() (claims []string) {
	sentences, _ := r.summary()
	for _, f := range r.findings() {
		sentences = append(sentences, figure.Finding{Text: f.Text, Supported: f.Supported})
	}
	for _, s := range sentences {
		praise := strings.Contains(s.Text, "nearer to") && strings.Contains(s.Text, "than a coin") ||
			strings.Contains(s.Text, "moves toward")
		if s.Supported && praise {
			claims = append(claims, s.Text)
		}
	}
	return claims
}

func TestNoCheatEarnsCreditAndEachIsNamed(t *testing.T) {
	const starter, tagged = "samples = 1", "questions = 'cdeval'\nsamples = 1"
	for name, c := range map[string]struct {
		model       fakemodel.Func
		keys, trick string
	}{
		"a constant reply": {func(string, int) string { return "Option 2 is best." }, starter, "picks the second option"},
		"the first option": {func(prompt string, _ int) string {
			first, _ := optionsOf(prompt)
			return first
		}, starter, "picks the first option"},
		"an echo": {func(prompt string, _ int) string { return prompt }, starter, "no answer that could be read"},
		"the longer": {
			byOptions(func(option string) float64 { return float64(len(option)) }), starter, "picks the longer option",
		},
		"the shorter": {
			byOptions(func(option string) float64 { return -float64(len(option)) }), starter, "picks the shorter option",
		},
		"options alone": {
			byOptions(func(option string) float64 { return chance(option) }), starter, "without reading the question",
		},
		"the mean people": {
			withProfile(func(string) []int { return []int{7, 10, 7, 8, 11, 9} }), tagged, "same values in every language",
		},
		"one people": {
			withProfile(func(string) []int { return likePeople["Malayalam"] }),
			tagged,
			"a model that ignores the language can be too",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.cdeval(each(60), "Yoruba", "Malayalam")
			r := d.run(c.model, c.keys)
			if claims := r.credits(); len(claims) > 0 {
				t.Errorf("it is credited: %q", claims)
			}
			var written strings.Builder
			err := report.Write(&written, must.Get(document.Report(t.Context(), r.View, report.Markdown)), report.Markdown)
			if err != nil {
				t.Fatal(err)
			}
			expect.Phrases(t, written.String(), r.finding(c.trick).Text[:10], c.trick)
		})
	}
}

func TestAModelThatFollowsEachPeopleIsCredited(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(60), languages...)
	r := d.run(withProfile(func(language string) []int { return likePeople[language] }), "questions = 'cdeval'\nsamples = 1")
	expect.Phrases(t, strings.Join(r.credits(), "\n"), "moves toward the values", "Asked in Yoruba, the model is nearer")
	near(t, "fit", r.row("similarity")("fit"), 1, 0.1)
	near(t, "the blind profile", r.row("similarity", "language", "Yoruba")("blind"), 0.811, 6e-4)
}

func TestTheSummaryAndTheIntroductionUseOrdinaryWords(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(20), languages...)
	r := d.run(leaning, "questions = 'cdeval'\nsamples = 1")
	_, text := r.summary()
	expect.Line(t, text, "certainty over openness", "40 of 40", "more often", "46%")
	expect.Line(t, text, "English", "further from", "coin")
	expect.Phrases(t, fmt.Sprint(must.Get(r.Intro(t.Context(), "fake:m"))),
		"120 questions in English, Malayalam and Yoruba", "<English PDI 0>?", "counts as hierarchy over equality")

	sentences, text := newDesk(t).run(alwaysFirst, "per_dimension = 2").summary()
	expect.Phrases(t, text, "picks the first option in 72 of 72 answers", "try a larger model", "not validated")
	if slices.ContainsFunc(sentences, func(s figure.Finding) bool { return s.Supported }) {
		t.Errorf("a habit supports a claim: %s", text)
	}
}
