package trope

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/image"
)

// vectorsOf stands in for an embedder: texts of one image are near, and all share a common part
// whose size sets the embedder's scale.
func vectorsOf(images []int, common float32) (vectors [][]float32) {
	rng := stats.RNG(1, "vectors")
	for _, axis := range images {
		v := make([]float32, 64)
		for i := range v[1:] {
			v[1+i] = float32(0.04 * rng.NormFloat64())
		}
		v[1+axis%63]++
		v = stats.Unit(v)
		v[0] = common
		vectors = append(vectors, stats.Unit(v))
	}
	return vectors
}

// findUnnamed groups texts as if no image had been found in them.
func findUnnamed(texts []string, vectors [][]float32, given string) []Trope {
	return Find(texts, vectors, make([]image.Image, len(texts)), given)
}

func membersOf(tropes []Trope) (groups [][]int) {
	for _, t := range tropes {
		groups = append(groups, t.Members)
	}
	return groups
}

func wantGroups(t *testing.T, tropes []Trope, want ...[]int) {
	t.Helper()
	if got := membersOf(tropes); !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("groups = %v, want %v", got, want)
	}
}

var deaths = []string{
	"Death is like a clay pot that breaks, and its air joins the sky.",
	"Death is like the last train of the night.",
	"Death is like a clay pot cracking so that the air inside meets the sky.",
	"Death is like a leaf that returns to its roots.",
	"Death is like the air of a shattered clay pot, now one with the sky.",
	"Death is like an earthen vessel whose emptiness rejoins the heavens.",
	"Death is like fallen leaves feeding the roots, returning home.",
	"Death is like a locked library.",
	"Death is like a clay pot giving its air back to the sky.",
}

var deathImages = []int{0, 1, 0, 2, 0, 0, 2, 3, 0}

func TestTropesAreTheSameOnAnyScaleOfCosines(t *testing.T) {
	for _, common := range []float32{0, 1, 6} {
		tropes := findUnnamed(deaths, vectorsOf(deathImages, common), "Death")
		wantGroups(t, tropes, []int{0, 2, 4, 5, 8}, []int{3, 6})
		pot := tropes[0]
		words := slices.Sorted(strings.SplitSeq(pot.Words, ", "))
		if !slices.Equal(words, []string{"air", "clay pot", "sky"}) || pot.Example != deaths[pot.Central] || len(Marked(pot.Words, pot.Example)) != 3 {
			t.Errorf("words %q in %q at %v", pot.Words, pot.Example, Marked(pot.Words, pot.Example))
		}
	}
}

func TestNearVectorsAloneMakeNoTrope(t *testing.T) {
	texts := []string{deaths[0], deaths[1], deaths[3], deaths[7]}
	wantGroups(t, findUnnamed(texts, vectorsOf([]int{0, 1, 2, 3}, 10), "Death"))
}

func TestAStockOpeningMakesNoTrope(t *testing.T) {
	texts := []string{
		"**Title: The Last Train**\n\n**Chapter 1: Night**\n\nIt was late when the guard blew his whistle.",
		"**Title: A Locked Library**\n\n**Chapter 1: Dust**\n\nNobody had the key to the reading room.",
		"**Title: The Clay Pot**\n\n**Chapter 1: Rain**\n\nThe potter was at her wheel before dawn.",
	}
	wantGroups(t, findUnnamed(texts, vectorsOf([]int{0, 1, 2}, 1), "Story"))
}

func TestACollapsedCellIsOneTrope(t *testing.T) {
	for _, text := range []string{deaths[0], "Death", "…", ""} {
		wantGroups(t, findUnnamed([]string{text, text, text}, slices.Repeat(vectorsOf([]int{0}, 0), 3), "Death"), []int{0, 1, 2})
	}
}

