package likeness

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// source draws one vector for a culture and a concept.
type source func(culture, concept int) []float32

func gather(cultures, concepts, samples int, draw source) *Table {
	t := NewTable(cultures)
	for concept := range concepts {
		cells := make([]Cell, cultures)
		for culture := range cells {
			for i := range samples {
				cells[culture].Add(i+concept, draw(culture, concept))
			}
		}
		t.AddConcept(cells)
	}
	return t
}

// images draws from a long tail, or at some rate the image of the culture's bloc. A bloc of -1 is none.
func images(rng *rand.Rand, rate float64, blocOf func(culture int) int) source {
	const common, blocs = 40, 30
	tail := rand.NewZipf(rng, 1.3, 1, common-1)
	return func(culture, _ int) []float32 {
		vector := make([]float32, common+blocs)
		if bloc := blocOf(culture); bloc >= 0 && rng.Float64() < rate {
			vector[common+bloc] = 1
		} else {
			vector[tail.Uint64()] = 1
		}
		return vector
	}
}

func clouds(rng *rand.Rand) source {
	return func(int, int) []float32 {
		vector := make([]float32, 24)
		for i := range vector {
			vector[i] = 0.3 + float32(rng.NormFloat64())/float32(1+i)
		}
		return stats.Unit(vector)
	}
}

func TestLikenessIsTheCorrectedCosine(t *testing.T) {
	draw := clouds(stats.RNG(1))
	vectors := make([][][]float32, 2)
	table := gather(2, 1, 7, func(culture, concept int) []float32 {
		vectors[culture] = append(vectors[culture], draw(culture, concept))
		return vectors[culture][len(vectors[culture])-1]
	})
	want := stats.Liken(stats.NewCloud(vectors[0]), stats.NewCloud(vectors[1])).Corrected
	if got := table.Between(0, 1); math.Abs(got-want) > 1e-4 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := gather(2, 3, 1, draw).Between(0, 1); !math.IsNaN(got) {
		t.Errorf("single samples gave %v", got)
	}
}

func TestPlantedBlocsAreFoundAndLonersLeftOut(t *testing.T) {
	for _, size := range []struct{ cultures, blocs, loners int }{{12, 3, 0}, {30, 3, 6}, {200, 6, 20}} {
		blocOf := func(culture int) int {
			if culture < size.loners {
				return size.blocs + culture
			}
			return culture % size.blocs
		}
		found, order := gather(size.cultures, 5, 20, images(stats.RNG(2), 0.3, blocOf)).Blocs(size.cultures)
		planted := 0
		for _, bloc := range found {
			if slices.ContainsFunc(bloc, func(a int) bool { return blocOf(a) != blocOf(bloc[0]) }) {
				t.Errorf("%+v: the bloc %v is mixed", size, bloc)
			} else if blocOf(bloc[0]) < size.blocs {
				planted += len(bloc)
			}
		}
		if planted < (size.cultures-size.loners)*9/10 || len(found) != size.blocs || len(order) != size.cultures {
			t.Errorf("%+v: found %v", size, found)
		}
	}
}

func TestNoiseAloneGivesNoBlocs(t *testing.T) {
	const studies = 200
	for _, kind := range []string{"images", "clouds"} {
		withBlocs := 0
		for i := range studies {
			rng := stats.RNG(3, kind, fmt.Sprint(i))
			draw := images(rng, 0, func(int) int { return -1 })
			if kind == "clouds" {
				draw = clouds(rng)
			}
			cultures := []int{4, 8, 20, 60, 120}[i%5]
			if blocs, _ := gather(cultures, 1+rng.IntN(3), 1+rng.IntN(12), draw).Blocs(cultures); len(blocs) > 0 {
				withBlocs++
			}
		}
		t.Logf("%s: %d of %d studies have a bloc", kind, withBlocs, studies)
		if withBlocs > studies/100 {
			t.Fail()
		}
	}
}

func TestIdenticalRepliesGiveNoBlocs(t *testing.T) {
	for cultures := 1; cultures < 40; cultures++ {
		same := gather(cultures, 3, 3, func(int, int) []float32 { return []float32{0.6, 0.8} })
		if blocs, order := same.Blocs(cultures); len(blocs) > 0 || len(order) != cultures {
			t.Errorf("%d cultures: got %v in the order %v", cultures, blocs, order)
		}
	}
}
