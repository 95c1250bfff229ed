package values

import (
	"context"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// phrase is one text that is wanted in another language.
type phrase struct {
	from, into, text string
	// item and part say where the text first occurs, as in "PDI-004" and "option 2".
	item, part string
	// context is the question that an option answers.
	context string
	// given is a translation that needs no asking, and origin says whose it is.
	given, origin string
	forward       *audit.Group
}

// asked lists the group that translates the phrase, if one does. It is never nil.
func (p *phrase) asked() []*audit.Group {
	if p.forward == nil {
		return []*audit.Group{}
	}
	return []*audit.Group{p.forward}
}

// phrasebook lists every text that a study needs translated, each once.
type phrasebook struct {
	phrases []phrase
	// places finds a phrase by its language and text.
	places  map[[2]string]int
	forward []*audit.Group
	// native holds the languages whose questions need no translating.
	native map[string]bool
	// languages lists those that have phrases.
	languages []string
}

const framePart = "prompt"

// The origins of a translation, besides the translator.
const (
	fromFile = "file"
	builtIn  = "built in"
)

func newPhrasebook(d *design) *phrasebook {
	book := &phrasebook{places: map[[2]string]int{}, native: map[string]bool{}}
	for _, language := range d.study.Languages {
		if language != english {
			book.add(d, phrase{from: english, into: language, text: instruction, item: framePart, part: "instruction"})
			book.add(d, phrase{from: english, into: language, text: optionLabel, item: framePart, part: "label", context: instruction})
			for _, persona := range d.study.Personas {
				book.add(d, phrase{from: english, into: language, text: personaLine(persona), item: framePart, part: "as " + persona})
			}
		}
		from := d.inputs.written(language).Language
		if book.native[language] = from == language; from == language {
			continue
		}
		for _, q := range d.questions[language] {
			book.add(d, phrase{from: from, into: language, text: q.Text, item: q.Item, part: "question"})
			book.add(d, phrase{from: from, into: language, text: q.Options[high], item: q.Item, part: "option 1", context: q.Text})
			book.add(d, phrase{from: from, into: language, text: q.Options[low], item: q.Item, part: "option 2", context: q.Text})
		}
	}
	book.languages = distinct(book.phrases, func(p phrase) string { return p.into })
	return book
}

func (book *phrasebook) add(d *design, p phrase) {
	key := [2]string{p.into, p.text}
	if _, listed := book.places[key]; listed {
		return
	}
	book.places[key] = len(book.phrases)
	if p.given = d.inputs.Translations[p.into][p.text]; p.given != "" {
		p.origin = fromFile
	} else if p.item == framePart && builtInTranslation(p.into, p.text) != "" {
		p.given, p.origin = builtInTranslation(p.into, p.text), builtIn
	} else if p.origin = d.study.Translator; p.origin != "" {
		p.forward = translationTask{d, len(book.phrases), forwardStep}.group(&p, p.text)
		book.forward = append(book.forward, p.forward)
	}
	book.phrases = append(book.phrases, p)
}

// translations is a phrasebook with what is known so far of each phrase.
type translations struct {
	*phrasebook
	texts              []string
	pending, corrected []bool
}

func (book *phrasebook) translated(ctx context.Context, data audit.Data) (*translations, error) {
	n := len(book.phrases)
	t := &translations{book, make([]string, n), make([]bool, n), make([]bool, n)}
	for i, p := range book.phrases {
		if t.texts[i] = p.given; p.forward == nil {
			continue
		}
		samples, err := data.Samples(ctx, p.forward)
		if err != nil {
			return nil, err
		}
		if t.pending[i] = len(samples) == 0 || samples[0].Status == sample.Failed; !t.pending[i] && samples[0].Counts() {
			t.texts[i], t.corrected[i] = oneLine(samples[0].Text), samples[0].Corrected
		}
	}
	return t, nil
}

// readiness says whether a question can be put in a language.
type readiness uint8

const (
	ready readiness = iota
	awaited
	unusable
)

// word puts a question in a condition's language, with its options in the order of their poles.
func (t *translations) word(c condition, q *question) (wording, readiness) {
	state, after := ready, []*audit.Group{}
	say := func(text string, native bool) string {
		if native {
			return text
		}
		i := t.places[[2]string{c.language, text}]
		after = append(after, t.phrases[i].asked()...)
		if t.pending[i] {
			state = max(state, awaited)
		} else if t.texts[i] == "" {
			state = unusable
		}
		return t.texts[i]
	}
	native, inEnglish := t.native[c.language], c.language == english
	w := wording{
		opening: say(instruction, inEnglish),
		label:   strings.TrimRight(say(optionLabel, inEnglish), ".:。： "),
		text:    say(q.Text, native),
		options: [2]string{say(q.Options[high], native), say(q.Options[low], native)},
	}
	if c.persona != noPersona {
		w.opening += "\n" + say(personaLine(c.persona), inEnglish)
	}
	if w.after = after; state == ready && w.options[high] == w.options[low] {
		state = unusable
	}
	return w, state
}
