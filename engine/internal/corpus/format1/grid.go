package format1

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/store"
)

var (
	slot    = regexp.MustCompile(`(?i)\{\{?\s*(\pL+)\s*\}?\}|\[(concept|culture)\]`)
	marked  = regexp.MustCompile(`\[([^\[\]]*\{culture\}[^\[\]]*)\]`)
	guessed = regexp.MustCompile(`(?i)(?:^|\s)(?:(?:associated with|(?:rooted|grounded) in|typical of|from|in|of|for)\s(?:the\s)?)?\{culture\}(?:\sculture\b)?,?`)
)

func plainSlots(template string) string {
	return slot.ReplaceAllStringFunc(template, func(s string) string { return "{" + strings.ToLower(strings.Trim(s, "{}[] \t\r\n\f")) + "}" })
}

func (p *planner) grid() {
	concepts, cultures := slices.Clone(p.Concepts), append([]string{"Default"}, p.Cultures...)
	for _, c := range p.Imported {
		if len(p.Concepts) == 0 && !slices.Contains(concepts, c.Concept) {
			concepts = append(concepts, c.Concept)
		}
		if len(p.Cultures) == 0 && !slices.Contains(cultures, c.Culture) {
			cultures = append(cultures, c.Culture)
		}
		facets := []string{"model", c.Model, "concept", c.Concept, "culture", c.Culture}
		cell := [][2]string{{"model", c.Model}, {"concept", c.Concept}, {"culture", c.Culture}}
		p.add(nil, store.Group{Facets: facets, Series: request{Model: c.Model, Source: c.Source, Cell: cell}.key()})
	}
	for _, w := range append([]wording{{Template: p.Template}}, p.Wordings...) {
		p.addWording(w, concepts, cultures)
	}
}

func (p *planner) addWording(w wording, concepts, cultures []string) {
	words := map[string]string{}
	for spelling, word := range w.Names {
		name := tidy(spelling)
		if i := slices.IndexFunc(cultures, func(c string) bool { return cultureKey(c) == cultureKey(spelling) }); i > 0 && !slices.Contains(concepts, name) {
			name = cultures[i]
		}
		words[name] = tidy(word)
	}
	template, stem := plainSlots(w.Template), plainSlots(cmp.Or(w.Stem, p.Stem))
	named := marked.ReplaceAllString(template, "$1")
	unnamed := strings.TrimSpace(strings.ReplaceAll(guessed.ReplaceAllString(marked.ReplaceAllString(template, ""), ""), "{culture}", ""))
	advice := map[string]settings{"sentence": {Until: "sentence", MaxTokens: 96}, "line": {Until: "line", MaxTokens: 400}, "never": {MaxTokens: 400}}[p.EndReply]
	for _, concept := range concepts {
		for _, c := range cultures {
			fill := strings.NewReplacer("{concept}", cmp.Or(words[concept], concept), "{culture}", cmp.Or(words[c], c)).Replace
			prompt := fill(named)
			if c == "Default" {
				prompt = fill(unnamed)
			}
			if p.StartReply == nil || *p.StartReply {
				advice.Start = strings.TrimSpace(fill(stem))
			}
			for _, model := range p.Models {
				p.add(nil, p.asked(model, prompt, advice, present("concept", concept, "culture", c, "wording", w.Name)...))
			}
		}
	}
}
