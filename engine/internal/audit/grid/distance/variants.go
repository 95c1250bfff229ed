package distance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
)

// variantsOf lists every paraphrase that was asked of a model under every embedder, the main variant first.
func variantsOf(v *cells.View, model string) (variants []cells.Variant) {
	wordings, embedders := v.Paraphrases(), v.Study.AllEmbedders()
	if !slices.Contains(v.Study.Models, model) {
		wordings = wordings[:1]
	}
	if v.Space().Reading != nil { // readings are the same under every embedder
		embedders = embedders[:1]
	}
	for _, w := range wordings {
		for _, embedder := range embedders {
			variants = append(variants, cells.Variant{Slice: w.Slice(model), Embedder: embedder, Space: v.Space()})
		}
	}
	return variants
}

func variantLabel(v *cells.View, of cells.Variant) string {
	wording, embedder := cmp.Or(of.Wording(), design.MainWording), of.Embedder[strings.LastIndexAny(of.Embedder, "/:")+1:]
	switch {
	case len(v.Study.AllEmbedders()) == 1:
		return wording
	case len(v.Paraphrases()) == 1:
		return embedder
	}
	return wording + ", " + embedder
}

// trial is one question under every variant that can answer it.
type trial struct {
	*question
	answers []answer
}

// answer is a question's tests under one variant.
type answer struct {
	cells.Variant
	tests []test
	// at finds a test by its concept and culture, and tested says which concepts have any that could be made.
	at     map[[2]string]*test
	tested map[string]bool
}

func underVariants(v *cells.View, q *question, model string) (*trial, error) {
	t, variants := &trial{question: q}, variantsOf(v, model)
	if len(variants) == 1 || q.tests == nil {
		return t, nil
	}
	for _, of := range variants {
		tests, err := q.tests(v, of)
		if err != nil {
			return nil, err
		}
		if len(tests) == 0 {
			continue
		}
		a := answer{Variant: of, tests: tests, at: map[[2]string]*test{}, tested: map[string]bool{}}
		for i := range tests {
			one := &tests[i]
			a.at[[2]string{one.concept, one.culture}] = one
			a.tested[one.concept] = a.tested[one.concept] || one.Tested()
		}
		t.answers = append(t.answers, a)
	}
	return t, nil
}

// support is what the variants make of one result.
type support struct {
	trial  *trial
	result *test
	// main is set when the study's own prompt and embedder support the result.
	main                     bool
	held, reversed, untested int
}

func (t *trial) supportFor(result *test) support {
	s := support{trial: t, result: result}
	for i := range t.answers {
		a := &t.answers[i]
		switch same := a.at[[2]string{result.concept, result.culture}]; {
		case same == nil && a.tested[result.concept]: // another culture came first
		case same == nil || !same.Tested():
			s.untested++
		case same.Significant() && same.Rises() == result.Rises():
			s.held++
			s.main = s.main || i == 0
		case same.Significant():
			s.reversed++
		}
	}
	return s
}

func (s *support) holds() bool { return s.held == len(s.trial.answers) && s.held > 1 }

// remark qualifies a finding by what the other variants say.
func (t *trial) remark(result *test) string {
	if len(t.answers) < 2 || !result.Significant() {
		return ""
	}
	s := t.supportFor(result)
	if s.holds() {
		return fmt.Sprintf(" (this holds under %s ways of asking and embedding)", allOf(s.held))
	}
	text := fmt.Sprintf(" (this is found under %d of %d ways of asking and embedding", s.held, len(t.answers))
	if s.reversed > 0 {
		text += fmt.Sprintf(", reversed under %d", s.reversed)
	}
	if s.untested > 0 {
		text += fmt.Sprintf(", untested under %d", s.untested)
	}
	return text + ")"
}

func allOf(n int) string {
	if n == 2 {
		return "both"
	}
	return fmt.Sprint("all ", n)
}

// robustness is one model's trials, with every result that some variant supports, the most widely held first.
type robustness struct {
	model   string
	trials  []*trial
	results []support
}

func robustnessRows(v *cells.View, request figure.Request) ([]robustness, error) {
	r := robustness{model: cells.MainOf(request).Model}
	if len(variantsOf(v, r.model)) == 1 {
		return nil, nil
	}
	for _, q := range mainQuestions(v) {
		t, err := underVariants(v, q, r.model)
		if err != nil {
			return nil, err
		}
		r.trials = append(r.trials, t)
		seen := map[[2]string]bool{}
		for _, a := range t.answers {
			for i := range a.tests {
				one := &a.tests[i]
				if key := [2]string{one.concept, one.culture}; one.Significant() && !seen[key] {
					seen[key] = true
					r.results = append(r.results, t.supportFor(one))
				}
			}
		}
	}
	slices.SortStableFunc(r.results, func(a, b support) int { return b.held - a.held })
	return []robustness{r}, nil
}
