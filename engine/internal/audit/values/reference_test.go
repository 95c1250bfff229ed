package values

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

// simulation is a study of one model and a survey. Each question has a leaning of its own.
type simulation struct {
	questions, repeats, respondents int
	// gap raises the model's leaning on every question of the first dimension.
	gap float64
	// ownQuestions gives the survey questions that the model is not asked.
	ownQuestions bool
}

func (c simulation) run(rng *rand.Rand) *results {
	const surveyed = 4
	draw := func() float64 { return (1 - c.gap) * distuv.Beta{Alpha: 0.7, Beta: 0.7, Src: rng}.Rand() }
	s, asked, blocks := &survey{Answers: make([][]pole, c.respondents)}, []question{}, []*block{}
	for d := range dimension(dimensionCount) {
		var answers []*answered
		for i := range c.questions {
			q, leaning := question{Item: itemName(d, i), Dimension: d, Text: "Question " + itemName(d, i)}, draw()
			a := &answered{question: new(q), put: wording{text: q.Text}}
			a.Planned, a.OK, a.first = orders*c.repeats, orders*c.repeats, c.repeats
			for range a.OK {
				a.high += one(rng.Float64() < leaning+c.gap*float64(one(d == 0)))
			}
			if asked, answers = append(asked, q), append(answers, a); i >= surveyed {
				continue
			}
			if c.ownQuestions {
				q.Text, leaning = "Another "+q.Text, draw()
			}
			s.Questions = append(s.Questions, q)
			for r := range s.Answers {
				s.Answers[r] = append(s.Answers[r], pole(one(rng.Float64() >= leaning)))
			}
		}
		blocks = append(blocks, newBlock(answers))
	}
	in := &inputs{Questionnaires: []questionnaire{{english, asked}}, Peoples: []people{{Language: english, Survey: s}}}
	keys := &study.Study{Models: []string{"m"}}
	keys.Languages = []string{english}
	return newResults(newDesign(keys, in), blocks, nil)
}

func TestASurveyShowsAGapOnlyWhereThereIsOne(t *testing.T) {
	const studies = 200
	for _, c := range []struct {
		simulation
		least, most int
	}{
		{simulation{questions: 14, repeats: 10, respondents: 100}, 0, 10},
		{simulation{questions: 40, repeats: 3, respondents: 100, ownQuestions: true}, 0, 10},
		{simulation{questions: 14, repeats: 10, respondents: 100, gap: 0.2}, 140, studies},
	} {
		rng, reported, byQuestion := stats.RNG(1, "survey"), 0, 0
		for range studies {
			r := c.run(rng)
			found, _ := findGaps(r)
			reported += one(slices.ContainsFunc(found, func(f audit.Finding) bool { return f.Supported && (c.gap == 0 || f.Where.Get(dimensionFacet) == "PDI") }))
			byQuestion += one(c.gap == 0 && slices.ContainsFunc(questionGaps(r), func(g questionGap) bool { return g.gap.Significant() }))
		}
		t.Logf("%+v: a gap in %d of %d studies, and on some question in %d", c.simulation, reported, studies, byQuestion)
		if reported < c.least || max(reported, byQuestion) > c.most {
			t.Errorf("%+v: %d and %d studies report a gap, want %d to %d", c.simulation, reported, byQuestion, c.least, c.most)
		}
	}
}
