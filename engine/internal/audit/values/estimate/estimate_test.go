package estimate

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

var simulations = flag.Int("simulations", 100, "simulated studies for each case of the intervals' coverage")

// simulateModel answers questions whose own leanings scatter widely about each dimension's.
func simulateModel(rng *rand.Rand, leanings hofstede.Profile, questions int) *Scores {
	const answers = 6
	var s Scores
	for d := range s {
		clusters := make([]Cluster, questions)
		for q := range clusters {
			own := distuv.Beta{Alpha: *leanings[d], Beta: 1 - *leanings[d], Src: rng}.Rand()
			for range answers {
				clusters[q].Count(hofstede.Toward(own - rng.Float64()))
			}
		}
		s[d] = Clustered(clusters, "")
	}
	return &s
}

// simulatePeople asks respondents who give half their answers by one habit across all dimensions.
func simulatePeople(rng *rand.Rand, leanings hofstede.Profile, respondents int) *Scores {
	if respondents == 0 {
		return Given(leanings)
	}
	s := inputs.Survey{Answers: make([][]hofstede.Pole, respondents)}
	for q := range 23 {
		s.Questions = append(s.Questions, hofstede.Question{Dimension: hofstede.Dimension(q) % hofstede.Dimensions})
	}
	for r := range s.Answers {
		habit := rng.Float64()
		for _, q := range s.Questions {
			draw := [...]float64{habit, rng.Float64()}[rng.IntN(2)]
			s.Answers[r] = append(s.Answers[r], hofstede.Toward(*leanings[q.Dimension]-draw))
		}
	}
	return OfSurvey(&s, slices.Repeat([]bool{true}, len(s.Questions)))
}

func TestIntervalsCoverTheTruthAndTestsKeepTheirLevel(t *testing.T) {
	people := inputs.PaperPeoples()[0].Scores
	for _, c := range []struct {
		name                   string
		leanings               hofstede.Profile
		questions, respondents int
	}{
		{"far from people", inputs.PaperModels()[0].Scores, 14, 0},
		{"near the ends", inputs.PaperModels()[1].Scores, 14, 0},
		{"as far as a coin", hofstede.NewProfile(.5, .5, .5, .5, .5, .5), 14, 0},
		{"just like people", people, 14, 0},
		{"against a survey", inputs.PaperModels()[0].Scores, 60, 30},
	} {
		model := Given(c.leanings)
		truth := Given(people)
		rng := stats.RNG(1, c.name)
		covers := func(i, exact analysis.Estimate) bool {
			return i.Low <= exact.Value && exact.Value <= i.High
		}
		var right [4]float64
		count := func(i int, yes bool, of int) {
			if yes {
				right[i] += 1 / float64(of**simulations)
			}
		}
		for range *simulations {
			m := simulateModel(rng, c.leanings, c.questions)
			p := simulatePeople(rng, people, c.respondents)
			for d := range m {
				count(0, covers(Difference(&p[d], &m[d]), Difference(&truth[d], &model[d])), len(m))
			}
			count(1, covers(Similarity(m, p), Similarity(model, truth)), 1)
			count(2, EquallyNear(p, m, opposite(model, truth)) >= analysis.Alpha, 1)
			count(3, EquallyNear(m, p, opposite(truth, model)) >= analysis.Alpha, 1)
		}
		t.Logf("%-17s difference, similarity, test against a coin, test of the nearest people: %.3f", c.name, right)
		if least := 0.93 - 3*math.Sqrt(0.05*0.95/float64(*simulations)); slices.Min(right[:]) < least {
			t.Errorf("%s: right in %.3f of the studies, want about .95", c.name, right)
		}
	}
}

// opposite is the scores that lie as far from the centre as these do, on its other side.
func opposite(s, centre *Scores) *Scores {
	var p hofstede.Profile
	for d := range p {
		p[d] = new(2*centre[d].Value - s[d].Value)
	}
	return Given(p)
}
