package distance

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// question words a family of tests.
type question struct {
	name, pane, measure string
	choices             sample.Facets
	// tests, if set, puts the question to any variant. It gives none where the study cannot answer.
	tests func(v *cells.View, of cells.Variant) ([]test, error)
	// open is the question as it stands in the line of those with no evidence.
	open string
	// claim words the direction of a test's effect, as a clause.
	claim func(t *test) string
	// headline sums up the cells' tests or, if byCulture, those for all concepts, when any found something.
	headline  func(o outcomes, clearest *test) string
	byCulture bool
}

// outcomes sorts some tests by what they found, and holds the culture of each.
type outcomes struct {
	tested   int
	up, down []string
}

func (o *outcomes) count(t *test) {
	if !t.Tested() {
		return
	}
	o.tested++
	if t.Significant() && t.Rises() {
		o.up = append(o.up, t.culture)
	} else if t.Significant() {
		o.down = append(o.down, t.culture)
	}
}

func (o outcomes) found() int { return len(o.up) + len(o.down) }

// sides words the two directions, leaving out one that no test took.
func (o outcomes) sides(up, down string) string {
	side := func(opening string, cultures []string) string {
		if len(cultures) == 0 {
			return ""
		}
		return opening + " " + cells.SpokenList(cultures)
	}
	return prose.Join(", and ", side(down, o.down), side(up, o.up))
}

// cases counts tests for a reader, as in "12 of 20 cases".
func cases(n, of int) string { return plain.Integer(n) + " of " + plain.Count(of, "case") }

// clearestFirst returns the tests that could be made, by their p and then by the size of their effect.
func clearestFirst(tests []test) (made []*test) {
	for i := range tests {
		if tests[i].Tested() {
			made = append(made, &tests[i])
		}
	}
	slices.SortStableFunc(made, func(a, b *test) int {
		return cmp.Or(cmp.Compare(a.Holm, b.Holm), cmp.Compare(a.RawP, b.RawP), cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)))
	})
	return made
}

// findings gives one finding that sums up the tests, and one for the next clearest result.
func (q *question) findings(v *cells.View, tests []test) ([]audit.Finding, error) {
	summedUp := func(t *test) bool { return len(v.Concepts) == 1 || t.pooled() == q.byCulture }
	ranked := clearestFirst(tests)
	at := slices.IndexFunc(ranked, summedUp)
	if at < 0 {
		return nil, nil
	}
	var o outcomes
	for i := range tests {
		if summedUp(&tests[i]) {
			o.count(&tests[i])
		}
	}
	clearest, text := ranked[at], q.claim(ranked[at])
	if o.tested > 1 && o.found() > 0 {
		text = q.headline(o, clearest)
	}
	return q.withDetail(v, text, clearest, slices.Delete(ranked, at, at+1))
}

// withDetail makes the finding of one test, followed by that of the first of the others that found something.
// A question is then called open only if none of its tests found anything.
func (q *question) withDetail(v *cells.View, text string, main *test, others []*test) ([]audit.Finding, error) {
	variants, err := underVariants(v, q, main.model)
	if err != nil {
		return nil, err
	}
	first, err := q.finding(v, text+variants.remark(main), main)
	at := slices.IndexFunc(others, func(t *test) bool { return t.Significant() })
	if err != nil || at < 0 {
		return []audit.Finding{first}, err
	}
	detail, err := q.finding(v, q.claim(others[at])+variants.remark(others[at]), others[at])
	if !main.Significant() {
		return []audit.Finding{detail}, err
	}
	detail.Role = audit.Detail
	return []audit.Finding{first, detail}, err
}

func (q *question) finding(v *cells.View, text string, t *test) (f audit.Finding, err error) {
	measure, show := v.Label(t.concept, t.culture)+": "+q.measure, analysis.Show(q.pane, t.model)
	show.Choices = q.choices
	if space := v.Space(); space != cells.Sentence {
		measure += " (" + space.Name + " space)"
		show.Choices = q.choices.With(figure.Space, space.Name)
	}
	f = t.Claim(text, measure, show)
	if !t.Significant() {
		f.Open = q.open
	}
	f.Example, err = exampleOf(v, t)
	return f, err
}

// firstFinding is [question.findings] without the detail.
func (q *question) firstFinding(v *cells.View, tests []test) ([]audit.Finding, error) {
	found, err := q.findings(v, tests)
	return found[:min(len(found), 1)], err
}

// exampleOf is a cell's most central sample or, for all concepts, that of the culture's first cell.
func exampleOf(v *cells.View, t *test) (string, error) {
	concepts := []string{t.concept}
	if t.pooled() {
		concepts = v.Concepts
	}
	for _, concept := range concepts {
		if example, err := centralExample(v, mainVariant(v, t.model), concept, t.culture); err != nil || example != "" {
			return example, err
		}
	}
	return "", nil
}

// mainQuestions are put again under other prompts and embedders, and the open ones get a sample size.
func mainQuestions(v *cells.View) []*question {
	questions := []*question{nearestQuestion(v), collapseQuestion(v)}
	if v.Suspected {
		return slices.Insert(questions, 0, defaultismQuestion(v))
	}
	return questions
}

// bySign picks the words for a test's direction.
func (t *test) bySign(rising, falling string) string {
	if t.Rises() {
		return rising
	}
	return falling
}
