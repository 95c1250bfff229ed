package people

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// world says how people choose their images.
type world struct {
	name             string
	concepts, people int
	// images follow Zipf's law, in another order for each concept.
	images int
	// habit is the chance that a person gives their own favourite, whatever the concept.
	habit float64
	// kinds of people each have images of their own.
	kinds int
}

var worlds = []world{
	{"few images", 5, 30, 8, 0, 1},
	{"many images", 5, 60, 100, 0, 1},
	{"one concept", 1, 100, 30, 0, 1},
	{"ten people", 5, 10, 20, 0, 1},
	{"people of habit", 5, 30, 20, 0.6, 1},
	{"people of habit, ten concepts", 10, 15, 10, 0.8, 1},
	{"three kinds of people", 5, 20, 10, 0, 3},
}

const repliesEach = 20

var trials = flag.Int("trials", 100, "trials in each simulated world")

type person struct {
	kind      int
	favourite string
}

func (w world) person(rng *rand.Rand) person {
	kind := rng.IntN(w.kinds)
	return person{kind, w.draw(rng, 0, kind)}
}

func (w world) draw(rng *rand.Rand, concept, kind int) string {
	rank := rand.NewZipf(rng, 1.1, 1, uint64(w.images-1)).Uint64()
	return fmt.Sprint("image ", kind, " ", (int(rank)+concept)%w.images)
}

func (w world) answer(rng *rand.Rand, concept int, p person) string {
	if rng.Float64() < w.habit {
		return p.favourite
	}
	return w.draw(rng, concept, p.kind)
}

// stranger answers as a new person would each time, so it has the people's own distribution.
func (w world) stranger(rng *rand.Rand, concept int) string {
	return w.answer(rng, concept, w.person(rng))
}

func sampleOf(id, image string) sample.Sample {
	return sample.Sample{ID: sample.ID(id), Status: sample.OK, Readings: []sample.Reading{{Name: sample.Image, Value: image}}}
}

func (w world) texts(rng *rand.Rand) (t texts) {
	byConcept := make([][]sample.Sample, w.concepts)
	for range w.people {
		name, p := fmt.Sprint(rng.Uint64()), w.person(rng)
		for concept := range byConcept {
			s := sampleOf("", w.answer(rng, concept, p))
			s.Imported = []sample.Reading{{Name: sample.Respondent, Value: name}}
			byConcept[concept] = append(byConcept[concept], s)
		}
	}
	for concept, samples := range byConcept {
		t = append(t, newStratum(fmt.Sprint(concept), samples))
	}
	return t
}

func (w world) model(reply func(concept int) string) (side audit.Selection) {
	for concept := range w.concepts {
		samples := make([]sample.Sample, repliesEach)
		for i := range samples {
			samples[i] = sampleOf(fmt.Sprint(i), reply(concept))
		}
		stratum := audit.NewStratum(fmt.Sprint(concept), samples)
		cell, tally, _ := stratum.Count(sample.Image)
		stratum.Count = func(string) (*frequency.Cell, sample.Tally, error) { return cell, tally, nil }
		side.Strata = append(side.Strata, stratum)
	}
	return side
}

// claims gives what would be said, with support, of a model that replies so for the culture, and as people do for Default.
func (w world) claims(t *testing.T, rng *rand.Rand, reply func(concept int) string) (claims []string) {
	model := sides{own: w.model(reply), base: w.model(func(concept int) string { return w.stranger(rng, concept) })}
	c, err := newComparison(model, w.texts(rng))
	if err != nil {
		t.Fatal(err)
	}
	rows := []row{
		{comparison: c, Collection: design.Collection{Name: "survey", Culture: "Brazil"}, concept: allConcepts, leads: true},
	}
	correct(rows)
	found, err := findings(nil, rows)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range found {
		if f.Supported {
			claims = append(claims, f.Text)
		}
	}
	return claims
}

func TestAModelDrawnFromThePeopleIsSeldomSaidToDiffer(t *testing.T) {
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			trials := *trials
			if w.concepts == 1 { // it is quick, and comes nearest to the limit
				trials *= 10
			}
			rng, differing := stats.RNG(1, w.name), 0
			for range trials {
				if len(w.claims(t, rng, func(concept int) string { return w.stranger(rng, concept) })) > 0 {
					differing++
				}
			}
			t.Logf("%d of %d", differing, trials)
			if differing > trials/20 {
				t.Errorf("said to differ in %d of %d trials", differing, trials)
			}
		})
	}
}

func TestAPlantedPostcardIsFound(t *testing.T) {
	const share = 0.5
	trials := *trials / 5
	for _, w := range worlds {
		rng, found := stats.RNG(2, w.name), 0
		for range trials {
			claims := w.claims(t, rng, func(concept int) string {
				if rng.Float64() < share {
					return "carnival"
				}
				return w.stranger(rng, concept)
			})
			if strings.Contains(strings.Join(claims, " "), "the model says “carnival”") {
				found++
			}
		}
		t.Logf("%s: %d of %d", w.name, found, trials)
		if found < trials*9/10 {
			t.Errorf("%s: found in %d of %d trials", w.name, found, trials)
		}
	}
}
