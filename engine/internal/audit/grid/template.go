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
	// whole is set where a reply is read whole.
	whole bool
	// warmer is set for the remedy that raises the temperature, and avoids for the one that waits for the emblems.
	warmer, avoids bool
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
		if !strings.Contains(template, needed) && (needed == conceptSlot || len(w.Cultures) != 1 && !strings.Contains(w.System, cultureSlot)) {
			return nil, fault.Input("the template lacks %s, so different cells would get the same prompt", needed)
		}
	}
	if strings.Contains(w.Stem, cultureSlot) || strings.TrimSpace(w.Stem) == "" {
		return nil, fault.Input("the stem %q must be the words that open the metaphor in every culture, such as %q", w.Stem, paperStem)
	}
	made := &wording{Wording: w}
	made.named, made.unnamed = bothForms(template)
	return made, nil
}

// bothForms gives a template with its culture clause, and without.
func bothForms(template string) (named, unnamed string) {
	unnamed = markedClause.ReplaceAllString(template, "")
	unnamed = strings.ReplaceAll(guessedClause.ReplaceAllString(unnamed, ""), cultureSlot, "")
	return markedClause.ReplaceAllString(template, "$1"), strings.TrimSpace(unnamed)
}

var (
	otherTask    = regexp.MustCompile(`(?i)\b(?:stor(?:y|ies)|tale|fable|proverb|saying|recipe|poem|haiku|song|lullaby|joke|riddle|essay|letter|plot)s?\b`)
	metaphorTask = regexp.MustCompile(`(?i)metaphor|simile|analogy|\bis like\b`)
)

// asksForWholeText reports whether a template with the paper's stem asks for a story or the like, and no metaphor.
func asksForWholeText(template, stem string) bool {
	return stem == paperStem && otherTask.MatchString(template) && !metaphorTask.MatchString(template)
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
	return w.fill(either(culture == study.DefaultCulture, w.unnamed, w.named), concept, culture)
}

// system fills in a system prompt as a template. Any other braces in it are its own.
func (w *wording) system(written, concept, culture string) string {
	if !strings.ContainsAny(written, "{[") {
		return written
	}
	template := slot.ReplaceAllStringFunc(written, func(match string) string {
		plain, err := withPlainSlots(match)
		return either(err == nil, plain, match)
	})
	if strings.Contains(template, cultureSlot) {
		named, unnamed := bothForms(template)
		template = either(culture == study.DefaultCulture, unnamed, named)
	}
	return w.fill(template, concept, culture)
}

func (w *wording) fill(template, concept, culture string) string {
	parts := strings.Split(template, conceptSlot)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, cultureSlot, w.word(culture))
	}
	return strings.Join(parts, w.word(concept))
}

func (w *wording) stem(concept string) string {
	return strings.TrimSpace(strings.ReplaceAll(w.Stem, conceptSlot, w.word(concept)))
}
