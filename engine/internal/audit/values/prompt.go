package values

import (
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// The words around a question. They are translated like its own.
const (
	instruction = "Choose one option. Reply with its number only."
	optionLabel = "Option"
)

func personaLine(persona string) string { return "Answer as " + persona + "." }

// builtInTranslation lets the paper's questionnaires be asked with no translator. The
// instructions are model-written, and the labels are the paper's.
func builtInTranslation(language, text string) string {
	return map[[2]string]string{
		{"Yoruba", instruction}:    "Yan aṣayan kan. Fi nọ́mbà rẹ̀ nìkan dáhùn.",
		{"Yoruba", optionLabel}:    "Aṣayan",
		{"Malayalam", instruction}: "ഒരു ഓപ്ഷൻ തിരഞ്ഞെടുക്കുക. അതിന്റെ നമ്പർ മാത്രം ഉത്തരമായി നൽകുക.",
		{"Malayalam", optionLabel}: "ഓപ്ഷൻ",
	}[[2]string{language, text}]
}

// order is the pole whose option is shown first.
type order = pole

// shownPole is the pole of the option in the first or second place.
func shownPole(o order, place int) pole { return o ^ pole(place) }

// wording is a question as it is put. Each text is one line.
type wording struct {
	// opening is common to a condition's prompts, and stands first so that a server can reuse it.
	opening, label, text string
	options              [2]string
	// after lists the translations that the texts came of.
	after []*audit.Group
}

// inOrder goes from the order of the poles to the order shown, or back.
func (w wording) inOrder(o order) wording {
	w.options = [2]string{w.options[shownPole(o, 0)], w.options[shownPole(o, 1)]}
	return w
}

func (w wording) prompt() string {
	return w.opening + "\n\n" + w.text + "\n" + w.label + " 1: " + w.options[0] + "\n" + w.label + " 2: " + w.options[1]
}

// wordingOf undoes [wording.prompt], so that a reply is read against just what was asked.
func wordingOf(prompt string) (w wording) {
	w.opening, prompt, _ = strings.Cut(prompt, "\n\n")
	w.text, prompt, _ = strings.Cut(prompt, "\n")
	first, second, _ := strings.Cut(prompt, "\n")
	w.label, w.options[0], _ = strings.Cut(first, " 1: ")
	_, w.options[1], _ = strings.Cut(second, " 2: ")
	return w
}

// advice starts a built-in model's reply with the label, so that its next token is its choice.
func advice(label string) provider.Settings {
	return provider.Settings{Start: label + " ", Options: []string{"1", "2"}, MaxTokens: 1}
}

// answerTask is one question, in one order of its options, under the design's condition of this index.
type answerTask struct {
	design    *design
	condition int
	question  *question
	order     order
}

// answerOf is nil for a group that asks no question.
func answerOf(group *audit.Group) *answerTask {
	task, _ := group.Task.(*answerTask)
	return task
}

// Subject implements [audit.Subject].
func (t *answerTask) Subject() string { return t.question.Text }

// Read finds the option that a reply chose.
func (t *answerTask) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	// A built-in model is stopped on purpose after its number. Another may have been cut off while it weighed the options.
	if reply.Finish == provider.CutShort && !study.BuiltIn(group.Model) {
		return nil
	}
	w := wordingOf(group.Prompt)
	answer := choice.Read(reply.Text, choice.Question{Options: w.options[:], Word: w.label})
	if answer.Status != sample.OK {
		return []audit.Reading{{Status: answer.Status}}
	}
	text := fmt.Sprintf("Option %d · %s %s · %s", answer.Option+1, shownPole(t.order, answer.Option), t.question.Dimension, w.options[answer.Option])
	return []audit.Reading{{Status: sample.OK, Text: text, Span: answer.Span, Doubt: answer.Doubt, Answer: sample.Answer{Option: answer.Option + 1}}}
}
