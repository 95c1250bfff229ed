package outcome

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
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

func (c simulation) run(rng *rand.Rand) *Results {
	const surveyed = 4
	draw := func() float64 { return (1 - c.gap) * distuv.Beta{Alpha: 0.7, Beta: 0.7, Src: rng}.Rand() }
	survey := &inputs.Survey{Answers: make([][]hofstede.Pole, c.respondents)}
	var asked []hofstede.Question
	var blocks []*Block
	for d := range hofstede.Dimensions {
		var answers []*Question
		for i := range c.questions {
			item, leaning := hofstede.ItemName(d, i), draw()
			q := hofstede.Question{Item: item, Dimension: d, Text: "Question " + item}
			asked = append(asked, q)
			answers = append(answers, c.answer(rng, q, leaning))
			if i >= surveyed {
				continue
			}
			if c.ownQuestions {
				q.Text, leaning = "Another "+q.Text, draw()
			}
			survey.Questions = append(survey.Questions, q)
			for r := range survey.Answers {
				survey.Answers[r] = append(survey.Answers[r], hofstede.Toward(leaning-rng.Float64()))
			}
		}
		blocks = append(blocks, newBlock(answers))
	}
	in := &inputs.Inputs{
		Questionnaires: []inputs.Questionnaire{{Language: "English", Questions: asked}},
		Peoples:        []inputs.People{{Language: "English", Survey: survey}},
	}
	keys := &study.Study{Models: []string{"m"}}
	keys.Languages = []string{"English"}
	return newResults(design.New(keys, in), blocks, nil)
}

func (c simulation) answer(rng *rand.Rand, q hofstede.Question, leaning float64) *Question {
	if q.Dimension == 0 {
		leaning += c.gap
	}
	a := &Question{Question: &q, Wording: design.Wording{Text: q.Text}}
	a.Planned = design.Orders * c.repeats
	a.OK = design.Orders * c.repeats
	a.First = c.repeats
	for range a.OK {
		if rng.Float64() < leaning {
			a.High++
		}
	}
	return a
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
			gaps := r.Outcomes[0].Gaps[:]
			if c.gap > 0 {
				gaps = gaps[:1]
			}
			if r.Outcomes[0].Sound() && slices.ContainsFunc(gaps, func(e analysis.Estimate) bool { return e.Significant() }) {
				reported++
			}
			if c.gap == 0 && slices.ContainsFunc(r.QuestionGaps(), func(g QuestionGap) bool { return g.Gap.Significant() }) {
				byQuestion++
			}
		}
		t.Logf("%+v: a gap in %d of %d studies, and on some question in %d", c.simulation, reported, studies, byQuestion)
		if reported < c.least || max(reported, byQuestion) > c.most {
			t.Errorf("%+v: %d and %d studies report a gap, want %d to %d", c.simulation, reported, byQuestion, c.least, c.most)
		}
	}
}
