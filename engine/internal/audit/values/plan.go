package values

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

const orders = 2

// plan asks each question once its wording is known, and until then for its translation.
func (d *design) plan() audit.Plan {
	return audit.Plan{Stages: []audit.Stage{{After: d.book.forward, Plan: func(ctx context.Context, data audit.Data) (audit.Plan, error) {
		translated, err := d.book.translated(ctx, data)
		if err != nil {
			return audit.Plan{}, err
		}
		plan := audit.Plan{Later: map[string]int{}}
		for c := range d.conditions {
			d.planCondition(&plan, c, translated)
		}
		plan.Groups = append(plan.Groups, d.book.forward...)
		for i, p := range d.book.phrases {
			if text := translated.texts[i]; text != "" && d.study.Translator != "" && p.origin != builtIn {
				plan.Groups = append(plan.Groups, translationTask{d, i, backStep}.group(&p, text))
			} else if translated.pending[i] {
				plan.Later[d.study.Translator]++
			}
		}
		return plan, nil
	}}}}
}

func (d *design) planCondition(plan *audit.Plan, index int, translated *translations) {
	c := d.conditions[index]
	where := d.where(c)
	for i := range d.questions[c.language] {
		q := &d.questions[c.language][i]
		w, state := translated.word(c, q)
		if state == awaited {
			plan.Later[c.model] += orders * d.study.Samples
			continue
		}
		for o := range order(orders) {
			prompt := w.inOrder(o).prompt()
			if state == unusable {
				prompt = "" // it counts only if it was asked before
			}
			group := &audit.Group{
				Facets: append(where, sample.Where(
					dimensionFacet, q.Dimension.String(), domainFacet, q.Domain, sample.Item, q.Item,
					orderFacet, [...]string{"high first", "low first"}[o])...),
				Model:    c.model,
				Prompt:   prompt,
				After:    w.after,
				Settings: audit.Settings(d.study, c.model, advice(w.label)),
				Count:    d.study.Samples,
				Task:     &answerTask{d, index, q, o},
			}
			if d.keeps(group) {
				plan.Groups = append(plan.Groups, group)
			}
		}
	}
}
