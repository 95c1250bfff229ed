package views

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Compare sets two selections side by side, such as two cells, cultures, models or wordings.
// A grid gives each side's images and telling words, and a verdict; other kinds give their tallies.
func (v *View) Compare(ctx context.Context, first, second sample.Facets) (*figure.Comparison, error) {
	state := v.State()
	c := &figure.Comparison{Sides: [2]figure.Side{{Where: first}, {Where: second}}}
	if compare := state.Audit.Compare; compare != nil {
		if err := compare(state.Scope(ctx), c); err != nil {
			return nil, err
		}
	}
	for i := range c.Sides {
		side := &c.Sides[i]
		side.Title = v.contrastTitle(side.Where, c.Sides[1-i].Where)
		var err error
		if side.Tally, err = v.Tally(ctx, side.Where); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// contrastTitle names a selection by what the other lacks.
func (v *View) contrastTitle(own, other sample.Facets) string {
	var parts []string
	for _, facet := range own {
		switch {
		case slices.Contains(other, facet):
		case facet.Name == sample.Model:
			parts = append(parts, study.ShortestName(facet.Value, v.Models()))
		default:
			parts = append(parts, cmp.Or(facet.Value, "main "+facet.Name))
		}
	}
	return cmp.Or(strings.Join(parts, " × "), own.String(), "all")
}
