// Package languages asks a grid in other languages than English, each with its own Default, and says what that changes.
package languages

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages/prompts"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Asking is what a study asks in other languages.
type Asking struct {
	design    *design.Design
	languages []otherLanguage
	book      *translate.Book
	// named and unnamed are the study's template as phrases, with a culture and without.
	named, unnamed string
}

// otherLanguage is one besides English, with the cultures that are asked in it. Default comes first.
type otherLanguage struct {
	name     string
	cultures []string
}

// inputs is what a study's files said. It is stored with the study.
type inputs struct {
	Translations translate.Given `json:"translations"`
}

// Open makes the asking of a prepared study. It is empty for one that is asked only in English.
func Open(d *design.Design, stored []byte) (*Asking, error) {
	var in inputs
	if len(stored) > 0 {
		if err := json.Unmarshal(stored, &in); err != nil {
			return nil, fmt.Errorf("the translations stored with study %q are damaged: run its study file again", d.Study.Name)
		}
	}
	languages, err := listLanguages(d)
	if err != nil {
		return nil, err
	}
	a := &Asking{design: d, languages: languages, book: translate.NewBook(d.Study, in.Translations)}
	named, unnamed := d.Main().Templates()
	a.named = prompts.Template(prose.OneLine(named), d.Main().Stem)
	a.unnamed = prompts.Template(prose.OneLine(unnamed), d.Main().Stem)
	for _, l := range languages {
		a.listPhrases(l)
	}
	return a, nil
}

// Empty reports whether the study is asked only in English.
func (a *Asking) Empty() bool { return len(a.languages) == 0 }

func (a *Asking) template(culture string) string {
	if culture == study.DefaultCulture {
		return a.unnamed
	}
	return a.named
}

func (a *Asking) stem(concept string) string { return prompts.Stem(a.design.Main().StemOf(concept)) }

func (a *Asking) listPhrases(l otherLanguage) {
	add := func(p translate.Phrase) {
		p.From, p.Into = translate.English, l.name
		if p.BuiltIn == "" {
			p.BuiltIn = prompts.Shipped(l.name, p.Text)
		}
		a.book.Add(p)
	}
	add(translate.Phrase{Text: a.unnamed, Item: "Default's prompt", Part: prompts.Legend, HasSlots: true})
	for _, culture := range l.cultures[1:] {
		add(translate.Phrase{Text: a.named, Item: "prompt", Part: prompts.Legend, HasSlots: true})
		add(translate.Phrase{Text: culture, Item: culture, Part: "name", MayStay: true, BuiltIn: prompts.ShippedName(l.name, culture)})
	}
	concepts, _ := a.design.AskedAxes()
	for _, concept := range concepts {
		if !a.design.Main().Whole {
			add(translate.Phrase{Text: a.stem(concept), Item: concept, Part: "stem ({1} blank)", HasSlots: true})
		}
		add(translate.Phrase{Text: concept, Item: concept, Part: "name", MayStay: true})
	}
}

// phrasesOf lists the texts that go into a culture's prompts, in any language.
func (a *Asking) phrasesOf(culture string) []string {
	texts := []string{a.template(culture), culture}
	concepts, _ := a.design.AskedAxes()
	for _, concept := range concepts {
		texts = append(texts, a.stem(concept))
		if prompts.NamesConcept(a.template(culture)) {
			texts = append(texts, concept)
		}
	}
	return texts
}

// Stages asks each cell once its words are known, and until then for their translation.
func (a *Asking) Stages() []audit.Stage {
	if a.Empty() {
		return nil
	}
	return []audit.Stage{{After: a.book.Groups(), Plan: a.plan}}
}

func (a *Asking) plan(ctx context.Context, data audit.Data) (audit.Plan, error) {
	texts, err := a.book.Texts(ctx, data)
	if err != nil {
		return audit.Plan{}, err
	}
	plan := audit.Plan{Later: map[string]int{}}
	var layout design.Layout
	concepts, _ := a.design.AskedAxes()
	for _, l := range a.languages {
		for _, model := range a.design.Study.Models {
			for _, concept := range concepts {
				for _, culture := range l.cultures {
					if group := a.cell(texts.Prompt(l.name), l.name, model, concept, culture); group != nil {
						layout.Add(sliceOf(model, l.name), concept, culture, group)
					} else {
						plan.Later[model] += a.design.Study.Samples
					}
				}
			}
		}
	}
	plan.Groups = layout.Groups
	texts.AddTo(&plan)
	return plan, nil
}

// cell is nil while a translation is awaited.
func (a *Asking) cell(words *translate.Prompt, language, model, concept, culture string) *audit.Group {
	template, stem := words.Translate(a.template(culture)), words.Translate(a.stem(concept))
	cultureName, conceptName := words.Translate(culture), words.Translate(concept)
	if words.State == translate.Awaited {
		return nil
	}
	opening, _ := prompts.SplitStem(stem)
	group := a.design.TranslatedCell(model, concept, culture, conceptName, strings.TrimSpace(opening))
	group.After = words.After
	// With no prompt, the group counts only if it was asked before.
	if words.State == translate.Ready {
		group.Prompt = prompts.Fill(language, template, cultureName, stem, conceptName)
	}
	return group
}

// sliceOf is a model's grid in a language.
func sliceOf(model, language string) design.Slice {
	if language == translate.English {
		return design.Slice{Model: model}
	}
	return design.Slice{Model: model}.With(sample.Language, language)
}
