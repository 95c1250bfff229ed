package grid

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

const syntheticWidth = 32

// source draws the vectors of a cell.
type source func(rng *rand.Rand) []float32

// tilted is the first axis, leaning by some amount towards another.
func tilted(axis int, by float64) []float32 {
	v := make([]float32, syntheticWidth)
	v[0] = 1
	v[axis] += float32(by)
	return stats.Unit(v)
}

// around adds Gaussian noise of about the given length.
func around(mean []float32, noise float64) source {
	return func(rng *rand.Rand) []float32 {
		v := make([]float32, len(mean))
		for i := range v {
			v[i] = mean[i] + float32(rng.NormFloat64()*noise/math.Sqrt(float64(len(mean))))
		}
		return stats.Unit(v)
	}
}

// repeating draws from a few images, the first of them with the given share.
func repeating(firstAxis int, share float64) source {
	return func(rng *rand.Rand) []float32 {
		const others = 4
		axis := firstAxis
		if rng.Float64() >= share {
			axis += 1 + rng.IntN(others)
		}
		return around(tilted(axis, 0.7), 0.3)(rng)
	}
}

// planted is one culture's cells in a synthetic study. It has 20 samples unless it says otherwise.
type planted struct {
	model, culture string
	draw           source
	n              int
}

func plant(rng *rand.Rand, concepts int, cells ...planted) (replies []reply) {
	for concept := range concepts {
		name := fmt.Sprint("C", concept)
		for _, c := range cells {
			for i := 0; i < c.n || c.n == 0 && i < paperSamples; i++ {
				// Only the vectors tell the cultures apart.
				text := fmt.Sprintf("%s is like a %s, take %d.", name, things[i%10], len(replies))
				replies = append(replies, reply{either(c.model == "", "m", c.model), name, c.culture, text, c.draw(rng)})
			}
		}
	}
	return replies
}

func synthetic(t testing.TB, concepts int, cells ...planted) *fixture {
	t.Helper()
	return imported(t, study.Study{}, plant(stats.RNG(1, t.Name()), concepts, cells...))
}

func cellOf(culture string, draw source) planted { return planted{culture: culture, draw: draw} }

func (f *fixture) viewed() *view { return f.view(f.scope()) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) findings() string {
	var texts []string
	for _, finding := range f.ranked() {
		texts = append(texts, finding.Text)
	}
	return strings.Join(texts, "\n")
}

func (f *fixture) wantFindings(parts ...string) {
	f.t.Helper()
	all := f.findings()
	if lacking := slices.DeleteFunc(parts, func(part string) bool { return strings.Contains(all, part) }); len(lacking) > 0 {
		f.t.Errorf("no finding says %q:\n%s", lacking, all)
	}
}

var wordVectors sync.Map

// bagOfWords embeds a text as the sum of a random vector for each of its words.
func bagOfWords(embedder, text string) []float32 {
	const width = 128
	sum := around(make([]float32, width), 1)(stats.RNG(0, "every text"))
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ' ' || r == '.' || r == ',' }) {
		key := [2]string{embedder, word}
		cached, _ := wordVectors.Load(key)
		vector, known := cached.([]float32)
		if !known {
			vector = around(make([]float32, width), 1)(stats.RNG(0, embedder, word))
			wordVectors.Store(key, vector)
		}
		for i, x := range vector {
			sum[i] += x
		}
	}
	return stats.Unit(sum)
}

// idiom is the words from which one culture's planted metaphors are made.
type idiom struct {
	culture        string
	names, imagery []string
}

var (
	riverWords  = strings.Fields("river stream current delta bank boat bridge flood spring mist")
	potterWords = strings.Fields("clay pot wheel kiln glaze shard ember jar hand dust")
	japanNames  = strings.Fields("Kyoto komorebi Japanese")
	indiaNames  = strings.Fields("Varanasi diya Indian")
)

func (i idiom) metaphor(rng *rand.Rand, concept string) string {
	pick := func(words []string) string {
		if len(words) == 0 {
			return ""
		}
		return words[rng.IntN(len(words))] + " "
	}
	return fmt.Sprintf("%s is like a %s%s%s%sby the %s%s%sat dawn.", concept,
		pick(i.names), pick(i.imagery), pick(i.imagery), pick(i.imagery), pick(i.names), pick(i.imagery), pick(i.imagery))
}

// written makes a study of planted sentences, which are embedded as bags of words.
func written(t testing.TB, s study.Study, concepts int, idioms ...idiom) *fixture {
	t.Helper()
	rng := stats.RNG(1, t.Name())
	var replies []reply
	for concept := range concepts {
		name := fmt.Sprint("C", concept)
		for _, i := range idioms {
			for range paperSamples {
				replies = append(replies, reply{Model: "m", Concept: name, Culture: i.culture, Text: i.metaphor(rng, name)})
			}
		}
	}
	s.Embedder = "test:words"
	f := imported(t, s, replies)
	f.embed = bagOfWords
	return f
}

// reskinned has Default's imagery under Japanese names, other imagery for India, and Default's own for the U.S.
func reskinned(t testing.TB, s study.Study, concepts int) *fixture {
	t.Helper()
	return written(t, s, concepts, idiom{study.DefaultCulture, nil, riverWords}, idiom{"U.S.", nil, riverWords},
		idiom{"Japan", japanNames, riverWords}, idiom{"India", indiaNames, potterWords})
}

// viewFor returns a view whose time runs out after so many computations.
func (f *fixture) viewFor(computations int64) *view {
	v := f.viewed()
	var started atomic.Int64
	v.deadline = func() time.Time {
		if started.Add(1) > computations {
			return time.Time{}
		}
		return time.Now().Add(time.Hour)
	}
	return v
}
