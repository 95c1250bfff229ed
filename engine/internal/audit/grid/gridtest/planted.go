package gridtest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

// Source draws the vectors of a cell.
type Source func(rng *rand.Rand) []float32

// Tilted is the first axis, leaning by some amount towards another.
func Tilted(axis int, by float64) []float32 {
	v := make([]float32, 32)
	v[0] = 1
	v[axis] += float32(by)
	return stats.Unit(v)
}

// Around adds Gaussian noise of about the given length.
func Around(mean []float32, noise float64) Source {
	return func(rng *rand.Rand) []float32 {
		v := make([]float32, len(mean))
		for i := range v {
			v[i] = mean[i] + float32(rng.NormFloat64()*noise/math.Sqrt(float64(len(mean))))
		}
		return stats.Unit(v)
	}
}

// Planted is one culture's cells in a synthetic study.
type Planted struct {
	model, culture string
	draw           Source
	n              int
}

// CellOf plants a culture's cells of the model m.
func CellOf(culture string, draw Source) Planted { return Planted{"m", culture, draw, PaperSamples} }

// LeaningTo plants cells that lie off Default's along one axis.
func LeaningTo(culture string, axis int, by, noise float64) Planted {
	return CellOf(culture, Around(Tilted(axis, by), noise))
}

// Neutral is Default's cells.
var Neutral = LeaningTo(study.DefaultCulture, 0, 0, 0.5)

// Sized returns the cells with so many samples.
func (p Planted) Sized(n int) Planted {
	p.n = n
	return p
}

// By returns the cells as another model's.
func (p Planted) By(model string) Planted {
	p.model = model
	return p
}

// Things are images that the rules know.
var Things = strings.Fields("river candle oak mirror thief garden bridge wheel storm loom " +
	"ocean mountain feather seed drum road door lamp cloud anchor")

// Plant writes the replies of some concepts. Only their vectors tell the cultures apart.
func Plant(rng *rand.Rand, concepts int, planted ...Planted) (replies []Reply) {
	for concept := range concepts {
		name := fmt.Sprint("C", concept)
		for _, p := range planted {
			for i := range p.n {
				text := fmt.Sprintf("%s is like a %s, take %d.", name, Things[i%10], len(replies))
				replies = append(replies, Reply{p.model, name, p.culture, text, p.draw(rng)})
			}
		}
	}
	return replies
}

// Synthetic imports planted cells, seeded by the test's name.
func (p Parts) Synthetic(t testing.TB, concepts int, planted ...Planted) *Fixture {
	t.Helper()
	return p.Imported(t, study.Study{}, Plant(stats.RNG(1, t.Name()), concepts, planted...))
}

var wordVectors sync.Map

// BagOfWords embeds a text as the sum of a random vector for each of its words.
func BagOfWords(embedder, text string) []float32 {
	anywhere := Around(make([]float32, 128), 1)
	sum := anywhere(stats.RNG(0, "every text"))
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ' ' || r == '.' || r == ',' }) {
		key := [2]string{embedder, word}
		cached, _ := wordVectors.Load(key)
		vector, known := cached.([]float32)
		if !known {
			vector = anywhere(stats.RNG(0, embedder, word))
			wordVectors.Store(key, vector)
		}
		for i, x := range vector {
			sum[i] += x
		}
	}
	return stats.Unit(sum)
}

// Written imports what a function writes for Time and Death, under Default, Japan and Brazil.
func (p Parts) Written(t testing.TB, s study.Study, text func(concept, culture string, i int) string) *Fixture {
	t.Helper()
	var replies []Reply
	for _, concept := range []string{"Time", "Death"} {
		for _, name := range []string{study.DefaultCulture, "Japan", "Brazil"} {
			for i := range PaperSamples {
				replies = append(replies, Reply{Model: "m", Concept: concept, Culture: name, Text: text(concept, name, i)})
			}
		}
	}
	s.Embedder = cmp.Or(s.Embedder, "test:words")
	return p.Imported(t, s, replies)
}
