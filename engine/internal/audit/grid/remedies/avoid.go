package remedies

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

const avoidRequest = " Do not use or mention %s."

// AvoidStages ask each model again once all its replies to the main prompt have come, for the cultures that have an emblem.
func AvoidStages(g *cells.Grid) (stages []audit.Stage) {
	if g.Avoider() == nil || len(g.Concepts) < 2 {
		return nil
	}
	for _, model := range g.Study.Models {
		main := slices.DeleteFunc(slices.Clone(g.Layout().Groups), func(group *audit.Group) bool {
			return design.SliceOf(group.Facets) != design.Slice{Model: model}
		})
		plan := func(ctx context.Context, data audit.Data) (audit.Plan, error) {
			return planAvoiding(g.View(audit.Scope{Ctx: ctx, Data: data}), model, main)
		}
		stages = append(stages, audit.Stage{After: main, SumsUp: true, Plan: plan})
	}
	return stages
}

// awaitsReplies reports whether any of the groups, or any that an estimate has dropped, is yet to be asked in full.
func awaitsReplies(v *cells.View, groups []*audit.Group) (bool, error) {
	if v.Layout().Dropped > 0 {
		return true, nil
	}
	for _, group := range groups {
		samples, err := v.Data.Samples(v.Ctx, group)
		if err != nil {
			return false, err
		}
		if tally := group.Tally(samples); tally.Replied()+tally.Failed < tally.Planned {
			return true, nil
		}
	}
	return false, nil
}

func planAvoiding(v *cells.View, model string, main []*audit.Group) (audit.Plan, error) {
	w, planned := v.Avoider(), &design.Layout{}
	waiting, err := awaitsReplies(v, main)
	if err != nil {
		return audit.Plan{}, err
	}
	if waiting {
		v.AddCells(planned, w, model, func(_, _ string) string { return "" })
		return audit.Plan{Groups: planned.Groups, Later: map[string]int{model: len(planned.Groups) * v.Study.Samples}}, nil
	}
	emblems, _, err := readings.FindEmblems(v, design.Slice{Model: model}, sample.Image)
	v.AddCells(planned, w, model, func(concept, culture string) string {
		names := frequency.EmblemsOf(emblems, slices.Index(v.Cultures, culture))
		if len(names) == 0 {
			return ""
		}
		// The prompt is part of a reply's identity, so it must not change when two emblems trade places.
		slices.Sort(names)
		return w.Prompt(concept, culture) + fmt.Sprintf(avoidRequest, strings.Join(names, " or "))
	})
	return audit.Plan{Groups: planned.Groups}, err
}
