// Package design is what a grid study asks: its concepts, cultures and wordings, the group of
// replies at each place, and how a reply is read. It computes no result.
package design

import (
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	mostConcepts = 10_000
	mostCultures = 1_000
	mostCells    = 1_000_000
)

// Design is one study. It does not change once it is made.
type Design struct {
	Study *study.Study
	// Cultures starts with Default, if the study has it.
	AllModels, Concepts, Cultures []string
	// People are no model, and add no concept or culture.
	People []Collection
	// Reference is the culture that others are set against where one is needed.
	Reference string
	// Suspected is set if Default is suspected of leaning to the reference: the study names it, or it is the U.S.
	Suspected bool
	// Wordings starts with the main one.
	Wordings []*Wording
	Review   audit.Review
	// Layout is made on first use, for checking a study needs none.
	Layout func() *Layout
	// Keeps, if set before that, may turn a group away. See [audit.Audit.Plan].
	Keeps func(*audit.Group) bool
}

// New checks a prepared study, and returns its design.
func New(s *study.Study) (*Design, error) {
	d := &Design{Study: s, People: collectionsOf(s)}
	d.Layout = sync.OnceValue(d.layOut)
	setAxes(d)
	for _, step := range []func(*Design) error{checkSize, checkImported, setReference, setWordings, setReview} {
		if err := step(d); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Axis lists names once each, in the order first seen.
type Axis struct {
	Names []string
	seen  map[string]bool
}

// Add adds the names that are new.
func (a *Axis) Add(names ...string) {
	if a.seen == nil {
		a.seen = map[string]bool{}
	}
	for _, name := range names {
		if !a.seen[name] {
			a.seen[name] = true
			a.Names = append(a.Names, name)
		}
	}
}

func setAxes(d *Design) {
	s := d.Study
	var models, concepts, cultures Axis
	isDefault := func(c study.ImportedCell) bool { return c.Culture == study.DefaultCulture && !c.IsPeople() }
	if len(s.Models) > 0 || slices.ContainsFunc(s.Imported, isDefault) {
		cultures.Add(study.DefaultCulture)
	}
	models.Add(s.Models...)
	concepts.Add(s.Concepts...)
	cultures.Add(s.Cultures...)
	for _, c := range s.Imported {
		if c.IsPeople() {
			continue
		}
		models.Add(c.Model)
		concepts.Add(c.Concept)
		cultures.Add(c.Culture)
	}
	d.AllModels, d.Concepts, d.Cultures = models.Names, concepts.Names, cultures.Names
}

func checkSize(d *Design) error {
	wordings := 1 + len(d.Study.Wordings) + len(d.Study.Remedies)
	cells := len(d.AllModels) * len(d.Concepts) * len(d.Cultures) * wordings
	switch {
	case len(d.AllModels) == 0:
		return fault.Input("the study has no model: name one in models, or import replies")
	case len(d.Concepts) == 0:
		return fault.Input("concepts is empty: name at least one, or leave the key out for the paper's five")
	case len(d.Concepts) > mostConcepts:
		return fault.Input("the study has %d concepts, and the limit is %d", len(d.Concepts), mostConcepts)
	case len(d.Cultures) > mostCultures:
		return fault.Input("the study has %d cultures, and the limit is %d", len(d.Cultures), mostCultures)
	case cells > mostCells:
		return fault.Input("models × concepts × cultures × wordings makes %d cells, and the limit is %d", cells, mostCells)
	}
	return nil
}

// checkImported keeps replies of unknown settings from sharing a cell with any others.
func checkImported(d *Design) error {
	seen := map[[3]string]bool{}
	for _, c := range d.Study.Imported {
		place := [3]string{c.Model, c.Concept, c.Culture}
		if seen[place] || slices.Contains(d.Study.Models, c.Model) {
			return fault.Input("%s × %s of %q would pool replies from two sources: import them under another model name or into another study",
				c.Concept, c.Culture, c.Model)
		}
		seen[place] = true
	}
	return nil
}

func setReference(d *Design) error {
	if wanted := d.Study.Reference; wanted != "" {
		if d.Reference, d.Suspected = d.FindCulture(wanted); !d.Suspected {
			return fault.Unknown("reference culture", wanted, d.Named())
		}
		return nil
	}
	for _, usual := range []string{culture.UnitedStates, "American"} {
		if d.Reference, d.Suspected = d.FindCulture(usual); d.Suspected {
			return nil
		}
	}
	if named := d.Named(); len(named) > 0 {
		d.Reference = named[0]
	}
	return nil
}

// Named lists the cultures besides Default.
func (d *Design) Named() []string {
	if d.HasDefault() {
		return d.Cultures[1:]
	}
	return d.Cultures
}

// HasDefault reports whether the study has samples for which no culture was named.
func (d *Design) HasDefault() bool { return d.Cultures[0] == study.DefaultCulture }

// Baseline is what cells are compared with: Default or, in an import without it, the reference.
func (d *Design) Baseline() string {
	if d.HasDefault() {
		return study.DefaultCulture
	}
	return d.Reference
}

// FindCulture returns the study's name for a culture, however it is spelt.
func (d *Design) FindCulture(spelling string) (string, bool) {
	key := culture.Key(spelling)
	for _, name := range d.Named() {
		if culture.Key(name) == key {
			return name, true
		}
	}
	return "", false
}

// Main is the study's own way of asking.
func (d *Design) Main() *Wording { return d.Wordings[0] }

// ShortName is the shortest name that tells a model from the study's others.
func (d *Design) ShortName(model string) string { return study.ShortestName(model, d.AllModels) }
