package values

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

var simulations = flag.Int("simulations", 100, "simulated studies for each case of the intervals' coverage")

// simulateModel answers questions whose own leanings scatter widely about each dimension's.
func simulateModel(rng *rand.Rand, leanings profile, questions int) *scores {
	const answers = 6
	var s scores
	for d := range s {
		clusters := make([]cluster, questions)
		for q := range clusters {
			own := distuv.Beta{Alpha: *leanings[d], Beta: 1 - *leanings[d], Src: rng}.Rand()
			for range answers {
				clusters[q] = cluster{clusters[q].high + one(rng.Float64() < own), answers}
			}
		}
		s[d] = clusteredScore(clusters, "")
	}
	return &s
}

// simulatePeople asks respondents who give half their answers by one habit across all dimensions.
func simulatePeople(rng *rand.Rand, leanings profile, respondents int) *scores {
	if respondents == 0 {
		return givenScores(leanings)
	}
	s := survey{Answers: make([][]pole, respondents)}
	for q := range 23 {
		s.Questions = append(s.Questions, question{Dimension: dimension(q % dimensionCount)})
	}
	for r := range s.Answers {
		habit := rng.Float64()
		for _, q := range s.Questions {
			draw := [...]float64{habit, rng.Float64()}[rng.IntN(2)]
			s.Answers[r] = append(s.Answers[r], pole(one(draw >= *leanings[q.Dimension])))
		}
	}
	return s.scores(slices.Repeat([]bool{true}, len(s.Questions)))
}

func TestIntervalsCoverTheTruthAndTestsKeepTheirLevel(t *testing.T) {
	people := paperPeoples()[0].Scores
	for _, c := range []struct {
		name                   string
		leanings               profile
		questions, respondents int
	}{
		{"far from people", paperModels()[0].Scores, 14, 0},
		{"near the ends", paperModels()[1].Scores, 14, 0},
		{"as far as a coin", profileOf(.5, .5, .5, .5, .5, .5), 14, 0},
		{"just like people", people, 14, 0},
		{"against a survey", paperModels()[0].Scores, 60, 30},
	} {
		model, truth, rng := givenScores(c.leanings), givenScores(people), stats.RNG(1, c.name)
		covers := func(i, exact analysis.Estimate) bool {
			return i.Low <= exact.Value && exact.Value <= i.High
		}
		var right [4]float64
		count := func(i int, yes bool, of int) { right[i] += float64(one(yes)) / float64(of**simulations) }
		for range *simulations {
			m, p := simulateModel(rng, c.leanings, c.questions), simulatePeople(rng, people, c.respondents)
			for d := range m {
				count(0, covers(difference(&p[d], &m[d]), difference(&truth[d], &model[d])), dimensionCount)
			}
			count(1, covers(compare(m, p), compare(model, truth)), 1)
			count(2, equallyNear(p, m, opposite(model, truth)) >= analysis.Alpha, 1)
			count(3, equallyNear(m, p, opposite(truth, model)) >= analysis.Alpha, 1)
		}
		t.Logf("%-17s difference, similarity, test against a coin, test of the nearest people: %.3f", c.name, right)
		if least := 0.93 - 3*math.Sqrt(0.05*0.95/float64(*simulations)); slices.Min(right[:]) < least {
			t.Errorf("%s: right in %.3f of the studies, want about .95", c.name, right)
		}
	}
}

// opposite is the scores that lie as far from the centre as these do, on its other side.
func opposite(s, centre *scores) *scores {
	var p profile
	for d := range p {
		p[d] = new(2*centre[d].Value - s[d].Value)
	}
	return givenScores(p)
}
