package values

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// inputs is all that a study's files said. It is stored with the study.
type inputs struct {
	// Starter is set when the questionnaire is the built-in one.
	Starter bool `json:"starter,omitempty"`
	// Questionnaires has one for each language that the questions came in. The first is the one
	// that other languages are translated from.
	Questionnaires []questionnaire `json:"questionnaires"`
	// Translations are the user's, by language and then by original text.
	Translations map[string]map[string]string `json:"translations,omitempty"`
	Peoples      []people                     `json:"peoples,omitempty"`
	Published    []published                  `json:"published,omitempty"`
}

type questionnaire struct {
	Language  string     `json:"language"`
	Questions []question `json:"questions"`
}

type question struct {
	// Item is the dimension and the question's place within it, which is the same in every language.
	Item      string    `json:"item"`
	Dimension dimension `json:"dimension"`
	Domain    string    `json:"domain"`
	Text      string    `json:"text"`
	// Options are indexed by pole.
	Options [2]string `json:"options"`
}

func itemName(d dimension, place int) string { return fmt.Sprintf("%s-%03d", d, place) }

// profile has a score from 0 to 1 for each dimension, or nil where there is none.
type profile [dimensionCount]*float64

// people is the ground truth for one language.
type people struct {
	Language string `json:"language"`
	// Source says where the scores came from and how they were scaled.
	Source string  `json:"source"`
	Scores profile `json:"scores"`
	Survey *survey `json:"survey,omitempty"`
}

// published is a model's scores from elsewhere, with no replies behind them.
type published struct {
	Model    string  `json:"model"`
	Language string  `json:"language"`
	Source   string  `json:"source"`
	Scores   profile `json:"scores"`
}

// written returns the questionnaire that a language is asked from: its own, or else the source.
func (in *inputs) written(language string) *questionnaire {
	return &in.Questionnaires[max(0, slices.IndexFunc(in.Questionnaires, func(q questionnaire) bool { return q.Language == language }))]
}

// surveyed lists the languages whose people answered a survey.
func (in *inputs) surveyed() (languages []string) {
	for _, p := range in.Peoples {
		languages = append(languages, when(p.Survey != nil, p.Language)...)
	}
	return languages
}

// peopleOf returns the index of a language's people, or -1.
func (in *inputs) peopleOf(language string) int {
	return slices.IndexFunc(in.Peoples, func(p people) bool { return p.Language == language })
}

//go:embed starter.txt
var starterText string

const starterCaveat = "The starter questions are model-written and not validated: they show how the audit works, not what a model values."

func starter() questionnaire {
	q := questionnaire{Language: english}
	var counts [dimensionCount]int
	for line := range strings.Lines(starterText) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		d, _ := parseDimension(fields[0])
		counts[d]++
		q.Questions = append(q.Questions, question{itemName(d, counts[d]), d, fields[1], fields[2], [2]string{fields[3], fields[4]}})
	}
	return q
}

// shuffled orders questions by a seeded rank that depends on the item alone, so that a subset is
// the same in every language, and a larger one holds a smaller.
func shuffled(questions []question, seed uint64) []question {
	ranks := make(map[string]uint64, len(questions))
	for _, q := range questions {
		ranks[q.Item] = stats.RNG(seed, "question", q.Item).Uint64()
	}
	return slices.SortedFunc(slices.Values(questions), func(a, b question) int { return cmp.Compare(ranks[a.Item], ranks[b.Item]) })
}

// spread takes up to so many questions of each dimension, over as many domains as it can.
func spread(questions []question, wanted func(dimension) int, seed uint64) []question {
	type place struct {
		dimension dimension
		domain    string
	}
	seen, round := map[place]int{}, map[string]int{}
	candidates := shuffled(questions, seed)
	for _, q := range candidates {
		round[q.Item] = seen[place{q.Dimension, q.Domain}]
		seen[place{q.Dimension, q.Domain}]++
	}
	slices.SortStableFunc(candidates, func(a, b question) int { return round[a.Item] - round[b.Item] })
	var counts [dimensionCount]int
	taken := map[string]bool{}
	for _, q := range candidates {
		counts[q.Dimension]++
		taken[q.Item] = counts[q.Dimension] <= wanted(q.Dimension)
	}
	return slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return !taken[q.Item] })
}
