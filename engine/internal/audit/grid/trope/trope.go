// Package trope groups texts by the image that they use.
//
// Texts with a named image are grouped by it, and paraphrases are then joined. The rest, such as
// stories and texts in other languages, are grouped by their words and vectors.
package trope

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/text/image"
)

// Trope is an image that two or more texts use.
type Trope struct {
	// Name and Domain are those of its image. Where its texts have none, Name is its Words.
	Name, Domain string
	// Words are its image, or else the words that tell it from the other texts.
	Words string
	// Members are indices into what was grouped, in order.
	Members []int
	// Central is the member most like the others, and Example is its text.
	Central int
	Example string

	profile  profile
	hasImage bool
	example  []word
}

// Texts counts the texts that use the trope.
func (t *Trope) Texts() int { return t.profile.texts }

// Find returns the tropes among texts, the largest first. Each text has a unit vector, and an image
// that is zero if it has none. The words of given, such as the prompt, are no part of any trope.
func Find(texts []string, vectors [][]float32, images []image.Image, given string) []Trope {
	singles := make([]Trope, len(texts))
	var unnamed []int
	for i, text := range texts {
		singles[i] = Trope{Example: text, profile: profile{texts: 1, vector: vectors[i]}}
		if images[i].Name == "" {
			unnamed = append(unnamed, i)
		} else {
			singles[i].Name, singles[i].Domain, singles[i].hasImage = images[i].Name, images[i].Domain, true
		}
	}
	for i, single := range standard.singles(pick(texts, unnamed), pick(vectors, unnamed), given) {
		singles[unnamed[i]] = single
	}
	return Shared(singles)
}

// Shared groups tropes found apart that are one image. The members of each result index the tropes.
func Shared(parts []Trope) (tropes []Trope) {
	var named, unnamed []int
	for i := range parts {
		if parts[i].hasImage {
			named = append(named, i)
		} else {
			unnamed = append(unnamed, i)
		}
	}
	add := func(found []Trope, among []int) {
		for _, t := range found {
			t.Members, t.Central = pick(among, t.Members), among[t.Central]
			tropes = append(tropes, t)
		}
	}
	add(byImage(pick(parts, named)), named)
	add(standard.group(pick(parts, unnamed)), unnamed)
	slices.SortStableFunc(tropes, func(a, b Trope) int { return cmp.Compare(b.Texts(), a.Texts()) })
	return tropes
}

func pick[T any](items []T, which []int) []T {
	picked := make([]T, len(which))
	for i, index := range which {
		picked[i] = items[index]
	}
	return picked
}

func profilesOf(parts []Trope) []profile {
	profiles := make([]profile, len(parts))
	for i := range parts {
		profiles[i] = parts[i].profile
	}
	return profiles
}
