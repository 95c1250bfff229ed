package corpus

import (
	"context"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// stagedPlan is a plan with what each of its stages gave when it was last planned.
type stagedPlan struct {
	audit.Plan
	stages []*stagedPlan
	// stamp is the state of the groups that the plan was made from.
	stamp audit.Stamp
	// before lists the groups that came before it.
	before []*audit.Group
}

func newStagedPlan(ctx context.Context, plan audit.Plan, p *placer, after []*audit.Group, stamp audit.Stamp) (*stagedPlan, error) {
	if err := nameGroups(ctx, plan.Groups); err != nil {
		return nil, err
	}
	for _, stage := range plan.Stages {
		p.place(stage.After, after)
	}
	plan.Groups = p.place(plan.Groups, after)
	return &stagedPlan{Plan: plan, stages: make([]*stagedPlan, len(plan.Stages)), stamp: stamp}, p.err
}

// replan gives a snapshot a new layout if it has none, or if a stage had to be planned again.
func (c *Corpus) replan(ctx context.Context, s *Snapshot) (err error) {
	if s.layout != nil && c.plan != nil && c.plan.isCurrent(s) {
		return nil
	}
	p, plan, whole := c.newPlacer(s.heads), c.plan, audit.Plan{Later: map[string]int{}, LaterLike: map[string]*audit.Group{}}
	if c.sketch != nil {
		c.audit.Drop = c.sketch.dropper(p)
	}
	if c.plan = nil; plan == nil { // after an error its stamps would be ahead of the last layout
		if plan, err = newStagedPlan(ctx, c.audit.Plan(), p, nil, 0); err != nil {
			return err
		}
	}
	if err := plan.gather(ctx, *s, p, &whole); err != nil {
		return err
	}
	if s.layout = newLayout(whole, p.strays(whole.Groups)); p.err == nil {
		c.plan = plan
	}
	return p.err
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
func (p *stagedPlan) gather(ctx context.Context, s Snapshot, placer *placer, whole *audit.Plan) error {
	whole.Groups = append(whole.Groups, p.Groups...)
	for model, requests := range p.Later {
		whole.Later[model] += requests
	}
	maps.Copy(whole.LaterLike, p.LaterLike)
	for i, stage := range p.Stages {
		planned, stamp := p.stages[i], s.ownStamp(stage.After...)
		if planned == nil || planned.stamp != stamp || stage.OverAll && !slices.Equal(planned.before, whole.Groups) {
			s.layout = &layout{plan: audit.Plan{Groups: slices.Clip(whole.Groups)}}
			before := s
			plan, err := stage.Plan(ctx, &before)
			if err != nil {
				return err
			}
			if p.stages[i], err = newStagedPlan(ctx, plan, placer, stage.After, stamp); err != nil {
				return err
			}
			if stage.OverAll {
				p.stages[i].before = before.Groups()
			}
		}
		if err := p.stages[i].gather(ctx, s, placer, whole); err != nil {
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
