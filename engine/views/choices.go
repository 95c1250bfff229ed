package views

import (
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
)

// CheckChoices refuses choices that a person typed and a pane does not offer, since it would be drawn
// with its defaults in their place.
func CheckChoices(pane figure.Pane, given sample.Facets) error {
	var names []string
	for _, choice := range pane.Choices {
		names = append(names, choice.Name)
	}
	for _, choice := range given {
		i := slices.Index(names, choice.Name)
		if i < 0 {
			return fault.Unknown("choice of the pane "+pane.Name, choice.Name, names)
		}
		if options := pane.Choices[i].Options; len(options) > 0 && !slices.Contains(options, choice.Value) {
			return fault.Unknown(choice.Name, choice.Value, options)
		}
	}
	return nil
}
