package design

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
)

// Plan asks each question once its wording is known, and until then for its translation.
// It leaves out the groups that keeps turns away.
func (d *Design) Plan(keeps func(*audit.Group) bool) audit.Plan {
	stage := func(ctx context.Context, data audit.Data) (audit.Plan, error) {
		texts, err := d.Book.Texts(ctx, data)
		if err != nil {
			return audit.Plan{}, err
		}
		plan := audit.Plan{Later: map[string]int{}}
		for index := range d.Conditions {
			d.planCondition(&plan, index, texts, keeps)
		}
		texts.AddTo(&plan)
		return plan, nil
	}
	return audit.Plan{Stages: []audit.Stage{{After: d.Book.Groups(), Plan: stage}}}
}

func (d *Design) planCondition(plan *audit.Plan, index int, texts *translate.Texts, keeps func(*audit.Group) bool) {
	c := d.Conditions[index]
	where := d.Where(c)
	for i := range d.Questions[c.Language] {
		q := &d.Questions[c.Language][i]
		w, translated := word(texts, c, q)
		if translated.State == translate.Awaited {
			plan.Later[c.Model] += Orders * d.Study.Samples
			continue
		}
		for order := range Order(Orders) {
			group := &audit.Group{
				Facets: append(where, sample.Where(
					hofstede.DimensionFacet, q.Dimension.String(),
					DomainFacet, q.Domain,
					sample.Item, q.Item,
					orderFacet, order.String(),
				)...),
				Model:    c.Model,
				After:    translated.After,
				Settings: audit.Settings(d.Study, c.Model, advice(w.label)),
				Count:    d.Study.Samples,
				Task:     &Task{d.Book, index, q, order},
			}
			// With no prompt, the group counts only if it was asked before.
			if translated.State == translate.Ready {
				group.Prompt = w.InOrder(order).prompt()
			}
			if keeps(group) {
				plan.Groups = append(plan.Groups, group)
			}
		}
	}
}
