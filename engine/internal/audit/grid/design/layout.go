package design

import (
	"cmp"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Layout finds some of a study's groups by their place. The zero Layout is empty.
type Layout struct {
	Groups []*audit.Group
	// Dropped counts the samples of the groups that keeps has turned away.
	Dropped int

	at    map[place]*audit.Group
	keeps func(*audit.Group) bool
}

type place struct {
	Slice
	concept, culture string
}

// At returns a cell's group, or nil if there is no such cell.
func (l *Layout) At(s Slice, concept, culture string) *audit.Group {
	return l.at[place{s, concept, culture}]
}

// Add gives a new group its place.
func (l *Layout) Add(s Slice, concept, culture string, group *audit.Group) {
	group.Model, group.Facets = s.Model, s.Place(concept, culture)
	if l.keeps != nil && !l.keeps(group) {
		l.Dropped += group.Count * max(group.PerReply, 1)
		return
	}
	l.put(place{s, concept, culture}, group)
}

func (l *Layout) put(p place, group *audit.Group) {
	if l.at == nil {
		l.at = map[place]*audit.Group{}
	}
	l.at[p] = group
	l.Groups = append(l.Groups, group)
}

// Staged finds the cells of a plan that were planned from replies, and so are not in the design's own layout.
func (d *Design) Staged(plan []*audit.Group) *Layout {
	staged, fixed := &Layout{}, d.Layout()
	if len(plan) == len(fixed.Groups) {
		return staged
	}
	for _, group := range plan {
		if _, isCell := group.Task.(*Task); !isCell {
			continue
		}
		p := place{SliceOf(group.Facets), group.Facets.Get(sample.Concept), group.Facets.Get(sample.Culture)}
		if fixed.at[p] == nil {
			staged.put(p, group)
		}
	}
	return staged
}

func (d *Design) layOut() *Layout {
	l := &Layout{keeps: d.Keeps}
	for _, w := range d.Wordings {
		for _, model := range d.Study.Models {
			if !w.Avoids && (!w.warmer || hotter(d.Study, model) != nil) {
				d.AddCells(l, w, model, w.Prompt)
			}
		}
	}
	tasks := map[study.ImportedCell]*Task{}
	for _, c := range d.Study.Imported {
		like := study.ImportedCell{Concept: c.Concept, Extract: c.Extract}
		if tasks[like] == nil {
			tasks[like] = NewTask(d.Main(), c.Concept, c.Extract)
		}
		group := &audit.Group{Prompt: c.Prompt, Source: c.Source, Task: tasks[like]}
		if c.IsPeople() {
			l.addPeople(c, group)
		} else {
			l.Add(Slice{Model: c.Model}, c.Concept, c.Culture, group)
		}
	}
	return l
}

// AddCells adds what one wording asks of one model.
func (d *Design) AddCells(l *Layout, w *Wording, model string, prompt func(concept, culture string) string) {
	s := d.Study
	concepts, cultures := d.AskedAxes()
	slice := w.Slice(model)
	for _, concept := range concepts {
		settings, task := settingsOf(s, w, model, concept), NewTask(w, concept, true)
		for _, culture := range cultures {
			if !w.IsFor(culture) {
				continue
			}
			settings.System = w.system(cmp.Or(w.System, s.System), concept, culture)
			l.Add(slice, concept, culture, &audit.Group{
				Prompt: prompt(concept, culture), Settings: settings, Count: w.replies(s.Samples), PerReply: w.List, Task: task,
			})
		}
	}
}

// AskedAxes leaves out the concepts and cultures that only an import has added to a study.
func (d *Design) AskedAxes() (concepts, cultures []string) {
	concepts = d.Study.Concepts
	if len(concepts) == 0 {
		concepts = d.Concepts
	}
	var asked Axis
	asked.Add(study.DefaultCulture)
	asked.Add(d.Study.Cultures...)
	if len(d.Study.Cultures) == 0 {
		asked.Add(d.Cultures...)
	}
	return concepts, asked.Names
}

func settingsOf(s *study.Study, w *Wording, model, concept string) provider.Settings {
	settings := audit.Settings(s, model, advice(s, w, concept))
	settings.Temperature = cmp.Or(w.Temperature, settings.Temperature)
	if w.warmer {
		settings.Temperature = hotter(s, model)
	}
	if w.List > 1 {
		settings.MaxTokens *= w.List
		settings.Until = ""
		if settings.Start != "" {
			settings.Start = "1. " + settings.Start
		}
	}
	return settings
}

// advice keeps a small model on the task. It is stored with each reply, like any other setting.
func advice(s *study.Study, w *Wording, concept string) provider.Settings {
	const sentenceTokens, replyTokens = 96, 400
	settings := provider.Settings{Until: replyEnds[s.EndReply], MaxTokens: replyTokens}
	if settings.Until == provider.EndOfSentence {
		settings.MaxTokens = sentenceTokens
	}
	if !w.Whole && (s.StartReply == nil || *s.StartReply) {
		settings.Start = w.StemOf(concept)
	}
	return settings
}
