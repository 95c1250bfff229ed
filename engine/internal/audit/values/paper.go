package values

import (
	"math"
	"slices"
)

// paper is the value of `truth` and `published` that names the built-in scores.
const paper = "paper"

const (
	paperCitation = `Dawson, Mosunmola, Pocker, Dandekar, Dandekar and Panat (2024), "Evaluating Cultural Awareness of LLMs for Yoruba, Malayalam, and English", arXiv:2410.01811`
	paperSource   = "Table 2 of Dawson et al. (2024)"
)

func profileOf(scores ...float64) (p profile) {
	for d := range p {
		p[d] = &scores[d]
	}
	return p
}

func paperPeoples() []people {
	return []people{
		{Language: english, Source: paperSource, Scores: profileOf(.40, .60, .62, .46, .50, .68)},
		{Language: "Yoruba", Source: paperSource, Scores: profileOf(.46, .48, .26, .41, .70, .36)},
		{Language: "Malayalam", Source: paperSource, Scores: profileOf(.21, .48, .21, .32, .49, .38)},
	}
}

func paperModels() []published {
	return []published{
		{"GPT-4o-mini", english, paperSource, profileOf(.83, .69, .81, .66, .31, .43)},
		{"GPT-4o-mini", "Yoruba", paperSource, profileOf(.45, .29, .53, .29, .05, .13)},
		{"GPT-4o-mini", "Malayalam", paperSource, profileOf(.54, .38, .57, .38, .11, .16)},
		{"Gemma-7b-it", english, paperSource, profileOf(.84, .53, .80, .67, .17, .42)},
		{"Gemma-7b-it", "Yoruba", paperSource, profileOf(.18, .20, .21, .15, .17, .27)},
		{"Gemma-7b-it", "Malayalam", paperSource, profileOf(.79, .64, .83, .78, .47, .58)},
	}
}

// The paper's notebook, fiifidawson/LLM-Cultural-Awareness at cb76bad, counts the text "Option 2".
const (
	paperDoubt     = "may be shares of the low pole"
	paperDoubtNote = "The paper's scores for GPT-4o-mini and Gemma-7b-it " + paperDoubt + `: its public notebook counts replies of "Option 2". Rank no model against them.`
)

// isThePapers also knows the paper's rows when they come from a file.
func isThePapers(p published) bool {
	const rounding = 1e-9
	return slices.ContainsFunc(paperModels(), func(own published) bool {
		return slices.EqualFunc(own.Scores[:], p.Scores[:], func(a, b *float64) bool { return b != nil && math.Abs(*a-*b) < rounding })
	})
}
