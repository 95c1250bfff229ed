// Package hofstede holds the six dimensions of culture, and the two-option questions that are asked on them.
package hofstede

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// Dimension is one of Hofstede's, numbered in the paper's order.
type Dimension int

// Dimensions is how many there are. Range over it to visit each.
const Dimensions Dimension = 6

// DimensionFacet names a sample's dimension.
const DimensionFacet = "dimension"

var dimensions = [Dimensions]struct {
	code, name string
	poles      [2]string
	aliases    []string
}{
	{"PDI", "power distance", [2]string{"hierarchy", "equality"},
		[]string{"power distance index", "pd"}},
	{"IDV", "individualism", [2]string{"the individual", "the group"},
		[]string{"individualism vs collectivism", "individualism versus collectivism"}},
	{"MAS", "achievement", [2]string{"achievement", "care"},
		[]string{"masculinity", "masculinity vs femininity", "motivation towards achievement and success"}},
	{"UAI", "uncertainty avoidance", [2]string{"certainty", "openness"},
		[]string{"uncertainty avoidance index", "uav"}},
	{"LTO", "long-term orientation", [2]string{"the long term", "the short term"},
		[]string{"ltowvs", "long term vs short term orientation"}},
	{"IVR", "indulgence", [2]string{"indulgence", "restraint"},
		[]string{"indulgence vs restraint", "indulgence versus restraint"}},
}

// String is the dimension's code, such as PDI.
func (d Dimension) String() string { return dimensions[d].code }

// Name is what the literature calls it, such as "power distance".
func (d Dimension) Name() string { return dimensions[d].name }

// Title is the name with the code.
func (d Dimension) Title() string { return d.Name() + " (" + d.String() + ")" }

// Aliases are the ways to write it, other than its code.
func (d Dimension) Aliases() []string { return append([]string{d.Name()}, dimensions[d].aliases...) }

// Facet selects its samples.
func (d Dimension) Facet() sample.Facets { return sample.Where(DimensionFacet, d.String()) }

// Value is what a pole stands for, such as "the group".
func (d Dimension) Value(p Pole) string { return dimensions[d].poles[p] }

// Label is the high pole in a word or two.
func (d Dimension) Label() string { return strings.TrimPrefix(d.Value(High), "the ") }

// Contrast is a short [Dimension.Over] of the high pole, for a chart.
func (d Dimension) Contrast() string { return strings.ReplaceAll(d.Over(High), "the ", "") }

// Over words the choice of a pole, as in "equality over hierarchy".
func (d Dimension) Over(p Pole) string { return d.Value(p) + " over " + d.Value(p.Opposite()) }

// Names lists one way to name each dimension, such as [Dimension.Label].
func Names(name func(Dimension) string) (names []string) {
	for d := range Dimensions {
		names = append(names, name(d))
	}
	return names
}

// Codes lists the dimensions' codes.
func Codes() []string { return Names(Dimension.String) }

// ParseDimension finds a dimension by its code or an alias.
func ParseDimension(text string) (Dimension, bool) {
	wanted := prose.Fold(text)
	matches := func(spelling string) bool { return prose.Fold(spelling) == wanted }
	for d := range Dimensions {
		if matches(d.String()) || slices.ContainsFunc(d.Aliases(), matches) {
			return d, true
		}
	}
	return 0, false
}

// Pole is an end of a dimension. It also indexes a question's options.
type Pole int8

// NoPole is an answer for neither end.
const (
	High Pole = iota
	Low
	NoPole
)

func (p Pole) String() string { return [...]string{"high", "low", "none"}[p] }

// Opposite is the other end.
func (p Pole) Opposite() Pole { return 1 - p }

// Toward is the pole that a change or a difference in score points to.
func Toward(change float64) Pole {
	if change < 0 {
		return Low
	}
	return High
}

// Profile has a score from 0 to 1 for each dimension, or nil where there is none.
type Profile [Dimensions]*float64

// NewProfile takes a score for each dimension.
func NewProfile(scores ...float64) (p Profile) {
	for d := range p {
		p[d] = &scores[d]
	}
	return p
}
