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
// It serves one planning. Its first error sticks.
type placer struct {
	*bases
	heads     map[store.Key]store.Head
	inherited map[store.Key]store.Key
	// answered lists the recorded groups that have replies, and the maps index them.
	answered []entry
	byPlace  map[string][]entry
	bySeries map[store.Key][]entry
	standing map[*store.Plan]bool
}

type entry struct {
	*store.Group
	plan *store.Plan
}

func (c *Corpus) newPlacer(heads map[store.Key]store.Head) *placer {
	p := &placer{
		bases: newBases(c.store), heads: heads, inherited: c.inherited,
		byPlace: map[string][]entry{}, bySeries: map[store.Key][]entry{}, standing: map[*store.Plan]bool{},
	}
	for i := range c.plans {
		for g := range c.plans[i].Groups {
			if e := (entry{&c.plans[i].Groups[g], &c.plans[i]}); heads[e.Series].Replies > 0 {
				place := placeOf(*e.Group)
				p.answered, p.byPlace[place], p.bySeries[e.Series] = append(p.answered, e), append(p.byPlace[place], e), append(p.bySeries[e.Series], e)
			}
		}
	}
	return p
}

func placeOf(group store.Group) string { return strings.Join(group.Facets, "\x00") }

// stands reports whether a record still holds: it does until a reply or a correction that went into
// its prompts changes, however far back.
func (p *placer) stands(e entry) bool {
	if _, known := p.standing[e.plan]; !known {
		p.standing[e.plan] = false // ends a loop
		p.standing[e.plan] = p.of(e.plan.After) == e.plan.Basis && !slices.ContainsFunc(e.plan.After, func(g store.Group) bool {
			return len(p.bySeries[g.Series]) > 0 && !slices.ContainsFunc(p.bySeries[g.Series], func(e entry) bool {
				return p.winner(p.byPlace[placeOf(*e.Group)]) == g.Series
			})
		})
	}
	return p.standing[e.plan]
}

// place settles the series of each new group, and leaves out those that have no prompt even then.
func (p *placer) place(groups, after []*audit.Group) []*audit.Group {
	for _, g := range groups {
		if g.Worded != (store.Key{}) {
			continue
		}
		if g.Worded = g.Key(); g.After == nil {
			g.After = after
		}
		if series := p.seriesOf(g); series != g.Worded {
			p.fill(g, series)
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(g *audit.Group) bool { return g.Prompt == "" && g.Source == "" })
}

func (p *placer) seriesOf(g *audit.Group) store.Key {
	var recorded []entry
	if len(p.byPlace) > 0 {
		recorded = p.byPlace[placeOf(recordOf(g))]
	}
	if len(recorded) == 1 && recorded[0].Series == g.Worded {
		return g.Worded
	}
	return cmp.Or(p.winner(recorded), p.inherited[g.Worded], g.Worded)
}

// winner is the series that stands in a place, if one does. A merge can bring two wordings there,
// and the one with fewer replies is then a stray.
func (p *placer) winner(recorded []entry) store.Key {
	if recorded = slices.DeleteFunc(slices.Clone(recorded), func(e entry) bool { return !p.stands(e) }); len(recorded) == 0 {
		return store.Key{}
	}
	return slices.MaxFunc(recorded, func(a, b entry) int {
		return cmp.Or(p.heads[a.Series].Replies-p.heads[b.Series].Replies, bytes.Compare(a.Series[:], b.Series[:]))
	}).Series
}

func (p *placer) fill(g *audit.Group, series store.Key) {
	description, err := p.store.Description(series)
	// Without its description a series cannot be asked for again, so it serves only as a stray.
	if p.err = cmp.Or(p.err, err); description != nil || g.Task == nil {
		g.Keep(series, description)
	}
}

// strays makes a group for each recorded one that stands and that today's code does not plan.
func (p *placer) strays(planned []*audit.Group) (strays []*audit.Group) {
	placed := make(map[store.Key]bool, len(p.answered))
	for _, g := range planned {
		if len(p.bySeries[g.Key()]) > 0 {
			placed[g.Key()] = true
		}
	}
	for _, e := range p.answered {
		if !placed[e.Series] && p.stands(e) {
			g := &audit.Group{Facets: sample.Where(e.Facets...), Count: e.Count, Auxiliary: e.Auxiliary}
			p.fill(g, e.Series)
			strays, placed[e.Series] = append(strays, g), true
		}
	}
	return strays
}
