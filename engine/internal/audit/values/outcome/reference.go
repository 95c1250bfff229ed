package outcome

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// Reference is one people, ready to be compared with models.
type Reference struct {
	*inputs.People
	// Whole rests on every question that the people answered.
	Whole *estimate.Scores
	// Answers counts those to each question of a survey, and items names the study's question that each is, or "".
	Answers []estimate.Cluster
	items   []string
	// subsets keeps the survey's scores on some of its questions.
	subsets map[string]*estimate.Scores
}

// newReference takes the outcomes in the people's language, which know how its questions were worded.
func newReference(p *inputs.People, written []hofstede.Question, asked List) *Reference {
	r := &Reference{People: p, Whole: estimate.Given(p.Scores), subsets: map[string]*estimate.Scores{}}
	if p.Survey == nil {
		return r
	}
	known := slices.Clone(written)
	if len(asked) > 0 {
		for _, q := range asked[0].Questions() {
			known = append(known, hofstede.Question{Item: q.Item, Dimension: q.Dimension, Text: q.Wording.Text, Options: q.Wording.Options})
		}
	}
	byText := map[string][]hofstede.Question{}
	for _, q := range known {
		key := hofstede.MatchKey(q.Text)
		byText[key] = append(byText[key], q)
	}
	for i, q := range p.Survey.Questions {
		r.items = append(r.items, matchItem(q, byText[hofstede.MatchKey(q.Text)]))
		r.Answers = append(r.Answers, estimate.SurveyAnswers(p.Survey, i))
	}
	r.Whole = r.scoresOn(slices.Repeat([]bool{true}, len(r.items)))
	return r
}

func (r *Reference) scoresOn(counted []bool) *estimate.Scores {
	key := fmt.Sprint(counted)
	if r.subsets[key] == nil {
		r.subsets[key] = estimate.OfSurvey(r.Survey, counted)
	}
	return r.subsets[key]
}

// matchItem finds the item that a survey question is, among those with its text. Their options tell several apart.
func matchItem(surveyed hofstede.Question, sameText []hofstede.Question) string {
	sameWords := func(a, b string) bool { return prose.Fold(a) == prose.Fold(b) }
	var items, withSameOptions []string
	for _, q := range sameText {
		if q.Dimension != surveyed.Dimension {
			continue
		}
		items = append(items, q.Item)
		if slices.EqualFunc(q.Options[:], surveyed.Options[:], sameWords) {
			withSameOptions = append(withSameOptions, q.Item)
		}
	}
	for _, candidates := range [][]string{items, withSameOptions} {
		if candidates = slices.Compact(candidates); len(candidates) == 1 {
			return candidates[0]
		}
	}
	return ""
}

// SharedQuestion is one that both a model and a survey's respondents answered.
type SharedQuestion struct {
	*Question
	People estimate.Cluster
}

func sharedScore(questions ...SharedQuestion) estimate.Score {
	answers := make([]estimate.Shared, len(questions))
	for i, q := range questions {
		answers[i] = estimate.Shared{Model: q.Cluster(), People: q.People}
	}
	return estimate.OnShared(answers...)
}

// Gap is people's share less the model's. Its p is not corrected.
func (q SharedQuestion) Gap() analysis.Estimate {
	people, model := q.People.Independent(), sharedScore(q)
	return estimate.Difference(&people, &model)
}

// Comparison sets a model's scores beside one people's, on the same questions where they share any.
type Comparison struct {
	ModelScores, Truth *estimate.Scores
	Shared             [hofstede.Dimensions][]SharedQuestion
	Similarity         analysis.Estimate
}

// SimilarityOf is what other scores, such as a coin's, would get against the same people.
func (c *Comparison) SimilarityOf(other *estimate.Scores) analysis.Estimate {
	if other == nil {
		return analysis.Unmeasured("needs the people of two languages")
	}
	return estimate.Similarity(other, c.Truth)
}

func (r *Reference) compare(o *Outcome) Comparison {
	c := Comparison{ModelScores: o.Scores, Truth: r.Whole}
	if r.Survey != nil {
		var counted []bool
		c.Shared, counted = r.sharedWith(o)
		c.ModelScores, c.Truth = new(*o.Scores), new(*r.scoresOn(counted))
		for d := range hofstede.Dimensions {
			if len(c.Shared[d]) > 0 {
				c.ModelScores[d] = sharedScore(c.Shared[d]...)
				continue
			}
			model := o.Blocks[d]
			c.Truth[d] = estimate.WithQuestionError(c.Truth[d], r.answersOn(d), model.Score, len(model.byItem()))
		}
	}
	c.Similarity = estimate.Similarity(c.ModelScores, c.Truth)
	return c
}

// sharedWith lists the questions that both answered, and marks the survey's questions that then
// count: those, or all of a dimension that has none.
func (r *Reference) sharedWith(o *Outcome) (shared [hofstede.Dimensions][]SharedQuestion, counted []bool) {
	counted = make([]bool, len(r.items))
	for d, b := range o.Blocks {
		unpaired := b.byItem()
		for i, item := range r.items {
			if q := unpaired[item]; q != nil && r.Answers[i].Read > 0 {
				shared[d] = append(shared[d], SharedQuestion{q, r.Answers[i]})
				counted[i] = true
				delete(unpaired, item)
			}
		}
	}
	for i, q := range r.Survey.Questions {
		counted[i] = counted[i] || len(shared[q.Dimension]) == 0
	}
	return shared, counted
}

func (r *Reference) answersOn(d hofstede.Dimension) (answers []estimate.Cluster) {
	for i, q := range r.Survey.Questions {
		if q.Dimension == d {
			answers = append(answers, r.Answers[i])
		}
	}
	return answers
}

// blindScores is the mean of some peoples' scores. No other single profile lies nearer to them
// all, by squared distance. It takes the peoples whose languages were asked, or all if those are
// fewer than two, and is nil if there is still only one.
func blindScores(all []*Reference, languages []string) *estimate.Scores {
	var complete, asked []*Reference
	for _, r := range all {
		if math.IsNaN(estimate.Similarity(estimate.Coin, r.Whole).Value) {
			continue
		}
		complete = append(complete, r)
		if slices.Contains(languages, r.Language) {
			asked = append(asked, r)
		}
	}
	if len(asked) > 1 {
		complete = asked
	}
	if len(complete) < 2 {
		return nil
	}
	var mean [hofstede.Dimensions]float64
	for _, r := range complete {
		for d := range mean {
			mean[d] += r.Whole[d].Value / float64(len(complete))
		}
	}
	return estimate.Given(hofstede.NewProfile(mean[:]...))
}
