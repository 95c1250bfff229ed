package languages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// brought is the test that shows a language to bring its culture with none named, or nil.
func (p *pair) brought() *difference {
	for _, d := range []*difference{p.aloneEmblemShare, p.aloneOverlap} {
		if d.shown() && d.Rises() {
			return d
		}
	}
	return nil
}

// staysAway reports whether the language alone is shown not to bring the culture: it gives under half as many of the
// emblems as naming the culture in English does or, where there are none, mostly other images.
func (p *pair) staysAway() bool {
	if len(p.emblems) > 0 {
		return p.aloneEmblemShare.New.High < p.emblemShare.Old.Low/2
	}
	// A culture that may get only Default's images in English has nothing to be brought.
	return p.aloneOverlap.Old.High < frequency.Half && p.aloneOverlap.New.High < frequency.Half
}

// aloneFindings says whether the language alone, with no culture named, brings what the culture gets in English.
func aloneFindings(all []*pair) (found []audit.Finding) {
	var away, open []*pair
	for _, p := range all {
		switch {
		case p.isDefault():
		case p.brought() != nil:
			found = append(found, p.broughtFinding())
		case p.staysAway():
			away = append(away, p)
		default:
			open = append(open, p)
		}
	}
	slices.SortStableFunc(found, func(a, b audit.Finding) int { return cmp.Compare(a.P.Value, b.P.Value) })
	if len(away) > 0 {
		f := awayFinding(away)
		f.Headline = audit.Supporting
		found = append(found, f)
	}
	if len(open) > 0 {
		text := "These replies do not show whether the language alone brings " + culturesOf(open) + "."
		f := analysis.Remark(text, overviewPane.Name, open[0].model)
		f.Role, f.Where = audit.Answer, whereAll(open).With(sample.Culture, study.DefaultCulture)
		f.Undecided = true
		found = append(found, f)
	}
	if len(found) > 0 {
		found[0].Headline = audit.Main
	}
	return found
}

func culturesOf(some []*pair) string {
	var names []string
	for _, p := range some {
		if !slices.Contains(names, p.culture) {
			names = append(names, p.culture)
		}
	}
	return cells.SpokenList(names)
}

func (p *pair) broughtFinding() audit.Finding {
	opening := p.language + " alone brings " + cells.Spoken(p.culture) + ": with no culture named, the model "
	var f audit.Finding
	if d := p.brought(); d == p.aloneEmblemShare {
		f = p.shareFinding(d, p.otherDefault, opening+"uses its "+emblemWords(p.emblems), p.emblems)
	} else {
		f = p.finding(d, opening+"uses its images more than in English")
		f.Where = p.otherDefault.where
	}
	f.Role = audit.Lead
	return f
}

// awayFinding names some pairs, and gives the count of the one with the commonest emblems.
func awayFinding(some []*pair) audit.Finding {
	emblemShare := func(p *pair) float64 {
		if p.emblemShare == nil {
			return 0
		}
		return p.emblemShare.Old.Value
	}
	p := slices.MaxFunc(some, func(a, b *pair) int { return cmp.Compare(emblemShare(a), emblemShare(b)) })
	claim := "the language alone does not bring what " + culturesOf(some)
	if len(some) == 1 {
		claim += " gets in English"
	} else {
		claim += " get in English"
	}
	f := analysis.Remark(prose.Sentence(claim), overviewPane.Name, p.model)
	f.Role, f.Where = audit.Lead, whereAll(some).With(sample.Culture, study.DefaultCulture)
	if len(p.emblems) == 0 {
		return f
	}
	alone := p.aloneEmblemShare.New
	const example = "%s: with no culture named, %s %s replies have the %s"
	f.Text = prose.Sentence(fmt.Sprintf(example, claim, outOf(alone.Count, alone.Of), p.language, emblemWords(p.emblems)))
	f.Measure, f.N = "share of the replies", alone.Of
	f.Effect, f.Low, f.High = table.Num(alone.Value), table.Num(alone.Low), table.Num(alone.High)
	f.Where = p.otherDefault.where
	if alone.Count > 0 {
		f.Where, f.Count = f.Where.Having(sample.Image, p.emblems...), alone.Count
	}
	return f
}
