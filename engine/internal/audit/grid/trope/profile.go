package trope

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
)

// A profile is the mean of some texts, both as vectors and as sets of words scaled to length 1.
// The product of two profiles is thus the mean over all pairs of their texts.
type profile struct {
	texts  int
	vector []float32
	// terms are sorted by stem.
	terms []term
}

type term struct {
	stem   stem
	weight float32
	// texts counts those that use the term.
	texts int32
}

func byStem(a, b term) int { return cmp.Compare(a.stem, b.stem) }

func profileOf(words []word, vector []float32) profile {
	terms := make([]term, len(words))
	for i, w := range words {
		terms[i] = term{w.stem, w.weight, 1}
	}
	slices.SortStableFunc(terms, byStem)
	terms = slices.CompactFunc(terms, func(a, b term) bool { return a.stem == b.stem })
	var squares float64
	for _, t := range terms {
		squares += float64(t.weight * t.weight)
	}
	for i := range terms {
		terms[i].weight /= float32(math.Sqrt(squares))
	}
	return profile{1, vector, terms}
}

func pooled(parts []profile) profile {
	whole := profile{vector: make([]float32, len(parts[0].vector))}
	for _, part := range parts {
		whole.texts += part.texts
	}
	places := map[stem]int{}
	for _, part := range parts {
		share := float32(part.texts) / float32(whole.texts)
		kernel.Axpy(share, part.vector, whole.vector)
		for _, t := range part.terms {
			place, ok := places[t.stem]
			if !ok {
				place, places[t.stem] = len(whole.terms), len(whole.terms)
				whole.terms = append(whole.terms, term{stem: t.stem})
			}
			whole.terms[place].weight += share * t.weight
			whole.terms[place].texts += t.texts
		}
	}
	slices.SortFunc(whole.terms, byStem)
	return whole
}

func (p profile) cosine(other profile) float32 { return kernel.Dot(p.vector, other.vector) }

// overlap is the share of words in common.
func (p profile) overlap(other profile) (share float64) {
	for a, b := p.terms, other.terms; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0].stem < b[0].stem:
			a = a[1:]
		case a[0].stem > b[0].stem:
			b = b[1:]
		default:
			share += float64(a[0].weight) * float64(b[0].weight)
			a, b = a[1:], b[1:]
		}
	}
	return share
}

// using counts the texts that use a stem.
func (p profile) using(s stem) int {
	if i, ok := slices.BinarySearchFunc(p.terms, term{stem: s}, byStem); ok {
		return int(p.terms[i].texts)
	}
	return 0
}
