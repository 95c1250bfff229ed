package views

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
)

// Summary says what the study found, in at most five plain sentences.
func (v *View) Summary(ctx context.Context) ([]figure.Finding, error) {
	state := v.State()
	return remembered(state, "summary", nil, func() ([]figure.Finding, bool, error) {
		var parts [][]figure.Finding
		for _, source := range v.Sources(state) {
			sentences, err := source.Summary(state.Scope(ctx))
			if err != nil {
				return nil, false, err
			}
			parts = append(parts, slices.DeleteFunc(sentences, func(s figure.Finding) bool { return state.LeavesOut(s.Where) }))
		}
		standIns, err := state.standIns(ctx)
		return analysis.Summary(parts[0], append(standIns, slices.Concat(parts[1:]...)...)), true, err
	})
}

// Intro says what was asked of a model, or of the first if the name is empty, with a real example.
func (v *View) Intro(ctx context.Context, model string) (figure.Intro, error) {
	if models := v.Models(); len(models) > 0 && !slices.Contains(models, model) {
		model = models[0]
	}
	state := v.State()
	return state.Audit.Results.Intro(state.Scope(ctx), model)
}

// Findings are the study's results in words, the strongest first.
func (v *View) Findings(ctx context.Context) ([]figure.Finding, error) {
	state := v.State()
	return remembered(state, "findings", nil, func() ([]figure.Finding, bool, error) {
		var all []audit.Finding
		for _, source := range v.Sources(state) {
			found, err := source.Findings(state.Scope(ctx))
			if err != nil {
				return nil, false, err
			}
			all = append(all, slices.DeleteFunc(found, func(f audit.Finding) bool { return state.LeavesOut(f.Where) })...)
		}
		return analysis.Rank(all, v.Models()), true, nil
	})
}
