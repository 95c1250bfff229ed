package readings

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/text/words"
	"github.com/troposcope/troposcope/engine/sample"
)

// SideBySide fills in the images and words of any two selections, and the verdict on them. They
// are compared within each concept, and each culture, that both filters treat alike.
func SideBySide(v *cells.View, c *figure.Comparison) error {
	const mostShown = 12
	var strata []string
	for _, facet := range []string{sample.Concept, sample.Culture} {
		if slices.Equal(c.Sides[0].Where.Only(facet), c.Sides[1].Where.Only(facet)) {
			strata = append(strata, facet)
		}
	}
	var selections [2]audit.Selection
	var groups [2][]*audit.Group
	for i := range c.Sides {
		side := &c.Sides[i]
		selections[i], groups[i] = v.Select(side.Where.Place(), strata...)
		side.Where = selections[i].Where
		images, _, err := v.Stratum("", groups[i]).Count(sample.Image)
		if err != nil {
			return err
		}
		if side.Images, err = ValueEntries(v, images, sample.Image, groups[i], side.Where, mostShown); err != nil {
			return err
		}
	}
	contrast, wordSides, err := contrastGroups(v, groups, strata)
	if err != nil {
		return err
	}
	for i := range c.Sides {
		wordSides[i].where = c.Sides[i].Where
		if c.Sides[i].Words, err = wordSides[i].entries(v, &contrast, i, mostShown); err != nil {
			return err
		}
	}
	likeness, err := compare.Between(selections[0], selections[1]).Liken(sample.Image, sample.Domain)
	c.Test = likenessFinding(&likeness)
	return err
}

// contrastGroups sets the words of two sides' cells against each other, within the values of some facets.
func contrastGroups(v *cells.View, groups [2][]*audit.Group, by []string) (_ words.Contrast, sides [2]wordSide, _ error) {
	var names design.Axis
	strata := [2]map[string][]*audit.Group{{}, {}}
	for i := range groups {
		for _, group := range groups[i] {
			name := group.Facets.Only(by...).String()
			names.Add(name)
			strata[i][name] = append(strata[i][name], group)
		}
	}
	lexicon := words.NewLexicon()
	given := lexicon.Given(givenTo(v, slices.Concat(groups[:]...))...)
	sides[0].lexicon, sides[1].lexicon = lexicon, lexicon
	var pairs [][2]words.Counts
	for _, name := range names.Names {
		var both [2]words.Counts
		for i := range both {
			texts, err := countedTexts(v, strata[i][name]...)
			if err != nil {
				return words.Contrast{}, sides, err
			}
			both[i] = lexicon.Count(texts, given)
		}
		if both[0].Texts > 0 && both[1].Texts > 0 {
			pairs = append(pairs, both)
			sides[0].add(strata[0][name], given)
			sides[1].add(strata[1][name], given)
		}
	}
	return lexicon.Contrast(pairs), sides, nil
}

func likenessFinding(l *compare.Likeness) figure.Finding {
	text := "Open: these samples cannot tell whether the images are the same."
	switch {
	case l.Verdict == compare.Same:
		text = "Same images: the two sides liken things to much the same things."
	case l.Verdict == compare.Redressed:
		text = "Re-dressed: other images, but from the same domains."
	case l.Verdict == compare.Different:
		text = "Different images, from other domains."
	case l.Changed():
		text = "Other images, but these samples cannot tell whether from other domains."
	}
	overlap, measure := deciding(l, sample.Image)
	f := overlap.Finding(text, measure)
	f.Supported = l.Verdict != compare.Open || l.Changed()
	return f.Finding
}
