package meaning

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// form is a way to score a multiple choice.
type form struct {
	name, title string
	task        task
	chance      float64
	// right judges an option by its place in [item.options].
	right func(option int) bool
}

var (
	polarity = &form{"polarity", "four, any strength", fine, 0.5, func(option int) bool { return option%2 == 0 }}
	forms    = []*form{
		{"choice", "two readings", twoWay, 0.5, func(option int) bool { return option == 0 }},
		{"fine", "four readings", fine, 0.25, func(option int) bool { return option == 0 }},
		polarity,
	}
)

// answer is what a model chose for one question.
type answer struct {
	*question
	samples []*sample.Sample
	// chosen has each sample's option, by its place in [item.options].
	chosen []int
	tally  sample.Tally
}

// accuracy is one model's in one form and language.
type accuracy struct {
	*form
	analysis.Estimate
	language string
	where    sample.Facets
	// sameLetter is the share of the answers that went to the commonest letter.
	sameLetter table.Number
	hidden     int
	// floor is the most that the options alone can score, and blind what the model scored from them.
	floor float64
	blind table.Number
	// trick names a habit that explains the answers.
	trick string
}

type choices struct {
	model      string
	answers    []answer
	accuracies []accuracy
}

func (d *design) scoreChoices(scope audit.Scope) ([]*choices, error) {
	const bytesPerGroup = 400
	return probe.PerModel(scope, &d.Plan, "meaning/choices", bytesPerGroup, func(model string) (_ *choices, err error) {
		c := &choices{model: model}
		for i, group := range d.Of(model) {
			if a := (answer{question: d.Questions[i]}); a.order != nil {
				if a.samples, err = probe.Counted(scope, group, &a.tally); err != nil {
					return nil, err
				}
				for _, s := range a.samples {
					a.chosen = append(a.chosen, a.order[s.Answer.Option-1])
				}
				c.answers = append(c.answers, a)
			}
		}
		for _, f := range forms {
			for _, language := range d.languages {
				if a := c.score(f, language); a.Planned > 0 {
					c.accuracies = append(c.accuracies, a)
				}
			}
		}
		analysis.Correct(len(c.accuracies), func(i int) *analysis.Estimate { return &c.accuracies[i].Estimate })
		for i := range c.accuracies {
			if a := &c.accuracies[i]; a.Significant() && a.Rises() {
				a.trick = "" // it does more than the habit could
			} else if a.trick != "" {
				a.Flaw = "it " + a.trick
			}
		}
		return c, nil
	})
}

func (c *choices) score(f *form, language string) accuracy {
	a := accuracy{form: f, language: language, where: (&item{Language: language}).where(c.model, f.task), floor: f.chance}
	var tally sample.Tally
	var scored []answer
	var shares []float64
	var letters [4]float64
	blind, toCome := map[*item][]int{}, 0
	for _, one := range c.answers {
		switch {
		case one.task != f.task || one.item.Language != language:
			continue
		case one.blind:
			blind[one.item], toCome = one.chosen, toCome+analysis.Counted(one.tally, 0).ToCome()
			continue
		case one.item.Hidden:
			a.hidden++
		case len(one.chosen) > 0:
			scored, shares = append(scored, one), append(shares, share(one.chosen, f.right))
		}
		tally.Add(one.tally)
		for _, s := range one.samples {
			letters[s.Answer.Option-1]++
		}
	}
	tally.Planned += toCome
	a.Estimate, a.sameLetter = analysis.Share(shares, tally), table.NumOr(slices.Max(letters[:])/floats.Sum(letters[:]), analysis.NoItems)
	switch n := float64(a.N); {
	case probe.Habitual(a.sameLetter.Value*n, n):
		a.Why = "it answers by position" // its accuracy is the luck of the shuffle
		a.trick = fmt.Sprintf("answers %c to %s of the choices among %s, whatever they say, so its score means nothing", 'A'+floats.MaxIdx(letters[:]), analysis.Percent(a.sameLetter.Value), f.title)
	case a.N > 0:
		a.test(scored, blind)
	case a.hidden > 0:
		a.Why = "the labels are hidden"
	}
	return a
}

func (a *accuracy) shown() figure.Datum {
	details := []string{"chance " + table.Num(a.chance).String(), "options alone " + table.Num(a.floor).String()}
	if a.hidden > 0 {
		details = append(details, plain.Count(a.hidden, "hidden label"))
	}
	return a.Shown(a.where, details...)
}
