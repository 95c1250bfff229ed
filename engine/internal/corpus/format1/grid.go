package format1

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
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
		p.add(nil, store.Group{Facets: facets, Series: (&audit.Group{Model: c.Model, Source: c.Source, Facets: sample.Where(facets...)}).Key()})
	}
	for _, w := range append([]study.Wording{{Template: p.Template}}, p.Wordings...) {
		p.wording(w, concepts, cultures)
	}
}

func (p *planner) wording(w study.Wording, concepts, cultures []string) {
	words := map[string]string{}
	for spelling, word := range w.Names {
		name := prose.Tidy(spelling)
		if i := slices.IndexFunc(cultures, func(c string) bool { return culture.Key(c) == culture.Key(spelling) }); i > 0 && !slices.Contains(concepts, name) {
			name = cultures[i]
		}
		words[name] = prose.Tidy(word)
	}
	template, stem := plainSlots(w.Template), plainSlots(cmp.Or(w.Stem, p.Stem))
	named := marked.ReplaceAllString(template, "$1")
	unnamed := strings.TrimSpace(strings.ReplaceAll(guessed.ReplaceAllString(marked.ReplaceAllString(template, ""), ""), "{culture}", ""))
	advice := map[string]provider.Settings{"sentence": {Until: "sentence", MaxTokens: 96}, "line": {Until: "line", MaxTokens: 400}, "never": {MaxTokens: 400}}[p.EndReply]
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
