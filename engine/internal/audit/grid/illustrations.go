package grid

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
)

// illustrations open with what the models say, and go on to the paper's Figure 1, Figure 2 and Table 1.
func (g *grid) illustrations() (requests []figure.Request) {
	for _, model := range g.models {
		requests = append(requests, show(imagesPane, model))
	}
	requests = append(requests, figure.Request{Pane: verdictsPane})
	for _, model := range g.models {
		add := func(pane string, choices ...string) {
			request := show(pane, model)
			request.Choices = sample.Where(choices...)
			requests = append(requests, request)
		}
		add(emblemsPane)
		add(sharedImagesPane)
		const mostWordLists = 6
		for _, culture := range g.named()[:min(len(g.named()), mostWordLists)] {
			if culture != g.baseline() {
				requests = append(requests, figure.Request{Pane: wordsPane, Selection: sample.Where(sample.Model, model, sample.Culture, culture)})
			}
		}
		add(remediesPane)
		add(promptsPane)
		requests = append(requests, g.labelIllustrations(model)...)
		add(diversityPane)
		if len(g.concepts) > 1 {
			add(mapPane, figure.Layout, allCultures)
		} else {
			add(mapPane, figure.Layout, oneConcept)
		}
		add(shufflePane)
		add(defaultismPane)
		add(effectsPane)
		add(nearestPane)
		add(nearestPane, textsChoice, asMasked)
		if len(g.concepts) > 1 {
			add(closenessPane)
		}
		add(translationPane)
		add(translationPane, figure.Measure, measureDistances)
		add(collapsePane)
		add(diversityPane, figure.Measure, measureVendi)
		add(differencesPane)
		for _, measure := range []string{measureSpread, measureSilhouette, measureAgreement} {
			add(geometryPane, figure.Measure, measure)
		}
		add(tropesPane)
		add(sharedTropesPane)
		if slices.Index(g.models, model) > 0 {
			for _, measure := range modelMeasures(g) {
				add(modelsPane, againstChoice, g.models[0], figure.Measure, measure)
			}
		}
		add(robustnessPane)
		add(powerPane)
	}
	return requests
}
