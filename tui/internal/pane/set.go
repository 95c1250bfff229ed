package pane

import (
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Set is a study's panes. Each keeps its figure and cursor from screen to screen.
type Set struct {
	Study *shown.Study
	made  map[string]*Pane
}

// NewSet makes panes as they are asked for.
func NewSet(s *shown.Study) *Set { return &Set{s, map[string]*Pane{}} }

// Named returns nil if the study has no such pane.
func (s *Set) Named(name string) *Pane {
	i := slices.IndexFunc(s.Study.Panes, func(p figure.Pane) bool { return p.Name == name })
	if i < 0 {
		return nil
	}
	if s.made[name] == nil {
		s.made[name] = &Pane{ui: s.Study.UI, study: s.Study}
	}
	s.made[name].Pane = s.Study.Panes[i]
	return s.made[name]
}

// On lists the panes that belong on any of some screens.
func (s *Set) On(screens figure.Screen) (panes []*Pane) {
	for _, p := range s.Study.Panes {
		if p.Screens&screens != 0 {
			panes = append(panes, s.Named(p.Name))
		}
	}
	return panes
}

// AimAt makes the selection and the choices those of a finding, and returns its pane, if it has one.
func (s *Set) AimAt(f figure.Finding) *Pane {
	s.Study.Select(f.Where)
	s.Study.Select(f.Show.Selection)
	p := s.Named(f.Show.Pane)
	if p != nil {
		p.aim = slices.Clone(f.Where)
		for _, facet := range s.Study.Facets {
			if f.Where.Get(facet) == "" && f.Where != nil {
				p.aim = append(p.aim, sample.Facet{Name: facet})
			}
		}
		for _, choice := range p.Choices {
			s.Study.Choose(choice, f.Show.Choices.Get(choice.Name))
		}
	}
	return p
}

// Preview is a finding's figure in a pane of its own, which leaves the selection and the choices be. It is nil if there is none.
func (s *Set) Preview(f figure.Finding) *Pane {
	shared := s.Named(f.Show.Pane)
	if shared == nil {
		return nil
	}
	request := f.Show
	request.Selection, request.Live = slices.Concat(f.Show.Selection, f.Where, s.Study.Selection), true
	return &Pane{ui: shared.ui, study: shared.study, Pane: shared.Pane, fixed: &request, aim: f.Where}
}

// Show goes to a finding's figure, or to its samples if it has none.
func (s *Set) Show(f figure.Finding) {
	if p := s.AimAt(f); p != nil {
		s.Study.UI.Post(ui.Enter{Screen: p})
	} else {
		s.Study.UI.Post(samplesOf(f))
	}
}

// Open goes to exactly the samples that a finding is about, or to its figure if it is about none.
func (s *Set) Open(f figure.Finding) {
	if f.Where == nil && f.IDs == nil || f.Where.Get(sample.Study) != "" {
		s.Show(f)
		return
	}
	s.Study.Select(f.Where)
	s.Study.UI.Post(samplesOf(f))
}

func samplesOf(f figure.Finding) ui.Read {
	read := ui.Read{Query: engine.Query{Where: f.Where, Fold: true}}
	if len(f.IDs) > 0 {
		read.Subset, read.IDs = "those that the finding counts", func() []sample.ID { return f.IDs }
	}
	return read
}

// Read is the message that lists the samples behind a mark.
func Read(pick chart.Pick) ui.Read {
	if pick.IDs == nil {
		return ui.Read{Query: engine.Query{Where: pick.Where, Fold: true}}
	}
	// A place on a map may hold several series, though the pick names only one.
	return ui.Read{Query: engine.Query{Where: pick.Where.Only(sample.Model), Fold: true}, Subset: pick.Title, IDs: sync.OnceValue(pick.IDs)}
}
