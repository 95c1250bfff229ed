package translate

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// State says whether translations can be used. A larger one is worse.
type State uint8

// A translation is awaited until the translator replies, and unusable if that reply gives none.
const (
	Ready State = iota
	Awaited
	Unusable
)

// Texts is what is known so far of each phrase of a book.
type Texts struct {
	book         *Book
	translations []translation
}

type translation struct {
	text               string
	pending, corrected bool
}

// Texts reads the translations that have come, with speakers' corrections.
func (b *Book) Texts(ctx context.Context, data audit.Data) (*Texts, error) {
	t := &Texts{b, make([]translation, len(b.entries))}
	for i := range b.entries {
		e := &b.entries[i]
		if e.forward == nil {
			t.translations[i].text = e.known
			continue
		}
		samples, err := data.Samples(ctx, e.forward)
		if err != nil {
			return nil, err
		}
		switch {
		case len(samples) == 0 || samples[0].Status == sample.Failed:
			t.translations[i].pending = true
		case samples[0].Counts():
			t.translations[i] = translation{text: prose.OneLine(samples[0].Text), corrected: samples[0].Corrected}
		}
	}
	return t, nil
}

// AddTo adds the translator's work to a plan: every translation, and the way back for those that have come.
func (t *Texts) AddTo(plan *audit.Plan) {
	translator := t.book.study.Translator
	plan.Groups = append(plan.Groups, t.book.Groups()...)
	for i, known := range t.translations {
		e := &t.book.entries[i]
		switch {
		case known.text != "" && translator != "" && e.origin != BuiltIn:
			plan.Groups = append(plan.Groups, task{t.book, i, backStep}.group(e, known.text))
		case known.pending:
			if plan.Later == nil {
				plan.Later = map[string]int{}
			}
			plan.Later[translator]++
		}
	}
}

// Prompt gathers the translations that go into one prompt.
type Prompt struct {
	texts    *Texts
	language string
	// State is the worst of those translations', and After lists the groups that they came from.
	State State
	After []*audit.Group
}

// Prompt starts a prompt in a language.
func (t *Texts) Prompt(language string) *Prompt {
	// A nil After would mean that the prompt rests on every translation of the study.
	return &Prompt{texts: t, language: language, After: []*audit.Group{}}
}

// Translate returns a text in the prompt's language. One that the book does not list is in it already.
func (p *Prompt) Translate(text string) string {
	i, listed := p.texts.book.places[key{p.language, text}]
	if !listed {
		return text
	}
	e, known := &p.texts.book.entries[i], p.texts.translations[i]
	if e.forward != nil {
		p.After = append(p.After, e.forward)
	}
	if known.pending {
		p.State = max(p.State, Awaited)
	} else if known.text == "" || !e.keepsSlots(known.text) {
		p.State = Unusable
	}
	return known.text
}
