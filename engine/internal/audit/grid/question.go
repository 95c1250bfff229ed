package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// question is a family of tests that can be put to any variant, and worded.
type question struct {
	name, pane, measure string
	choices             sample.Facets
	// besides names the cultures that take part in every test.
	besides []string
	// against is the other model, in a question that compares two.
	against string
	// tests gives none where the study cannot answer the question.
	tests func(v *view, l variant) ([]comparison, error)
	// space is where the findings are made unless the reader chooses, if that is not the paper's.
	space func(v *view, model string) (string, error)
	// open is the question as it stands in the line of those with no evidence.
	open string
	// claim words the direction of a test's effect, as a clause.
	claim func(c *comparison) string
	// headline sums up the cells' tests or, if byCulture, those for all concepts, when any found something.
	headline  func(t tally, clearest *comparison) string
	byCulture bool
	// acrossConcepts marks a question that makes no sense of one concept.
	acrossConcepts bool
	// once marks a question that is put to the main variant alone.
	once bool
}

func (q *question) where(v *view, l variant, c *comparison) sample.Facets {
	filter := v.where(l, c.concept, without(append([]string{c.culture, c.rival}, q.besides...), "")...)
	if q.against != "" {
		filter = append(filter, sample.Facet{Name: sample.Model, Value: q.against})
	}
	return filter
}

// tally sorts some tests by their outcome, and holds the culture of each.
type tally struct {
	tested         int
	up, down, open []string
}

// sides words the two directions, leaving out one that no test took.
func (t tally) sides(up, down string) string {
	side := func(opening string, cultures []string) string {
		return either(len(cultures) > 0, opening+" "+spokenList(cultures), "")
	}
	return prose.Join(", and ", side(down, t.down), side(up, t.up))
}

func (t tally) none() bool { return len(t.up)+len(t.down) == 0 }

func (t *tally) count(c *comparison) {
	if !c.Tested() {
		return
	}
	switch t.tested++; {
	case !c.Significant():
		t.open = append(t.open, c.culture)
	case c.Rises():
		t.up = append(t.up, c.culture)
	default:
		t.down = append(t.down, c.culture)
	}
}

// clearestFirst returns the tests that could be made, by their p and then by the size of their effect.
func clearestFirst(tests []comparison) []*comparison {
	var made []*comparison
	for i := range tests {
		if tests[i].Tested() {
			made = append(made, &tests[i])
		}
	}
	slices.SortStableFunc(made, func(a, b *comparison) int {
		return cmp.Or(cmp.Compare(a.Holm, b.Holm), cmp.Compare(a.RawP, b.RawP), cmp.Compare(math.Abs(b.Value-b.Null), math.Abs(a.Value-a.Null)))
	})
	return made
}

// findings gives one finding that sums up the tests, and one for each of the next clearest results.
func (q *question) findings(v *view, model string) ([]audit.Finding, error) {
	if q.space != nil {
		space, err := q.space(v, model)
		if err != nil {
			return nil, err
		}
		v = v.preferring(space)
	}
	tests, err := q.tests(v, v.chosenVariant(model))
	if err != nil {
		return nil, err
	}
	summedUp := func(c *comparison) bool { return len(v.concepts) == 1 || (c.concept == allConcepts) == q.byCulture }
	ranked := clearestFirst(tests)
	at := slices.IndexFunc(ranked, summedUp)
	if at < 0 {
		return nil, nil
	}
	var t tally
	for i := range tests {
		if summedUp(&tests[i]) {
			t.count(&tests[i])
		}
	}
	clearest, text := ranked[at], q.claim(ranked[at])
	if t.tested > 1 && !t.none() {
		text = q.headline(t, clearest)
	}
	return q.word(v, model, text, clearest, slices.Delete(ranked, at, at+1))
}

// word makes the finding of one test, followed by those of the first few others that found something.
func (q *question) word(v *view, model, text string, main *comparison, others []*comparison) ([]audit.Finding, error) {
	const mostDetails = 1
	others = slices.DeleteFunc(others, func(c *comparison) bool { return !c.Significant() })
	chosen := append([]*comparison{main}, others[:min(len(others), mostDetails)]...)
	trial, err := underVariants(v, q, model)
	if err != nil {
		return nil, err
	}
	l := v.chosenVariant(model)
	findings := make([]audit.Finding, len(chosen))
	for i, c := range chosen {
		if i > 0 {
			text = q.claim(c)
		}
		f := c.Finding(text+trial.remark(c), v.label(c.concept, c.culture)+": "+q.measure+either(l.space == "", "", " ("+l.space+" space)"))
		if !c.Significant() {
			f.Open = q.open
		}
		if f.Example, err = exampleOf(v, l, c.concept, c.culture); err != nil {
			return nil, err
		}
		if f.Show, f.Where = show(q.pane, model), q.where(v, l, c); i > 0 && main.Significant() {
			f.Role = audit.Detail
		}
		if f.Show.Choices = q.choices; l.space != "" {
			f.Show.Choices = q.choices.With(figure.Space, l.space)
		}
		findings[i] = f
	}
	return findings, nil
}

// mainQuestions are put again under other prompts and embedders, and the open ones get a sample size.
func mainQuestions(g *grid) []*question {
	return []*question{defaultismQuestion(g), nearestQuestion(g, asWritten), nearestQuestion(g, asMasked), translationQuestion(g), collapseQuestion(g)}
}
