package wordnet

import (
	"slices"
	"strings"
)

// endings are the regular inflections, each with what takes its place in the lemma.
var endings = [partCount][][2]string{
	Noun:      {{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"}, {"men", "man"}, {"ies", "y"}},
	Verb:      {{"s", ""}, {"ies", "y"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""}},
	Adjective: {{"er", "e"}, {"est", "e"}, {"er", ""}, {"est", ""}},
}

// lemmas lists the dictionary forms that word can be an inflection of, as that part of speech.
func (d *Dictionary) lemmas(word string, part Part) []string {
	word = strings.ReplaceAll(strings.ToLower(word), " ", "_")
	var forms []string
	if irregular := lookUp(d.exceptions[part], word); len(irregular) > 1 {
		forms = irregular[1:]
	}
	forms = append(forms, word)
	for _, ending := range endings[part] {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok && !strings.HasSuffix(word, "ss") {
			forms = append(forms, stem+ending[1])
		}
	}
	var known []string
	for _, form := range forms {
		if len(d.entry(form, part).senses) > 0 && !slices.Contains(known, form) {
			known = append(known, form)
		}
	}
	return known
}

// Usage is a word as it stands in a sentence.
type Usage struct {
	Word, Previous string
	// Substitutes are words that people put in its place, which are mostly of its part of speech.
	Substitutes []string
}

var (
	beforeVerbs = strings.Fields("i you he she we they who to will would can could may might must shall should has have had not")
	beforeNouns = strings.Fields("a an the my your his its our their every each no of in on with from")
)

// PartOf judges a word's part of speech from its substitutes, the word before it, and how common
// each reading is, in that order of weight. It reports false for a word that WordNet lacks.
func (d *Dictionary) PartOf(usage Usage) (Part, bool) {
	const substitutesWeight, neighbourWeight = 4, 1
	previous := strings.ToLower(usage.Previous)
	best, most := Noun, 0.0
	for part := range partCount {
		score := d.likelihood(usage.Word, part)
		if score == 0 {
			continue
		}
		for _, substitute := range usage.Substitutes {
			score += substitutesWeight * d.likelihood(substitute, part) / float64(len(usage.Substitutes))
		}
		nominal := part == Noun || part == Adjective
		if part == Verb && slices.Contains(beforeVerbs, previous) || nominal && slices.Contains(beforeNouns, previous) {
			score += neighbourWeight
		}
		if score > most {
			best, most = part, score
		}
	}
	return best, most > 0
}

// likelihood is the part's share of the word's attested senses.
func (d *Dictionary) likelihood(word string, part Part) float64 {
	const unattested = 0.5
	var weights [partCount]float64
	total := 0.0
	for p := range partCount {
		if lemmas := d.lemmas(word, p); len(lemmas) > 0 {
			weights[p] = unattested + float64(max(0, d.entry(lemmas[0], p).tagged))
			total += weights[p]
		}
	}
	if total == 0 {
		return 0
	}
	return weights[part] / total
}
