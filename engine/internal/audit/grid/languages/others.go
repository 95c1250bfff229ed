package languages

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
)

// Names lists the study's languages besides English.
func (a *Asking) Names() (names []string) {
	for _, l := range a.languages {
		names = append(names, l.name)
	}
	return names
}

// Sound lists a model's grids in the other languages that a culture was asked in, without those that bear no claim.
func (a *Asking) Sound(v *cells.View, model, culture string) (grids []design.Slice, _ error) {
	if a.Empty() {
		return nil, nil
	}
	rows, err := a.rows(v, analysis.Show(overviewPane.Name, model))
	for i := range rows {
		if p := &rows[i]; p.culture == culture && p.doubt == nil {
			grids = append(grids, p.other.slice)
		}
	}
	return grids, err
}
