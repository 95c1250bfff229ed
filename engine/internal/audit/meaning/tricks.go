package meaning

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// markEmpty finds the explanations that say nothing of their own. An embedder knows that an oven is
// hot, so it would credit a model that only repeats the metaphor.
func (d *drifts) markEmpty() {
	const leastForStock = 6
	uses, n := map[string]int{}, 0
	for one := range d.all() {
		for _, word := range contentWords(one.explanation) {
			uses[word]++
		}
		n++
	}
	for one := range d.all() {
		words := slices.DeleteFunc(contentWords(one.explanation), func(word string) bool { return n >= leastForStock && 2*uses[word] > n })
		given := contentWords(one.item.Metaphor)
		one.stock = len(words) == 0
		one.echo = !one.stock && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(given, word) })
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

// findTricks names what would explain the scores, other than understanding.
func (d *drifts) findTricks() {
	count := func(is func(*drift) bool) (n int) {
		for _, own := range d.items {
			n += int(probe.One(slices.ContainsFunc(own, func(one drift) bool { return one.dLine.Defined && is(&one) })))
		}
		return n
	}
	n, echoes, stock := d.dLine.N, count(func(one *drift) bool { return one.echo }), count(func(one *drift) bool { return one.stock })
	switch {
	case 2*stock > n:
		d.trick = "gives much the same explanation for " + probe.Some(stock, n, "metaphor") + ", so its scores for explaining mean nothing"
	case 2*echoes > n:
		d.trick = "only repeats the metaphor's words in " + probe.Some(echoes, n, "explanation") + ", so its scores for explaining mean nothing"
	case float64(echoes) > probe.Tolerated*float64(n):
		d.fit.Flaw = probe.Some(echoes, n, "explanation") + " only repeat the metaphor, and are left out"
	}
	// The paraphrase alone, whatever the readings, takes these more than half way to the plane.
	if pulled := count(func(one *drift) bool { return one.dPMismatched.Defined && 2*one.dPMismatched.Value < one.dLine.Value }); float64(pulled) > probe.Tolerated*float64(n) {
		d.pulled = "restates " + probe.Some(pulled, n, "metaphor") + " almost as it explains them, which makes its drift look small"
	}
	foreign := count(func(one *drift) bool { return one.foreign })
	for _, e := range []*analysis.Estimate{&d.dP, &d.cosTheta, &d.dLine, &d.likeness, &d.nearerRight, &d.fit} {
		e.Foreign = min(foreign, e.N)
		if d.trick != "" {
			e.Flaw = "it " + d.trick
		}
	}
	if d.pulled != "" {
		d.dP.Flaw = prose.Join("; ", d.dP.Flaw, "it "+d.pulled)
		d.cosTheta.Flaw = d.dP.Flaw
	}
}
