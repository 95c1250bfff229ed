package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
)

func caveatsResult() analysis.Analysis[*view] {
	return analysis.Caveats(func(v *view) (texts []string) {
		if slices.ContainsFunc(v.Outcomes.Asked(), func(o *outcome.Outcome) bool { return o.Counts().Unfinished() }) {
			texts = append(texts, analysis.StillToCome)
		}
		if v.Inputs.Starter {
			texts = append(texts, "The starter questions are model-written and not validated, so this shows only how the audit works.")
		}
		if !slices.ContainsFunc(v.Outcomes, func(o *outcome.Outcome) bool { return o.Asked() > 0 }) {
			return nil // there is nothing to qualify yet
		}
		return texts
	})
}
