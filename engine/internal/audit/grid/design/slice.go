package design

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
)

// WordingFacet tells the groups of the other wordings from the main ones, which lack it.
const WordingFacet = "wording"

// Slice is one whole grid of concepts × cultures in a study: all of a cell's place but those two.
// It has a model and, unless it is the model's main grid, further facets such as a wording.
// It is comparable, and numbers are never pooled across slices.
type Slice struct {
	Model string
	// others holds the further facets by name, each as name, nul, value, nul.
	others string
}

const nul = "\x00"

// SliceOf returns the slice that a place lies in.
func SliceOf(place sample.Facets) (s Slice) {
	for _, facet := range place {
		switch facet.Name {
		case sample.Model:
			s.Model = facet.Value
		case sample.Concept, sample.Culture:
		default:
			s = s.With(facet.Name, facet.Value)
		}
	}
	return s
}

// With returns the slice with a further facet, or without it if the value is "".
func (s Slice) With(name, value string) Slice {
	others := s.Others().With(name, value)
	slices.SortFunc(others, func(a, b sample.Facet) int { return strings.Compare(a.Name, b.Name) })
	var joined strings.Builder
	for _, facet := range others {
		if facet.Value != "" {
			joined.WriteString(facet.Name + nul + facet.Value + nul)
		}
	}
	s.others = joined.String()
	return s
}

// Others lists the facets besides the model.
func (s Slice) Others() sample.Facets {
	if s.others == "" {
		return nil
	}
	return sample.Where(strings.Split(s.others, nul)...)
}

// Wording is the name of the slice's wording, which is "" for the main one.
func (s Slice) Wording() string { return s.Others().Get(WordingFacet) }

// Key is the same for equal slices alone.
func (s Slice) Key() string { return s.Model + nul + s.others }

// Place is the facets of one of the slice's cells.
func (s Slice) Place(concept, culture string) sample.Facets {
	return append(sample.Where(sample.Model, s.Model, sample.Concept, concept, sample.Culture, culture), s.Others()...)
}

// AllConcepts stands for the concept of a result that is taken over all the study's concepts.
const AllConcepts = ""

// Where selects a slice's samples of some cultures, or of all, for one concept or for [AllConcepts].
func (d *Design) Where(s Slice, concept string, cultures ...string) sample.Facets {
	room := 1 + len(cultures) // a matrix of the world's cultures has 55,000 of these
	if concept != AllConcepts {
		room++
	}
	filter := append(make(sample.Facets, 0, room), sample.Facet{Name: sample.Model, Value: s.Model})
	if concept != AllConcepts {
		filter = append(filter, sample.Facet{Name: sample.Concept, Value: concept})
	}
	for _, culture := range cultures {
		filter = append(filter, sample.Facet{Name: sample.Culture, Value: culture})
	}
	return d.Narrow(append(filter, s.Others()...))
}

// Narrow keeps a filter to the main grid in each further facet that it does not name.
func (d *Design) Narrow(filter sample.Facets) sample.Facets {
	for _, name := range d.furtherFacets() {
		if !slices.ContainsFunc(filter, func(f sample.Facet) bool { return f.Name == name }) {
			filter = append(slices.Clip(filter), sample.Facet{Name: name})
		}
	}
	return filter
}

// furtherFacets names the facets that only some of the study's cells have.
func (d *Design) furtherFacets() (names []string) {
	if len(d.Wordings) > 1 {
		names = append(names, WordingFacet)
	}
	if d.Study.AsksInLanguages() {
		names = append(names, sample.Language)
	}
	return names
}
