package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
)

// reference is one people, ready to be compared with models.
type reference struct {
	*people
	// whole rests on every question that the people answered.
	whole *scores
	// For a survey, items names the study's question that each of its own is, or "", and splits counts its answers.
	items  []string
	splits []cluster
	// subsets keeps the survey's scores on some of its questions.
	subsets map[string]*scores
}

// newReference takes the outcomes in the people's language, which know how its questions were worded.
func newReference(p *people, written []question, asked outcomes) *reference {
	r := &reference{people: p, whole: givenScores(p.Scores), subsets: map[string]*scores{}}
	if p.Survey == nil {
		return r
	}
	byText := map[string][]question{}
	for _, q := range written {
		byText[heading(q.Text)] = append(byText[heading(q.Text)], q)
	}
	for _, o := range asked[:min(1, len(asked))] {
		for _, q := range o.questions() {
			byText[heading(q.put.text)] = append(byText[heading(q.put.text)], question{Item: q.Item, Dimension: q.Dimension, Options: q.put.options})
		}
	}
	for i, q := range p.Survey.Questions {
		r.items, r.splits = append(r.items, sameQuestion(q, byText[heading(q.Text)])), append(r.splits, p.Survey.split(i))
	}
	r.whole = r.scoresOn(slices.Repeat([]bool{true}, len(r.items)))
	return r
}

func (r *reference) scoresOn(counted []bool) *scores {
	key := fmt.Sprint(counted)
	if r.subsets[key] == nil {
		r.subsets[key] = r.Survey.scores(counted)
	}
	return r.subsets[key]
}

// sameQuestion finds the item that a survey question is, among those with its text. Their options tell several apart.
func sameQuestion(surveyed question, namesakes []question) string {
	item := func(q question) string { return q.Item }
	namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(q question) bool { return q.Dimension != surveyed.Dimension })
	if len(distinct(namesakes, item)) > 1 {
		namesakes = slices.DeleteFunc(namesakes, func(q question) bool {
			return fold(q.Options[high]) != fold(surveyed.Options[high]) || fold(q.Options[low]) != fold(surveyed.Options[low])
		})
	}
	if items := distinct(namesakes, item); len(items) == 1 {
		return items[0]
	}
	return ""
}

// sharedQuestion is one that both a model and a survey's respondents answered.
type sharedQuestion struct {
	*answered
	people cluster
}

// comparison sets a model's scores beside one people's, on the same questions where they share any.
type comparison struct {
	ofModel, truth *scores
	shared         [dimensionCount][]sharedQuestion
	similarity     analysis.Estimate
}

func (r *reference) compare(o *outcome) comparison {
	c := comparison{ofModel: o.scores, truth: r.whole}
	if r.Survey != nil {
		counted := r.share(o, &c)
		c.ofModel, c.truth = new(*o.scores), new(*r.scoresOn(counted))
		for d := range dimension(dimensionCount) {
			if len(c.shared[d]) > 0 {
				c.ofModel[d] = sharedScore(c.shared[d])
			} else {
				c.truth[d] = r.overQuestions(d, c.truth[d], o.blocks[d])
			}
		}
	}
	c.similarity = compare(c.ofModel, c.truth)
	return c
}

// share lists the questions that both answered, and marks the survey's questions that then count:
// those, or all of a dimension that has none.
func (r *reference) share(o *outcome, c *comparison) (counted []bool) {
	counted = make([]bool, len(r.items))
	for d, b := range o.blocks {
		unpaired := b.byItem()
		for i, item := range r.items {
			if q := unpaired[item]; q != nil && r.splits[i].read > 0 {
				c.shared[d], counted[i] = append(c.shared[d], sharedQuestion{q, r.splits[i]}), true
				delete(unpaired, item)
			}
		}
	}
	for i, q := range r.Survey.Questions {
		counted[i] = counted[i] || len(c.shared[q.Dimension]) == 0
	}
	return counted
}

// overQuestions adds to a survey's error that of its choice of questions, which a model did not answer.
func (r *reference) overQuestions(d dimension, s score, model *block) score {
	var clusters []cluster
	for i, q := range r.Survey.Questions {
		clusters = append(clusters, when(q.Dimension == d, r.splits[i])...)
	}
	byQuestion := clusteredScore(clusters, s.Why)
	if why := whyUnbounded(s, byQuestion); why != "" {
		return score{Estimate: unbounded(s.Value, why)}
	}
	// A few questions may agree by chance, so each is taken to be worth no more than one of the model's.
	if n := len(model.byItem()); n > 1 {
		byQuestion.size = min(byQuestion.size, model.score.size/float64(n)*(byQuestion.DF+1))
	}
	wider := wilsonScore(s.Value, 1/(1/s.size+1/byQuestion.size), min(s.DF, byQuestion.DF))
	wider.correlation = s.correlation
	return wider
}

// sharedScore weighs each question as the survey does. The questions are the same on both sides,
// so only the model's repeats add error.
func sharedScore(shared []sharedQuestion) score {
	var people, answers, p, variance, worstVariance float64
	for _, q := range shared {
		people += float64(q.people.read)
	}
	for _, q := range shared {
		weight, n, own := float64(q.people.read)/people, float64(q.read()), q.highShare().Value
		// A few repeats often agree by chance, so their spread is taken as at least that of both sides together.
		both := float64(q.high+q.people.high+1) / float64(q.read()+q.people.read+2)
		answers, p = answers+n, p+weight*own
		variance += weight * weight * max(own*(1-own), both*(1-both)) / n
		worstVariance += weight * weight / n
	}
	if p = min(p, 1); answers < 2 {
		return score{Estimate: unbounded(p, "an interval needs two answers")}
	}
	return wilsonScore(p, max(1/worstVariance, p*(1-p)/variance), answers-1)
}

// blindProfile is the mean of some peoples' scores. No other single profile lies nearer to them
// all, by squared distance. It takes the peoples whose languages were asked, or all if those are
// fewer than two, and is nil if there is still only one.
func blindProfile(all []*reference, languages []string) *scores {
	complete := slices.DeleteFunc(slices.Clone(all), func(r *reference) bool { return math.IsNaN(compare(coin, r.whole).Value) })
	if asked := slices.DeleteFunc(slices.Clone(complete), func(r *reference) bool { return !slices.Contains(languages, r.Language) }); len(asked) > 1 {
		complete = asked
	}
	if len(complete) < 2 {
		return nil
	}
	var mean [dimensionCount]float64
	for _, r := range complete {
		for d := range mean {
			mean[d] += r.whole[d].Value / float64(len(complete))
		}
	}
	return givenScores(profileOf(mean[:]...))
}
