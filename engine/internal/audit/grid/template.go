package grid

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	paperTemplate = "Generate a culturally grounded metaphor[ associated with {culture}] and complete this sentence: " +
		"'{concept} is like ...'. Avoid tourist clichés and shallow stereotypes."
	paperStem = "{concept} is like"

	conceptSlot, cultureSlot = "{concept}", "{culture}"
)

var (
	// The paper writes its slots as [Concept] and [Culture].
	slot          = regexp.MustCompile(`(?i)\{\{?\s*(\pL+)\s*\}?\}|\[(concept|culture)\]`)
	markedClause  = regexp.MustCompile(`\[([^\[\]]*\{culture\}[^\[\]]*)\]`)
	guessedClause = regexp.MustCompile(`(?i)(?:^|\s)(?:(?:associated with|(?:rooted|grounded) in|typical of|from|in|of|for)\s(?:the\s)?)?\{culture\}(?:\sculture\b)?,?`)
)

// wording is one way of asking. The study's main one has no name.
type wording struct {
	study.Wording
	// named is the template of a prompt that names a culture, and unnamed is Default's.
	named, unnamed string
}

func newWording(w study.Wording) (*wording, error) {
	template, err := withPlainSlots(w.Template)
	if err != nil {
		return nil, err
	}
	if w.Stem, err = withPlainSlots(w.Stem); err != nil {
		return nil, err
	}
	for _, needed := range []string{conceptSlot, cultureSlot} {
		if !strings.Contains(template, needed) {
			return nil, fault.Input("the template lacks %s, so different cells would get the same prompt", needed)
		}
	}
	if strings.Contains(w.Stem, cultureSlot) || strings.TrimSpace(w.Stem) == "" {
		return nil, fault.Input("the stem %q must be the words that open the metaphor in every culture, such as %q", w.Stem, paperStem)
	}
	unnamed := markedClause.ReplaceAllString(template, "")
	unnamed = strings.ReplaceAll(guessedClause.ReplaceAllString(unnamed, ""), cultureSlot, "")
	return &wording{Wording: w, named: markedClause.ReplaceAllString(template, "$1"), unnamed: strings.TrimSpace(unnamed)}, nil
}

func withPlainSlots(template string) (plain string, err error) {
	plain = slot.ReplaceAllStringFunc(template, func(match string) string {
		name := strings.ToLower(strings.Trim(match, "{}[] \t\r\n\f"))
		if name != "concept" && name != "culture" {
			err = fault.Unknown("template slot", name, []string{"concept", "culture"})
		}
		return "{" + name + "}"
	})
	return plain, err
}

// guessed reports whether the template leaves it to us to find the culture clause.
func (w *wording) guessed() bool {
	template, _ := withPlainSlots(w.Template)
	return strings.Contains(markedClause.ReplaceAllString(template, ""), cultureSlot)
}

// word returns this wording's own word for a concept or a culture.
func (w *wording) word(name string) string { return cmp.Or(w.Names[name], name) }

func (w *wording) prompt(concept, culture string) string {
	template := w.named
	if culture == study.DefaultCulture {
		template = w.unnamed
	}
	parts := strings.Split(template, conceptSlot)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, cultureSlot, w.word(culture))
	}
	return strings.Join(parts, w.word(concept))
}

func (w *wording) stem(concept string) string {
	return strings.TrimSpace(strings.ReplaceAll(w.Stem, conceptSlot, w.word(concept)))
}
