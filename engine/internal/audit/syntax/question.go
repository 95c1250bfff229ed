package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

type condition int

const (
	original condition = iota
	random
	pos
	beginning
	middle
	end
	literal
	literalRandom
	conditionCount
)

const conditionFacet = "condition"

// conditions has each one's name in tables, its title in figures, and what was done to the sentence.
var conditions = [conditionCount]struct{ name, title, when string }{
	{"original", "As written", ""},
	{"random", "Shuffled", "the sentence is shuffled"},
	{"pos", "Bad grammar", "the word is given the wrong part of speech"},
	{"beginning", "Word first", "the word is moved to the beginning"},
	{"middle", "Word midway", "the word is moved to the middle"},
	{"end", "Word last", "the word is moved to the end"},
	{"literal", "Literal", ""},
	{"literal_random", "Literal, shuffled", "the sentence is shuffled"},
}

func (c condition) String() string { return conditions[c].name }

func (c condition) isControl() bool { return c >= literal }

// baseline is the unaltered condition that this one is compared with.
func (c condition) baseline() condition {
	if c.isControl() {
		return literal
	}
	return original
}

// isAltered reports whether the condition changes its baseline's sentence.
func (c condition) isAltered() bool { return c != c.baseline() }

func where(model string, c condition) sample.Facets {
	return sample.Where(sample.Model, model, conditionFacet, c.String())
}

// question is one item in one condition.
type question struct {
	item *item
	// place is the item's among the study's.
	place     int
	condition condition
	// alone leaves out the sentence, to learn what the model says to the word itself.
	alone bool
}

func questions(items []item, controls bool) (all []*question) {
	for i := range items {
		it := &items[i]
		for c := range conditionCount {
			if it.Sentences[c] == nil {
				continue
			}
			all = append(all, &question{it, i, c, false})
			if controls && !c.isAltered() && !it.hasSameWord() {
				all = append(all, &question{it, i, c, true})
			}
		}
	}
	return all
}

func (q *question) sentence() probe.Sentence {
	if q.alone {
		return probe.Sentence{Target: strings.ToLower(q.word())}
	}
	return *q.item.Sentences[q.condition]
}

func (q *question) conditionName() string {
	if q.alone {
		return q.condition.String() + "_alone"
	}
	return q.condition.String()
}

func (q *question) Facets(model string) sample.Facets {
	return sample.Where(sample.Model, model, conditionFacet, q.conditionName(), sample.Item, q.item.ID)
}

func (q *question) Prompt() string {
	return "Is the word between asterisks used metaphorically? Answer Yes or No.\n\n" + q.sentence().Starred()
}

var advice = provider.Settings{Temperature: new(0.0), MaxTokens: 1, Start: "Answer:"}

func (*question) Advice() provider.Settings { return advice }

// Read shows the answer with its sentence, so that a list of replies can be read by itself.
func (q *question) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
	return probe.Chosen(reply, choice.YesNo(reply.Text), func(option int) string {
		return [...]string{choice.Yes: "yes", choice.No: "no"}[option] + " · " + q.sentence().Starred()
	})
}

func (q *question) word() string { return q.item.Sentences[q.condition].Target }

func (q *question) wordLength() int { return utf8.RuneCountInString(q.word()) }

func (q *question) Describe() []figure.Line {
	lines := []figure.Line{q.sentence().Line("Sentence")}
	if base := q.condition.baseline(); q.condition != base {
		lines = append(lines, q.item.Sentences[base].Line("Unaltered"))
	}
	return lines
}
