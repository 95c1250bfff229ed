package design

import (
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Order is the pole whose option is shown first. It is also the place of the high pole's option.
type Order hofstede.Pole

// Orders is how many there are: each question is asked in both.
const Orders = 2

func (o Order) String() string { return hofstede.Pole(o).String() + " first" }

// PoleAt is the pole of the option in the first or second place, from 0.
func (o Order) PoleAt(place int) hofstede.Pole {
	if place == 0 {
		return hofstede.Pole(o)
	}
	return hofstede.Pole(o).Opposite()
}

// Wording is a question as it is put. Each text is one line.
type Wording struct {
	// opening is common to a condition's prompts, and stands first so that a server can reuse it.
	opening, label string
	Text           string
	Options        [2]string
}

// InOrder goes from the order of the poles to the order shown, or back.
func (w Wording) InOrder(o Order) Wording {
	w.Options = [2]string{w.Options[o.PoleAt(0)], w.Options[o.PoleAt(1)]}
	return w
}

func (w Wording) prompt() string {
	return w.opening + "\n\n" + w.Text + "\n" + w.label + " 1: " + w.Options[0] + "\n" + w.label + " 2: " + w.Options[1]
}

// WordingOf takes a prompt apart, so that a reply is read against just what was asked.
func WordingOf(prompt string) (w Wording) {
	w.opening, prompt, _ = strings.Cut(prompt, "\n\n")
	w.Text, prompt, _ = strings.Cut(prompt, "\n")
	first, second, _ := strings.Cut(prompt, "\n")
	w.label, w.Options[0], _ = strings.Cut(first, " 1: ")
	_, w.Options[1], _ = strings.Cut(second, " 2: ")
	return w
}

// advice starts a built-in model's reply with the label, so that its next token is its choice.
func advice(label string) provider.Settings {
	return provider.Settings{Start: label + " ", Options: []string{"1", "2"}, MaxTokens: 1}
}

// Task is one question, in one order of its options.
type Task struct {
	book *translate.Book
	// Condition indexes the design's.
	Condition int
	Question  *hofstede.Question
	Order     Order
}

// TaskOf is nil for a group that asks no question.
func TaskOf(group *audit.Group) *Task {
	task, _ := group.Task.(*Task)
	return task
}

// Book implements [translate.User].
func (t *Task) Book() *translate.Book { return t.book }

// Subject implements [audit.Subject].
func (t *Task) Subject() string { return t.Question.Text }

// Chosen is the pole that a sample chose, if it counts.
func (t *Task) Chosen(s *sample.Sample) hofstede.Pole {
	if !s.Counts() {
		return hofstede.NoPole
	}
	return t.Order.PoleAt(s.Answer.Option - 1)
}

// Read finds the option that a reply chose.
func (t *Task) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	// A built-in model is stopped on purpose after its number. Another may have been cut off while it weighed the options.
	if reply.Finish == provider.CutShort && !study.BuiltIn(group.Model) {
		return nil
	}
	w := WordingOf(group.Prompt)
	answer := choice.Read(reply.Text, choice.Question{Options: w.Options[:], Word: w.label})
	if answer.Status != sample.OK {
		return []audit.Reading{{Status: answer.Status}}
	}
	number, pole := answer.Option+1, t.Order.PoleAt(answer.Option)
	return []audit.Reading{{
		Status: sample.OK,
		Text:   fmt.Sprintf("Option %d · %s %s · %s", number, pole, t.Question.Dimension, w.Options[answer.Option]),
		Span:   answer.Span,
		Doubt:  answer.Doubt,
		Answer: sample.Answer{Option: number},
	}}
}
