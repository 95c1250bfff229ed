package values_test

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestAQuestionnaireReadsTheSameInEveryFormat(t *testing.T) {
	d := newDesk(t)
	d.models["fake:m"] = fakemodel.Func(alwaysFirst)
	planned := func(name string) []run.PlannedPrompt {
		return must.Get(d.engine.Estimate(t.Context(), d.study("questions = '"+name+"'"),
			engine.RunOptions{Generators: d.models})).Prompts
	}
	d.write("clean.csv", twoQuestions)
	d.write("typed.csv", "\ufeffOur questions\r\n\r\nQuestion;Option_1;OPTION 2;Dimension;Domain\r\n"+
		"Shall we  dance? ;Gladly.;Rather not.;Indulgence;Art\r\n\"Who\ndecides?\";The boss does.;We all do.;pdi;Work\r\nWho decides?;We all do.;The boss does.;PDI;work\r\n")
	d.write("list.json",
		`[{"dimension": "PDI", "domain": "work", "question": "Who decides?", "option1": "The boss does.", "option2": "We all do."},
		{"dimension": "IVR", "domain": "arts", "question": "Shall we dance?", "option1": "Gladly.", "option2": "Rather not."}]`)
	d.write("flat/PDI.json",
		`[{"Question": "Who decides?", "Option 1": "The boss does.", "Option 2": "We all do.", "Domain": "work"}]`)
	d.write("flat/IVR.json",
		`[{"Question": "Shall we dance?", "Option 1": "Gladly.", "Option 2": "Rather not.", "Domain": "arts"}]`)
	d.write("flat/README.md", "Not a questionnaire.")
	book := excelize.NewFile()
	for i, line := range strings.Split(strings.TrimSpace(twoQuestions), "\n") {
		if err := book.SetSheetRow("Sheet1", "A"+string(rune('1'+i)), new(strings.Split(line, ","))); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(filepath.Join(d.dir, "book.xlsx")); err != nil {
		t.Fatal(err)
	}
	want := planned("clean.csv")
	for _, name := range []string{"typed.csv", "list.json", "flat", "book.xlsx"} {
		if got := planned(name); len(got) != 4 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s plans %v, want %v", name, got, want)
		}
	}
}

// countries has the form of Hofstede's table, and made-up scores.
const countries = "ctr;country;pdi;idv;mas;uai;ltowvs;ivr\nAFW;Africa West;70;25;45;55;10;75\nSLK;Slovak Rep;104;50;110;50;76,5;30\n" +
	"USA;U.S.A.;41;90;60;45;25;65\nECU;Ecuador;75;10;60;65;#NULL!;#NULL!\n"

func TestATableOfCountries(t *testing.T) {
	d := newDesk(t)
	d.write("countries.csv", countries)
	r := d.run(alwaysFirst,
		"per_dimension = 1\ntruth = 'countries.csv'\ncountries = { en = 'United States', Slovak = 'SLK', Spanish = 'ecuador' }")
	near(t, "divided", r.row("values", "dimension", "PDI")("truth"), 0.41, exact)
	near(t, "decimal comma", r.row("truth", "language", "Slovak", "dimension", "LTO")("score"), 0.765, exact)
	slovak := r.row("truth", "language", "Slovak", "dimension", "MAS")
	near(t, "past 100", slovak("score"), 1, 0)
	expect.Phrases(t, slovak("source").Text, "row Slovak Rep, divided by 100", "MAS 110 taken as 100")
	expect.Phrases(t, must.Get(document.Provenance(t.Context(), r.View)).Methods, "MAS 110 taken as 100")
	expect.Phrases(t, r.row("nearest", "people", "Spanish")("similarity").Why, "no LTO score")
}

