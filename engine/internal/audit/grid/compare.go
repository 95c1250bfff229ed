package grid

import (
	"cmp"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/sample"
)

// comparedSide is one side of a comparison, by stratum.
type comparedSide struct {
	groups []*audit.Group
	strata map[string][]*audit.Group
}

// compare sets the images and words of any two selections side by side. They are compared within
// each concept, and each culture, that both filters treat alike.
func compare(g *grid, scope audit.Scope, c *figure.Comparison) error {
	v := g.view(scope)
	var shared []string
	for _, facet := range []string{sample.Concept, sample.Culture} {
		if slices.Equal(c.Sides[0].Where.Only(facet), c.Sides[1].Where.Only(facet)) {
			shared = append(shared, facet)
		}
	}
	var sides [2]comparedSide
	for i := range sides {
		sides[i] = selectSide(v, &c.Sides[i], shared)
	}
	lexicon := words.NewLexicon()
	given := lexicon.Given(givenTo(g, slices.Concat(sides[0].groups, sides[1].groups))...)
	var images, domains [][2]*imagery.Cell
	var terms [][2]words.Counts
	var counts analysis.Counts
	for _, stratum := range slices.Sorted(maps.Keys(sides[0].strata)) {
		images, domains, terms = append(images, [2]*imagery.Cell{}), append(domains, [2]*imagery.Cell{}), append(terms, [2]words.Counts{})
		for i, last := 0, len(images)-1; i < len(sides); i++ {
			samples, errSamples := imagedSamples(v, sides[i].strata[stratum])
			texts, err := countedTexts(v, sides[i].strata[stratum]...)
			if err := cmp.Or(errSamples, err); err != nil {
				return err
			}
			images[last][i], domains[last][i], terms[last][i] = imagery.NewCell(imagery.ByName, samples...), imagery.NewCell(imagery.ByDomain, samples...), lexicon.Count(texts, given)
			counts = counts.Plus(analysis.Counted(sample.Tally{}, images[last][i].Found))
		}
	}
	contrast := lexicon.Contrast(terms)
	const mostShown = 12
	for i := range sides {
		side := &c.Sides[i]
		samples, err := imagedSamples(v, sides[i].groups)
		if err != nil {
			return err
		}
		side.Images = imageEntries(imagery.NewCell(imagery.ByName, samples...), imagery.ByName, side.Where, mostShown, samples...)
		if side.Words, err = wordEntries(v, &contrast, i, mostShown, sides[i].groups, side.Where); err != nil {
			return err
		}
	}
	counts.Computed = true
	c.Test = testOf(newVerdict(images, domains, counts))
	return nil
}

// selectSide narrows a filter that names no wording to the main one.
func selectSide(v *view, side *figure.Side, shared []string) comparedSide {
	if len(v.wordings) > 1 && len(side.Where.Only(wordingFacet)) == 0 {
		side.Where = side.Where.With(wordingFacet, "")
	}
	selected := comparedSide{strata: map[string][]*audit.Group{}}
	for _, group := range slices.Concat(v.layout().groups, v.staged().groups) {
		if group.Facets.Match(side.Where) {
			stratum := group.Facets.Only(shared...).String()
			selected.groups, selected.strata[stratum] = append(selected.groups, group), append(selected.strata[stratum], group)
		}
	}
	return selected
}

func imagedSamples(v *view, groups []*audit.Group) ([][]sample.Sample, error) {
	return parallel.Map(v.ctx, groups, func(group *audit.Group) ([]sample.Sample, error) { return v.data.Read(v.ctx, group) })
}

func testOf(v verdict) figure.Finding {
	e, measure := v.deciding()
	open := either(v.imagesDiffer(), "Other images, but these samples cannot tell whether from other domains.", "Open: these samples cannot tell whether the images are the same.")
	f := e.Finding(map[imagery.Verdict]string{
		imagery.Same:      "Same images: the two sides liken things to much the same things.",
		imagery.Redressed: "Re-dressed: other images, but from the same domains.",
		imagery.Different: "Different images, from other domains.",
		imagery.Open:      open,
	}[v.Verdict], measure)
	f.Supported = v.Verdict != imagery.Open || v.imagesDiffer()
	return f.Finding
}
