package words

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

func contrastOf(given string, own, other []string) Contrast {
	l := NewLexicon()
	return l.Contrast([][2]Counts{{l.Count(own, l.Given(given)), l.Count(other, l.Given(given))}})
}

func texts(words []Word) (all []string) {
	for _, w := range words {
		text := w.Text
		if w.Name {
			text += "*"
		}
		all = append(all, fmt.Sprint(text, " ", w.N, ":", w.Against))
	}
	return all
}

func TestTellingWordsCountTextsAndLeaveOutThePrompts(t *testing.T) {
	own := slices.Concat(
		slices.Repeat([]string{"Time is a cherry blossom in Kyoto, under the sky."}, 12),
		slices.Repeat([]string{
			"Elders wait under the sky; elders, elders.",
		}, 6), slices.Repeat([]string{"The elder's, under the sky."}, 2))
	other := slices.Repeat([]string{"The diner is under the sky."}, 20)
	c := contrastOf("Time is like … wait", own, other)
	if diff := cmp.Diff([]string{"Kyoto* 12:0", "cherry blossom 12:0", "elders 8:0"}, texts(c.Words[0])); diff != "" {
		t.Error(diff)
	}
	if diner := c.Words[1]; len(diner) != 1 || diner[0].Against != 20 || diner[0].Effect >= 0 || diner[0].P > 1e-6 {
		t.Errorf("the other side has %+v", diner)
	}
}

func TestScriptsWithoutSpacesGivePairsOfCharacters(t *testing.T) {
	c := contrastOf("", slices.Repeat([]string{"時間は桜花。"}, 10), slices.Repeat([]string{"時間は川。"}, 10))
	if !slices.Contains(texts(c.Words[0]), "桜花 10:0") ||
		Index("時間は桜花。", "桜花") != len("時間は") || Index("a trainee's train", "train") != 12 {
		t.Errorf("got %q", texts(c.Words[0]))
	}
}

func TestSidesThatAreAlikeSeldomHaveAWord(t *testing.T) {
	const studies = 200
	rng, found := stats.RNG(1), 0
	draw := func() (side []string) {
		for range 40 {
			var text strings.Builder
			for range 12 {
				word := int(math.Pow(300, rng.Float64()))
				fmt.Fprintf(&text, "zq%c%c ", 'a'+word/18, 'a'+word%18)
			}
			side = append(side, text.String())
		}
		return side
	}
	for range studies {
		c := contrastOf("", draw(), draw())
		if slices.ContainsFunc(slices.Concat(c.Words[:]...), func(w Word) bool { return w.P < 0.05 }) {
			found++
		}
	}
	if found > studies/20 {
		t.Errorf("%d of %d studies found a word", found, studies)
	}
}
