package lessons

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
)

// Measures gives each culture's overlap of lessons with the baseline's, for the card.
func Measures(v *cells.View) (all []audit.Measure, _ error) {
	for _, model := range v.Models() {
		rows, err := translationRows(v, analysis.OfModel(model))
		if err != nil {
			return nil, err
		}
		for i := range rows {
			if r := &rows[i]; r.lessons.Measured() {
				all = append(all, audit.Measure{
					Model: model, Culture: r.culture, Under: cells.Under(r.culture), Name: "lesson overlap",
					Label:   "overlap of lessons (" + string(r.verdict()) + ")",
					Reading: "How far a culture's lessons are those " + cells.Under(v.Baseline()) + ", from 0 to 1.",
					Datum:   r.lessons.Described(r.where),
				})
			}
		}
	}
	return all, nil
}
