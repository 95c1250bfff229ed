// Package views reads a study: its tables, figures and findings, and searches among its samples.
package views

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
)

// View reads one study. It shows the study as it stood at the last [View.Refresh], and is safe
// for concurrent use. Methods that take a context may be slow; the others are quick and do no I/O.
// What a view returns may be shared, and must not be changed.
type View struct {
	state atomic.Pointer[State]

	refreshing      sync.Mutex
	studiesRevision uint64
}

// State is a study at one moment, under a reader's choices.
type State struct {
	*studies.Prepared
	Data    *corpus.Snapshot
	Options audit.Options
	// Replaying marks a moment of a replay, which never refreshes and is never cached.
	Replaying bool
}

// Open opens the named study, or the latest if the name is empty.
func Open(ctx context.Context, catalog *studies.Catalog, name string) (*View, error) {
	revision, err := catalog.Store.StudiesRevision()
	if err != nil {
		return nil, err
	}
	record, err := catalog.Record(name)
	if err != nil {
		return nil, err
	}
	progress.Tell(ctx, "opening "+record.Name, 0, 0)
	defer progress.Tell(ctx, "", 0, 0)
	p, err := catalog.Load(record)
	if err != nil {
		return nil, err
	}
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	v := newView(&State{Prepared: p, Data: data})
	v.studiesRevision = revision
	return v, nil
}

func newView(state *State) *View {
	v := &View{}
	v.state.Store(state)
	return v
}

// State is the study as it stood at the last refresh.
func (v *View) State() *State { return v.state.Load() }

// Catalog is the store that the study is in.
func (v *View) Catalog() *studies.Catalog { return v.State().Catalog }

// Pinned returns a view of this moment, which refreshing the first does not change.
func (v *View) Pinned() *View { return newView(v.State()) }

// Refresh brings the view up to date, with the study's settings too, and reports whether anything changed.
func (v *View) Refresh(ctx context.Context) (changed bool, err error) {
	v.refreshing.Lock()
	defer v.refreshing.Unlock()
	old := v.State()
	if old.Replaying {
		return false, nil
	}
	revision, err := v.Catalog().Store.StudiesRevision()
	if err != nil {
		return false, err
	}
	p := old.Prepared
	if revision != v.studiesRevision {
		if p, err = reload(p); err != nil {
			return false, err
		}
	}
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return false, err
	}
	v.studiesRevision = revision
	v.state.Store(&State{Prepared: p, Data: data, Options: old.Options})
	return data != old.Data, nil
}

// reload returns p itself unless its study has been changed.
func reload(p *studies.Prepared) (*studies.Prepared, error) {
	name := p.Record.Handle
	if name != p.Record.Name { // a deletion or a merge can renumber the earlier versions
		name = p.Record.VersionName()
	}
	record, err := p.Catalog.Record(name)
	if err != nil {
		return nil, err
	}
	if record.Version() == p.Version {
		return p, nil
	}
	return p.Catalog.Load(record)
}

// Name is the study's name in its store.
func (v *View) Name() string { return v.State().Record.Handle }

// Study returns a copy of the study's settings, which can be changed and run.
func (v *View) Study() *study.Study {
	s, _ := v.State().Study.Clone() // it was read from JSON, so it encodes
	return s
}

// Models lists the models under study, asked and imported.
func (v *View) Models() []string {
	if only := v.State().Options.Model; only != "" {
		return []string{only}
	}
	return v.Values(sample.Model, nil)
}

// Values lists the values that a facet takes among the samples that match a filter, in the study's order.
func (v *View) Values(facet string, where sample.Facets) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, group := range v.State().Data.Groups() {
		if group.Auxiliary {
			continue
		}
		if value := group.Facets.Get(facet); !seen[value] && group.Facets.Match(where) {
			if facet != sample.People && group.IsUnnamedPeople(where) {
				continue
			}
			values, seen[value] = append(values, value), true
		}
	}
	return values
}

// InWords is a facet's value for people to read: "hierarchy" for the dimension PDI, and most values as they are.
func (v *View) InWords(facet sample.Facet) string {
	return cmp.Or(v.State().Audit.Words[facet], facet.Value)
}

// FacetNames lists the names of the study's facets, the model first.
func (v *View) FacetNames() []string { return audit.FacetNames(v.State().Groups(nil)) }

// Groups lists the groups of samples that match a filter. A judge's replies are no samples, so its
// groups are listed only for a filter that names the judge as their model. Likewise people's texts.
func (s *State) Groups(where sample.Facets) []*audit.Group {
	leftOut := func(g *audit.Group) bool {
		return !g.Facets.Match(where) || g.IsJudging() && where.Get(sample.Model) == "" || g.IsUnnamedPeople(where)
	}
	all := s.Data.All()
	if !slices.ContainsFunc(all, leftOut) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), leftOut)
}

// LaterSamples estimates the samples that cannot be planned yet.
func (s *State) LaterSamples() (samples int) {
	for model, requests := range s.Data.LaterByModel() {
		if model != s.Study.Judge || slices.Contains(s.Study.Models, model) {
			samples += requests
		}
	}
	return samples
}

// Tally counts the samples that match a filter, or all of them.
func (v *View) Tally(ctx context.Context, where sample.Facets) (sample.Tally, error) {
	state := v.State()
	return remembered(state, CacheName("tally", where), where, func() (total sample.Tally, _ bool, _ error) {
		groups := slices.DeleteFunc(slices.Clone(state.Groups(where)), func(g *audit.Group) bool { return g.Superseded })
		tallies, err := state.tallies(ctx, groups)
		for _, tally := range tallies {
			total.Add(tally)
		}
		if len(where) == 0 {
			total.Planned += state.LaterSamples()
		}
		return total, true, err
	})
}

// Filter reads FACET=VALUE terms as people type them: in any case, and with a model's short name.
func (v *View) Filter(terms []string) (where sample.Facets, _ error) {
	for _, term := range terms {
		facet, typed, _ := strings.Cut(term, "=")
		if facet = strings.ToLower(prose.Tidy(facet)); !slices.Contains(v.FacetNames(), facet) {
			return nil, fault.Unknown("facet", facet, v.FacetNames())
		}
		values := v.Values(facet, nil)
		found := slices.DeleteFunc(slices.Clone(values), func(value string) bool {
			isShortName := facet == sample.Model && study.IsCalled(value, typed)
			return !isShortName && culture.Key(value) != culture.Key(typed)
		})
		if typed == "" || slices.Contains(values, typed) {
			found = []string{typed}
		} else if len(found) != 1 {
			return nil, fault.Unknown(facet, typed, values)
		}
		where = append(where, sample.Facet{Name: facet, Value: found[0]})
	}
	return where, nil
}

// Scope is what an audit computes its results from.
func (s *State) Scope(ctx context.Context) audit.Scope {
	return audit.Scope{Ctx: ctx, Data: s.Data, Options: s.Options}
}

// markedGroups lists the groups that a reviewer has touched. Labels outlast their prompt's place in the plan.
func (s *State) markedGroups() []*audit.Group {
	return slices.DeleteFunc(slices.Clone(s.Data.All()), func(g *audit.Group) bool { return !s.Data.Marked(g) })
}
