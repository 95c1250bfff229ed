// Package translate puts a study's texts into other languages. Each translation is a stored reply,
// is translated back to check it, and is open to a speaker's correction.
package translate

import (
	"regexp"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// Phrase is one text that is wanted in another language.
type Phrase struct {
	From, Into, Text string
	// Item and Part say where the text first occurs, as in "PDI-004" and "option 2".
	Item, Part string
	// Context is what the text follows, such as the question that an option answers.
	Context string
	// BuiltIn is a translation that Troposcope ships, if there is one.
	BuiltIn string
	// MayStay is set for a text that may rightly be the same in both languages, such as a name.
	MayStay bool
	// HasSlots is set for a text whose numbers in braces, such as {1}, are filled in later. Its translation must keep them.
	HasSlots bool
}

// Given holds the user's own translations, by language and then by original text.
type Given map[string]map[string]string

// The origins of a translation, besides the translator.
const (
	FromFile     = "file"
	BuiltIn      = "built in"
	FromReviewer = "reviewer"
)

// Book lists every text that a study needs translated, each once.
type Book struct {
	study   *study.Study
	given   Given
	entries []entry
	places  map[key]int
}

type key struct{ language, text string }

// entry is a phrase, and where its translation comes from.
type entry struct {
	Phrase
	// known is a translation that needs no asking. Otherwise forward asks the translator, if there is one.
	known, origin string
	forward       *audit.Group
}

// NewBook returns an empty book for a study. The given translations win over all others.
func NewBook(s *study.Study, given Given) *Book {
	return &Book{study: s, given: given, places: map[key]int{}}
}

// Add lists a phrase, unless its text is already wanted in that language.
func (b *Book) Add(p Phrase) {
	if b.Has(p.Into, p.Text) {
		return
	}
	place := len(b.entries)
	b.places[key{p.Into, p.Text}] = place
	e := entry{Phrase: p}
	switch given := b.given[p.Into][p.Text]; {
	case given != "":
		e.known, e.origin = given, FromFile
	case p.BuiltIn != "":
		e.known, e.origin = p.BuiltIn, BuiltIn
	case b.study.Translator != "":
		e.origin = b.study.Translator
		e.forward = task{b, place, forwardStep}.group(&e, p.Text)
	}
	b.entries = append(b.entries, e)
}

// Has reports whether a text is wanted in a language.
func (b *Book) Has(language, text string) bool {
	_, listed := b.places[key{language, text}]
	return listed
}

// Empty reports whether the study translates nothing.
func (b *Book) Empty() bool { return len(b.entries) == 0 }

// Languages lists those that have phrases.
func (b *Book) Languages() (languages []string) {
	for i := range b.entries {
		if into := b.entries[i].Into; !slices.Contains(languages, into) {
			languages = append(languages, into)
		}
	}
	return languages
}

// BuiltInLanguages lists those in which a text has Troposcope's own translation.
func (b *Book) BuiltInLanguages(text string) (languages []string) {
	for i := range b.entries {
		if e := &b.entries[i]; e.Text == text && e.origin == BuiltIn {
			languages = append(languages, e.Into)
		}
	}
	return languages
}

// Groups lists the groups that ask the translator. A stage that uses translations comes after them.
func (b *Book) Groups() (groups []*audit.Group) {
	for i := range b.entries {
		if forward := b.entries[i].forward; forward != nil {
			groups = append(groups, forward)
		}
	}
	return groups
}

// CheckGiven refuses a given translation that has lost its slots.
func (b *Book) CheckGiven() error {
	for i := range b.entries {
		if e := &b.entries[i]; e.origin == FromFile && !e.keepsSlots(e.known) {
			const lost = "%s: the %s for %q must hold %s, as the original does, and no other slot"
			return fault.Input(lost, b.study.Translations, e.Into, e.Text, prose.List(slotsOf(e.Text)))
		}
	}
	return nil
}

var slot = regexp.MustCompile(`\{\d\}`)

func slotsOf(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slot.FindAllString(text, -1))))
}

func (p *Phrase) keepsSlots(translation string) bool {
	return !p.HasSlots || slices.Equal(slotsOf(p.Text), slotsOf(translation))
}

// ChooseTranslator sees to it that every phrase can be had. A study that needs a translator and
// names none gets its first hosted model, and chosen is then set. Make the book again after that.
func (b *Book) ChooseTranslator() (chosen bool, _ error) {
	s := b.study
	lacking := slices.IndexFunc(b.entries, func(e entry) bool { return e.known == "" })
	if s.Translator == "" && lacking >= 0 {
		hosted := slices.IndexFunc(s.Models, func(model string) bool { return !study.BuiltIn(model) })
		if hosted < 0 {
			e := &b.entries[lacking]
			return false, fault.Input(`%q has to be translated into %s, which a built-in model does too badly to be chosen unasked: `+
				`set translator, as in translator = "google:nmt", or give a file in translations`, e.Text, e.Into)
		}
		s.Translator, chosen = s.Models[hosted], true
	}
	if !isService(s) {
		return chosen, nil
	}
	for i := range b.entries {
		for _, name := range []string{b.entries[i].From, b.entries[i].Into} {
			if _, ok := LanguageCode(name); !ok {
				return false, fault.Input(`%s needs a code for the language %q: write it as a tag, such as "zh-TW"`, s.Translator, name)
			}
		}
	}
	return chosen, nil
}

// User is the Task of a group whose prompt may hold translations.
type User interface {
	Book() *Book
}

// BookOf finds a study's book through its groups. It is nil for a study that has none.
func BookOf(data audit.Data) *Book {
	for _, group := range data.Groups() {
		if user, ok := group.Task.(User); ok && user.Book() != nil {
			return user.Book()
		}
	}
	return nil
}
