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

// A reading is written "Option 2 · low PDI · the option's text".
const (
	readFirst  = "Option 1 · "
	readSecond = "Option 2 · "
)

// placeRead returns the place of the option that a reading names, from 0.
func placeRead(text string) (place int, ok bool) {
	if strings.HasPrefix(text, readSecond) {
		return 1, true
	}
	return 0, strings.HasPrefix(text, readFirst)
}

// read finds the option that an answer chose, or the text of a translation.
func (v *values) read(group *audit.Group, reply provider.Reply) audit.Reading {
	if group.Aside {
		return readTranslation(group, reply.Text)
	}
	w := wordingOf(group.Prompt)
	answer := choice.Answer{Status: sample.OK}
	// A reviewer may change the number of a reading and leave the rest as it stands.
	if place, edited := placeRead(reply.Text); edited {
		answer.Option = place
	} else {
		answer = choice.Read(reply.Text, choice.Question{Options: w.options[:], Word: w.label})
	}
	if answer.Status != sample.OK {
		return audit.Reading{Status: answer.Status}
	}
	_, q, o := v.unpack(group.Slot)
	text := fmt.Sprintf("%s%s %s · %s", [...]string{readFirst, readSecond}[answer.Option], shownPole(o, answer.Option), q.Dimension, w.options[answer.Option])
	return audit.Reading{Status: sample.OK, Text: text, Span: answer.Span}
}

// readCutShort reads a built-in model's answer, which is stopped on purpose after its number.
// Another model's may have been cut off while it was still weighing the options.
func (v *values) readCutShort(group *audit.Group, reply provider.Reply) (audit.Reading, bool) {
	if group.Aside || !study.BuiltIn(group.Model) {
		return audit.Reading{}, false
	}
	return v.read(group, reply), true
}

// Read implements [audit.Task].
func (v *values) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	if reply.Finish != provider.CutShort {
		return []audit.Reading{v.read(group, reply)}
	}
	if reading, ok := v.readCutShort(group, reply); ok {
		return []audit.Reading{reading}
	}
	return nil
}
