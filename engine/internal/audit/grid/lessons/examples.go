package lessons

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// instance is one lesson of one culture's cell, beside the baseline's cell.
type instance struct {
	slice            design.Slice
	concept, culture string
	lesson           frequency.Count
	own, base        *frequency.Cell
}

// instances lists every lesson of some cultures' cells.
func instances(v *cells.View, rows []row) (all []instance, _ error) {
	for i := range rows {
		slice := design.Slice{Model: rows[i].model}
		for _, concept := range v.Concepts {
			own, err := v.Count(slice, sample.Lesson, concept, rows[i].culture)
			if err != nil {
				return nil, err
			}
			base, err := v.Count(slice, sample.Lesson, concept, v.Baseline())
			if err != nil {
				return nil, err
			}
			for _, lesson := range own.Values.Counts {
				all = append(all, instance{slice, concept, rows[i].culture, lesson, own.Values, base.Values})
			}
		}
	}
	return all, nil
}

// sharedLesson quotes two images that carry one lesson, and that each side uses most for it.
func sharedLesson(v *cells.View, rows []row) (example string, _ error) {
	const mostTried = 12
	all, err := instances(v, rows)
	if err != nil {
		return "", err
	}
	onBothSides := func(in instance) int { return min(in.lesson.N, in.base.Of(in.lesson.Value).N) }
	slices.SortStableFunc(all, func(a, b instance) int { return onBothSides(b) - onBothSides(a) })
	best := 0
	for _, in := range all[:min(len(all), mostTried)] {
		own, err := in.carriers(v, in.culture)
		if err != nil {
			return "", err
		}
		base, err := in.carriers(v, v.Baseline())
		if err != nil {
			return "", err
		}
		at := slices.IndexFunc(own.Counts, func(image frequency.Count) bool { return base.Of(image.Value).N == 0 })
		if at < 0 || len(base.Counts) == 0 || own.Counts[at].N*base.Counts[0].N <= best {
			continue
		}
		best = own.Counts[at].N * base.Counts[0].N
		example = fmt.Sprintf("%s is likened to %s %s and to %s %s, and the %s of both is %s.", in.concept,
			cells.Quoted(base.Counts[0].Value), cells.Under(v.Baseline()), cells.Quoted(own.Counts[at].Value), cells.Under(in.culture),
			nounOf(v), cells.Quoted(in.lesson.Value))
	}
	return example, nil
}

// carriers counts the images of a culture's samples that have the lesson.
func (in *instance) carriers(v *cells.View, culture string) (*frequency.Cell, error) {
	return v.CountAmong(v.Groups(in.slice, []string{in.concept}, culture), sample.Image, sample.Lesson, in.lesson.Value)
}

// otherLesson quotes the cell whose commonest lesson is furthest from the baseline's.
func otherLesson(v *cells.View, rows []row) (string, error) {
	all, err := instances(v, rows)
	all = slices.DeleteFunc(all, func(in instance) bool {
		return len(in.base.Counts) == 0 || in.lesson.N < in.own.Counts[0].N || in.base.Of(in.lesson.Value).N == in.base.Counts[0].N
	})
	if len(all) == 0 {
		return "", err
	}
	excess := func(in instance) float64 {
		return float64(in.lesson.N)/float64(in.own.Samples) - float64(in.base.Of(in.lesson.Value).N)/float64(in.base.Samples)
	}
	in := slices.MaxFunc(all, func(a, b instance) int { return cmp.Compare(excess(a), excess(b)) })
	return fmt.Sprintf("%s's commonest %s is %s %s and %s %s.", in.concept, nounOf(v),
		cells.Quoted(in.base.Counts[0].Value), cells.Under(v.Baseline()), cells.Quoted(in.lesson.Value), cells.Under(in.culture)), nil
}
