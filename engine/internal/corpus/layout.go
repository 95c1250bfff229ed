package corpus

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/store"
)

// layout is a plan, with an index that is made when it is first needed.
type layout struct {
	plan  audit.Plan
	parts []part
	all   []*audit.Group
	// moved gives, for a group as its audit made it, the copy that has another series.
	moved   map[*audit.Group]*audit.Group
	readers map[*audit.Group][]*audit.Group
	indexed sync.Once
	byKey   map[store.Key][]*audit.Group
}

// part is the groups that one stage gave. The first part has no stage.
type part struct {
	stage  audit.Stage
	groups []*audit.Group
}

func (l *layout) add(p *stagedPlan) {
	l.plan.Groups = append(l.plan.Groups, p.groups...)
	l.parts = append(l.parts, part{p.stage, p.groups})
	for model, requests := range p.Later {
		l.plan.Later[model] += requests
	}
	maps.Copy(l.plan.LaterLike, p.LaterLike)
	for _, g := range p.moved {
		l.moved[g.Planned] = g
	}
}

func (l *layout) complete(superseded []*audit.Group) {
	l.all = append(slices.Clip(l.plan.Groups), superseded...)
	l.readers = map[*audit.Group][]*audit.Group{}
	for _, group := range l.plan.Groups {
		if group.Reads != nil || group.Checks {
			read := l.placed(group.Reads)
			l.readers[read] = append(l.readers[read], group)
		}
	}
}

// placed is the group that stands in the plan for one that an audit made.
func (l *layout) placed(group *audit.Group) *audit.Group { return cmp.Or(l.moved[group], group) }

// Readers lists the groups that read this one's samples.
func (l *layout) Readers(group *audit.Group) []*audit.Group { return l.readers[l.placed(group)] }

// Groups is the plan's groups.
func (l *layout) Groups() []*audit.Group { return l.plan.Groups }

// All is Groups, and then the superseded groups.
func (l *layout) All() []*audit.Group { return l.all }

// Later estimates the requests that cannot be planned yet.
func (l *layout) Later() (requests int) {
	for _, n := range l.plan.Later {
		requests += n
	}
	return requests
}

// LaterByModel is Later for each model that will be asked.
func (l *layout) LaterByModel() map[string]int { return l.plan.Later }

// LaterLike is a group like those that a model will be asked later, or nil if the audit gives none.
func (l *layout) LaterLike(model string) *audit.Group { return l.plan.LaterLike[model] }

// GroupsOf returns the groups that share a series.
func (l *layout) GroupsOf(key store.Key) []*audit.Group {
	l.indexed.Do(func() {
		l.byKey = make(map[store.Key][]*audit.Group, len(l.all))
		for _, group := range l.all {
			l.byKey[group.Key()] = append(l.byKey[group.Key()], group)
		}
	})
	return l.byKey[key]
}

// Largest returns the group that wants the most of a series in the plan.
func (l *layout) Largest(key store.Key) *audit.Group {
	return slices.MaxFunc(l.GroupsOf(key), func(a, b *audit.Group) int { return a.Count - b.Count })
}
