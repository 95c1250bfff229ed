package values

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
