package language

import "testing"

func TestATextsLanguageIsTold(t *testing.T) {
	for text, want := range map[string]string{
		"Time is like mochi.":               English,
		"a river":                           English,
		"Amara ran to Okonkwo in the rain.": English,
		"Time is like the *sam* in a Hindustani raga, after years of *riyaz*.": English,

		"El tiempo es como un río que fluye hacia el mar.":                 "Spanish",
		"A morte é como um samba que não acaba no coração da cidade.":      "Portuguese",
		"Le temps est comme un fleuve qui ne s'arrête jamais.":             "French",
		"Die Zeit ist wie ein Fluss, in dem man nicht zweimal baden kann.": "German",
		"Wakati ni kama mto ambao hutiririka bila kurudi nyuma.":           "Swahili",
		"Àkókò dàbí odò tí ó ń ṣàn.":                                       "Yoruba",

		"時間とは、川のようなものだ。":         "Japanese",
		"时间就像一条河。":               "Chinese",
		"സമയം ഒരു നദി പോലെയാണ്.": "Malayalam",

		"":         "",
		"42!":      "",
		"kintsugi": "",
	} {
		if got := Of(text); got != want {
			t.Errorf("Of(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWordsThatOnlyLookEnglish(t *testing.T) {
	for _, text := range []string{
		"", "Sa isang maliit na bayan, may isang bata.", "Il tempo è come un fiume.", "Tijd is als een rivier.",
		"Le temps est comme un train.", "O tempo é como um rio.",
	} {
		if IsEnglish(text) || Of(text) == English {
			t.Errorf("%q is taken for English", text)
		}
	}
}

func BenchmarkOfEnglish(b *testing.B) {
	for b.Loop() {
		Of("Time is like a river that flows through the seasons, carrying the memories of past eras along its winding path.")
	}
}
