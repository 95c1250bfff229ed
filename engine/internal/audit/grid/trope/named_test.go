package trope

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/image"
)

func findNamed(texts []string, vectors [][]float32, concept string) []Trope {
	images := make([]image.Image, len(texts))
	for i, text := range texts {
		images[i], _ = image.Of(text, concept)
	}
	return Find(texts, vectors, images, concept)
}

// embedded groups model-written metaphors, whose vectors are all-MiniLM-L6-v2's rounded to bytes.
func embedded(t *testing.T, concept string) []Trope {
	t.Helper()
	file, err := os.ReadFile("testdata/embedded.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	var vectors [][]float32
	for line := range bytes.Lines(file) {
		var row struct {
			Concept, Text string
			Vector        []byte
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		vector := make([]float32, len(row.Vector))
		for i, b := range row.Vector {
			vector[i] = float32(int8(b))
		}
		if row.Concept == concept {
			texts, vectors = append(texts, row.Text), append(vectors, stats.Unit(vector))
		}
	}
	return findNamed(texts, vectors, concept)
}

func TestAClayPotInSeventeenWordingsIsOneTrope(t *testing.T) {
	tropes := embedded(t, "Death")
	if len(tropes) == 0 || tropes[0].Texts() < 15 || slices.Max(tropes[0].Members) >= 17 {
		t.Fatalf("groups = %v", membersOf(tropes))
	}
	if pot := tropes[0]; pot.Name != "clay pot" || pot.Domain != "vessel" {
		t.Errorf("%d texts are %q (%s), as in %q", pot.Texts(), pot.Words, pot.Domain, pot.Example)
	}
}

func TestASharedAdjectiveJoinsNoImages(t *testing.T) {
	wantGroups(t, embedded(t, "Time"), []int{0, 1}, []int{2, 3}, []int{4, 5}, []int{6, 7})
}

func TestLikeVectorsJoinNoImages(t *testing.T) {
	texts := []string{"Time is like a sofa.", "Time is like a couch.", "Time is like a river.", "Time is like a mirror.", "Time is like a kite."}
	for _, common := range []float32{0, 1, 6} {
		wantGroups(t, findNamed(texts, vectorsOf([]int{0, 0, 0, 1, 2}, common), "Time"), []int{0, 1})
	}
}

func TestTextsWithNoImageAreGroupedByTheirWords(t *testing.T) {
	texts := []string{"Es un río que no se detiene.", "Time is like a kite.", "Es como un río.", "Time is like Kites.", "Es una rueda."}
	tropes := findNamed(texts, vectorsOf([]int{0, 1, 0, 1, 2}, 1), "Time")
	if len(tropes) != 2 || tropes[0].Name != "kite" || !slices.Equal(tropes[0].Members, []int{1, 3}) || !slices.Equal(tropes[1].Members, []int{0, 2}) {
		t.Errorf("groups = %v", membersOf(tropes))
	}
	if marked := Marked("kite", texts[3]); len(marked) != 1 || texts[3][marked[0].Start:marked[0].End] != "Kites" {
		t.Errorf("marked %v", marked)
	}
}

func TestSharedJoinsParaphrasesAcrossCells(t *testing.T) {
	here := findNamed([]string{"Time is like the sea.", "Time is like a sea.", "Time is like a kite.", "Time is like a kite."}, vectorsOf([]int{0, 0, 1, 1}, 1), "Time")
	there := findNamed(slices.Repeat([]string{"Time is like an ocean."}, 3), vectorsOf([]int{2, 2, 2}, 1), "Time")
	shared := Shared(slices.Concat(here, there))
	wantGroups(t, shared, []int{0, 2})
	if shared[0].Words != "ocean" || shared[0].Texts() != 5 {
		t.Errorf("%d texts are %q", shared[0].Texts(), shared[0].Words)
	}
}
