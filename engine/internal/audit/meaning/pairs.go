package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// pairUp gives each item another of its pair or property, from the whole file. The two must differ in
// their metaphor and their reading, or they would span no plane.
func pairUp(items []item, seed uint64) {
	type familyKey struct{ language, pair, property string }
	families := map[familyKey][]*item{}
	for i := range items {
		if it := &items[i]; !it.Hidden && it.pair+it.property != "" {
			k := familyKey{it.Language, it.pair, it.property}
			families[k] = append(families[k], it)
		}
	}
	for _, family := range families {
		pairFamily(family, seed)
	}
}

// pairFamily takes the next fit member in a seeded ring, so that no reading anchors many planes.
func pairFamily(family []*item, seed uint64) {
	const reach = 100
	type member struct {
		*item
		draw              uint64
		metaphor, reading string
	}
	ring := make([]member, len(family))
	for i, it := range family {
		ring[i] = member{it, stats.RNG(seed, "pair", it.Metaphor).Uint64(), wording(it.Metaphor), wording(it.Readings[0])}
	}
	slices.SortStableFunc(ring, func(a, b member) int { return cmp.Compare(a.draw, b.draw) })
	for i, m := range ring {
		for step := 1; step < min(len(ring), reach) && m.Partner == nil; step++ {
			if other := ring[(i+step)%len(ring)]; other.metaphor != m.metaphor && other.reading != m.reading {
				m.Partner = other.asPartner()
			}
		}
		// The file's word stands even so. The plane is then named as degenerate.
		if m.Partner == nil && m.pair != "" && len(ring) > 1 {
			m.Partner = ring[(i+1)%len(ring)].asPartner()
		}
	}
}

func (it *item) asPartner() *partner {
	return &partner{it.ID, it.Metaphor, it.Readings[0], cmp.Or(it.pair, it.property), it.pair != ""}
}

func (p *partner) by() string {
	if p.Given {
		return "the file"
	}
	return "wording"
}

func (p *partner) String() string {
	if p.Metaphor == "" {
		return p.Reading
	}
	return p.Metaphor + " → " + p.Reading
}
