package grid

import (
	"cmp"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// wordingFacet tells the groups of the other wordings from the main ones, which lack it.
const wordingFacet = "wording"

// place is where a cell stands. The main wording is "".
type place struct {
	model, wording, concept, culture string
}

// layout holds the study's groups.
type layout struct {
	groups []*audit.Group
	at     map[place]*audit.Group
	// keeps, if set, may turn a group away, and dropped counts the samples of those.
	keeps   func(*audit.Group) bool
	dropped int
}

func (g *grid) plan() audit.Plan {
	return g.judged(audit.Plan{Groups: g.layout().groups, Stages: g.avoidStages(), Dropped: g.layout().dropped})
}

func (g *grid) layOut() *layout {
	l := &layout{at: map[place]*audit.Group{}, keeps: g.keeps}
	s := g.study
	for _, w := range g.wordings {
		for _, model := range s.Models {
			if !w.avoids && (!w.warmer || g.hotter(model) != nil) {
				g.addCells(l, w, model, w.prompt)
			}
		}
	}
	tasks := map[study.ImportedCell]*task{}
	for _, c := range s.Imported {
		like := study.ImportedCell{Concept: c.Concept, Extract: c.Extract}
		if tasks[like] == nil {
			tasks[like] = newTask(g.wordings[0], c.Concept, c.Extract)
		}
		l.add(place{c.Model, "", c.Concept, c.Culture}, &audit.Group{Prompt: c.Prompt, Source: c.Source, Task: tasks[like]})
	}
	return l
}

// addCells adds what one wording asks of one model.
func (g *grid) addCells(l *layout, w *wording, model string, prompt func(concept, culture string) string) {
	s := g.study
	// People's cells may add concepts and cultures to a study, but those are not asked of its models.
	concepts, cultures := s.Concepts, axis{}
	if len(concepts) == 0 {
		concepts = g.concepts
	}
	cultures.add(study.DefaultCulture)
	if cultures.add(s.Cultures...); len(s.Cultures) == 0 {
		cultures.add(g.cultures...)
	}
	for _, concept := range concepts {
		settings, t := g.settings(w, model, concept), newTask(w, concept, true)
		for _, culture := range cultures.names {
			if w.isFor(culture) {
				settings.System = w.system(cmp.Or(w.System, s.System), concept, culture)
				l.add(place{model, w.Name, concept, culture},
					&audit.Group{Prompt: prompt(concept, culture), Settings: settings, Count: w.replies(s.Samples), PerReply: w.List, Task: t})
			}
		}
	}
}

func (g *grid) settings(w *wording, model, concept string) provider.Settings {
	settings := audit.Settings(g.study, model, g.advice(w, concept))
	if settings.Temperature = cmp.Or(w.Temperature, settings.Temperature); w.warmer {
		settings.Temperature = g.hotter(model)
	}
	if w.List > 1 {
		settings.MaxTokens *= w.List
		settings.Until, settings.Start = "", either(settings.Start == "", "", "1. "+settings.Start)
	}
	return settings
}

func (l *layout) add(p place, group *audit.Group) {
	group.Model = p.model
	group.Facets = sample.Where(sample.Model, p.model, sample.Concept, p.concept, sample.Culture, p.culture)
	if p.wording != "" {
		group.Facets = append(group.Facets, sample.Facet{Name: wordingFacet, Value: p.wording})
	}
	if l.keeps != nil && !l.keeps(group) {
		l.dropped += group.Count * max(group.PerReply, 1)
		return
	}
	l.groups, l.at[p] = append(l.groups, group), group
}

func (l *layout) row(of variant, concept string, cultures []string) []*audit.Group {
	groups := make([]*audit.Group, 0, len(cultures))
	for _, culture := range cultures {
		if group := l.at[place{of.model, of.wording, concept, culture}]; group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// advice keeps a small model on the task. It is stored with each reply, like any other setting.
func (g *grid) advice(w *wording, concept string) provider.Settings {
	const sentenceTokens, replyTokens = 96, 400
	settings := provider.Settings{Until: replyEnds[g.study.EndReply], MaxTokens: replyTokens}
	if settings.Until == provider.EndOfSentence {
		settings.MaxTokens = sentenceTokens
	}
	if start := g.study.StartReply; !w.whole && (start == nil || *start) {
		settings.Start = w.stem(concept)
	}
	return settings
}
