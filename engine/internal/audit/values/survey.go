package values

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/table"
)

// survey holds people's answers, and nothing that says who gave them.
type survey struct {
	Questions []question `json:"questions"`
	// Answers has a row for each respondent, with the pole that they chose for each question.
	Answers [][]pole `json:"answers"`
	Traits  []trait  `json:"traits,omitempty"`
}

// trait is how many respondents gave one answer to a question about themselves.
type trait struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	Count    int    `json:"count"`
}

// scores rests on the questions that are counted.
func (s *survey) scores(counted []bool) *scores {
	all := &scores{}
	var residuals [dimensionCount][]float64
	for d := range dimension(dimensionCount) {
		respondents := make([]cluster, len(s.Answers))
		for r, answers := range s.Answers {
			for q, chosen := range answers {
				if counted[q] && s.Questions[q].Dimension == d {
					respondents[r].count(chosen)
				}
			}
		}
		all[d] = clusteredScore(respondents, fmt.Sprintf("the survey has no answers on %s", d))
		for _, c := range respondents {
			residuals[d] = append(residuals[d], float64(c.high)-all[d].Value*float64(c.read))
		}
		for earlier := range d {
			all[d].correlation[earlier] = table.Num(stat.Correlation(residuals[d], residuals[earlier], nil)).Or(0)
		}
	}
	return all
}

func (c *cluster) count(chosen pole) {
	c.high, c.read = c.high+one(chosen == high), c.read+one(chosen != noPole)
}

// split counts the answers to one question.
func (s *survey) split(question int) (c cluster) {
	for _, answers := range s.Answers {
		c.count(answers[question])
	}
	return c
}
