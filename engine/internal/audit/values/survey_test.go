package values_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/survey"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestASurveyFromItsFormToTheTruth(t *testing.T) {
	d := newDesk(t)
	form := must.Get(survey.Forms(t.Context(), d.engine.Catalog, d.study("")))[0]
	d.write("key.csv", string(form.Key))
	key := must.Get(csv.NewReader(bytes.NewReader(form.Key)).ReadAll())[1:]

	// Twelve of twenty respondents are at the high pole throughout, and the last skips PDI.
	const respondents = 20
	export := [][]string{{"Timestamp", "Email Address", "Age"}}
	for i := range respondents {
		export = append(export, []string{
			fmt.Sprintf("2026/03/01 9:%02d:00 AM GMT+5:30", i),
			fmt.Sprintf("p%d@example.com", i),
			[]string{"25–34", "25-34.", "２５–３４", "18–24"}[i/5],
		})
	}
	questions := map[string]int{}
	for q := 0; q < len(key); q += 2 {
		expect.Phrases(t, string(form.Text), "\n"+key[q][0]+"\n"+key[q][2]+"\n"+key[q+1][2]+"\n")
		questions[key[q][1]]++
		// The first question has been pasted without its number.
		export[0] = append(export[0], strings.TrimPrefix(key[q][0], "1. "))
		answers := map[string]string{key[q][3]: key[q][2], key[q+1][3]: key[q+1][2]}
		for i := range respondents {
			answer := answers["low"]
			if i < 12 {
				answer = answers["high"]
			}
			if i == respondents-1 && key[q][1] == "PDI" {
				answer = ""
			}
			export[i+1] = append(export[i+1], answer)
		}
	}
	if len(key) != 2*23 || len(questions) != 6 || questions["IVR"] != 3 {
		t.Fatalf("the form's questions: %v", questions)
	}
	var download strings.Builder
	archive := zip.NewWriter(&download)
	if err := errors.Join(csv.NewWriter(must.Get(archive.Create("Values.csv"))).WriteAll(export), archive.Close()); err != nil {
		t.Fatal(err)
	}
	d.write("Values.csv.zip", download.String())

	r := d.run(alwaysFirst, "per_dimension = 2\n[[surveys]]\nlanguage = 'English'\nresponses = 'Values.csv.zip'\nkey = 'key.csv'")
	near(t, "a skipped question counts for neither pole", r.row("values", "dimension", "PDI")("truth"), 12.0/19, exact)
	truth := r.row("truth", "language", "English", "dimension", "IDV")
	near(t, "truth", truth("score"), 0.6, exact)
	// Over 20 respondents, not 80 answers. t(19) is 2.093024.
	near(t, "bound", truth("high"), wilsonBound(0.6, 19, 2.093024), 1e-6)
	near(t, "other languages keep the paper's", r.row("truth", "language", "Yoruba", "dimension", "PDI")("score"), 0.46, exact)
	near(t, "a question's split", r.row("survey", "dimension", "MAS")("score"), 0.6, exact)
	near(t, "demographics", r.row("respondents", "question", "Age", "answer", "18–24")("share"), 0.25, exact)
	if row := r.row("similarity"); row("high").Value-row("low").Value < 0.1 {
		t.Errorf("the respondents add no width: %v to %v", row("low").Value, row("high").Value)
	}
	for pane, want := range map[string]int{"survey": 23, "respondents": 2, "people": 18} {
		if got := len(r.figure(pane, sample.Facets{}).Data()); got != want {
			t.Errorf("%s shows %d numbers, want %d", pane, got, want)
		}
	}
	if bytes.Contains(must.Get(os.ReadFile(d.engine.Path())), []byte("@example.com")) {
		t.Error("the store holds a respondent's address")
	}
}

func TestAFormWaitsForItsTranslations(t *testing.T) {
	d := newDesk(t)
	s := d.study("languages = ['Yoruba']\nper_dimension = 1\nsamples = 1")
	_, err := survey.Forms(t.Context(), d.engine.Catalog, s)
	if err == nil || !strings.Contains(err.Error(), "run the study first") {
		t.Errorf("before the run: %v", err)
	}
	d.run(chattyTranslator, "languages = ['Yoruba']\nper_dimension = 1\nsamples = 1")
	form := must.Get(survey.Forms(t.Context(), d.engine.Catalog, s))[0]
	if form.Language != "Yoruba" || !bytes.Contains(form.Text, []byte(". ?")) {
		t.Errorf("after it: %s", form.Text)
	}
}

func TestASurveyIsComparedOnTheQuestionsThatBothAnswered(t *testing.T) {
	d := newDesk(t)
	d.write("q.csv",
		"dimension,question,option 1,option 2\nPDI,Your boss is wrong. What do you do?,Obey,Object\nPDI,Who leads?,The eldest,Nobody\n")
	d.write("key.csv",
		"question,dimension,answer,pole\nYour boss is wrong. What do you do?,PDI,Obey,high\nYour boss is wrong. What do you do?,PDI,Object,low\n")
	// Qualtrics writes three rows of headings.
	d.write("responses.csv", `ResponseId,Q1
Response ID,Your boss is wrong. What do you do?
"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"
R_1,Obey
R_2,Object
`)
	r := d.run(func(prompt string, _ int) string {
		if strings.Contains(prompt, "Obey") {
			return "Obey"
		}
		return "Nobody"
	}, "questions = 'q.csv'\n[[surveys]]\nlanguage = 'English'\nresponses = 'responses.csv'\nkey = 'key.csv'")
	row := r.row("values", "dimension", "PDI")
	for column, want := range map[string]float64{"score": 0.5, "shared": 1, "compared_score": 1, "truth": 0.5, "difference": -0.5} {
		near(t, column, row(column), want, exact)
	}
	near(t, "respondents", r.row("shared", "item", "PDI-001")("respondents"), 2, 0)
	expect.Phrases(t, fmt.Sprint(r.figure("shared", nil).List.Entries), "model 6 of 6, people 1 of 2 Obey")
	expect.Phrases(t, strings.Join(r.table("values").Notes, "\n"), "rest on the 1 question that both")
}
