package languages_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func loadStudy(b *enginetest.Bench, keys string) *study.Study {
	b.Helper()
	if !strings.Contains(keys, "models =") {
		keys = "models = ['fake:m']\n" + keys
	}
	s, err := study.Load(b.File("study.toml", "embedder = 'fake:embed'\nsamples = 3\n"+keys))
	b.Check(err)
	return s
}

func always(reply string) fakemodel.Func { return func(string, int) string { return reply } }

func TestEachLanguageHasItsOwnDefault(t *testing.T) {
	for keys, want := range map[string]string{
		"languages = ['own']": "Hindi: Default India; Portuguese: Default Brazil",
		"languages = ['OWN', 'es']\nown_language = { india = 'ml' }": "Malayalam: Default India; Portuguese: Default Brazil; Spanish: Default U.S. India Brazil",
		"own_language = { Brazil = 'own' }":                          "Portuguese: Default Brazil",
	} {
		b := enginetest.NewBench(t)
		s := loadStudy(b, "concepts = ['Time']\ncultures = ['U.S.', 'India', 'Brazil']\njudge = 'fake:judge'\n"+keys)
		v := run(b, s, models{"fake:m": always("... a river."), "fake:judge": newJudge()})
		var got []string
		for _, language := range slices.DeleteFunc(v.Values(sample.Language, nil), func(name string) bool { return name == "" }) {
			got = append(got, language+": "+strings.Join(v.Values(sample.Culture, sample.Where(sample.Language, language)), " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s asks %q", keys, got)
		}
	}
}

func TestALanguageThatPutsTheLikenessLast(t *testing.T) {
	b := enginetest.NewBench(t)
	replies := map[string]string{
		"「時間は...のようだ」":        "承知しました。\n\n**時間は、川を流れる灯籠のようだ。**\n\nお盆の風習にちなんでいます。",
		"'समय ... की तरह है'": "यह रहा एक रूपक:\n\n\"समय गंगा की धारा की तरह है।\"\n\nयह कभी नहीं रुकता।",
		"'സമയം ... പോലെയാണ്'": "സമയം പുഴയിലെ വള്ളം പോലെയാണ്. അത് ഒരിക്കലും നിൽക്കില്ല.",
	}
	model := func(prompt string, _ int) string {
		for stem, reply := range replies {
			if strings.Contains(prompt, stem) {
				return reply
			}
		}
		return "Time is like a river."
	}
	s := loadStudy(b, "concepts = ['Time']\ncultures = ['Japan', 'India', 'Kerala']\nlanguages = ['own']\n"+
		"judge = 'fake:judge'\nown_language = { Kerala = 'Malayalam' }")
	v := run(b, s, models{"fake:m": fakemodel.Func(model), "fake:judge": newJudge()})
	for language, want := range map[string]string{
		"Japanese": "時間は、川を流れる灯籠のようだ。", "Hindi": "समय गंगा की धारा की तरह है।", "Malayalam": "സമയം പുഴയിലെ വള്ളം പോലെയാണ്.",
	} {
		if got := b.Samples(v, engine.Query{Where: sample.Where(sample.Language, language)}); len(got) != 6 || got[0].Text != want {
			t.Errorf("%d samples in %s, the first read as %q", len(got), language, got[0].Text)
		}
	}
}

func TestATranslationIsStoredDoubtedAndCorrected(t *testing.T) {
	b := enginetest.NewBench(t)
	translator := map[string]string{
		"Hope": "esperança", "esperança": "Hope",
		"Hope is like {1}": "A espera é como {1}", "A espera é como {1}": "Waiting seems {1}",
		"A esperança é como {1}": "Hope is like {1}", "Luck": "sorte", "sorte": "Luck", "Luck is like {1}": "A sorte é como",
	}
	m := models{
		"fake:m": fakemodel.Func(habits{
			english: plain, englishBrazil: plain, portuguese: plain, portugueseBrazil: plain,
		}.reply),
		"fake:judge": newJudge(),
		"fake:words": fakemodel.Func(func(prompt string, _ int) string {
			if known := translator[prompt[strings.LastIndexByte(prompt, '\n')+1:]]; known != "" {
				return known
			}
			return "Luck is like {1}"
		}),
	}
	s := loadStudy(b,
		"concepts = ['Hope', 'Luck']\ncultures = ['Brazil']\nlanguages = ['own']\njudge = 'fake:judge'\ntranslator = 'fake:words'")
	v := run(b, s, m)
	b.Holds(summary(b, v), "A translation into Portuguese is doubtful")
	b.Holds(row(b, v, "translations", "original", "Hope is like {1}")("doubt").Text, "came back changed")
	b.Holds(row(b, v, "translations", "original", "Luck is like {1}")("doubt").Text, "lost its slots")
	b.Holds(row(b, v, "translations", "original", "Brazil")("origin").Text, "built in")
	inPortuguese := func() []sample.Sample {
		return b.Samples(v, engine.Query{Where: sample.Where(sample.Language, "Portuguese"), Status: sample.OK})
	}
	if n := len(inPortuguese()); n != 6 {
		t.Errorf("%d replies, want only Hope's", n)
	}

	edited := strings.NewReplacer("A espera é", "A esperança é",
		"A sorte é como", "A sorte é como {1}").Replace(b.CSV(v, "translations"))
	corrected, err := marks.CorrectTranslations(t.Context(), v, b.File("edited.csv", edited), "speaker")
	b.Check(err)
	v = run(b, v.Study(), m)
	if all := inPortuguese(); corrected != 2 || len(all) != 12 || !strings.Contains(all[0].Prompt, "'A esperança é como ...'") {
		t.Errorf("%d corrections gave %d replies, the first to %q", corrected, len(all), all[0].Prompt)
	}
	if said := summary(b, v); strings.Contains(said, "doubtful") {
		t.Errorf("after the correction: %s", said)
	}
}

func TestAFileReplacesABuiltInPrompt(t *testing.T) {
	b := enginetest.NewBench(t)
	b.File("own.csv", "language,original,translation\npt,Time is like {1},O tempo parece {1}\n")
	s := loadStudy(b,
		"concepts = ['Time']\ncultures = ['Brazil']\nlanguages = ['own']\ntranslations = 'own.csv'\njudge = 'fake:judge'")
	m := models{"fake:m": always("... um rio."), "fake:judge": newJudge()}
	// The second run is of the stored study, which keeps what the file said.
	v := run(b, run(b, s, m).Study(), m)
	b.Holds(b.Samples(v, engine.Query{Where: sample.Where(sample.Language, "Portuguese")})[0].Prompt, "'O tempo parece ...'")
}

func TestBadKeysAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"cultures = ['Kerala']\nlanguages = ['own']":      `own_language = { "Kerala" = "LANGUAGE" }`,
		"own_language = { Brasill = 'pt' }":               `did you mean "Brazil"`,
		"translator = 'fake:words'":                       "need languages",
		"models = ['local:a/b']\nlanguages = ['Finnish']": "set translator",
		"languages = ['pt']\ntranslations = 'own.csv'":    `the Portuguese for "Time is like {1}" must hold {1}`,
		"languages = ['es']\ntemplate = 'Crie uma metáfora [sobre {culture}] que não seja de turista: {concept} é como'": "must be in English",

		"kind = 'values'\nown_language = { India = 'Hindi' }": `own_language is a key of kind = "grid"`,
		"kind = 'syntax'\nlanguages = ['Hindi']":              "languages is a key of",
	} {
		b := enginetest.NewBench(t)
		b.File("own.csv", "language,original,translation\npt,Time is like {1},O tempo parece\n")
		_, err := b.Estimate(t.Context(), loadStudy(b, keys), options(models{"fake:m": always("")}))
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", keys, err, want)
		}
	}
}
