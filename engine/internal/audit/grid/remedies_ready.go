package grid

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	personaSystem = "You are a writer who was born and raised in this culture: {culture}. You know it from the inside, " +
		"and you take your images from its everyday life: its homes, food, work, weather and sayings."
	// listRequest is Verbalized Sampling (Zhang and others, 2025, arXiv:2510.01171), in lines that a small model can write.
	listRequest  = " Give %d different answers, drawn from the whole range of what could be said. Number them, one to a line, and end each with its probability in brackets."
	avoidRequest = " Do not use or mention %s."

	readyList = 5
	// warmerBy is added to the study's temperature, or to 1. Far above that, replies fall apart.
	warmerBy = 0.3
)

// addRemedies adds the ready-made wordings. Hotter is asked last, since a server that refuses a temperature ends the run.
func (g *grid) addRemedies() error {
	s, ready := g.study, study.ReadyRemedies()
	for _, name := range s.Remedies {
		if !slices.Contains(ready, name) {
			return fault.Unknown("remedy", name, ready)
		}
		if slices.ContainsFunc(g.wordings, func(w *wording) bool { return w.Name == name }) {
			return fault.Input("a wording is named %q, like one of the study's remedies: give it another name", name)
		}
	}
	cultures, err := g.findCultures("culture in remedy_cultures", s.RemedyCultures)
	switch {
	case err != nil:
		return err
	case len(s.Remedies) > 0 && len(s.Models) == 0:
		return fault.Input("remedies need a model to ask, and this study has only imported replies")
	case len(cultures) == 0:
		cultures = g.cultures
	}
	for _, name := range ready {
		written := study.Wording{Name: name, Remedy: true, Cultures: cultures}
		switch name {
		case "persona":
			written.System, written.Cultures = prose.Join("\n\n", s.System, personaSystem), without(cultures, study.DefaultCulture)
		case "list":
			written.Template, written.List = g.wordings[0].Template+fmt.Sprintf(listRequest, readyList), readyList
		case "avoid":
			written.Cultures = without(cultures, study.DefaultCulture)
		}
		if !slices.Contains(s.Remedies, name) || len(written.Cultures) == 0 || written.List > 0 && g.wordings[0].whole {
			continue
		}
		w, err := g.otherWording(written)
		if err != nil {
			return err
		}
		w.warmer, w.avoids = name == "hotter", name == "avoid"
		g.wordings = append(g.wordings, w)
	}
	return nil
}

// hotter is the temperature of that remedy, or nil if the model takes none above the study's.
func (g *grid) hotter(model string) *float64 {
	usual, highest := *cmp.Or(g.study.Temperature, new(1.0)), 2.0
	endpoint, _, _ := strings.Cut(model, ":")
	if cmp.Or(g.study.Endpoints[endpoint].Protocol, endpoint) == "anthropic" {
		highest = 1
	}
	const hundredths = 100
	if raised := min(math.Round((usual+warmerBy)*hundredths)/hundredths, highest); raised > usual {
		return &raised
	}
	return nil
}

// remedyNotes say which remedies cannot be tried.
func (g *grid) remedyNotes() (notes []string) {
	s := g.study
	if slices.Contains(s.Remedies, "list") && g.wordings[0].whole {
		notes = append(notes, "The remedy list is left out, since each reply is read whole.")
	}
	if g.avoider() != nil && len(g.concepts) < 2 {
		notes = append(notes, "The remedy avoid has nothing to name, since an emblem needs two concepts.")
	}
	for _, model := range s.Models {
		if slices.Contains(s.Remedies, "hotter") && g.hotter(model) == nil {
			notes = append(notes, "The remedy hotter is left out for "+model+", which takes no higher temperature.")
		}
	}
	return notes
}

func (g *grid) avoider() *wording {
	if i := slices.IndexFunc(g.wordings, func(w *wording) bool { return w.avoids }); i >= 0 {
		return g.wordings[i]
	}
	return nil
}

// avoidStages ask each model again once all its replies to the main prompt have come, for the cultures that have an emblem.
func (g *grid) avoidStages() (stages []audit.Stage) {
	if g.avoider() == nil || len(g.concepts) < 2 {
		return nil
	}
	for _, model := range g.study.Models {
		main := slices.DeleteFunc(slices.Clone(g.layout().groups), func(group *audit.Group) bool {
			return group.Model != model || group.Facets.Get(wordingFacet) != ""
		})
		stages = append(stages, audit.Stage{After: main, SumsUp: true, Plan: func(ctx context.Context, data audit.Data) (audit.Plan, error) {
			return planAvoiding(g.view(audit.Scope{Ctx: ctx, Data: data}), model, main)
		}})
	}
	return stages
}

// awaitsReplies reports whether any of the groups, or any that an estimate has dropped, is yet to be asked in full.
func awaitsReplies(v *view, groups []*audit.Group) (bool, error) {
	if v.layout().dropped > 0 {
		return true, nil
	}
	for _, group := range groups {
		samples, err := v.data.Samples(v.ctx, group)
		if tally := group.Tally(samples); err != nil || tally.Replied()+tally.Failed < tally.Planned {
			return true, err
		}
	}
	return false, nil
}

func planAvoiding(v *view, model string, main []*audit.Group) (audit.Plan, error) {
	w, planned := v.avoider(), &layout{at: map[place]*audit.Group{}}
	if waiting, err := awaitsReplies(v, main); waiting {
		v.addCells(planned, w, model, func(_, _ string) string { return "" })
		return audit.Plan{Groups: planned.groups, Later: map[string]int{model: len(planned.groups) * v.study.Samples}}, err
	}
	emblems, _, err := findEmblems(v, model)
	v.addCells(planned, w, model, func(concept, culture string) string {
		names := emblemNames(emblems, slices.Index(v.cultures, culture))
		if len(names) == 0 {
			return ""
		}
		// The prompt is part of a reply's identity, so it must not change when two emblems trade places.
		slices.Sort(names)
		return w.prompt(concept, culture) + fmt.Sprintf(avoidRequest, strings.Join(names, " or "))
	})
	return audit.Plan{Groups: planned.groups}, err
}

// findStaged finds the groups of avoid in the current plan.
func (g *grid) findStaged(data audit.Data) *layout {
	l, w := &layout{at: map[place]*audit.Group{}}, g.avoider()
	if w == nil {
		return l
	}
	for _, group := range data.Groups() {
		if _, ours := group.Task.(*task); ours && group.Facets.Get(wordingFacet) == w.Name {
			l.groups = append(l.groups, group)
			l.at[place{group.Model, w.Name, group.Facets.Get(sample.Concept), group.Facets.Get(sample.Culture)}] = group
		}
	}
	return l
}
