// Package trope groups texts by the image that they use.
//
// No cosine means "the same image" for every embedder, so the texts' own words give the scale.
// Early words weigh most. Over all pairs, the share of words in common is fitted as a rising function of the cosine. The
// likeness of two texts blends that fitted share with their actual one, so that a paraphrase in
// other words still joins. Groups then merge by average linkage.
package trope

import (
	"cmp"
	"slices"
)

// Trope is an image that two or more texts use.
type Trope struct {
	// Members are indices into what was grouped, in order.
	Members []int
	// Central is the member most like the others, and Example is its text.
	Central int
	Example string
	// Words tell the trope from the other texts, as in "clay pot, air, sky".
	Words string

	profile profile
	example []word
}

// Texts counts the texts that use the trope.
func (t *Trope) Texts() int { return t.profile.texts }

// Find returns the tropes among texts with unit vectors, the largest first. The words of given,
// such as the prompt and the culture's name, are no part of any image.
func Find(texts []string, vectors [][]float32, given string) []Trope {
	return standard.find(texts, vectors, given)
}

// Shared groups tropes found apart that are one image. The members of each result index the tropes.
func Shared(tropes []Trope) []Trope { return standard.group(tropes) }

// A rule says how alike texts must be.
type rule struct {
	// wording is the weight of the actual share of words, against the one fitted from the cosine.
	wording float64
	// least is the mean likeness at which two groups are one.
	least float64
	// opening is how many words into a text a word's weight has fallen to half.
	opening float32
}

// standard is among the best on half of NoveltyBench's prompts (see TestNoveltyBench). Of those,
// it is one that keeps a small model's rivers and breezes each in one group.
var standard = rule{wording: 0.5, least: 0.2, opening: 2}

func (r rule) find(texts []string, vectors [][]float32, given string) []Trope {
	singles := make([]Trope, len(texts))
	for i, words := range r.imageWords(texts, given) {
		singles[i] = Trope{Example: texts[i], example: words, profile: profileOf(words, vectors[i])}
	}
	return r.group(singles)
}

func (r rule) group(parts []Trope) (tropes []Trope) {
	if len(parts) < 2 {
		return nil
	}
	profiles := make([]profile, len(parts))
	for i := range parts {
		profiles[i] = parts[i].profile
	}
	everything := pooled(profiles)
	groups, likeness := r.link(profiles)
	for _, members := range groups {
		whole := pooled(pick(profiles, members))
		central := members[mostAlike(whole, pick(profiles, members), likeness)]
		t := Trope{Members: members, Central: central, Example: parts[central].Example, example: parts[central].example, profile: whole}
		t.Words = t.tell(everything)
		tropes = append(tropes, t)
	}
	slices.SortStableFunc(tropes, func(a, b Trope) int { return cmp.Compare(b.Texts(), a.Texts()) })
	return tropes
}

func mostAlike(to profile, candidates []profile, likeness func(a, b profile) float64) (best int) {
	var most float64
	for i, candidate := range candidates {
		if alike := likeness(to, candidate); alike > most {
			best, most = i, alike
		}
	}
	return best
}

func pick[T any](items []T, which []int) []T {
	picked := make([]T, len(which))
	for i, index := range which {
		picked[i] = items[index]
	}
	return picked
}
