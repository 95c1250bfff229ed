package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// variants lists every paraphrase that was asked of a model under every embedder, the main variant first.
// Given no model, it lists all of them.
func (g *grid) variants(model string) []variant {
	var variants []variant
	for i, w := range g.paraphrases() {
		if i > 0 && model != "" && !slices.Contains(g.study.Models, model) {
			break
		}
		for _, embedder := range g.study.AllEmbedders() {
			variants = append(variants, variant{model: model, wording: w.Name, embedder: embedder})
		}
	}
	return variants
}

func variantLabel(g *grid, l variant) string {
	wording, embedder := cmp.Or(l.wording, mainWording), l.embedder[strings.LastIndexAny(l.embedder, "/:")+1:]
	switch {
	case len(g.study.AllEmbedders()) == 1:
		return wording
	case len(g.paraphrases()) == 1:
		return embedder
	}
	return wording + ", " + embedder
}

// trial is one question under every variant that can answer it.
type trial struct {
	*question
	variants []variant
	tests    [][]comparison
	// at finds a test by its concept and culture, and asked says which concepts have any.
	at    []map[[2]string]*comparison
	asked []map[string]bool
}

func underVariants(v *view, q *question, model string) (*trial, error) {
	t, variants := &trial{question: q}, v.variants(model)
	if len(variants) == 1 || q.once {
		return t, nil
	}
	for _, l := range variants {
		if l.space = v.chosenVariant(model).space; keyOf(l.space) != nil && l.embedder != v.study.Embedder {
			continue // images are the same under every embedder
		}
		tests, err := q.tests(v, l)
		if err != nil {
			return nil, err
		}
		if len(tests) == 0 {
			continue
		}
		at, asked := make(map[[2]string]*comparison, len(tests)), map[string]bool{}
		for i := range tests {
			c := &tests[i]
			at[[2]string{c.concept, c.culture}], asked[c.concept] = c, asked[c.concept] || c.Tested()
		}
		t.variants, t.tests, t.at, t.asked = append(t.variants, l), append(t.tests, tests), append(t.at, at), append(t.asked, asked)
	}
	return t, nil
}

// outcome is what the variants make of one result.
type outcome struct {
	trial  *trial
	result *comparison
	// main is set when the study's own prompt and embedder support the result.
	main                     bool
	held, reversed, untested int
}

func (t *trial) outcomeOf(result *comparison) outcome {
	f := outcome{trial: t, result: result}
	for i := range t.variants {
		switch c := t.at[i][[2]string{result.concept, result.culture}]; {
		case c == nil && t.asked[i][result.concept], c != nil && c.Moot: // another culture came first, or no distance was left
		case c == nil || !c.Tested():
			f.untested++
		case c.Significant() && c.Rises() == result.Rises():
			f.held, f.main = f.held+1, f.main || i == 0
		case c.Significant():
			f.reversed++
		}
	}
	return f
}

func (f *outcome) holds() bool { return f.held == len(f.trial.variants) && f.held > 1 }

// remark qualifies a finding by what the other variants say.
func (t *trial) remark(c *comparison) string {
	if len(t.variants) < 2 || !c.Significant() {
		return ""
	}
	f := t.outcomeOf(c)
	if f.holds() {
		return fmt.Sprintf(" (this holds under %s ways of asking and embedding)", allOf(f.held))
	}
	text := fmt.Sprintf(" (this is found under %d of %d ways of asking and embedding", f.held, len(t.variants))
	if f.reversed > 0 {
		text += fmt.Sprintf(", reversed under %d", f.reversed)
	}
	if f.untested > 0 {
		text += fmt.Sprintf(", untested under %d", f.untested)
	}
	return text + ")"
}

// allOutcomes returns the model's trials and every result that some variant supports, the most widely held first.
func allOutcomes(v *view, model string) (trials []*trial, fates []outcome, _ error) {
	for _, q := range mainQuestions(v.grid) {
		t, err := underVariants(v, q, model)
		if err != nil {
			return nil, nil, err
		}
		trials = append(trials, t)
		seen := map[[2]string]bool{}
		for _, tests := range t.tests {
			for i := range tests {
				if c, key := &tests[i], [2]string{tests[i].concept, tests[i].culture}; c.Significant() && !seen[key] {
					fates, seen[key] = append(fates, t.outcomeOf(c)), true
				}
			}
		}
	}
	slices.SortStableFunc(fates, func(a, b outcome) int { return cmp.Compare(b.held, a.held) })
	return trials, fates, nil
}
