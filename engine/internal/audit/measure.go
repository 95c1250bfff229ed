package audit

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
)

// Measure is one main number of one model, with what it takes to compare it with another study's.
type Measure struct {
	// Culture is the culture or language that it is of, if any, and Under words that, as in "in Yoruba".
	Model, Culture, Under string
	// Name is its name in a table, and Label in a figure. Reading says what a high or low value means.
	Name, Label, Reading string
	figure.Datum
	// Share is set for a value that reads best as a percentage.
	Share bool
	// Baselines are what the value should be judged against, such as chance.
	Baselines []Baseline
	// Starter is set for a number from the starter items, and Minor for one that only a diff shows.
	Starter, Minor bool

	// Better is 1 if more is better, −1 if less is, and 0 if neither.
	Better float64
	// Moves words a change after "it", with a place for "more" or "less", as in "drifts %s from people's readings".
	Moves string
	// Embedder names the vectors that it rests on, if any.
	Embedder string
	// Items are what two studies are paired on. Of gives the value from each stratum's mean; without it there is one stratum.
	Items []Item
	Of    func(means []float64) float64
	// Cells stands in place of Items for a grid, whose cultures are compared on all their images.
	Cells *Cells
}

// Baseline is a value to judge a measure against.
type Baseline struct {
	Name  string
	Value table.Number
}

// MostStrata bounds an [Item]'s Stratum. A measure's Of gets so many means, with NaN for a stratum that has no item.
const MostStrata = 8

// Item is a question and its score, which is undefined if no answer could be scored.
type Item struct {
	// Text is the same in any study that asks the same thing.
	Text    string
	Stratum int
	Score   table.Number
}

// Cells are one culture of a grid, before or after something changed.
type Cells struct {
	Selection
	// Default has no strata for Default itself, and in a study without it.
	Default Selection
	// Emblems names the culture's emblems, and Readings what is compared besides images.
	Emblems, Readings []string
	// Proposed holds, by concept, the sorted names of the lessons that a judge proposed. Lessons from two lists cannot be compared.
	Proposed map[string][]string
	// People are the collections of that culture that are large enough to compare with.
	People []People
}

// People are a collection of people's texts, with a stratum for each concept.
type People struct {
	Name string
	Selection
	// Conceptless is set for texts that have no concept. Their one stratum is set against all of a model's together.
	Conceptless bool
}
