package wordnet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Synonym is a word and its part of speech.
type Synonym struct {
	Word string
	Part Part
}

// Across finds a synonym of word that is of another part of speech and cannot be read as the word's
// own, so that it is sure to be out of place in the word's sentence. Words that occur in WordNet's
// tagged text come first, for a rare word would be odd in a second way.
func (d *Dictionary) Across(word string, own Part) (Synonym, bool) {
	var rare Synonym
	for _, candidate := range d.candidates(word, own) {
		plain := !strings.ContainsFunc(candidate.Word, func(r rune) bool { return !unicode.IsLower(r) })
		if !plain || candidate.Word == "" || strings.EqualFold(candidate.Word, word) || len(d.lemmas(candidate.Word, own)) > 0 {
			continue
		}
		if d.entry(candidate.Word, candidate.Part).tagged > 0 {
			return candidate, true
		}
		rare = cmp.Or(rare, candidate)
	}
	return rare, rare.Word != ""
}

// candidates lists the nearest in meaning first: the word's own derivations, their synonyms, and
// the synonyms of the same spelling in other parts of speech.
func (d *Dictionary) candidates(word string, own Part) []Synonym {
	var derived, further []Synonym
	lemmas := d.lemmas(word, own)
	for _, lemma := range lemmas {
		for _, derivation := range d.derivations(lemma, own) {
			for i, member := range d.synset(derivation.offset, derivation.part).words {
				if i+1 == derivation.to {
					derived = append(derived, Synonym{member, derivation.part})
				} else {
					further = append(further, Synonym{member, derivation.part})
				}
			}
		}
	}
	for part := range partCount {
		if part == own {
			continue
		}
		for _, spelling := range slices.Concat(d.lemmas(word, part), lemmas) {
			for _, sense := range d.entry(spelling, part).senses {
				for _, member := range d.synset(sense, part).words {
					further = append(further, Synonym{member, part})
				}
			}
		}
	}
	return append(derived, further...)
}

// derivations lists a lemma's links to words of the same root in other parts of speech.
func (d *Dictionary) derivations(lemma string, own Part) []link {
	const derivedForm, pertainsTo = "+", `\`
	var found []link
	for _, sense := range d.entry(lemma, own).senses {
		set := d.synset(sense, own)
		number := 1 + slices.IndexFunc(set.words, func(member string) bool { return strings.EqualFold(member, lemma) })
		for _, l := range set.links {
			if (l.symbol == derivedForm || l.symbol == pertainsTo) && l.part != own && (l.from == 0 || l.from == number) {
				found = append(found, l)
			}
		}
	}
	return found
}
