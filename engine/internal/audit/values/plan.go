package values

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

const orders = 2

// slot packs a condition, one of its questions and an order into a group's Slot.
func (v *values) slot(condition, question int, o order) int {
	return (condition*v.stride+question)*orders + int(o)
}

func (v *values) unpack(slot int) (condition int, q *question, o order) {
	condition, index := slot/orders/v.stride, slot/orders%v.stride
	return condition, &v.questions[v.conditions[condition].language][index], order(slot % orders)
}

// plan asks each question once its wording is known, and until then for its translation.
func (v *values) plan() audit.Plan {
	book := v.phrases()
	return audit.Plan{Stages: []audit.Stage{{After: book.forward, Plan: func(ctx context.Context, data audit.Data) (audit.Plan, error) {
		translated, err := book.translated(ctx, data)
		if err != nil {
			return audit.Plan{}, err
		}
		plan := audit.Plan{Later: map[string]int{}}
		for c := range v.conditions {
			v.planCondition(&plan, c, translated)
		}
		plan.Groups = append(plan.Groups, book.forward...)
		for i := range book.phrases {
			if back := v.backTranslation(i, translated.texts[i]); back != nil {
				plan.Groups = append(plan.Groups, back)
			} else if translated.pending[i] {
				plan.Later[v.study.Translator]++
			}
		}
		return plan, nil
	}}}}
}

func (v *values) planCondition(plan *audit.Plan, index int, translated *translations) {
	c := v.conditions[index]
	where := v.where(c)
	for i, q := range v.questions[c.language] {
		w, state := translated.word(c, &q)
		if state == awaited {
			plan.Later[c.model] += orders * v.study.Samples
			continue
		}
		for o := range order(orders) {
			shown := w
			shown.options = [2]string{w.options[shownPole(o, 0)], w.options[shownPole(o, 1)]}
			prompt := shown.prompt()
			if state == unusable {
				prompt = "" // it counts only if it was asked before
			}
			plan.Groups = append(plan.Groups, &audit.Group{
				Facets: append(where, sample.Where(
					dimensionFacet, q.Dimension.String(), domainFacet, q.Domain, sample.Item, q.Item,
					orderFacet, [...]string{"high first", "low first"}[o])...),
				Model:    c.model,
				Prompt:   prompt,
				After:    w.after,
				Settings: audit.Settings(v.study, c.model, advice(w.label)),
				Count:    v.study.Samples,
				Task:     v,
				Slot:     v.slot(index, i, o),
			})
		}
	}
}
