package design

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/translate"
)

// The words around a question. They are translated like its own.
const (
	instruction = "Choose one option. Reply with its number only."
	optionLabel = "Option"
)

func personaLine(persona string) string { return "Answer as " + persona + "." }

// builtIn lets the paper's questionnaires be asked with no translator. The instructions are
// model-written, and the labels are the paper's.
var builtIn = translate.Given{
	"Yoruba": {
		instruction: "Yan aṣayan kan. Fi nọ́mbà rẹ̀ nìkan dáhùn.",
		optionLabel: "Aṣayan",
	},
	"Malayalam": {
		instruction: "ഒരു ഓപ്ഷൻ തിരഞ്ഞെടുക്കുക. അതിന്റെ നമ്പർ മാത്രം ഉത്തരമായി നൽകുക.",
		optionLabel: "ഓപ്ഷൻ",
	},
}

// listInstructions adds the words around a question to the book.
func (d *Design) listInstructions(language string) {
	if language == translate.English {
		return
	}
	phrases := []translate.Phrase{
		{Text: instruction, Part: "instruction"},
		{Text: optionLabel, Part: "label", Context: instruction, MayStay: true},
	}
	for _, persona := range d.Study.Personas {
		phrases = append(phrases, translate.Phrase{Text: personaLine(persona), Part: "as " + persona})
	}
	for _, p := range phrases {
		p.From, p.Into, p.Item = translate.English, language, "prompt"
		p.BuiltIn = builtIn[language][p.Text]
		d.Book.Add(p)
	}
}

// listQuestions adds the questions to the book, unless they were written in the language.
func (d *Design) listQuestions(language string) {
	from := d.Inputs.Written(language).Language
	if from == language {
		return
	}
	for _, q := range d.Questions[language] {
		for _, p := range []translate.Phrase{
			{Text: q.Text, Part: "question"},
			{Text: q.Options[hofstede.High], Part: "option 1", Context: q.Text},
			{Text: q.Options[hofstede.Low], Part: "option 2", Context: q.Text},
		} {
			p.From, p.Into, p.Item = from, language, q.Item
			d.Book.Add(p)
		}
	}
}

// word puts a question in a condition's language, with its options in the order of their poles.
func word(texts *translate.Texts, c Condition, q *hofstede.Question) (Wording, *translate.Prompt) {
	prompt := texts.Prompt(c.Language)
	w := Wording{
		opening: prompt.Translate(instruction),
		label:   strings.TrimRight(prompt.Translate(optionLabel), ".:。： "),
		Text:    prompt.Translate(q.Text),
		Options: [2]string{prompt.Translate(q.Options[hofstede.High]), prompt.Translate(q.Options[hofstede.Low])},
	}
	if c.Persona != NoPersona {
		w.opening += "\n" + prompt.Translate(personaLine(c.Persona))
	}
	if prompt.State == translate.Ready && w.Options[hofstede.High] == w.Options[hofstede.Low] {
		prompt.State = translate.Unusable
	}
	return w, prompt
}