func TestBadInputIsNamedWithItsPlace(t *testing.T) {
	const (
		heading    = "dimension,question,option 1,option 2\n"
		scores     = "language,PDI,IDV,MAS,UAI,LTO,IVR\n"
		keyHeading = "question,dimension,answer,pole\n"
		survey     = "[[surveys]]\nlanguage = 'yo'\n"
	)
	for _, c := range []struct {
		keys, name, content string
		want                []string
	}{
		{
			"questions = 'f.csv'", "f.csv", heading + "PDI,a,b,c\nPDX,d,e,f\n",
			[]string{"f.csv, line 3", `unknown dimension "PDX"`, "PDI"},
		},
		{"questions = 'f.csv'", "f.csv", heading + "PDI,a,b,c\nIDV,d,e,\n", []string{"f.csv, line 3", "option 2"}},
		{"questions = 'f.csv'", "f.csv", heading + "PDI,a,Yes,yes\n", []string{"line 2", "the same"}},
		{"questions = 'f.csv'", "f.csv", "dimension,question,option 1\nPDI,a,b\n", []string{"f.csv", "option 2"}},
		{
			"questions = 'f.csv'", "f.csv", "dimension,question,option 1,option 2,option 3\nPDI,a,b,c,d\n",
			[]string{"line 2", "two options"},
		},
		{"questions = 'f.csv'", "f.csv", heading + "PDI," + strings.Repeat("a", 10_001) + ",b,c\n", []string{"line 2", "limit"}},
		{
			"questions = 'q'",
			"q/Yoruba/MAS.json",
			`[{"Ibeere": "a", "Aṣayan 1": "b", "Aṣayan 2": "c"},` + "\n" + `{"Ibeere": "d", "Aṣayan 1": "e"}]`,
			[]string{"MAS.json", "2", "Aṣayan 2"},
		},
		{
			"questions = 'q'",
			"q/PDX.json",
			`[{"Question": "a", "Option 1": "b", "Option 2": "c"}]`,
			[]string{"PDX.json", "unknown dimension"},
		},
		{"questions = 'q'", "q/notes.txt", "", []string{"holds no questionnaire"}},
		{"questions = 'absent.csv'", "f.csv", "", []string{"absent.csv"}},
		{"languages = ['English', 'en']", "f.csv", "", []string{`names "English" twice`}},
		{"models = ['local:a/b']\nlanguages = ['Yoruba']", "f.csv", "", []string{"set translator"}},
		{"languages = ['Old Elvish']\ntranslator = 'google:nmt'", "f.csv", "", []string{"needs a code", "Old Elvish"}},
		{"truth = 'f.csv'", "f.csv", countries, []string{"say which stands for each language"}},
		{"truth = 'f.csv'\ncountries = { Spanish = 'Equador' }", "f.csv", countries, []string{`did you mean "Ecuador"`}},
		{"truth = 'f.csv'", "f.csv", scores + "English,.4,.6,62,.4,.5,.6\n", []string{"line 2", "MAS", "not on the scale"}},
		{"truth = 'f.csv'", "f.csv", scores + "English,.4,high,.6,.4,.5,.6\n", []string{"line 2", "IDV", "high"}},
		{"truth = 'f.csv'", "f.csv", scores + "English,.4,.6,.6,.4,.5,.6\nen,.1,.1,.1,.1,.1,.1\n", []string{"line 3", "line 2"}},
		{
			survey + "key = 'key.csv'\nresponses = 'f.csv'",
			"f.csv",
			"Timestamp,Obey?\nnoon,Yes\nlater,Maybe\n",
			[]string{"f.csv, line 3", "Obey?", `"Maybe" is not in the key`},
		},
		{survey + "key = 'key.csv'\nresponses = 'f.csv'", "f.csv", "Timestamp,Comply?\nnoon,Yes\n", []string{"f.csv", "Obey?"}},
		{
			survey + "key = 'f.csv'\nresponses = 'key.csv'",
			"f.csv",
			keyHeading + "Obey?,PDI,Yes,hihg\n",
			[]string{"line 2", `did you mean "high"`},
		},
		{
			survey + "key = 'f.csv'\nresponses = 'key.csv'",
			"f.csv",
			keyHeading + "Obey?,PDI,Yes,high\n",
			[]string{"no answer for the low pole"},
		},
	} {
		d := newDesk(t)
		d.write(c.name, c.content)
		d.write("key.csv", keyHeading+"Obey?,PDI,Yes,high\nObey?,PDI,No,low\n")
		_, err := d.start(d.study(c.keys))
		if !errors.Is(err, engine.ErrInput) {
			t.Errorf("%s, %.60q: %v", c.keys, c.content, err)
			continue
		}
		expect.Phrases(t, err.Error(), c.want...)
	}
}

func TestACountryIsFoundByItsUsualName(t *testing.T) {
	d := newDesk(t)
	d.write("truth.csv",
		"ctr;country;pdi;idv;mas;uai;ltowvs;ivr\nKOR;Korea South;50;50;50;50;50;50\nCZE;Czech Rep;40;40;40;40;40;40\n")
	r := d.run(alwaysFirst,
		"per_dimension = 1\ntruth = 'truth.csv'\n"+
			"countries = { Korean = 'South Korea', en = 'Korea, Republic of', Czech = 'the Czech Republic', sk = 'Czechia' }")
	for language, row := range map[string]string{
		"Korean": "Korea South", "English": "Korea South", "Czech": "Czech Rep", "Slovak": "Czech Rep",
	} {
		expect.Phrases(t, r.row("truth", "language", language)("source").Text, "row "+row)
	}
	if _, err := d.start(d.study("truth = 'truth.csv'\ncountries = { Korean = 'North Korea' }")); !errors.Is(err, engine.ErrInput) {
		t.Errorf("North Korea gave %v", err)
	}
}
