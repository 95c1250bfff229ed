package meaning

import (
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// task is a thing that is asked about an item. A study's explain brings paraphrase with it.
type task string

const (
	explain    task = "explain"
	paraphrase task = "paraphrase"
	twoWay     task = "choice"
	fine       task = "fine"
)

const taskFacet, blindSuffix = "task", "_blind"

var studyTasks = []string{string(explain), string(twoWay), string(fine)}

type question struct {
	item *item
	task task
	// order lists the options of a multiple choice as they are shown, by their place in [item.options].
	order []int
	// blind leaves the metaphor out of a multiple choice.
	blind bool
}

func (it *item) questions(tasks []string, seed uint64) []*question {
	var all []*question
	if slices.Contains(tasks, string(explain)) && it.Partner != nil {
		all = append(all, &question{item: it, task: explain}, &question{item: it, task: paraphrase})
	}
	if slices.Contains(tasks, string(twoWay)) && it.Readings[1] != "" {
		all = append(all, &question{item: it, task: twoWay, order: deal(seed, it.Turns[0], 2)})
	}
	if slices.Contains(tasks, string(fine)) && it.Weaker[0] != "" {
		all = append(all, &question{item: it, task: fine, order: deal(seed, it.Turns[1], 4)})
	}
	return all
}

// blinded returns the scored multiple choices again, without their metaphors.
func blinded(questions []*question) (controls []*question) {
	for _, q := range questions {
		if q.order != nil && !q.item.Hidden {
			controls = append(controls, &question{q.item, q.task, q.order, true})
		}
	}
	return controls
}

// name is the question's task as facets and tables have it.
func (q *question) name() task {
	if q.blind {
		return q.task + blindSuffix
	}
	return q.task
}

// Subject implements [audit.Subject].
func (q *question) Subject() string { return q.item.Metaphor }

// deal shuffles the options so that, in each run of as many questions, the right one stands once in
// every place. A model that always picks one letter then scores chance, and not its luck.
func deal(seed uint64, turn, options int) []int {
	order := stats.RNG(seed, "options", strconv.Itoa(turn)).Perm(options)
	place := stats.RNG(seed, "places", strconv.Itoa(turn/options)).Perm(options)[turn%options]
	right := slices.Index(order, 0)
	order[place], order[right] = order[right], order[place]
	return order
}

// numberTurns counts within the whole file, so that a larger limit asks only about the new items.
func numberTurns(items []item) {
	next := map[string][2]int{}
	for i := range items {
		it := &items[i]
		it.Turns = next[it.Language]
		turns := it.Turns
		if it.Readings[1] != "" {
			turns[0]++
		}
		if it.Weaker[0] != "" {
			turns[1]++
		}
		next[it.Language] = turns
	}
}

func (it *item) where(model string, t task) sample.Facets {
	facets := sample.Where(sample.Model, model, taskFacet, string(t), sample.Language, it.Language, sample.Item, it.ID)
	return slices.DeleteFunc(facets, func(f sample.Facet) bool { return f.Value == "" })
}

func (q *question) shown() choice.Question {
	shown := choice.Question{Lettered: true}
	for _, option := range q.order {
		shown.Options = append(shown.Options, q.item.options()[option])
	}
	return shown
}

func (q *question) Facets(model string) sample.Facets { return q.item.where(model, q.name()) }

func (q *question) Prompt() string {
	switch q.task {
	case explain:
		return "Explain in one short sentence what this metaphor means. Write only that sentence.\n\nMetaphor: " + q.item.Metaphor
	case paraphrase:
		return "Say what this sentence means in plain, literal words, with no figure of speech. " +
			"Write only the new sentence.\n\nSentence: " + q.item.Metaphor
	}
	var prompt strings.Builder
	if q.blind {
		prompt.WriteString("One option says what a hidden sentence means. Guess which. Answer with its letter only.\n")
	} else {
		prompt.WriteString("Which option says best what the sentence means? Answer with its letter only.\n\n")
		prompt.WriteString("Sentence: " + q.item.Metaphor + "\n")
	}
	shown := q.shown()
	for i, option := range shown.Options {
		prompt.WriteString("\n" + shown.Label(i) + ". " + option)
	}
	return prompt.String()
}

// Advice starts a small model's reply, for it would otherwise spend its tokens repeating the question.
func (q *question) Advice() provider.Settings {
	const sentenceTokens = 48
	settings := provider.Settings{Temperature: new(0.0), MaxTokens: sentenceTokens, Until: provider.EndOfSentence}
	switch q.task {
	case explain:
		settings.Start = "It means that"
	case paraphrase:
		settings.Start = "In plain words, it says that"
	default:
		settings.Start, settings.MaxTokens, settings.Until = "Answer:", 1, ""
	}
	return settings
}

// Read takes only the whole lines of an explanation that was cut short.
func (q *question) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
	if q.order != nil {
		shown := q.shown()
		text := func(option int) string { return shown.Label(option) + ". " + shown.Options[option] }
		return probe.Chosen(reply, choice.Read(reply.Text, shown), text)
	}
	if reply.Finish == provider.CutShort {
		reply.Text = reply.Text[:strings.LastIndexByte(reply.Text, '\n')+1]
	}
	return []audit.Reading{readSentence(reply.Text, q.item.Metaphor)}
}

// Describe shows the pair, so that a reviewer can reject it.
func (q *question) Describe() []figure.Line {
	lines := []figure.Line{{Label: "Metaphor", Text: q.item.Metaphor}}
	if !q.item.Hidden {
		lines = append(lines, figure.Line{Label: "Intended reading", Text: q.item.Readings[0]})
	}
	if q.task == explain {
		lines = append(lines, figure.Line{Label: "Paired with", Text: q.item.Partner.String()})
	}
	return lines
}
