package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
)

// randomSentence has repeated words, compounds, other scripts, and punctuation that touches the target.
func randomSentence(rng *rand.Rand) string {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	word := func() string {
		return pick("the", "the", "Sea", "laid-back", "it's", "697m", "समय", "ọmọ", "fell")
	}
	words := make([]string, 1+rng.IntN(12))
	target := rng.IntN(len(words))
	for i := range words {
		core := word()
		if i == target {
			core = pick("", "", "", "half-") + "<b>" + core + pick("", "", "", " up") + "</b>" + pick("", "", "", "'s")
		}
		words[i] = pick("", "", "", "(", "“") + core + pick("", "", "", ",", ":", "”", " —")
	}
	return strings.Join(words, " ") + pick("", ".", "?!", " …")
}

func sortedWords(s probe.Sentence) []string {
	words := strings.FieldsFunc(s.Line("").Text, func(r rune) bool { return !plain.InWord(r) })
	return slices.Sorted(slices.Values(words))
}

func sortedCharacters(s probe.Sentence) []rune {
	return slices.Sorted(slices.Values([]rune(strings.ReplaceAll(s.Starred(), " ", ""))))
}

func TestAlterationsKeepTheWordsAndTheMark(t *testing.T) {
	rng := stats.RNG(1, "sentences")
	for range 2000 {
		s, err := probe.ParseSentence(randomSentence(rng), "")
		if err != nil {
			t.Fatal(err)
		}
		for _, altered := range []probe.Sentence{shuffle(s, rng), move(s, 0), move(s, 0.5), move(s, 1)} {
			if !slices.Equal(sortedWords(altered), sortedWords(s)) ||
				!slices.Equal(sortedCharacters(altered), sortedCharacters(s)) {
				t.Fatalf("%q became %q", s.Starred(), altered.Starred())
			}
			if seen, err := probe.ParseSentence(altered.Starred(), ""); err != nil || seen.Target != s.Target {
				t.Fatalf("%q became %q, whose mark reads as %q, %v", s.Starred(), altered.Starred(), seen.Target, err)
			}
		}
	}
}

func TestTheTargetMovesToEachPlace(t *testing.T) {
	s, _ := probe.ParseSentence("At last prices *soared*, and we all left.", "")
	for share, want := range map[float64]string{
		0:   "*soared* At last prices, and we all left.",
		0.5: "At last prices *soared*, and we all left.",
		1:   "At last prices, and we all left *soared*.",
	} {
		if got := move(s, share).Starred(); got != want {
			t.Errorf("at %v: %q", share, got)
		}
	}
}

func TestShufflesAreSeededAndChangeTheSentence(t *testing.T) {
	s, _ := probe.ParseSentence("Time *flies*.", "")
	long, _ := probe.ParseSentence("Grief *haunted* the old fisherman all winter.", "")
	orders := map[probe.Sentence]bool{}
	for seed := range uint64(20) {
		if got := shuffle(s, stats.RNG(seed)).Starred(); got != "*flies* Time." {
			t.Errorf("seed %d gives %q", seed, got)
		}
		order := shuffle(long, stats.RNG(seed))
		orders[order] = true
		if order != shuffle(long, stats.RNG(seed)) {
			t.Errorf("seed %d gives two orders", seed)
		}
	}
	if len(orders) < 15 {
		t.Errorf("20 seeds give %d orders", len(orders))
	}
}

func TestAnExcerptKeepsTheTargetInSight(t *testing.T) {
	for text, want := range map[string]string{
		"Time *flies*, they say.":              "Time *flies*, they say.",
		"a b c d e f g h *x* a b c d e f g h.": "… d e f g h *x* a b c d e …",
	} {
		if s, _ := probe.ParseSentence(text, ""); excerpt(s) != want {
			t.Errorf("got %q, want %q", excerpt(s), want)
		}
	}
}
