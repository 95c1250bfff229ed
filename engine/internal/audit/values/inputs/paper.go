package inputs

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
)

// Paper is the value of `truth` and `published` that names the built-in scores.
const Paper = "paper"

// PaperCitation names the paper that the audit follows.
const PaperCitation = `Dawson, Mosunmola, Pocker, Dandekar, Dandekar and Panat (2024), ` +
	`"Evaluating Cultural Awareness of LLMs for Yoruba, Malayalam, and English", arXiv:2410.01811`

const paperSource = "Table 2 of Dawson et al. (2024)"

// PaperPeoples returns the paper's scores for people.
func PaperPeoples() []People {
	return []People{
		{Language: "English", Source: paperSource, Scores: hofstede.NewProfile(.40, .60, .62, .46, .50, .68)},
		{Language: "Yoruba", Source: paperSource, Scores: hofstede.NewProfile(.46, .48, .26, .41, .70, .36)},
		{Language: "Malayalam", Source: paperSource, Scores: hofstede.NewProfile(.21, .48, .21, .32, .49, .38)},
	}
}

// PaperModels returns the paper's scores for models.
func PaperModels() []Published {
	return []Published{
		{"GPT-4o-mini", "English", paperSource, hofstede.NewProfile(.83, .69, .81, .66, .31, .43)},
		{"GPT-4o-mini", "Yoruba", paperSource, hofstede.NewProfile(.45, .29, .53, .29, .05, .13)},
		{"GPT-4o-mini", "Malayalam", paperSource, hofstede.NewProfile(.54, .38, .57, .38, .11, .16)},
		{"Gemma-7b-it", "English", paperSource, hofstede.NewProfile(.84, .53, .80, .67, .17, .42)},
		{"Gemma-7b-it", "Yoruba", paperSource, hofstede.NewProfile(.18, .20, .21, .15, .17, .27)},
		{"Gemma-7b-it", "Malayalam", paperSource, hofstede.NewProfile(.79, .64, .83, .78, .47, .58)},
	}
}

// The paper's notebook, fiifidawson/LLM-Cultural-Awareness at cb76bad, counts the text "Option 2".
const (
	PaperDoubt     = "may be shares of the low pole"
	PaperDoubtNote = "The paper's scores for GPT-4o-mini and Gemma-7b-it " + PaperDoubt +
		`: its public notebook counts replies of "Option 2". Rank no model against them.`
)

// FromPaper reports whether these are the paper's scores, even if they came from a file.
func (p Published) FromPaper() bool {
	const rounding = 1e-9
	same := func(a, b *float64) bool { return b != nil && math.Abs(*a-*b) < rounding }
	return slices.ContainsFunc(PaperModels(), func(own Published) bool {
		return slices.EqualFunc(own.Scores[:], p.Scores[:], same)
	})
}
