// Package cells is what the grid's analyses share: a view of the study for one request, its cells
// as counts, as vectors and as selections to compare, families of tests, and turns of phrase.
package cells

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/sample"
)

// Grid is a study's design, with what can be read from its samples.
type Grid struct {
	*design.Design
	// Readings starts with the image.
	Readings reading.Kinds
	// Spaces starts with the paper's.
	Spaces []*Space
}

// NewGrid gives a design its readings, each of which is a space too.
func NewGrid(d *design.Design, readings reading.Kinds) *Grid {
	g := &Grid{Design: d, Readings: readings, Spaces: []*Space{Sentence, Stemless}}
	for _, kind := range readings {
		g.Spaces = append(g.Spaces, spaceOf(kind))
	}
	return g
}

// View is the grid and its data, for the length of one request.
type View struct {
	*Grid
	Ctx  context.Context
	Data audit.Data
	// Choices are the reader's, by name.
	Choices sample.Facets
	// Live is set for a pane that is being watched. The view then computes for [LiveBudget], and
	// puts off whatever else it does not remember.
	Live bool
	// ForOverview is set for findings and watched panes. Whoever asks for those will want most of the others too.
	ForOverview bool

	models   []string
	deadline func() time.Time
	deferred *atomic.Bool
	// staged holds the cells that were planned from replies.
	staged func() *design.Layout
	// wholeStamp is that of every cell.
	wholeStamp func() audit.Stamp
}

// LiveBudget is how long a live view computes.
const LiveBudget = 100 * time.Millisecond

// Analysis is a [analysis.Result] of the grid, with the type of its rows hidden.
type Analysis = analysis.Analysis[*View]

// View starts a request.
func (g *Grid) View(scope audit.Scope) *View {
	v := &View{Grid: g, Ctx: scope.Ctx, Data: scope.Data, Choices: scope.Choices, models: g.AllModels, deferred: &atomic.Bool{}}
	// The clock starts with the first computation, so every request gets further than the last.
	v.deadline = sync.OnceValue(func() time.Time { return time.Now().Add(LiveBudget) })
	v.staged = sync.OnceValue(func() *design.Layout { return g.Staged(scope.Groups()) })
	v.wholeStamp = sync.OnceValue(func() audit.Stamp { return scope.Stamp(v.AllGroups()...) })
	if scope.Model != "" {
		v.models = []string{scope.Model}
	}
	return v
}

// Models lists those whose results the reader wants.
func (v *View) Models() []string { return v.models }

// Patient returns the view that puts nothing off, for a result that would mislead if it were of some cells only.
func (v *View) Patient() *View {
	patient := *v
	patient.Live = false
	return &patient
}

// IsOutOfTime reports whether a live view has computed for its budget, whose clock starts with the first call.
func (v *View) IsOutOfTime() bool { return v.Live && time.Now().After(v.deadline()) }

// Deferred reports whether anything has been put off.
func (v *View) Deferred() bool { return v.deferred.Load() }

// Defer notes that asking again will give more.
func (v *View) Defer() { v.deferred.Store(true) }

// AllGroups lists the cells of every slice.
func (v *View) AllGroups() []*audit.Group {
	if staged := v.staged().Groups; len(staged) > 0 {
		return slices.Concat(v.Layout().Groups, staged)
	}
	return v.Layout().Groups
}

// Group returns a cell's group, or nil if the study has no such cell.
func (v *View) Group(s design.Slice, concept, culture string) *audit.Group {
	if group := v.Layout().At(s, concept, culture); group != nil {
		return group
	}
	return v.staged().At(s, concept, culture)
}

// Groups returns the cells that the study has among some concepts × cultures.
func (v *View) Groups(s design.Slice, concepts []string, cultures ...string) []*audit.Group {
	groups := make([]*audit.Group, 0, len(concepts)*len(cultures))
	for _, concept := range concepts {
		for _, culture := range cultures {
			if group := v.Group(s, concept, culture); group != nil {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// MainOf is the main grid of the model that a request selects.
func MainOf(request figure.Request) design.Slice {
	return design.Slice{Model: request.Selection.Get(sample.Model)}
}

// Selected returns the request's selection on an axis, or else the axis's first value.
func Selected(request figure.Request, facet string, axis []string) string {
	if value := request.Selection.Get(facet); slices.Contains(axis, value) {
		return value
	}
	return axis[0]
}

// What panes follow of the selection.
var (
	ByModel = []string{sample.Model}
	ByCell  = []string{sample.Model, sample.Concept, sample.Culture}
)

// StartingWith moves one name to the front, where a choice has its default.
func StartingWith(first string, names []string) []string {
	if !slices.Contains(names, first) {
		return names
	}
	return append([]string{first}, namelist.Without(names, first)...)
}
