package corpus

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// stagedPlan is a plan with what each of its stages gave when it was last planned.
type stagedPlan struct {
	audit.Plan
	// stage is the one that gave the plan, and stages holds what the plan's own gave.
	stage  audit.Stage
	stages []*stagedPlan
	// groups is the plan's groups as they were placed, and moved holds those of its own and its stages' that are copies.
	groups, moved []*audit.Group
	// stamp is the state of the groups that the plan was made from.
	stamp audit.Stamp
	// before lists the groups that came before it.
	before []*audit.Group
}

func newStagedPlan(ctx context.Context, plan audit.Plan, stage audit.Stage, p *placer) (*stagedPlan, error) {
	if err := nameGroups(ctx, plan.Groups); err != nil {
		return nil, err
	}
	staged := &stagedPlan{Plan: plan, stage: stage, stages: make([]*stagedPlan, len(plan.Stages))}
	place := func(g *audit.Group) *audit.Group {
		placed := p.place(g, stage)
		if placed != g {
			staged.moved = append(staged.moved, placed)
		}
		return placed
	}
	staged.groups = make([]*audit.Group, 0, len(plan.Groups))
	for _, g := range plan.Groups {
		if placed := place(g); placed.Prompt != "" || placed.Source != "" {
			staged.groups = append(staged.groups, placed)
		}
	}
	for _, later := range plan.Stages {
		for _, g := range later.After { // a stage may read groups before it adds them
			place(g)
		}
	}
	return staged, p.err
}

// replan gives a snapshot a new layout if it has none, or if a stage had to be planned again.
func (c *Corpus) replan(ctx context.Context, s *Snapshot) (err error) {
	if c.plan != nil {
		if err := c.updateNames(s, c.plan.groups); err != nil {
			return err
		}
	}
	if s.layout != nil && c.plan != nil && c.plan.isCurrent(s) {
		return nil
	}
	if s.layout != nil && !c.recordsAlone { // a run may have recorded a stage since
		if err := c.readPlans(); err != nil {
			return err
		}
	}
	p, plan := c.newPlacer(s.heads), c.plan
	c.plan = nil // after an error its stamps would be ahead of the last layout
	if plan == nil {
		if plan, err = newStagedPlan(ctx, c.audit.Plan(c.sketch.keeper(p)), audit.Stage{}, p); err != nil {
			return err
		}
		if err := c.updateNames(s, plan.groups); err != nil {
			return err
		}
	}
	whole := &layout{plan: audit.Plan{Later: map[string]int{}, LaterLike: map[string]*audit.Group{}}, moved: p.moved}
	if err := plan.gather(ctx, *s, p, whole); err != nil {
		return err
	}
	whole.complete(p.superseded(whole.Groups()))
	if p.err != nil {
		return p.err
	}
	s.layout, c.plan = whole, plan
	return nil
}

func (p *stagedPlan) isCurrent(s *Snapshot) bool {
	for i, stage := range p.Stages {
		if planned := p.stages[i]; planned == nil || planned.stamp != s.ownStamp(stage.After...) || !planned.isCurrent(s) {
			return false
		}
	}
	return true
}

// gather adds the plan's groups to the whole, planning the stages whose replies have changed.
func (p *stagedPlan) gather(ctx context.Context, s Snapshot, placer *placer, whole *layout) error {
	whole.add(p)
	for i, stage := range p.Stages {
		s.layout = &layout{plan: audit.Plan{Groups: slices.Clip(whole.Groups())}, moved: whole.moved}
		planned, stamp := p.stages[i], s.ownStamp(stage.After...)
		if planned == nil || planned.stamp != stamp || stage.OverAll && !slices.Equal(planned.before, s.Groups()) {
			before := s
			plan, err := stage.Plan(ctx, &before)
			if err != nil {
				return err
			}
			if planned, err = newStagedPlan(ctx, plan, stage, placer); err != nil {
				return err
			}
			planned.stamp = stamp
			if stage.OverAll {
				planned.before = before.Groups()
			}
			p.stages[i] = planned
		}
		if err := planned.gather(ctx, s, placer, whole); err != nil {
			return err
		}
	}
	return nil
}

// nameGroups works out the groups' keys on all cores, since a large study waits for them to open.
func nameGroups(ctx context.Context, groups []*audit.Group) error {
	return parallel.Blocks(ctx, len(groups), 256, func(start, end int) {
		for _, group := range groups[start:end] {
			group.Key()
		}
	})
}
