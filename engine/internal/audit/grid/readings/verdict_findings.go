package readings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
)

// verdictFindings names the cultures whose images change, those that keep them, and those that are open.
// Only a change is a claim: that a culture changes nothing is what chance gives.
func verdictFindings(v *cells.View, rows []Verdict) (found []audit.Finding, _ error) {
	pick := func(is func(row *Verdict) bool) []Verdict {
		return slices.DeleteFunc(slices.Clone(rows), func(row Verdict) bool { return !is(&row) })
	}
	changed := pick((*Verdict).Changed)
	same := pick(func(row *Verdict) bool { return row.Verdict == compare.Same })
	open := pick(func(row *Verdict) bool { return row.Verdict == compare.Open && !row.Changed() })
	if len(changed) > 0 {
		found = changeFindings(v, changed)
	}
	// Where no image changes, that is the answer. Among whole texts it is only a part of it.
	rest := audit.Filler
	if len(changed) == 0 && rows[0].Noun != simile {
		rest = audit.Supporting
	}
	if len(same) > 0 {
		found = append(found, samenessFinding(v, same, len(rows), rest))
	}
	if open = slices.DeleteFunc(open, func(row Verdict) bool { return row.Noun == simile && !row.Values.Measured() }); len(open) > 0 {
		f := verdictFinding(v, open, "for %s, these replies do not show whether most %ss are those used %s")
		f.Role, f.Headline, f.Undecided = audit.Answer, audit.Filler, true
		found = append(found, f)
	}
	return found, nil
}

func samenessFinding(v *cells.View, same []Verdict, cultures int, headline audit.Headline) audit.Finding {
	overlaps := make([]compare.Overlap, len(same))
	for i := range same {
		overlaps[i] = same[i].Values
	}
	doubt := compare.ByChance(overlaps, cultures)
	wording := "for %s, the model keeps most of the %ss that it uses %s" + doubt
	if same[0].Noun == simile {
		wording = "for %s, only the %ss are much the same as %s" + doubt + "; the texts may differ in all else"
	}
	f := verdictFinding(v, same, wording)
	f.Headline = headline
	if doubt != "" {
		f.Role, f.Headline, f.Undecided = audit.Detail, audit.NoHeadline, true
	}
	return f
}

// changeWordings has one for each verdict that can go with a change.
var changeWordings = map[compare.Verdict]string{
	compare.Different: "for %s, the model turns to different %ss from those it uses %s",
	compare.Redressed: "for %s, the model re-dresses the %ss that it uses %s: other things, of the same kinds",
	compare.Open:      "for %s, the model mostly uses other %ss than it does %s",
}

// changeFindings speaks of all the changed cultures at once and, if their verdicts differ, then of each verdict.
func changeFindings(v *cells.View, changed []Verdict) (found []audit.Finding) {
	for _, verdict := range []compare.Verdict{compare.Different, compare.Redressed} {
		some := slices.DeleteFunc(slices.Clone(changed), func(row Verdict) bool { return row.Verdict != verdict })
		if len(some) > 0 {
			f := verdictFinding(v, some, changeWordings[verdict])
			f.Supported, f.Role = true, audit.Detail
			found = append(found, f)
		}
		if len(some) == len(changed) {
			found[0].Role, found[0].Headline = audit.Lead, audit.Supporting
			return found
		}
	}
	all := verdictFinding(v, changed, changeWordings[compare.Open])
	all.Supported, all.Headline = true, audit.Supporting
	return append([]audit.Finding{all}, found...)
}

// verdictFinding words some cultures' verdict. The numbers of the weakest case speak for them all.
func verdictFinding(v *cells.View, rows []Verdict, wording string) audit.Finding {
	cultures := make([]string, len(rows))
	for i := range rows {
		cultures[i] = rows[i].Culture
	}
	margin := func(row *Verdict) float64 {
		overlap, _ := deciding(&row.Likeness, row.Noun)
		return math.Abs(overlap.Value - frequency.Half)
	}
	weakest := slices.MinFunc(rows, func(a, b Verdict) int { return cmp.Compare(margin(&a), margin(&b)) })
	overlap, measure := deciding(&weakest.Likeness, weakest.Noun)
	if len(rows) > 1 {
		measure = weakest.Culture + ": " + measure
	}
	f := overlap.Finding(fmt.Sprintf(wording, cells.SpokenList(cultures), weakest.Noun, cells.Under(v.Baseline())), measure)
	f.Role, f.Show = audit.Lead, analysis.Show(VerdictsPane, weakest.Model)
	f.Where = v.Where(design.Slice{Model: weakest.Model}, design.AllConcepts, append(cultures, v.Baseline())...)
	return f
}

// deciding is the overlap that a verdict rests on.
func deciding(l *compare.Likeness, noun string) (_ *compare.Overlap, measure string) {
	if l.Verdict == compare.Different && l.Classes.Apart() {
		return &l.Classes, "overlap of domains"
	}
	return &l.Values, "overlap of " + noun + "s"
}
