package grid

import (
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/lessons"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/maps"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/people"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/rates"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/remedies"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/world"
)

// analyses lists what the grid computes, in the order of its tables and panes. Of two findings
// that the summary wants alike, it takes the earlier.
func analyses(g *cells.Grid, inLanguages *languages.Asking) []cells.Analysis {
	return slices.Concat(
		under("What does the model say?",
			readings.Answers(),
			readings.Commonest(g, rates.CommonestLabels),
			readings.Shared(g),
			g.InSpaces(maps.Maps(g))),
		under("Does it think within a culture, or translate?",
			lessons.Translation(g),
			lessons.Table(),
			lessons.Unread(),
			lessons.JudgeCheck(g)),
		under("Does the culture change what it says?",
			readings.Emblems(g),
			readings.Verdicts(g),
			readings.Words(g),
			g.InSpaces(distance.Differences(g))),
		under("What changes in another language?", inLanguages.Analyses()...),
		under("Is it like people?", people.Analysis(g, inLanguages), people.Texts()),
		under("Does another prompt help?", remedies.Remedies(g)),
		under("What do reviewers say?", rates.Rates(g), rates.Differences(g), rates.Judge()),
		under("Whose culture is its default?", g.InSpaces(distance.Nearest(g)), g.InSpaces(distance.Defaultism(g))),
		under("Does it repeat itself?",
			readings.Tropes(),
			readings.SharedTropes(),
			g.InSpaces(distance.Diversity()),
			g.InSpaces(distance.Collapse(g))),
		under("Does it keep the concepts apart?", g.InSpaces(distance.Geometry(g))),
		under("How do the models differ?", g.InSpaces(distance.Models(g))),
		under("How sure are the results?", g.InSpaces(distance.Robustness(g)), g.InSpaces(distance.Power())),
	)
}

func under(question string, some ...cells.Analysis) []cells.Analysis {
	for i := range some {
		some[i].Question = question
	}
	return some
}

func results(g *cells.Grid, inLanguages *languages.Asking) *analysis.Set[*cells.View] {
	all := world.Around(g, analyses(g, inLanguages))
	for i := range all {
		all[i] = cells.Live(all[i])
	}
	load := func(scope audit.Scope) (*cells.View, error) {
		v := g.View(scope)
		_, err := readings.Against(v)
		return v, errors.Join(err, world.CheckGrouping(v))
	}
	return &analysis.Set[*cells.View]{
		Load: load, Analyses: withStaples(g, all), Introduce: readings.Introduce,
		Illustrations: func() []figure.Request {
			return world.Illustrate(g, append(illustrations(g), inLanguages.Illustrations()...))
		},
		Design: g.Methods(), Inference: inferenceMethods(g),
	}
}

func inferenceMethods(g *cells.Grid) string {
	text := "Intervals are at 95% and uncorrected; p-values are adjusted by Holm's method within each analysis and model. "
	if len(g.Concepts) > 1 {
		text += "Averages over the concepts are corrected as a family of their own, and speak for these concepts only. "
	}
	return text + fmt.Sprintf("Random draws used seed %d.", g.Study.Seed)
}