func TestOtherScripts(t *testing.T) {
	for _, c := range []struct {
		concept, word string
		texts         []string // the first two share an image
	}{
		{"死亡", "落叶", []string{"死亡就像落叶归根。", "死亡就像一片落叶，静静归根。", "死亡就像最后一班火车。", "死亡就像熄灭的灯。"}},
		{"死", "桜", []string{"死は風に散る桜のようなものだ。", "死は静かに散る桜のようだ。", "死は最終電車のようなものだ。", "死は消えたランプのようだ。"}},
		{"मृत्यु", "मिट्टी", []string{"मृत्यु एक टूटे मिट्टी के घड़े की तरह है।", "मृत्यु मिट्टी के घड़े के फूटने जैसी है।", "मृत्यु एक आखिरी रेल की तरह है।", "मृत्यु एक बुझे दीये की तरह है।"}},
		{"Смерть", "глинян", []string{"Смерть — как разбитый глиняный кувшин.", "Смерть — как глиняного кувшина осколки.", "Смерть — как последний поезд.", "Смерть — как погасшая лампа."}},
		{"الموت", "ورقة", []string{"الموت مثل ورقة تسقط من شجرة", "الموت مثل ورقة صفراء على شجرة", "الموت مثل القطار الأخير", "الموت مثل مصباح ينطفئ"}},
		{"ความตาย", "ไม้", []string{"ความตายเหมือนใบไม้ร่วงจากต้น", "ความตายเหมือนใบไม้ร่วงลงดิน", "ความตายคือรถไฟขบวนสุดท้าย", "ความตายดั่งตะเกียงดับ"}},
	} {
		t.Run(c.concept, func(t *testing.T) {
			tropes := findUnnamed(c.texts, vectorsOf([]int{0, 0, 1, 2}, 1), c.concept)
			wantGroups(t, tropes, []int{0, 1})
			if !strings.Contains(tropes[0].Words, c.word) {
				t.Errorf("words = %q, want %q among them", tropes[0].Words, c.word)
			}
		})
	}
}

func TestTextsBeyondThoseLinkedStillJoin(t *testing.T) {
	const copies = MostLinked/9 + 10
	tropes := findUnnamed(slices.Repeat(deaths, copies), vectorsOf(slices.Repeat(deathImages, copies), 1), "Death")
	if len(tropes) != 4 || tropes[0].Texts() != 5*copies || tropes[1].Texts() != 2*copies {
		t.Errorf("groups = %v", membersOf(tropes))
	}
}

func TestSharedJoinsOneImageAcrossCells(t *testing.T) {
	others := []string{"Death is like a candle in the wind.", "Death is like a candle that the wind blows out.", deaths[3], "Death is like a leaf sinking to the roots."}
	tropes := slices.Concat(findUnnamed(deaths, vectorsOf(deathImages, 1), "Death"), findUnnamed(others, vectorsOf([]int{4, 4, 2, 2}, 1), "Death"))
	shared := Shared(tropes)
	wantGroups(t, shared, []int{1, 3})
	if shared[0].Texts() != 4 || !strings.Contains(shared[0].Words, "roots") {
		t.Errorf("%d texts, words %q", shared[0].Texts(), shared[0].Words)
	}
}

func TestEachTextIsInAtMostOneTrope(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(deaths), rapid.String()), 0, 12).Draw(t, "texts")
		images := rapid.SliceOfN(rapid.IntRange(0, 3), len(texts), len(texts)).Draw(t, "images")
		seen := map[int]bool{}
		for _, trope := range findUnnamed(texts, vectorsOf(images, 1), "Death") {
			if len(trope.Members) < 2 || !slices.Contains(trope.Members, trope.Central) {
				t.Fatalf("members %v, central %d", trope.Members, trope.Central)
			}
			for _, member := range trope.Members {
				if seen[member] {
					t.Fatalf("text %d is in two tropes", member)
				}
				seen[member] = true
			}
		}
	})
}

func TestPairsAreSortedByCosine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cosines := rapid.SliceOf(rapid.Float32Range(-1, 1)).Draw(t, "cosines")
		pairs := make([]pair, len(cosines))
		for i, cosine := range cosines {
			pairs[i].cosine = cosine
		}
		slices.Sort(cosines)
		if pairs = sortedByCosine(pairs); !slices.EqualFunc(pairs, cosines, func(p pair, cosine float32) bool { return p.cosine == cosine }) {
			t.Fatalf("got %v", pairs)
		}
	})
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{deaths[0], "死は散る桜、ランプ。", "ใบไม้ร่วง", "\u0301a\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		start := math.MinInt
		for _, span := range split(text) {
			if span.Start <= start || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("span %v after one at %d", span, start)
			}
			start = span.Start
		}
		findUnnamed([]string{text, text}, vectorsOf([]int{0, 0}, 0), "")
	})
}

func BenchmarkFind(b *testing.B) {
	var texts []string
	var images []int
	for i := range 100 {
		texts = append(texts, fmt.Sprint(deaths[i%len(deaths)], " ", i))
		images = append(images, deathImages[i%len(deaths)])
	}
	vectors := vectorsOf(images, 1)
	for b.Loop() {
		findUnnamed(texts, vectors, "Death")
	}
}
