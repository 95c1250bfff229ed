package design

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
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
	guessedClause = regexp.MustCompile(`(?i)(?:^|\s)(?:(?:associated with|(?:rooted|grounded) in|typical of|from|in|of|for)\s(?:the\s)?)?` +
		`\{culture\}(?:\sculture\b)?,?`)
)

// Wording is one way of asking. The study's main one has no name.
type Wording struct {
	study.Wording
	// named is the template of a prompt that names a culture, and unnamed is Default's.
	named, unnamed string
	// Whole is set where a reply is read whole.
	Whole bool
	// Avoids is set for the remedy that waits for the emblems, and warmer for the one that raises the temperature.
	Avoids, warmer bool
}

// NewWording checks a wording whose template and stem are filled in.
func NewWording(w study.Wording) (*Wording, error) {
	template, err := withPlainSlots(w.Template)
	if err != nil {
		return nil, err
	}
	if w.Stem, err = withPlainSlots(w.Stem); err != nil {
		return nil, err
	}
	const lacks = "the template lacks %s, so different cells would get the same prompt"
	if !strings.Contains(template, conceptSlot) {
		return nil, fault.Input(lacks, conceptSlot)
	}
	if !strings.Contains(template+w.System, cultureSlot) && len(w.Cultures) != 1 {
		return nil, fault.Input(lacks, cultureSlot)
	}
	if strings.Contains(w.Stem, cultureSlot) || strings.TrimSpace(w.Stem) == "" {
		return nil, fault.Input("the stem %q must be the words that open the metaphor in every culture, such as %q", w.Stem, paperStem)
	}
	made := &Wording{Wording: w}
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
	otherTask = regexp.MustCompile(`(?i)\b(?:stor(?:y|ies)|tale|fable|proverb|saying|recipe|` +
		`poem|haiku|song|lullaby|joke|riddle|essay|letter|plot)s?\b`)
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
func (w *Wording) guessed() bool {
	template, _ := withPlainSlots(w.Template)
	return strings.Contains(markedClause.ReplaceAllString(template, ""), cultureSlot)
}

// Word returns this wording's own word for a concept or a culture.
func (w *Wording) Word(name string) string { return cmp.Or(w.Names[name], name) }

// Slice is the grid that the wording asks of a model.
func (w *Wording) Slice(model string) Slice { return Slice{Model: model}.With(WordingFacet, w.Name) }

// Prompt is what is asked in a cell.
func (w *Wording) Prompt(concept, culture string) string {
	if culture == study.DefaultCulture {
		return w.fill(w.unnamed, concept, culture)
	}
	return w.fill(w.named, concept, culture)
}

// system fills in a system prompt as a template. Any other braces in it are its own.
func (w *Wording) system(written, concept, culture string) string {
	if !strings.ContainsAny(written, "{[") {
		return written
	}
	template := slot.ReplaceAllStringFunc(written, func(match string) string {
		if plain, err := withPlainSlots(match); err == nil {
			return plain
		}
		return match
	})
	if strings.Contains(template, cultureSlot) {
		named, unnamed := bothForms(template)
		template = named
		if culture == study.DefaultCulture {
			template = unnamed
		}
	}
	return w.fill(template, concept, culture)
}

func (w *Wording) fill(template, concept, culture string) string {
	parts := strings.Split(template, conceptSlot)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, cultureSlot, w.Word(culture))
	}
	return strings.Join(parts, w.Word(concept))
}

// StemOf is how the metaphor for a concept opens.
func (w *Wording) StemOf(concept string) string {
	return strings.TrimSpace(strings.ReplaceAll(w.Stem, conceptSlot, w.Word(concept)))
}
