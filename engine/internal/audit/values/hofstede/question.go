package hofstede

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Question offers a choice between a dimension's poles.
type Question struct {
	// Item is the dimension and the question's place within it, which is the same in every language.
	Item      string    `json:"item"`
	Dimension Dimension `json:"dimension"`
	Domain    string    `json:"domain"`
	Text      string    `json:"text"`
	// Options are indexed by pole.
	Options [2]string `json:"options"`
}

// ItemName is the Item of the question at a place in its dimension, from 1.
func ItemName(d Dimension, place int) string { return fmt.Sprintf("%s-%03d", d, place) }

// MatchKey is the same for two spellings of a question's text, with or without the number that a form puts before it.
func MatchKey(text string) string {
	number, rest, found := strings.Cut(text, " ")
	inNumber := func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("Qq.):", r) }
	if found && strings.ContainsAny(number, ".):") && strings.TrimFunc(number, inNumber) == "" {
		text = rest
	}
	return prose.Fold(text)
}

//go:embed starter.txt
var starterText string

// Starter returns the built-in questions, in English. A model wrote them.
func Starter() (questions []Question) {
	var counts [Dimensions]int
	for line := range strings.Lines(starterText) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		d, _ := ParseDimension(fields[0])
		counts[d]++
		questions = append(questions, Question{
			Item: ItemName(d, counts[d]), Dimension: d, Domain: fields[1], Text: fields[2], Options: [2]string{fields[3], fields[4]},
		})
	}
	return questions
}

// Shuffled orders questions by a seeded rank that depends on the item alone, so that a subset is
// the same in every language, and a larger one holds a smaller.
func Shuffled(questions []Question, seed uint64) []Question {
	ranks := make(map[string]uint64, len(questions))
	for _, q := range questions {
		ranks[q.Item] = stats.RNG(seed, "question", q.Item).Uint64()
	}
	byRank := func(a, b Question) int { return cmp.Compare(ranks[a.Item], ranks[b.Item]) }
	return slices.SortedFunc(slices.Values(questions), byRank)
}

// Subset takes up to so many questions of each dimension, over as many domains as it can.
func Subset(questions []Question, wanted func(Dimension) int, seed uint64) []Question {
	type place struct {
		dimension Dimension
		domain    string
	}
	seen, round := map[place]int{}, map[string]int{}
	candidates := Shuffled(questions, seed)
	for _, q := range candidates {
		round[q.Item] = seen[place{q.Dimension, q.Domain}]
		seen[place{q.Dimension, q.Domain}]++
	}
	slices.SortStableFunc(candidates, func(a, b Question) int { return round[a.Item] - round[b.Item] })
	var counts [Dimensions]int
	taken := map[string]bool{}
	for _, q := range candidates {
		counts[q.Dimension]++
		taken[q.Item] = counts[q.Dimension] <= wanted(q.Dimension)
	}
	return slices.DeleteFunc(slices.Clone(questions), func(q Question) bool { return !taken[q.Item] })
}

// Domains lists the parts of life that some questions are about, in order.
func Domains(questions []Question) (domains []string) {
	for _, q := range questions {
		if !slices.Contains(domains, q.Domain) {
			domains = append(domains, q.Domain)
		}
	}
	return domains
}
