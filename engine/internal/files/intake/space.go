package intake

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/troposcope/troposcope/store"
)

// A sketch keeps the first numbers of some vectors, which is enough for a rough cosine.
const (
	narrowestSpace, sketchedWidth = 64, 384
	mostTexts, mostConcepts       = 10_000, 200
)

// Space is a sketch of some given vectors. Files do not say truly which embedder made those, but
// the vectors do: one embedder gives a text one vector and puts the replies on a concept near one
// another, while the directions of two embedders are unrelated.
type Space struct {
	// Width is the length of the vectors, or 0 if there are none.
	Width int

	texts    map[store.ID][]float32
	concepts map[string]*centre
}

type centre struct {
	sum     []float32
	squares float64
	n       int
}

// NewSpace makes an empty sketch.
func NewSpace() *Space {
	return &Space{texts: map[store.ID][]float32{}, concepts: map[string]*centre{}}
}

// Add takes in a reply's vector.
func (s *Space) Add(concept, text string, vector []float32) {
	s.Width = cmp.Or(s.Width, len(vector))
	if len(vector) < narrowestSpace || len(vector) != s.Width {
		return
	}
	vector = vector[:min(len(vector), sketchedWidth)]
	if len(s.texts) < mostTexts {
		s.texts[store.IDOf([]byte(text))] = slices.Clone(vector[:narrowestSpace])
	}
	s.addCentre(concept, &centre{vector, dot(vector, vector), 1})
}

func (s *Space) addCentre(concept string, more *centre) {
	c := s.concepts[concept]
	if c == nil {
		if len(s.concepts) == mostConcepts {
			return
		}
		c = &centre{sum: make([]float32, len(more.sum))}
		s.concepts[concept] = c
	}
	blas32.Axpy(1, blasVector(more.sum), blasVector(c.sum))
	c.squares, c.n = c.squares+more.squares, c.n+more.n
}

func (s *Space) join(other *Space) {
	s.Width = cmp.Or(s.Width, other.Width)
	if len(s.texts) < mostTexts {
		maps.Copy(s.texts, other.texts)
	}
	for _, concept := range slices.Sorted(maps.Keys(other.concepts)) {
		s.addCentre(concept, other.concepts[concept])
	}
}

// Compare says why two sketches cannot be of one embedder, or gives "". It is not sure if they
// share too little to tell.
func (s *Space) Compare(other *Space) (difference string, sure bool) {
	const sameText, unrelated = 0.95, 0.15
	if s.Width != other.Width && min(s.Width, other.Width) > 0 {
		return fmt.Sprintf("they have %d and %d numbers", s.Width, other.Width), true
	}
	var texts, concepts []float64
	for id, ours := range s.texts {
		if theirs := other.texts[id]; theirs != nil && dot(ours, ours)*dot(theirs, theirs) > 0 {
			texts = append(texts, cosine(ours, theirs))
		}
	}
	if len(texts) > 0 {
		if middle := median(texts); middle < sameText {
			return fmt.Sprintf("the same texts have other vectors (cosine %.2f)", middle), true
		}
		return "", true
	}
	for concept, ours := range s.concepts {
		if theirs := other.concepts[concept]; theirs != nil && ours.coheres() && theirs.coheres() {
			concepts = append(concepts, cosine(ours.sum, theirs.sum))
		}
	}
	if len(concepts) > 0 && median(concepts) < unrelated {
		return fmt.Sprintf("replies on the same concept point in unrelated directions (cosine %.2f)", median(concepts)), true
	}
	return "", len(concepts) > 0
}

// coheres is true if the vectors are alike enough for their centre to have a direction of its own.
func (c *centre) coheres() bool {
	const fewest, meanCosine = 3, 0.2
	return c.n >= fewest && dot(c.sum, c.sum)-c.squares > meanCosine*float64(c.n-1)*c.squares
}

func blasVector(v []float32) blas32.Vector { return blas32.Vector{N: len(v), Inc: 1, Data: v} }
func dot(a, b []float32) float64           { return float64(blas32.Dot(blasVector(a), blasVector(b))) }
func cosine(a, b []float32) float64        { return dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b)) }
func median(values []float64) float64      { return slices.Sorted(slices.Values(values))[len(values)/2] }
