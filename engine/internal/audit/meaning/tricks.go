package meaning

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// markEmpty finds the explanations that say nothing of their own. An embedder knows that an oven is
// hot, so it would credit a model that only repeats the metaphor.
func (a *alignment) markEmpty() {
	const leastForStock = 6
	uses, n := map[string]int{}, 0
	for d := range a.all() {
		for _, word := range contentWords(d.explanation) {
			uses[word]++
		}
		n++
	}
	isStock := func(word string) bool { return n >= leastForStock && 2*uses[word] > n }
	for d := range a.all() {
		words := slices.DeleteFunc(contentWords(d.explanation), isStock)
		given := contentWords(d.item.Metaphor)
		isNew := func(word string) bool { return !slices.Contains(given, word) }
		d.stock = len(words) == 0
		d.echo = !d.stock && !slices.ContainsFunc(words, isNew)
	}
}

// contentWords lists a text's different words in the singular, without those of grammar.
func contentWords(text string) (words []string) {
	for _, word := range wordsOf(text) {
		if word, _, _ = strings.Cut(word, "'"); word != "" && !english.IsFunction(word) {
			words = append(words, cmp.Or(english.Lookup(word).Lemma, word))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// count counts the items with a measured explanation that passes a test, and those explanations.
func (a *alignment) count(passes func(*drift) bool) (items float64, explanations probe.Count) {
	for _, own := range a.items {
		before := len(explanations.IDs)
		for i := range own {
			if d := &own[i]; d.dLine.Defined {
				explanations.Add(d.id, d.index, passes(d))
			}
		}
		if len(explanations.IDs) > before {
			items++
		}
	}
	return items, explanations
}

// findTricks names what would explain the scores, other than understanding.
func (a *alignment) findTricks() {
	const worthless = ", so its scores for explaining mean nothing"
	n := float64(a.dLine.N)
	stockItems, stock := a.count(func(d *drift) bool { return d.stock })
	echoItems, echoes := a.count(func(d *drift) bool { return d.echo })
	switch {
	case stockItems > n/2:
		a.trick = probe.Trick{Text: "gives much the same explanation for " + stock.Text("metaphor") + worthless, Count: stock}
	case echoItems > n/2:
		a.trick = probe.Trick{Text: "only repeats the metaphor's words in " + echoes.Text("explanation") + worthless, Count: echoes}
	case echoItems > probe.Tolerated*n:
		a.Flaw = echoes.Text("explanation") + " only repeat the metaphor, and are left out"
	}
	foreign, _ := a.count(func(d *drift) bool { return d.foreign })
	for _, e := range append(a.measures(), &a.Estimate) {
		e.Foreign = min(int(foreign), e.N)
		e.Flaw = cmp.Or(a.trick.Flaw(), e.Flaw)
	}
	// The paraphrase alone, whatever the readings, takes these more than half way to the plane.
	restatedItems, restated := a.count(func(d *drift) bool { return d.dPMismatched.Defined && d.dPMismatched.Value < d.dLine.Value/2 })
	if restatedItems > probe.Tolerated*n {
		text := "restates " + restated.Text("metaphor") + " almost as it explains them, which makes its drift look small"
		a.restating = probe.Trick{Text: text, Count: restated}
		a.dP.Flaw = prose.Join("; ", a.dP.Flaw, a.restating.Flaw())
		a.cosTheta.Flaw = a.dP.Flaw
	}
}
