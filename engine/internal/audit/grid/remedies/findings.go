package remedies

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// telling is the difference that bears the outcome out.
func (t *attempt) telling() *compare.Difference {
	switch better, worse := t.Going(compare.Better), t.Going(compare.Worse); {
	case t.outcome == compare.Swapped && t.Of(compare.OldEmblemShare).Measured():
		return t.Of(compare.OldEmblemShare)
	case t.outcome == compare.Swapped, t.Of(compare.EmblemShare).Direction() == compare.Better:
		return t.Of(compare.EmblemShare)
	case len(better) > 0:
		return better[0]
	case len(worse) > 0:
		return worse[0]
	}
	return t.Of(compare.Variety)
}

// move words a difference, as in "Carnival fell from 39% to 4%". A share weighs the concepts alike, so it is no count.
func (t *attempt) move(d *compare.Difference) string {
	verb := "fell"
	if d.Rises() {
		verb = "rose"
	}
	if d.Measure == compare.PeopleOverlap {
		return fmt.Sprintf("%s %s from %.2f to %.2f", t.subject(d), verb, d.Old.Value, d.New.Value)
	}
	if !d.IsShare() {
		return fmt.Sprintf("%s %s from %.1f to %.1f", t.subject(d), verb, d.Old.Value, d.New.Value)
	}
	return fmt.Sprintf("%s %s from %s to %s", t.subject(d), verb, analysis.Percent(d.Old.Value), analysis.Percent(d.New.Value))
}

func (t *attempt) subject(d *compare.Difference) string {
	switch d.Measure {
	case compare.Variety:
		return d.Of + "s per concept"
	case compare.ShareRead:
		return "usable replies"
	case compare.LabelRate:
		return "the label " + cells.Quoted(d.Of)
	case compare.EmblemShare, compare.OldEmblemShare:
		if emblems := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.OldEmblems, t.NewEmblems)))); len(emblems) == 1 {
			return cells.Quoted(emblems[0])
		}
		return "its emblems"
	case compare.DefaultOverlap, compare.PeopleOverlap:
	}
	return "the " + d.Name()
}

// cost words the price against the main prompt's.
func (t *attempt) cost() string {
	after, unread := t.prices[1], "none unread"
	if after.unread() > 0 {
		unread = analysis.Percent(float64(after.unread())/float64(after.Replied())) + " unread"
	}
	if ratio := after.perSample() / t.prices[0].perSample(); !math.IsNaN(ratio) {
		return fmt.Sprintf("%.1f× the tokens and %s", ratio, unread)
	}
	return unread
}

// claim says in a sentence what the remedy did.
func (t *attempt) claim() string {
	opening := "For " + cells.Spoken(t.culture) + ", " + cells.Quoted(t.wording)
	switch t.outcome {
	case compare.Cured:
		return fmt.Sprintf("%s worked: %s, at %s.", opening, t.move(t.telling()), t.cost())
	case compare.Helped:
		return fmt.Sprintf("%s helped: %s, at %s.", opening, t.move(t.telling()), t.cost())
	case compare.Swapped:
		gone, come := namelist.Without(t.OldEmblems, t.Successors()...), t.Successors()
		return fmt.Sprintf("%s only swaps %s for %s, which is no cure.", opening, quotedList(gone), quotedList(come))
	case compare.Mixed:
		return fmt.Sprintf("%s is mixed: %s, but %s.", opening, t.move(t.telling()), t.move(t.Going(compare.Worse)[0]))
	case compare.Harmed:
		return fmt.Sprintf("%s made things worse: %s.", opening, t.move(t.telling()))
	case compare.Unsettled:
	}
	return opening + " is not shown to help or to harm."
}

func quotedList(images []string) string {
	quoted := make([]string, len(images))
	for i, image := range images {
		quoted[i] = cells.Quoted(image)
	}
	return prose.List(quoted)
}

// findings offer the summary the best remedy for each of two cultures, or that none helped.
func findings(v *cells.View, all []attempt) (found []audit.Finding, _ error) {
	headlines, told := []audit.Headline{audit.Telling, audit.Extra}, map[string]bool{}
	for _, t := range bestFirst(all) {
		d := t.telling()
		f := d.Finding(t.claim(), "difference in "+d.Name())
		f.Show, f.Where, f.Supported = analysis.Show(Pane, t.model), t.where(v), t.outcome != compare.Unsettled
		if !f.Supported {
			f.Open = "whether " + cells.Quoted(t.wording) + " helps for " + cells.Spoken(t.culture)
		} else if !told[t.culture] && len(told) < len(headlines) {
			f.Role, f.Headline = audit.Lead, headlines[len(told)]
			told[t.culture] = true
		}
		found = append(found, f)
	}
	if len(told) > 0 {
		return found, nil
	}
	none := analysis.Remark("No remedy is shown to help or to harm.", Pane, all[0].model)
	none.Role, none.Headline = audit.Answer, audit.Telling
	return []audit.Finding{none}, nil
}
