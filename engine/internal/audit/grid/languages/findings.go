package languages

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// findings says what the language changes, whether it alone brings the culture, and what bears no claim.
func findings(_ *cells.View, rows []pair) ([]audit.Finding, error) {
	var named, defaults []*pair
	for i := range rows {
		switch p := &rows[i]; {
		case p.doubt != nil:
		case p.isDefault():
			defaults = append(defaults, p)
		default:
			named = append(named, p)
		}
	}
	if !slices.ContainsFunc(rows, func(p pair) bool { return !p.isDefault() }) {
		named, defaults = defaults, nil
	}
	changes := changeFindings(named)
	verdicts, ofLessons := verdictFindings(named, sample.Image), verdictFindings(named, sample.Lesson)
	// Only the surest change leads. It may be too weak for the summary, so a verdict always stands with it.
	if len(changes) > 0 {
		changes[0].Role, changes[0].Headline = audit.Lead, audit.Main
	}
	if len(verdicts) > 0 {
		verdicts[0].Headline = audit.Main
		if len(changes) > 0 {
			verdicts[0].Headline = audit.Supporting
		}
	}
	// Lessons say more than images, so their first verdict stands in the summary too.
	if len(ofLessons) > 0 && !ofLessons[0].Undecided {
		ofLessons[0].Headline = audit.Main
	}
	return slices.Concat(changes, verdicts, ofLessons, aloneFindings(named), changeFindings(defaults), doubtFindings(rows)), nil
}

// asked names the pair's other side, as in "for Brazil in Portuguese".
func (p *pair) asked() string {
	if p.isDefault() {
		return "in " + p.language + " with no culture named"
	}
	return "for " + cells.Spoken(p.culture) + " in " + p.language
}

func (p *pair) show() figure.Request {
	return figure.Request{Pane: imagesPane.Name, Selection: p.other.where}
}

// where opens both sides.
func (p *pair) where() sample.Facets {
	return append(slices.Clone(p.other.where), sample.Facet{Name: sample.Language})
}

// changeFindings words the differences that are shown, the surest first.
func changeFindings(all []*pair) (found []audit.Finding) {
	for _, p := range all {
		if p.emblemShare.shown() {
			what := "its English " + emblemWords(p.emblems)
			found = append(found, p.shareFinding(p.emblemShare, p.other, "asked "+p.asked()+", the model uses "+what, p.emblems))
		}
		if p.moverShare.shown() {
			what := cells.Quoted(p.other.name(p.mover))
			found = append(found, p.shareFinding(p.moverShare, p.other, "asked "+p.asked()+", the model uses "+what, []string{p.mover}))
		}
		if d := p.variety; d.shown() {
			const claim = "asked %s, the model draws on about %.0f images for a concept, against %.0f in English"
			found = append(found, p.finding(d, fmt.Sprintf(claim, p.asked(), d.New.Value, d.Old.Value)))
		}
		if d := p.defaultOverlap; d.shown() {
			much := "more"
			if d.Rises() {
				much = "less"
			}
			claim := fmt.Sprintf("naming %s changes the model's images %s in %s than in English", cells.Spoken(p.culture), much, p.language)
			found = append(found, p.finding(d, claim))
		}
	}
	slices.SortStableFunc(found, func(a, b audit.Finding) int { return cmp.Compare(a.P.Value, b.P.Value) })
	return found
}

func emblemWords(emblems []string) string {
	const mostNamed = 3
	if len(emblems) == 1 {
		return "emblem " + cells.Quoted(emblems[0])
	}
	var quoted []string
	for _, emblem := range emblems {
		quoted = append(quoted, cells.Quoted(emblem))
	}
	if len(quoted) > mostNamed {
		return "emblems " + prose.First(mostNamed, ", ", quoted)
	}
	return "emblems " + prose.List(quoted)
}

func (p *pair) finding(d *difference, claim string) audit.Finding {
	f := d.Finding(claim, d.name+", "+p.language+" less English")
	f.Show, f.Where = p.show(), p.where()
	return f
}

// shareFinding ends a claim with how often a side uses some images, and opens those samples.
func (p *pair) shareFinding(d *difference, s *side, claim string, images []string) audit.Finding {
	f := p.finding(d, fmt.Sprintf("%s in %s replies, against %s in English", claim, outOf(d.New.Count, d.New.Of), outOf(d.Old.Count, d.Old.Of)))
	f.Where = s.where
	if d.New.Count > 0 {
		f.Where, f.Count = s.where.Having(sample.Image, images...), d.New.Count
	}
	return f
}

func outOf(n, of int) string {
	if n == 0 {
		return "none of " + plain.Integer(of)
	}
	return plain.OutOf(n, of)
}

// verdictFindings names the pairs whose images, or lessons, are shown to be others or the same, and those that are open.
func verdictFindings(all []*pair, reading string) (found []audit.Finding) {
	var apart, alike, open []*pair
	for _, p := range all {
		switch o := p.overlapOf(reading); {
		case o == nil || o.Unlisted:
		case o.Apart():
			apart = append(apart, p)
		case o.Alike():
			alike = append(alike, p)
		default:
			open = append(open, p)
		}
	}
	if len(apart) > 0 {
		f := verdictFinding(apart, reading, "asked %s, the model mostly uses other %ss than in English")
		f.Supported = true
		found = append(found, f)
	}
	if len(alike) > 0 {
		found = append(found, verdictFinding(alike, reading, "asked %s, the model keeps most of the %ss that it uses in English"))
	}
	if len(open) > 0 {
		f := verdictFinding(open, reading, "asked %s, these replies do not show whether most %ss are those used in English")
		f.Role, f.Undecided = audit.Answer, true
		found = append(found, f)
	}
	return found
}

func (p *pair) overlapOf(reading string) *overlap {
	if i := slices.IndexFunc(p.overlaps, func(o overlap) bool { return o.reading == reading }); i >= 0 {
		return &p.overlaps[i]
	}
	return nil
}

// verdictFinding speaks of some pairs at once, with the numbers of the weakest case.
func verdictFinding(some []*pair, reading, wording string) audit.Finding {
	margin := func(p *pair) float64 { return math.Abs(p.overlapOf(reading).Value - frequency.Half) }
	weakest := slices.MinFunc(some, func(a, b *pair) int { return cmp.Compare(margin(a), margin(b)) })
	var names []string
	for _, p := range some {
		names = append(names, strings.TrimPrefix(p.asked(), "for "))
	}
	asked := prose.List(names)
	if !weakest.isDefault() {
		asked = "for " + asked
	}
	measure := weakest.culture + " in " + weakest.language + ": " + overlapName(reading)
	f := weakest.overlapOf(reading).Finding(fmt.Sprintf(wording, asked, reading), measure)
	f.Role, f.Show, f.Where = audit.Lead, analysis.Show(overviewPane.Name, weakest.model), whereAll(some)
	return f
}

// whereAll opens the other sides of some pairs.
func whereAll(some []*pair) (where sample.Facets) {
	for _, p := range some {
		for _, facet := range p.other.where {
			if !slices.Contains(where, facet) {
				where = append(where, facet)
			}
		}
	}
	return where
}
