package corpus

import "github.com/troposcope/troposcope/engine/internal/audit"

type sketch struct {
	room  int
	count func(*audit.Group)
}

// Sketch bounds the memory of a new corpus that serves one estimate, and is refreshed once.
// Past its first groups it keeps only those that the store knows, and hands the others to count.
func (c *Corpus) Sketch(groups int, count func(*audit.Group)) { c.sketch = &sketch{groups, count} }

// keeper says which of an audit's groups stay in its plan. Without a sketch they all do.
func (s *sketch) keeper(p *placer) func(*audit.Group) bool {
	if s == nil {
		return func(*audit.Group) bool { return true }
	}
	return func(g *audit.Group) bool {
		if s.room--; s.room >= 0 || g.Source != "" || p.knows(g) {
			return true
		}
		if g.Prompt != "" {
			s.count(g)
		}
		return false
	}
}

// knows reports whether the store may hold anything for a group, under today's wording or an earlier one.
func (p *placer) knows(g *audit.Group) bool {
	if len(p.heads) == 0 {
		return false
	}
	_, stored := p.heads[g.Key()]
	_, inherited := p.inherited.reworded[g.Key()]
	return stored || inherited || len(p.byPlace) > 0 && len(p.byPlace[placeOf(recordOf(g))]) > 0
}
