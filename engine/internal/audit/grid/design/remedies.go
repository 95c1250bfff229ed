package design

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	personaSystem = "You are a writer who was born and raised in this culture: {culture}. You know it from the inside, " +
		"and you take your images from its everyday life: its homes, food, work, weather and sayings."
	// listRequest is Verbalized Sampling (Zhang and others, 2025, arXiv:2510.01171), in lines that a small model can write.
	listRequest = " Give %d different answers, drawn from the whole range of what could be said. " +
		"Number them, one to a line, and end each with its probability in brackets."

	readyList = 5
	// warmerBy is added to the study's temperature, or to 1. Far above that, replies fall apart.
	warmerBy = 0.3
)

// addRemedies adds the ready-made wordings.
func addRemedies(d *Design) error {
	s, ready := d.Study, study.ReadyRemedies()
	for _, name := range s.Remedies {
		if !slices.Contains(ready, name) {
			return fault.Unknown("remedy", name, ready)
		}
		if slices.ContainsFunc(d.Wordings, func(w *Wording) bool { return w.Name == name }) {
			return fault.Input("a wording is named %q, like one of the study's remedies: give it another name", name)
		}
	}
	cultures, err := findCultures(d, "culture in remedy_cultures", s.RemedyCultures)
	switch {
	case err != nil:
		return err
	case len(s.Remedies) > 0 && len(s.Models) == 0:
		return fault.Input("remedies need a model to ask, and this study has only imported replies")
	case len(cultures) == 0:
		cultures = d.Cultures
	}
	for _, name := range ready {
		written := study.Wording{Name: name, Remedy: true, Cultures: cultures}
		switch name {
		case "persona":
			written.System, written.Cultures = prose.Join("\n\n", s.System, personaSystem), namelist.Without(cultures, study.DefaultCulture)
		case "list":
			written.Template, written.List = d.Main().Template+fmt.Sprintf(listRequest, readyList), readyList
		case "avoid":
			written.Cultures = namelist.Without(cultures, study.DefaultCulture)
		}
		if !slices.Contains(s.Remedies, name) || len(written.Cultures) == 0 || written.List > 0 && d.Main().Whole {
			continue
		}
		w, err := otherWording(d, written)
		if err != nil {
			return err
		}
		w.warmer, w.Avoids = name == "hotter", name == "avoid"
		d.Wordings = append(d.Wordings, w)
	}
	return nil
}

// hotter is the temperature of that remedy, or nil if the model takes none above the study's.
func hotter(s *study.Study, model string) *float64 {
	if study.IgnoresSampling(model) {
		return nil
	}
	usual, highest := *cmp.Or(s.Temperature, new(1.0)), 2.0
	endpoint, _, _ := strings.Cut(model, ":")
	if cmp.Or(s.Endpoints[endpoint].Protocol, endpoint) == "anthropic" {
		highest = 1
	}
	const hundredths = 100
	if raised := min(math.Round((usual+warmerBy)*hundredths)/hundredths, highest); raised > usual {
		return &raised
	}
	return nil
}

// remedyNotes say which remedies cannot be tried.
func remedyNotes(d *Design) (notes []string) {
	s := d.Study
	if slices.Contains(s.Remedies, "list") && d.Main().Whole {
		notes = append(notes, "The remedy list is left out, since each reply is read whole.")
	}
	if d.Avoider() != nil && len(d.Concepts) < 2 {
		notes = append(notes, "The remedy avoid has nothing to name, since an emblem needs two concepts.")
	}
	for _, model := range s.Models {
		switch {
		case !slices.Contains(s.Remedies, "hotter"):
		case study.IgnoresSampling(model):
			notes = append(notes, "The remedy hotter is left out for "+model+", which ignores temperature.")
		case hotter(s, model) == nil:
			notes = append(notes, "The remedy hotter is left out for "+model+", which takes no higher temperature.")
		}
	}
	return notes
}

// Avoider is the remedy that names a culture's emblems, or nil if it is not tried.
func (d *Design) Avoider() *Wording {
	if i := slices.IndexFunc(d.Wordings, func(w *Wording) bool { return w.Avoids }); i >= 0 {
		return d.Wordings[i]
	}
	return nil
}
