package prompts

import "strings"

// The slots of a phrase are numbers, which a translator leaves alone where it would translate a word.
const (
	cultureSlot = "{1}"
	stemSlot    = "{2}"
	conceptSlot = "{3}"
	// blank is the slot of a stem. Where a language puts the likeness last, words follow it.
	blank = "{1}"
)

// Legend says what a template's slots stand for, to a speaker who corrects it.
const Legend = "({1} culture, {2} stem, {3} concept)"

// dots stand for the blank in a prompt.
const dots = "..."

// Template turns a study's template into a phrase. Where it quotes the stem with its blank, that is one slot.
func Template(template, stem string) string {
	for _, quoted := range []string{stem + " " + dots, stem + dots, stem + " …", stem + "…", stem + " ___", stem} {
		template = strings.ReplaceAll(template, quoted, stemSlot)
	}
	return strings.NewReplacer("{culture}", cultureSlot, "{concept}", conceptSlot).Replace(template)
}

// NamesConcept reports whether a template has a slot for the concept's name by itself.
func NamesConcept(template string) bool { return strings.Contains(template, conceptSlot) }

// Stem turns the words that open a concept's metaphor into a phrase.
func Stem(opening string) string { return opening + " " + blank }

// SplitStem returns the words of a translated stem before its blank, and after it.
func SplitStem(stem string) (before, after string) {
	before, after, _ = strings.Cut(stem, blank)
	return before, strings.TrimRight(after, " .。।")
}

// Fill makes a prompt in a language from translated phrases.
func Fill(language, template, culture, stem, concept string) string {
	before, after := SplitStem(stem)
	var pairs []string
	for _, c := range shipped()[language].Contractions {
		preposition, article, _ := strings.Cut(c[0], " ")
		if name, ok := strings.CutPrefix(culture, article); ok {
			pairs = append(pairs, " "+preposition+" "+cultureSlot, " "+c[1]+name)
		}
	}
	pairs = append(pairs, cultureSlot, culture, stemSlot, before+dots+after, conceptSlot, concept)
	return strings.NewReplacer(pairs...).Replace(template)
}
