package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	mostSentences = 5
	// mostModelsTold leaves room for a sentence that names the others.
	mostModelsTold = mostSentences - 1
	// fewestSentences is the length to which a model's summary is filled up with descriptions.
	fewestSentences = 3
)

// candidate is a finding that may reach the summary.
type candidate struct {
	audit.Finding
	// result numbers the analysis that made it, and turn is its place among its model's candidates.
	result, turn int
}

// rank lets the models take turns. After its first sentence, a model's filler waits for the others' news.
func (c candidate) rank() int {
	if c.turn > 0 && (c.Headline == audit.Filler || c.Undecided) {
		return mostSentences + c.turn
	}
	return c.turn
}

// chooseSummary takes the findings of each analysis, of which so many claim, and keeps five at most.
// It words nothing of its own. Each test's p is already corrected within its family, so a claim is
// passed over only where the number of families and models could explain it.
func chooseSummary(findings [][]audit.Finding, claiming int, models []string) []figure.Finding {
	byModel, order := map[string][]candidate{}, []string(nil)
	for result, found := range findings {
		for _, f := range found {
			if f.Headline == audit.NoHeadline {
				continue
			}
			if byModel[f.Model] == nil {
				order = append(order, f.Model)
			}
			byModel[f.Model] = append(byModel[f.Model], candidate{Finding: f, result: result})
		}
	}
	slices.SortStableFunc(order, func(a, b string) int { return slices.Index(models, a) - slices.Index(models, b) })
	// What is said of the whole study follows the models' own sentences, and always has room.
	general := inTurn(byModel[""], Alpha/float64(max(1, claiming)))
	order = slices.DeleteFunc(order, func(model string) bool { return model == "" })
	var untold []string
	if reserved := min(1, len(general)); len(order) > mostSentences-reserved {
		order, untold = order[:mostModelsTold-reserved], slices.Clone(order[mostModelsTold-reserved:])
	}
	level := Alpha / float64(max(1, claiming)*max(1, len(order)))
	all := general
	for _, model := range order {
		kept := inTurn(byModel[model], level)
		if len(kept) == 0 && len(models) > 1 {
			untold = append(untold, model)
		}
		all = append(all, kept...)
	}
	order = append(order, "")
	slices.SortStableFunc(all, func(a, b candidate) int { return a.rank() - b.rank() })
	all = all[:min(len(all), mostSentences-min(1, len(untold)))]
	sentences := make([]figure.Finding, 0, mostSentences)
	for _, c := range readingOrder(all, order) {
		sentences = append(sentences, sentenceOf(c.Finding, models))
	}
	if len(untold) > 0 {
		sentences = append(sentences, untoldSentence(untold, models))
	}
	return sentences
}

// inTurn ranks one model's candidates.
func inTurn(candidates []candidate, level float64) (kept []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.Headline, b.Headline) })
	for _, c := range candidates {
		weak := c.Supported && c.P.Defined && c.P.Value >= level
		if weak || c.Headline == audit.Filler && len(kept) >= fewestSentences {
			continue
		}
		c.turn = len(kept)
		kept = append(kept, c)
	}
	return kept
}

// readingOrder puts blockers first, and keeps together the sentences of one model, and of one analysis.
func readingOrder(chosen []candidate, models []string) []candidate {
	place := func(c candidate) []int {
		if c.Headline == audit.Blocker {
			return nil
		}
		first := slices.IndexFunc(chosen, func(other candidate) bool {
			return other.Model == c.Model && other.result == c.result && other.Headline != audit.Blocker
		})
		return []int{slices.Index(models, c.Model), first}
	}
	return slices.SortedStableFunc(slices.Values(chosen), func(a, b candidate) int { return slices.Compare(place(a), place(b)) })
}

// sentenceOf is a finding as its readers get it.
func sentenceOf(f audit.Finding, models []string) figure.Finding {
	f.Text = named(f.Text, f.Model, models)
	f.Undecided = f.Undecided || f.Open != "" && !f.Supported
	f.Caveat = f.Role == audit.Caveat || f.Headline == audit.Blocker || f.Headline == audit.Warning
	return f.Finding
}

func untoldSentence(untold, models []string) figure.Finding {
	var names []string
	var where sample.Facets
	for _, model := range untold {
		names = append(names, study.ShortestName(model, models))
		where = append(where, sample.Facet{Name: sample.Model, Value: model})
	}
	text := fmt.Sprintf("This summary leaves out %s: the findings have them all.", prose.List(names))
	return figure.Finding{Text: text, Where: where}
}

// Summary joins an audit's sentences and those that others add, to five at most.
// The audit keeps its first three whatever the others have to say.
func Summary(own, added []figure.Finding) []figure.Finding {
	all := slices.Concat(own[:min(len(own), max(fewestSentences, mostSentences-len(added)))], added)
	return all[:min(len(all), mostSentences)]
}
