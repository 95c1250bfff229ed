package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// View reads one study. It shows the study as it stood at the last [View.Refresh], and is safe
// for concurrent use. Methods that take a context may be slow; the others are quick and do no I/O.
// What a view returns may be shared, and must not be changed.
type View struct {
	engine *Engine
	state  atomic.Pointer[viewState]

	refreshing      sync.Mutex
	studiesRevision uint64
}

type viewState struct {
	*prepared
	data *corpus.Snapshot
	// replaying marks a moment of a replay, which never refreshes and is never cached.
	replaying bool
	options   ViewOptions
}

// View opens the named study, or the latest if the name is empty.
func (e *Engine) View(ctx context.Context, name string) (*View, error) {
	revision, err := e.store.StudiesRevision()
	if err != nil {
		return nil, err
	}
	record, err := e.find(name)
	if err != nil {
		return nil, err
	}
	p, err := e.load(record)
	if err != nil {
		return nil, err
	}
	data, err := p.corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	v := e.pinned(&viewState{prepared: p, data: data})
	v.studiesRevision = revision
	return v, nil
}

// pinned returns a new view of a state.
func (e *Engine) pinned(state *viewState) *View {
	v := &View{engine: e}
	v.state.Store(state)
	return v
}

// Refresh brings the view up to date, with the study's settings too, and reports whether anything changed.
func (v *View) Refresh(ctx context.Context) (changed bool, err error) {
	v.refreshing.Lock()
	defer v.refreshing.Unlock()
	old := v.state.Load()
	if old.replaying {
		return false, nil
	}
	revision, err := v.engine.store.StudiesRevision()
	if err != nil {
		return false, err
	}
	p := old.prepared
	if revision != v.studiesRevision {
		if p, err = v.engine.reload(p); err != nil {
			return false, err
		}
	}
	data, err := p.corpus.Refresh(ctx)
	if err != nil {
		return false, err
	}
	v.studiesRevision = revision
	v.state.Store(&viewState{prepared: p, data: data, options: old.options})
	return data != old.data, nil
}

// reload returns p itself unless its study has been changed.
func (e *Engine) reload(p *prepared) (*prepared, error) {
	name := p.record.Handle
	if name != p.record.Name { // a deletion or a merge can renumber the earlier versions
		name = p.record.VersionName()
	}
	record, err := e.find(name)
	if err != nil {
		return nil, err
	}
	if record.Version() == p.version {
		return p, nil
	}
	return e.load(record)
}

// Name is the study's name in its store.
func (v *View) Name() string { return v.state.Load().record.Handle }

// Study returns a copy of the study's settings, which can be changed and given to [Engine.Start].
func (v *View) Study() *study.Study {
	s, _ := v.state.Load().study.Clone() // it was read from JSON, so it encodes
	return s
}

// Models lists the models under study, asked and imported.
func (v *View) Models() []string {
	if only := v.state.Load().options.Model; only != "" {
		return []string{only}
	}
	return v.Values(sample.Model, nil)
}

// Values lists the values that a facet takes among the samples that match a filter, in the study's order.
func (v *View) Values(facet string, where sample.Facets) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, group := range v.state.Load().data.Groups() {
		if value := group.Facets.Get(facet); !seen[value] && !group.Aside && group.Facets.Match(where) {
			values, seen[value] = append(values, value), true
		}
	}
	return values
}

// InWords is a facet's value for people to read: "hierarchy" for the dimension PDI, and most values as they are.
func (v *View) InWords(facet sample.Facet) string {
	return cmp.Or(v.state.Load().audit.Words[facet], facet.Value)
}

// FacetNames lists the names of the study's facets, the model first.
func (v *View) FacetNames() []string { return audit.FacetNames(v.state.Load().data.Groups()) }

func (s *viewState) groups(where sample.Facets) []*audit.Group {
	if len(where) == 0 {
		return s.data.All()
	}
	return slices.DeleteFunc(slices.Clone(s.data.All()), func(g *audit.Group) bool { return !g.Facets.Match(where) })
}

// Tally counts the samples that match a filter, or all of them.
func (v *View) Tally(ctx context.Context, where sample.Facets) (sample.Tally, error) {
	state := v.state.Load()
	return remembered(v.engine, state, cacheName("tally", where), func() (total sample.Tally, _ bool, _ error) {
		tallies, err := state.tallies(ctx, state.groups(where))
		for _, tally := range tallies {
			total.Add(tally)
		}
		if len(where) == 0 {
			total.Planned += state.data.Later()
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
			return culture.Key(value) != culture.Key(typed) && (facet != sample.Model || !strings.EqualFold(study.ShortName(value), typed))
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
