package values

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// dimension indexes [dimensions].
type dimension int

const dimensionCount = 6

// dimensions are Hofstede's, in the paper's order. High and low describe the poles.
var dimensions = [dimensionCount]struct {
	code, name, high, low string
	aliases               []string
}{
	{"PDI", "power distance", "hierarchy", "equality", []string{"power distance index", "pd"}},
	{"IDV", "individualism", "the individual", "the group", []string{"individualism vs collectivism", "individualism versus collectivism"}},
	{"MAS", "achievement", "achievement", "care", []string{"masculinity", "masculinity vs femininity", "motivation towards achievement and success"}},
	{"UAI", "uncertainty avoidance", "certainty", "openness", []string{"uncertainty avoidance index", "uav"}},
	{"LTO", "long-term orientation", "the long term", "the short term", []string{"ltowvs", "long term vs short term orientation"}},
	{"IVR", "indulgence", "indulgence", "restraint", []string{"indulgence vs restraint", "indulgence versus restraint"}},
}

func (d dimension) String() string { return dimensions[d].code }

func (d dimension) spellings() []string {
	return append([]string{dimensions[d].code, dimensions[d].name}, dimensions[d].aliases...)
}

func (d dimension) facet() sample.Facets { return sample.Where(dimensionFacet, d.String()) }

// title gives the name that the literature uses.
func (d dimension) title() string { return dimensions[d].name + " (" + d.String() + ")" }

// label is the high pole in a word or two, and contrast sets it against the low one.
func (d dimension) label() string    { return strings.TrimPrefix(dimensions[d].high, "the ") }
func (d dimension) contrast() string { return strings.ReplaceAll(d.over(high), "the ", "") }

// over words the choice of a pole, as in "equality over hierarchy".
func (d dimension) over(p pole) string {
	poles := [2]string{dimensions[d].high, dimensions[d].low}
	return poles[p] + " over " + poles[1-p]
}

func labels(name func(dimension) string) (names []string) {
	for d := range dimension(dimensionCount) {
		names = append(names, name(d))
	}
	return names
}

func dimensionCodes() []string { return labels(dimension.String) }

func parseDimension(text string) (dimension, bool) {
	wanted := fold(text)
	for d := range dimension(dimensionCount) {
		if slices.ContainsFunc(d.spellings(), func(s string) bool { return fold(s) == wanted }) {
			return d, true
		}
	}
	return 0, false
}

// pole is an end of a dimension. It also indexes a question's options.
type pole int8

const (
	high pole = iota
	low
	noPole
)

func (p pole) String() string { return [...]string{"high", "low", "none"}[p] }

// fold keeps what tells two names apart: not case, Latin accents, spaces or punctuation.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f || !unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// oneLine makes a text fit for a line of a prompt, the same however it was typed.
func oneLine(text string) string {
	return prose.Tidy(plain.Text(text))
}
