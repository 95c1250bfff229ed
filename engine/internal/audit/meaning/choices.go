package meaning

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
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

var forms = []*form{
	{"choice", "two readings", twoWay, 0.5, func(option int) bool { return option == 0 }},
	{"fine", "fine-grained", fine, 0.25, func(option int) bool { return option == 0 }},
	{"polarity", "fine, polarity only", fine, 0.5, func(option int) bool { return option%2 == 0 }},
}

// answer is what a model chose for one question.
type answer struct {
	*question
	samples []*sample.Sample
	tally   sample.Tally
}

// accuracy is one model's in one form and language.
type accuracy struct {
	*form
	model, language string
	figure.Datum
	p, pHolm table.Number
	// sameLetter is the share of the answers that went to the commonest letter.
	sameLetter       table.Number
	hidden, unscored int
}

type choices struct {
	model      string
	answers    []answer
	accuracies []accuracy
}

func (p *interpreter) choices(ctx context.Context, data audit.Data) ([]*choices, error) {
	const bytesPerGroup = 400
	return probe.PerModel(ctx, &p.Fixed, data, "meaning/choices", bytesPerGroup, func(model string) (*choices, error) {
		c := &choices{model: model}
		for _, group := range p.Of(model) {
			if a := (answer{question: &p.questions[group.Slot]}); a.order != nil {
				var err error
				if a.samples, err = probe.Counted(ctx, data, group, &a.tally); err != nil {
					return nil, err
				}
				c.answers = append(c.answers, a)
			}
		}
		var ps []table.Number
		for _, f := range forms {
			for _, language := range p.languages {
				if a, asked := c.score(f, language); asked {
					c.accuracies, ps = append(c.accuracies, a), append(ps, a.p)
				}
			}
		}
		for i, adjusted := range probe.Holm(ps) {
			a := &c.accuracies[i]
			a.pHolm, a.Sign = adjusted, probe.Sign(table.Num(a.Value.Value-a.chance), adjusted)
		}
		return c, nil
	})
}

func (c *choices) score(f *form, language string) (_ accuracy, asked bool) {
	a := accuracy{form: f, model: c.model, language: language}
	var tally sample.Tally
	var shares []float64
	var letters [4]float64
	for _, one := range c.answers {
		if one.task != f.task || one.item.Language != language {
			continue
		}
		tally.Add(one.tally)
		right := 0.0
		for _, s := range one.samples {
			letters[place(s)]++
			right += probe.One(f.right(one.order[place(s)]))
		}
		if one.item.Hidden {
			a.hidden++
		} else if len(one.samples) > 0 {
			shares = append(shares, right/float64(len(one.samples)))
		}
	}
	a.sameLetter, a.unscored = table.NumOr(slices.Max(letters[:])/floats.Sum(letters[:]), probe.NoItems), tally.LeftOut()
	details := []string{"chance " + table.Num(f.chance).String()}
	if a.hidden > 0 {
		details = append(details, plain.Count(a.hidden, "hidden label"))
	}
	a.Datum = probe.Placed(probe.Share(shares), (&item{Language: language}).where(c.model, f.task), tally, details...)
	if a.p = table.Undefined(probe.NoItems); len(shares) > 0 {
		a.p = table.Num(stats.BinomialP(int(math.Round(floats.Sum(shares))), len(shares), f.chance))
	} else if a.hidden > 0 {
		a.Value = table.Undefined("the labels are hidden")
	}
	const habit, leastItems = 0.85, 10
	if a.N >= leastItems && a.sameLetter.Value > habit {
		a.p = table.Undefined("it answers by position") // its accuracy is the luck of the shuffle
		a.Warning = fmt.Sprintf("it answers %c to %s of the questions", 'A'+floats.MaxIdx(letters[:]), probe.Percent(a.sameLetter))
	}
	return a, tally.Planned > 0
}

// leading is each form's accuracy in the first language that it was asked in.
func (c *choices) leading() []accuracy {
	return slices.CompactFunc(slices.Clone(c.accuracies), func(a, b accuracy) bool { return a.form == b.form })
}

func (a *accuracy) guess() figure.Datum {
	return figure.Datum{Value: table.Num(a.chance), Detail: "what guessing gets", Where: a.Where.Only(taskFacet, sample.Language)}
}
