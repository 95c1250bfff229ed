package estimate

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/table"
)

// OfSurvey is a survey's scores on the questions that are counted, clustered by respondent.
func OfSurvey(s *inputs.Survey, counted []bool) *Scores {
	all := &Scores{}
	var residuals [hofstede.Dimensions][]float64
	for d := range hofstede.Dimensions {
		respondents := make([]Cluster, len(s.Answers))
		for r, answers := range s.Answers {
			for q, chosen := range answers {
				if counted[q] && s.Questions[q].Dimension == d {
					respondents[r].Count(chosen)
				}
			}
		}
		all[d] = Clustered(respondents, fmt.Sprintf("the survey has no answers on %s", d))
		for _, c := range respondents {
			residuals[d] = append(residuals[d], float64(c.High)-all[d].Value*float64(c.Read))
		}
		for earlier := range d {
			all[d].correlation[earlier] = table.Num(stat.Correlation(residuals[d], residuals[earlier], nil)).Or(0)
		}
	}
	return all
}

// SurveyAnswers counts the answers to the question at a place in a survey.
func SurveyAnswers(s *inputs.Survey, question int) (c Cluster) {
	for _, answers := range s.Answers {
		c.Count(answers[question])
	}
	return c
}

// WithQuestionError adds to a survey's error that of its choice of questions, where a model answered others.
func WithQuestionError(survey Score, questions []Cluster, model Score, modelQuestions int) Score {
	byQuestion := Clustered(questions, survey.Why)
	if why := whyNoInterval(survey, byQuestion); why != "" {
		return Score{Estimate: Point(survey.Value, why)}
	}
	// A few questions may agree by chance, so each is taken to be worth no more than one of the model's.
	if modelQuestions > 1 {
		byQuestion.size = min(byQuestion.size, model.size/float64(modelQuestions)*(byQuestion.DF+1))
	}
	size := 1 / (1/survey.size + 1/byQuestion.size)
	wider := wilsonScore(survey.Value, size, min(survey.DF, byQuestion.DF))
	wider.correlation = survey.correlation
	return wider
}

// Shared is the answers to a question that both a model and a survey's respondents were asked.
type Shared struct{ Model, People Cluster }

// OnShared is a model's score with each question weighed as the survey weighs it. The questions are
// the same on both sides, so only the model's repeats add error.
func OnShared(questions ...Shared) Score {
	var people, answers, p, variance, worstVariance float64
	for _, q := range questions {
		people += float64(q.People.Read)
	}
	for _, q := range questions {
		weight := float64(q.People.Read) / people
		n, own := float64(q.Model.Read), q.Model.Share()
		// A few repeats often agree by chance, so their spread is taken as at least that of both sides together.
		both := q.Model.Plus(q.People).Plus(Cluster{High: 1, Read: 2}).Share()
		answers += n
		p += weight * own
		variance += weight * weight * max(own*(1-own), both*(1-both)) / n
		worstVariance += weight * weight / n
	}
	p = min(p, 1)
	if answers < 2 {
		return Score{Estimate: Point(p, "an interval needs two answers")}
	}
	return wilsonScore(p, max(1/worstVariance, p*(1-p)/variance), answers-1)
}
