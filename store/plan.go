package store

import (
	"bytes"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Plan says which series fill some of a study's groups. A study's whole plan is the union of these
// records. They outlive their study until the store is compacted.
type Plan struct {
	// Study is the [Study.Version] that it belongs to.
	Study  ID      `json:"-"`
	Groups []Group `json:"groups"`
	// After lists the groups whose replies went into the prompts, and Basis is a digest of those
	// replies and their corrections as they were then.
	After []Group `json:"after,omitempty"`
	Basis ID      `json:"basis,omitzero"`
}

// Group is a place in a study, and the series that fills it.
type Group struct {
	// Facets are names and values in turn.
	Facets []string `json:"facets,omitempty"`
	Series Key      `json:"series"`
	// Count is how many of the series' replies belong to the study. With 0 they all do.
	Count     int  `json:"count"`
	Auxiliary bool `json:"aside,omitempty"`
}

func (e encoder) groups(groups []Group) encoder {
	e = e.int(len(groups))
	for _, g := range groups {
		aside := 0
		if g.Auxiliary {
			aside = 1
		}
		e = append(e, g.Series[:]...).int(g.Count).int(aside).texts(g.Facets)
	}
	return e
}

func (d *decoder) groups() (groups []Group) {
	for range d.count(keySize) {
		var g Group
		copy(g.Series[:], d.take(keySize))
		g.Count, g.Auxiliary, g.Facets = d.int(), d.int() == 1, d.texts()
		groups = append(groups, g)
	}
	return groups
}

func (p *Plan) encode() record {
	e := append(plans.encoder(0), p.Basis[:]...).groups(p.After).groups(p.Groups)
	digest := IDOf(e)
	return e.seal(slices.Concat(p.Study[:], digest[:]))
}

func decodePlan(rec record) (p Plan, _ error) {
	d := plans.open(rec, 2*idSize)
	copy(p.Study[:], rec.key)
	copy(p.Basis[:], d.take(idSize))
	p.After, p.Groups = d.groups(), d.groups()
	return p, d.err
}

// Plans reads the plan of a version of a study. One that was stored in format 1 has none.
func (s *Store) Plans(study ID) (found []Plan, _ error) {
	// Every record is checked, since one with a damaged key would seem to be another study's.
	err := s.file.view(func(tx *bolt.Tx) error {
		return plans.each(tx, nil, func(r record) error {
			if !bytes.HasPrefix(r.key, study[:]) {
				return plans.open(r, 0).err
			}
			return appendDecoded(&found, r, decodePlan)
		})
	})
	return found, err
}
