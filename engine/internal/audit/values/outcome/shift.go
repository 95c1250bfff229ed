package outcome

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Shift is how a language or a persona changes one dimension's score.
type Shift struct {
	analysis.Estimate
	// Questions counts those that were read both times.
	Questions int
}

// measureShifts compares a persona with none, and a language with the study's first.
func (r *Results) measureShifts() {
	for _, o := range r.Outcomes {
		base := design.Condition{Model: o.Model, Language: o.Language, Persona: design.NoPersona}
		if !o.HasPersona() {
			base.Language = r.Study.Languages[0]
		}
		if base == o.Condition {
			continue
		}
		o.Base = r.Outcomes[slices.Index(r.Conditions, base)]
		for d := range o.Shifts {
			o.Shifts[d] = pairedShift(o.Blocks[d], o.Base.Blocks[d])
		}
	}
	r.Outcomes.Shifted().correctByDimension(func(o *Outcome, d hofstede.Dimension) *analysis.Estimate {
		return &o.Shifts[d].Estimate
	})
}

// pairedShift is the mean change over the questions that were read both times.
func pairedShift(now, before *Block) Shift {
	var changes []float64
	earlier := before.byItem()
	for _, q := range now.Questions {
		if then := earlier[q.Item]; then != nil && q.Read() > 0 {
			changes = append(changes, q.HighShare().Value-then.HighShare().Value)
		}
	}
	if len(changes) < 2 {
		return Shift{analysis.Unmeasured("needs two questions that were read both times"), len(changes)}
	}
	mean := stats.Mean(changes)
	low, high := mean.Interval()
	s := Shift{estimate.Interval(mean.Value, max(low, -1), min(high, 1)), len(changes)}
	s.RawP = mean.P()
	return s
}
