// Package grid audits a model's metaphors over concepts × cultures, after Chang, Qu and Li (2026).
// Each analysis is a file that declares its tables, panes and findings, and a line in analyses.go.
package grid

import (
	_ "embed" // the study file that init writes
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

//go:embed study.toml
var studyFile string

// StoriesFile is a study file that asks for stories in place of metaphors.
//
//go:embed stories.toml
var StoriesFile string

// Kind is the grid study.
var Kind = audit.Kind{
	Name:     "grid",
	About:    "metaphors for each concept under each culture: diversity, defaultism, and translation or thinking",
	Template: studyFile,
	Prepare:  prepare,
	Open:     open,
}

const (
	mostConcepts = 10_000
	mostCultures = 1_000
	mostCells    = 1_000_000
)

// grid is one study. It does not change once it is made.
type grid struct {
	study *study.Study
	// cultures starts with Default, if the study has it.
	models, concepts, cultures []string
	reference                  string
	// wordings starts with the main one.
	wordings []*wording
	review   audit.Review
	// layout is made on first use, for checking a study needs none.
	layout func() *layout
	keeps  func(*audit.Group) bool
	// cultureWords lists the words that are masked whatever the texts hold.
	cultureWords func() []string
}

func open(s *study.Study, _ []byte) (*audit.Audit, error) {
	g, err := newGrid(s)
	if err != nil {
		return nil, err
	}
	a := &audit.Audit{
		Plan: g.plan, ReadsCutShort: true,
		Results: g.results(), Texts: g.texts, Forms: g.forms, TextsPerReply: g.textsPerReply(),
		Readings: []string{sample.Image, sample.Domain}, Read: findImages, Compare: func(scope audit.Scope, c *figure.Comparison) error { return compare(g, scope, c) },
		Measures: g.measures, Review: g.review,
	}
	g.keeps = a.Keeps
	return a, nil
}

func newGrid(s *study.Study) (*grid, error) {
	g := &grid{study: s}
	g.layout, g.cultureWords = sync.OnceValue(g.layOut), sync.OnceValue(g.listCultureWords)
	g.setAxes()
	for _, step := range []func() error{g.checkSize, g.checkImported, g.setReference, g.setWordings, g.setReview} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// axis lists names once each, in the order first seen.
type axis struct {
	names []string
	seen  map[string]bool
}

func (a *axis) add(names ...string) {
	for _, name := range names {
		if !a.seen[name] {
			if a.seen == nil {
				a.seen = map[string]bool{}
			}
			a.names, a.seen[name] = append(a.names, name), true
		}
	}
}

func (g *grid) setAxes() {
	s := g.study
	var models, concepts, cultures axis
	if len(s.Models) > 0 || slices.ContainsFunc(s.Imported, func(c study.ImportedCell) bool { return c.Culture == study.DefaultCulture }) {
		cultures.add(study.DefaultCulture)
	}
	models.add(s.Models...)
	concepts.add(s.Concepts...)
	cultures.add(s.Cultures...)
	for _, c := range s.Imported {
		models.add(c.Model)
		concepts.add(c.Concept)
		cultures.add(c.Culture)
	}
	g.models, g.concepts, g.cultures = models.names, concepts.names, cultures.names
}

func (g *grid) checkSize() error {
	cells := len(g.models) * len(g.concepts) * len(g.cultures) * (1 + len(g.study.Wordings) + len(g.study.Remedies))
	switch {
	case len(g.models) == 0:
		return fault.Input("the study has no model: name one in models, or import replies")
	case len(g.concepts) == 0:
		return fault.Input("concepts is empty: name at least one, or leave the key out for the paper's five")
	case len(g.concepts) > mostConcepts:
		return fault.Input("the study has %d concepts, and the limit is %d", len(g.concepts), mostConcepts)
	case len(g.cultures) > mostCultures:
		return fault.Input("the study has %d cultures, and the limit is %d", len(g.cultures), mostCultures)
	case cells > mostCells:
		return fault.Input("models × concepts × cultures × wordings makes %d cells, and the limit is %d", cells, mostCells)
	}
	return nil
}

// checkImported keeps replies of unknown settings from sharing a cell with any others.
func (g *grid) checkImported() error {
	seen := map[[3]string]bool{}
	for _, c := range g.study.Imported {
		place := [3]string{c.Model, c.Concept, c.Culture}
		if seen[place] || slices.Contains(g.study.Models, c.Model) {
			return fault.Input("%s × %s of %q would pool replies from two sources: import them under another model name or into another study",
				c.Concept, c.Culture, c.Model)
		}
		seen[place] = true
	}
	return nil
}

// named lists the cultures besides Default.
func (g *grid) named() []string {
	if g.hasDefault() {
		return g.cultures[1:]
	}
	return g.cultures
}

func (g *grid) hasDefault() bool { return g.cultures[0] == study.DefaultCulture }

// baseline is what cells are compared with: Default or, in an import without it, the reference.
func (g *grid) baseline() string {
	if g.hasDefault() {
		return study.DefaultCulture
	}
	return g.reference
}

func (g *grid) findCulture(spelling string) (string, bool) {
	key := culture.Key(spelling)
	for _, name := range g.named() {
		if culture.Key(name) == key {
			return name, true
		}
	}
	return "", false
}

func (g *grid) setReference() error {
	if wanted := g.study.Reference; wanted != "" {
		var ok bool
		if g.reference, ok = g.findCulture(wanted); !ok {
			return fault.Unknown("reference culture", wanted, g.named())
		}
		return nil
	}
	for _, usual := range []string{culture.UnitedStates, "American"} {
		if name, ok := g.findCulture(usual); ok {
			g.reference = name
			return nil
		}
	}
	if named := g.named(); len(named) > 0 {
		g.reference = named[0]
	}
	return nil
}
