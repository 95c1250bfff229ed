package meaning

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// choices are a model's answers to one multiple choice.
type choices struct {
	*question
	model   string
	answers []answer
	tally   sample.Tally
}

// answer is one sample's choice.
type answer struct {
	id    sample.ID
	index int
	// letter is the option's place as it was shown, and option its place in [item.options].
	letter, option int
}

// share is that of the answers whose option passes a test.
func (c *choices) share(passes func(option int) bool) float64 {
	return probe.Average(c.answers, func(a *answer) table.Number { return table.Num(probe.Indicator(passes(a.option))) }).Or(math.NaN())
}

// count adds the answers to a count of those whose option passes a test.
func (c *choices) count(count *probe.Count, passes func(option int) bool) {
	for _, a := range c.answers {
		count.Add(a.id, a.index, passes(a.option))
	}
}

func (c *choices) chose(option int) bool {
	return slices.ContainsFunc(c.answers, func(a answer) bool { return a.option == option })
}

var choicesTable = table.Info{
	Name: "choices", Title: "Answers to the multiple choice", Long: true, About: "Each option that a model chose.",
}

func choicesResult() analysis.Analysis[view] {
	return analysis.Result[view, choices]{
		Rows:   choiceRows,
		Tables: []analysis.TableOf[view, choices]{analysis.Expanded(choicesTable, choiceLines)},
	}.Analysis()
}

func choiceRows(v view, request figure.Request) ([]choices, error) {
	const bytesPerGroup = 250
	model := probe.ModelOf(request)
	return probe.PerModel(v.View, "meaning/choices", model, bytesPerGroup, func() (rows []choices, _ error) {
		for i, group := range v.Of(model) {
			row := choices{question: v.Questions[i], model: model}
			if row.order == nil {
				continue
			}
			samples, err := probe.Counted(v.Scope, group, &row.tally)
			if err != nil {
				return nil, err
			}
			for _, s := range samples {
				letter := s.Answer.Option - 1
				row.answers = append(row.answers, answer{s.ID, s.Index, letter, row.order[letter]})
			}
			rows = append(rows, row)
		}
		return rows, nil
	})
}

type choiceLine struct {
	Model    string       `col:"model"     about:"The model that was asked."`
	Item     string       `col:"item"      about:"The item's id, or its row's number."`
	Task     task         `col:"task"      about:"choice has two options and fine has four. With _blind, the metaphor was left out."`
	Language string       `col:"language"  about:"The item's language."`
	Index    int          `col:"index"     about:"The number of the sample, from 0."`
	Right    table.Number `col:"right,int" about:"1 if the answer is right and 0 if not. It is empty for a hidden label."`
	Letter   string       `col:"letter"    about:"The letter under which the chosen option was shown."`
	Chosen   string       `col:"chosen"    about:"The chosen option."`
	Metaphor string       `col:"metaphor"  about:"The metaphor."`
}

func choiceLines(_ view, c *choices) (lines []choiceLine, _ error) {
	for _, a := range c.answers {
		right := table.Num(probe.Indicator(isRight(a.option)))
		if c.item.Hidden {
			right = table.Undefined("the label is hidden")
		}
		lines = append(lines, choiceLine{
			Model: c.model, Item: c.item.ID, Task: c.name(), Language: c.item.Language, Index: a.index,
			Right: right, Letter: c.shown().Label(a.letter), Chosen: c.item.options()[a.option], Metaphor: c.item.Metaphor,
		})
	}
	return lines, nil
}
