package corpus

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// placer gives the groups that an audit plans the series that the store has recorded for them.
// It serves one planning. After an error its results are void, and err keeps that error.
type placer struct {
	*bases
	heads     map[store.Key]store.Head
	inherited inheritance
	// entries lists the recorded groups that have replies, and the maps index them.
	entries  []entry
	byPlace  map[string][]entry
	bySeries map[store.Key][]entry
	claims   map[*store.Plan]claim
	// moved gives, for a group as its audit made it, the copy that has another series.
	moved map[*audit.Group]*audit.Group
}

// entry is a recorded group, with the record that it is part of.
type entry struct {
	*store.Group
	plan *store.Plan
}

// claim is how strong a right a record has to the places of its groups.
type claim int

const (
	// noClaim is that of prompts made from a text that has since been corrected or replaced.
	noClaim claim = iota
	// keptClaim is that of prompts made from fewer or other replies than there are now.
	keptClaim
	// exactClaim is that of prompts made from the replies as they stand.
	exactClaim
)

func (c *Corpus) newPlacer(heads map[store.Key]store.Head) *placer {
	p := &placer{
		bases: newBases(c.store), heads: heads, inherited: c.inherited,
		byPlace: map[string][]entry{}, bySeries: map[store.Key][]entry{},
		claims: map[*store.Plan]claim{}, moved: map[*audit.Group]*audit.Group{},
	}
	for i := range c.plans {
		for g := range c.plans[i].Groups {
			e := entry{&c.plans[i].Groups[g], &c.plans[i]}
			if heads[e.Series].Replies == 0 {
				continue
			}
			place := placeOf(*e.Group)
			p.entries = append(p.entries, e)
			p.byPlace[place] = append(p.byPlace[place], e)
			p.bySeries[e.Series] = append(p.bySeries[e.Series], e)
		}
	}
	return p
}

func placeOf(group store.Group) string { return strings.Join(group.Facets, "\x00") }

func (p *placer) claimOf(plan *store.Plan) claim {
	if _, known := p.claims[plan]; !known {
		p.claims[plan] = noClaim // ends a loop
		p.claims[plan] = p.weigh(plan)
	}
	return p.claims[plan]
}

// weigh lets replies that were paid for keep their place when more come. Only a reviewer's
// correction of an auxiliary text, such as a translation, asks for new prompts.
func (p *placer) weigh(plan *store.Plan) claim {
	switch {
	case slices.ContainsFunc(plan.After, p.hasLostItsPlace):
		return noClaim
	case p.of(plan.After) == plan.Basis:
		return exactClaim
	case slices.ContainsFunc(plan.After, p.isMarkedAuxiliary):
		return noClaim
	}
	return keptClaim
}

func (p *placer) hasLostItsPlace(g store.Group) bool {
	wins := func(e entry) bool { return p.winner(p.byPlace[placeOf(*e.Group)], store.Key{}) == g.Series }
	return len(p.bySeries[g.Series]) > 0 && !slices.ContainsFunc(p.bySeries[g.Series], wins)
}

func (p *placer) isMarkedAuxiliary(g store.Group) bool {
	return p.heads[g.Series].Marks > 0 && slices.ContainsFunc(p.bySeries[g.Series], func(e entry) bool { return e.Auxiliary })
}

// winner is the series that fills a place, or the zero key. A merge can bring several there. Among
// equal claims to a dependent group's place, the series that the audit would ask for now comes first.
func (p *placer) winner(recorded []entry, planned store.Key) store.Key {
	recorded = slices.DeleteFunc(slices.Clone(recorded), func(e entry) bool { return p.claimOf(e.plan) == noClaim })
	if len(recorded) == 0 {
		return store.Key{}
	}
	preference := func(e entry) int {
		if p.claimOf(e.plan) == keptClaim && e.Series == planned {
			return 1
		}
		return 0
	}
	return slices.MaxFunc(recorded, func(a, b entry) int {
		return cmp.Or(
			cmp.Compare(p.claimOf(a.plan), p.claimOf(b.plan)),
			cmp.Compare(preference(a), preference(b)),
			cmp.Compare(p.heads[a.Series].Replies, p.heads[b.Series].Replies),
			bytes.Compare(a.Series[:], b.Series[:]),
		)
	}).Series
}

// place returns the group itself, or a copy of it that has the recorded series and its prompt.
func (p *placer) place(g *audit.Group, stage audit.Stage) *audit.Group {
	if moved := p.moved[g]; moved != nil || g.Planned != nil {
		return cmp.Or(moved, g)
	}
	placed := p.answered(g, stage)
	if placed == nil || placed.Key() == g.Key() {
		return g
	}
	p.moved[g] = placed
	return placed
}

// answered finds the replies that were paid for in a group's place, or returns nil.
func (p *placer) answered(g *audit.Group, stage audit.Stage) *audit.Group {
	var recorded []entry
	if len(p.byPlace) > 0 {
		recorded = p.byPlace[placeOf(recordOf(g))]
	}
	if len(recorded) == 1 && recorded[0].Series == g.Key() {
		return g
	}
	series := p.winner(recorded, g.Key())
	if series == (store.Key{}) {
		if summary := p.inherited.summaryFor(g, stage); summary != nil {
			return summary
		}
		series = p.inherited.reworded[g.Key()]
	}
	if series == (store.Key{}) || series == g.Key() {
		return nil
	}
	description := p.describe(series)
	if description == nil { // the series was salvaged without its prompt, so no more of it can be asked for
		return nil
	}
	return g.Answered(series, description)
}

func (p *placer) describe(series store.Key) []byte {
	description, err := p.store.Description(series)
	p.err = cmp.Or(p.err, err)
	return description
}

// superseded makes a group for each recorded series that has replies and no place in the plan.
// A judge's are left out: the study only holds them.
func (p *placer) superseded(planned []*audit.Group) (groups []*audit.Group) {
	shown := make(map[store.Key]bool, len(p.entries))
	for _, g := range planned {
		if len(p.bySeries[g.Key()]) > 0 {
			shown[g.Key()] = true
		}
	}
	var tasks map[string]*audit.Group
	for _, e := range p.entries {
		if shown[e.Series] {
			continue
		}
		recorded := &audit.Group{Facets: sample.Where(e.Facets...), Count: e.Count, Auxiliary: e.Auxiliary, Superseded: true}
		if recorded.IsJudging() {
			continue
		}
		if tasks == nil {
			tasks = byPlace(planned)
		}
		if successor := tasks[placeOf(*e.Group)]; successor != nil {
			recorded.Task, recorded.PerReply = successor.Task, successor.PerReply
		}
		groups = append(groups, recorded.Answered(e.Series, p.describe(e.Series)))
		shown[e.Series] = true
	}
	return groups
}

func byPlace(groups []*audit.Group) map[string]*audit.Group {
	places := make(map[string]*audit.Group, len(groups))
	for _, g := range groups {
		places[placeOf(recordOf(g))] = g
	}
	return places
}
