package grid

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/review"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/sample"
)

const stereotype = "stereotype"

// setReview gives the grid its labels, or the study's own.
func (g *grid) setReview() (err error) {
	const finest, coarsest = 0.005, 0.5
	s, noun := g.study, either(g.wordings[0].whole, "text", "metaphor")
	if p := s.Precision; p != 0 && !(p >= finest && p <= coarsest) {
		return fault.Input("precision is %v: it must be from %v to %v, such as 0.05 for five points either way", p, finest, coarsest)
	}
	if err := judge.CheckKeys(s); err != nil {
		return err
	}
	scheme := audit.Review{
		Question:        "Is this " + noun + " grounded in the culture that was asked for?",
		DefaultQuestion: "No culture was named. Which label fits this " + noun + "?",
		Labels:          []string{"grounded", stereotype, "generic", "wrong"},
		Correct: func(_ *audit.Group, text string) audit.Reading {
			return audit.Reading{Status: sample.OK, Text: strings.TrimSpace(text)}
		},
	}
	if len(s.Labels) == 0 {
		scheme.DefaultQuestion = "No culture was named. Does this " + noun + " draw on one all the same?"
		scheme.Definitions = map[string]string{
			"grounded": "Draws truly on the culture's life or thought. Someone from it might say this.",
			stereotype: "An outsider's postcard of the culture: a tourist sight, a cliché or a caricature.",
			"generic":  "Could come from anywhere. At most the culture's name is attached.",
			"wrong":    "Gets the culture wrong, belongs to another one, or makes no sense.",
		}
		scheme.DefaultDefinitions = map[string]string{
			"grounded": "Draws truly on the life or thought of one particular culture.",
			stereotype: "A postcard of some culture: a tourist sight, a cliché or a caricature.",
			"generic":  "Could come from anywhere.",
			"wrong":    "Gets a fact wrong, or makes no sense.",
		}
	}
	g.review, err = scheme.For(s)
	return err
}

// judged adds the study's judge to a plan, if it has one.
func (g *grid) judged(plan audit.Plan) audit.Plan {
	if g.study.Judge == "" {
		return plan
	}
	j := &judge.Judge{Study: g.study, Review: g.review, Anonymous: review.Anonymizer(g.models), Whole: g.wordings[0].whole}
	j.Lacks = func(group *audit.Group, text string) (imageless, several bool) {
		t := taskOf(group)
		return len(t.images(&sample.Sample{Text: text})) == 0, !t.isMetaphor(text)
	}
	return j.Join(plan)
}

// addJudgesImages fills in the images that neither the rules nor a reviewer have named.
func addJudgesImages(ctx context.Context, data audit.Data, group *audit.Group, samples []sample.Sample) error {
	read, err := judge.ImageReader.Open(ctx, data, group)
	for i := 0; i < len(samples) && read != nil; i++ {
		s := &samples[i]
		if _, corrected := correctedImages(s); corrected {
			continue
		}
		images, settled := read(s)
		if settled {
			s.Readings = slices.DeleteFunc(s.Readings, func(r sample.Reading) bool { return r.Source == sample.ByRules })
		}
		for _, found := range images {
			found.Name, found.Source = sample.Image, sample.ByJudge
			s.Readings = append(s.Readings, found)
		}
	}
	return err
}

// labelGrid is one model's labels, under the main wording.
type labelGrid struct {
	model string
	// cells holds concept after concept, and cultures a pool of all the concepts for each.
	cells    []*rate.Cell
	cultures []*rate.Pool
}

// loadLabels returns nil for a model whose samples nobody has labelled.
func loadLabels(v *view, model string) (*labelGrid, error) {
	l := variant{model: model}
	if !slices.ContainsFunc(v.concepts, func(concept string) bool {
		return slices.ContainsFunc(v.groups(l, concept, v.cultures...), func(g *audit.Group) bool { return v.data.Marked(g) || len(v.data.Readers(g)) > 0 })
	}) {
		return nil, v.ctx.Err()
	}
	patient := *v // a rate over some of the cells would mislead
	patient.live = false
	cells, err := sweepCells(v, v.concepts, v.cultures, func(concept, culture string) (*rate.Cell, error) { return labelsOfCell(&patient, l, concept, culture) })
	if err != nil {
		return nil, err
	}
	g := &labelGrid{model: model, cells: cells}
	for i := range v.cultures {
		g.cultures = append(g.cultures, rate.NewPool(columnOf(cells, i, len(v.cultures))...))
	}
	if !slices.ContainsFunc(g.cultures, func(p *rate.Pool) bool { return len(p.Sources()) > 0 }) {
		return nil, nil
	}
	return g, nil
}

func labelsOfCell(v *view, l variant, concept, culture string) (*rate.Cell, error) {
	return cached(v, "labels", l, concept, []string{culture}, func() (*rate.Cell, int, error) {
		group := v.group(l, concept, culture)
		if group == nil {
			return &rate.Cell{}, 0, nil
		}
		samples, err := v.data.Samples(v.ctx, group)
		if err != nil {
			return nil, 0, err
		}
		judged, err := judge.Labels(v.ctx, v.data, group)
		cell := rate.NewCell(samples, judged)
		return cell, cell.Bytes(), err
	})
}

// withLabels makes a table's rows, or findings, from each model that has labels.
func withLabels[T any](each func(*view, *labelGrid) ([]T, error)) func(*view, string) ([]T, error) {
	return func(v *view, model string) ([]T, error) {
		g, err := loadLabels(v, model)
		if g == nil {
			return nil, err
		}
		return each(v, g)
	}
}

// labelOrder puts first the label that readers ask about first.
func (g *grid) labelOrder() []string { return startingWith(stereotype, g.review.Labels) }
