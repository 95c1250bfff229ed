package corpus

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/corpus/format1"
	"github.com/troposcope/troposcope/store"
)

// load reads the study's plan, and what it may inherit from its other versions.
func (c *Corpus) load(ctx context.Context) error {
	c.inherited = inheritance{}
	for _, earlier := range c.Earlier {
		then, err := earlier(ctx)
		if err != nil {
			return err
		}
		c.inherited.add(then)
	}
	return c.readPlans()
}

func (c *Corpus) readPlans() error {
	studies, err := c.store.Studies()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(studies, func(s store.Study) bool { return s.Version() == c.version }) {
		c.plans, _, err = storedPlans(c.store, c.study)
	} else {
		c.plans, err = c.store.Plans(c.version)
	}
	return err
}

func recordOf(g *audit.Group) store.Group {
	facets := make([]string, 0, 2*len(g.Facets))
	for _, facet := range g.Facets {
		facets = append(facets, facet.Name, facet.Value)
	}
	return store.Group{Facets: facets, Series: g.Key(), Count: g.Count, Auxiliary: g.Auxiliary}
}

// Record returns the part of the plan that it has not returned before and that the store lacks.
// The caller commits it before asking for any of the snapshot's groups.
func (s *Snapshot) Record() (added []store.Plan, err error) {
	c := s.corpus
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recorded == s.layout {
		return nil, nil
	}
	if added, err = c.unrecorded(s); err == nil {
		c.plans, c.recorded = slices.Concat(c.plans, added), s.layout
	}
	return added, err
}

// Plans is the study's whole plan, recorded or not.
func (s *Snapshot) Plans() ([]store.Plan, error) {
	s.corpus.mu.Lock()
	defer s.corpus.mu.Unlock()
	added, err := s.corpus.unrecorded(s)
	return slices.Concat(s.corpus.plans, added), err
}

func (c *Corpus) unrecorded(s *Snapshot) (added []store.Plan, _ error) {
	name := func(g store.Group, basis store.ID) store.ID {
		return store.IDOf(slices.Concat(g.Series[:], basis[:], []byte(placeOf(g))))
	}
	known := map[store.ID]bool{}
	for _, plan := range c.plans {
		for _, g := range plan.Groups {
			known[name(g, plan.Basis)] = true
		}
	}
	b := newBases(c.store)
	var plan store.Plan
	var last []*audit.Group
	for g, after := range s.sources() {
		if plan.Study != c.version || !slices.Equal(after, last) {
			plan, last = b.newPlan(s, after), after
		}
		record := recordOf(g)
		if known[name(record, plan.Basis)] {
			continue
		}
		if n := len(added); n == 0 || added[n-1].Basis != plan.Basis || len(added[n-1].After) != len(plan.After) {
			added = append(added, plan)
		}
		added[len(added)-1].Groups = append(added[len(added)-1].Groups, record)
	}
	if len(c.plans)+len(added) == 0 { // a study with no plan is taken for the first release's
		added = []store.Plan{{Study: c.version}}
	}
	return added, b.err
}

// sources gives each planned group with the groups whose replies went into its prompt.
func (l *layout) sources() iter.Seq2[*audit.Group, []*audit.Group] {
	return func(yield func(*audit.Group, []*audit.Group) bool) {
		for _, part := range l.parts {
			for _, g := range part.groups {
				after := g.After
				if after == nil {
					after = part.stage.After
				}
				if !yield(g, after) {
					return
				}
			}
		}
	}
}

// newPlan starts the record of groups that were worded from others.
func (b *bases) newPlan(s *Snapshot, after []*audit.Group) store.Plan {
	plan := store.Plan{Study: s.corpus.version}
	for _, g := range after {
		plan.After = append(plan.After, store.Group{Series: s.placed(g).Key(), Count: g.Count})
	}
	plan.Basis = b.of(plan.After)
	for _, g := range after {
		if head := s.Head(g); b.sizes[s.placed(g).Key()] != head.Replies+head.Marks {
			plan.Basis = store.ID{1} // changed since the snapshot, so this record must never stand
		}
	}
	return plan
}

// Held gives the series that the study holds, with how many replies of each (0 for all). They
// include those that are superseded.
func (s *Snapshot) Held() map[store.Key]int {
	held := map[store.Key]int{codebook.SeriesOf(s.corpus.study.Name): 0}
	for _, g := range s.Groups() {
		held[g.Key()] = max(held[g.Key()], g.Count)
	}
	s.corpus.mu.Lock()
	defer s.corpus.mu.Unlock()
	for _, plan := range s.corpus.plans {
		for _, g := range plan.Groups {
			held[g.Series] = max(held[g.Series], g.Count)
		}
	}
	maps.DeleteFunc(held, func(key store.Key, _ int) bool { return s.heads[key].Revision == 0 })
	return held
}

// Covers reports whether a study holds every reply that another does.
func Covers(s, other *Snapshot) bool {
	ours := s.Held()
	for key, count := range other.Held() {
		if have, held := ours[key]; other.heads[key].Replies > 0 && (!held || have < count) {
			return false
		}
	}
	return true
}

// storedPlans reads a study's plan. If the first release stored the study, the plan is worked out.
func storedPlans(s *store.Store, study store.Study) (plans []store.Plan, workedOut bool, err error) {
	version := study.Version()
	if plans, err = s.Plans(version); err != nil || len(plans) > 0 {
		return plans, false, err
	}
	plans, err = ReleasedPlans(s, study)
	return plans, true, err
}

// ReleasedPlans works out the plan that the first release had for a study.
func ReleasedPlans(s *store.Store, study store.Study) ([]store.Plan, error) {
	plans, err := format1.Plans(s, study)
	version, b := study.Version(), newBases(s)
	for i := range plans {
		plans[i].Study, plans[i].Basis = version, b.of(plans[i].After)
	}
	return plans, cmp.Or(err, b.err)
}

// Migration gives the plans that the store lacks for its studies. Reading needs none of them, but
// they must be written before a correction or a merge changes what they are worked out from.
func Migration(s *store.Store) (lacking []store.Plan, _ error) {
	studies, err := s.Studies()
	for _, study := range studies {
		plans, workedOut, err := storedPlans(s, study)
		if err != nil {
			return nil, err
		}
		if workedOut {
			lacking = append(lacking, plans...)
		}
	}
	return lacking, err
}
