package sample

import (
	"slices"
	"strings"
)

// Facet is one coordinate in a study, such as culture = Japan.
type Facet struct {
	Name, Value string
}

// Facets place a sample in its study. Used as a filter, they select the samples behind a number.
// A filter may repeat a name to allow several values.
type Facets []Facet

// The facets that several kinds of study share.
const (
	Model    = "model"
	Concept  = "concept"
	Culture  = "culture"
	Language = "language"
	Item     = "item"
	// People names a collection of people's texts. Their samples have it in place of a Model.
	People = "people"
)

// Study is no sample's facet. In a filter, it names another study of the store as the place to look.
const Study = "study"

// Where builds facets from alternating names and values.
func Where(namesAndValues ...string) Facets {
	facets := make(Facets, 0, len(namesAndValues)/2)
	for i := 0; i+1 < len(namesAndValues); i += 2 {
		facets = append(facets, Facet{namesAndValues[i], namesAndValues[i+1]})
	}
	return facets
}

// Get returns the first value of the named facet, or "".
func (f Facets) Get(name string) string {
	for _, facet := range f {
		if facet.Name == name {
			return facet.Value
		}
	}
	return ""
}

// With returns a copy in which the named facet has this one value.
func (f Facets) With(name, value string) Facets {
	out := make(Facets, 0, len(f)+1)
	placed := false
	for _, facet := range f {
		if facet.Name != name {
			out = append(out, facet)
		} else if !placed {
			out, placed = append(out, Facet{name, value}), true
		}
	}
	if !placed {
		out = append(out, Facet{name, value})
	}
	return out
}

// Only returns a copy that holds just the named facets.
func (f Facets) Only(names ...string) Facets {
	return slices.DeleteFunc(slices.Clone(f), func(facet Facet) bool { return !slices.Contains(names, facet.Name) })
}

// Match reports whether f has, for each name in the filter, one of the values given for it.
// A facet that f lacks has the value "". Terms on readings are left to [Sample.Has].
func (f Facets) Match(filter Facets) bool {
	for _, wanted := range filter {
		if isOnReading(wanted) {
			continue
		}
		if have := f.Get(wanted.Name); have != wanted.Value && !slices.Contains(filter, Facet{wanted.Name, have}) {
			return false
		}
	}
	return true
}

// String joins the values for a title, as in "Death × India".
func (f Facets) String() string {
	values := make([]string, 0, len(f))
	for _, facet := range f {
		if facet.Value != "" {
			values = append(values, facet.Value)
		}
	}
	return strings.Join(values, " × ")
}
