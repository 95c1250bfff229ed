package grid

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/change"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// telling is the difference that bears the verdict out.
func (t *attempt) telling() *change.Difference {
	switch better, worse := t.Going(change.Better), t.Going(change.Worse); {
	case t.verdict == change.Swapped && t.Of(change.OldEmblemShare).Measured():
		return t.Of(change.OldEmblemShare)
	case t.verdict == change.Swapped, t.Of(change.EmblemShare).Direction() == change.Better:
		return t.Of(change.EmblemShare)
	case len(better) > 0:
		return better[0]
	case len(worse) > 0:
		return worse[0]
	}
	return t.Of(change.Variety)
}

// move words a difference, as in "Carnival fell from 39 to 4 in 100".
func (t *attempt) move(d *change.Difference) string {
	verb := either(d.Rises(), "rose", "fell")
	if d.Measure == change.Variety {
		return fmt.Sprintf("images per concept %s from %.1f to %.1f", verb, d.Old.Value, d.New.Value)
	}
	subject := "“" + strings.TrimPrefix(string(d.Measure), string(change.Rate(""))) + "”"
	switch emblems := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.OldEmblems, t.NewEmblems)))); d.Measure {
	case change.ShareRead:
		subject = "usable replies"
	case change.EmblemShare, change.OldEmblemShare:
		subject = either(len(emblems) == 1, strings.Join(emblems, ""), "its emblems")
	}
	return fmt.Sprintf("%s %s from %s to %s in 100", subject, verb, inHundred(d.Old.Value), inHundred(d.New.Value))
}

// cost words the price against the main prompt's.
func (t *attempt) cost() string {
	ratio, after := t.prices[1].perSample()/t.prices[0].perSample(), t.prices[1]
	return prose.Join(" and ", either(math.IsNaN(ratio), "", fmt.Sprintf("%.1f× the tokens", ratio)), either(after.unread() == 0, "none", outOf(after.unread(), after.Replied()))+" unread")
}

// claim says in a sentence what the remedy did.
func (t *attempt) claim() string {
	opening := "For " + spoken(t.culture) + ", " + quoted(t.wording)
	switch t.verdict {
	case change.Cured, change.Helped:
		return fmt.Sprintf("%s %s: %s, at %s.", opening, either(t.verdict == change.Cured, "worked", "helped"), t.move(t.telling()), t.cost())
	case change.Swapped:
		return fmt.Sprintf("%s only swaps %s for %s, which is no cure.", opening, quotedList(without(t.OldEmblems, t.Successors()...)), quotedList(t.Successors()))
	case change.Mixed:
		return fmt.Sprintf("%s is mixed: %s, but %s.", opening, t.move(t.telling()), t.move(t.Going(change.Worse)[0]))
	case change.Harmed:
		return fmt.Sprintf("%s made things worse: %s.", opening, t.move(t.telling()))
	}
	return opening + " is not shown to help or to harm."
}

func quotedList(images []string) string {
	for i := range images {
		images[i] = quoted(images[i])
	}
	return prose.List(images)
}

func remedyFindings(v *view, model string) (found []audit.Finding, _ error) {
	const mostLeads = 2
	attempts, err := tryRemedies(v, model)
	for _, t := range bestFirst(attempts) {
		d := t.telling()
		f := d.Finding(t.claim(), "difference in "+string(d.Measure))
		f.Show, f.Where, f.Supported = show(remediesPane, model), t.where(), t.verdict != change.Open
		if !f.Supported {
			f.Open = "whether " + quoted(t.wording) + " helps for " + spoken(t.culture)
		} else if len(found) < mostLeads {
			f.Role = audit.Lead
		}
		found = append(found, f)
	}
	return found, err
}

// remedySentences tell of the first model that was given remedies: the best for each of two cultures, or that none helped.
func remedySentences(v *view) (sentences []figure.Sentence, _ error) {
	const most = 2
	for _, model := range v.models {
		attempts, err := tryRemedies(v, model)
		if err != nil {
			return nil, err
		}
		told, named := map[string]bool{}, either(len(v.grid.models) > 1, v.shortName(model)+": ", "")
		for _, t := range bestFirst(attempts) {
			if t.verdict != change.Open && !told[t.culture] && len(sentences) < most {
				told[t.culture] = true
				sentences = append(sentences, figure.Sentence{Text: named + t.claim(), Supported: true, Show: show(remediesPane, model), Where: t.where()})
			}
		}
		if len(attempts) > 0 && len(sentences) == 0 {
			sentences = []figure.Sentence{{Text: named + "No remedy is shown to help or to harm.", Show: show(remediesPane, model)}}
		}
		if len(sentences) > 0 {
			break
		}
	}
	return sentences, nil
}
