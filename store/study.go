package store

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Study is a study's settings and inputs, which the store keeps without reading them.
//
// Several versions can share a name, after a merge or a change of settings. The newest goes by
// the name itself, and the others by the name with a suffix, as in "paper~3fa9c1".
type Study struct {
	Name         string
	Updated      time.Time
	Spec, Inputs []byte
	Notes        []string
	// Handle is the name that tells this version from the others. It is set on reading.
	Handle string
}

// Version is the same for studies with the same settings and inputs.
func (s *Study) Version() ID { return IDOf(encoder{}.bytes(s.Spec).bytes(s.Inputs)) }

// VersionName is the study's handle when it is not the newest of its name.
func (s *Study) VersionName() string {
	version := s.Version()
	return versionName(s.Name, version[:])
}

func versionName(name string, version []byte) string {
	return name + "~" + hex.EncodeToString(version[:3])
}

func (s *Study) key() []byte {
	version := s.Version()
	return slices.Concat([]byte(s.Name), []byte{0}, version[:])
}

func (s *Study) encode() record {
	e := studies.encoder(len(s.Spec) + len(s.Inputs)).
		time(s.Updated).text(s.Name).bytes(s.Spec).bytes(s.Inputs).texts(s.Notes)
	return e.seal(s.key())
}

func decodeStudy(rec record) (Study, error) {
	d := studies.open(rec, 0)
	s := Study{Updated: d.time(), Name: d.text(), Spec: d.bytes(), Inputs: d.bytes(), Notes: d.texts()}
	if d.err != nil || len(rec.key) < idSize {
		return Study{}, errRecord
	}
	s.Handle = versionName(s.Name, rec.key[len(rec.key)-idSize:])
	return s, nil
}

// Studies lists the studies, the most recently updated first.
func (s *Store) Studies() ([]Study, error) {
	var all []Study
	err := s.view(func(tx *bolt.Tx) (err error) {
		all, err = collect(tx, studies, nil, decodeStudy)
		return err
	})
	slices.SortFunc(all, func(a, b Study) int {
		return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.Handle, b.Handle), bytes.Compare(a.Spec, b.Spec))
	})
	named := map[string]bool{}
	for i, study := range all {
		if !named[study.Name] {
			all[i].Handle, named[study.Name] = study.Name, true
		}
	}
	return all, err
}

// StudiesRevision is the revision at which a study was last written or dropped.
func (s *Store) StudiesRevision() (revision uint64, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		revision = studies.in(tx).Sequence()
		return nil
	})
	return revision, err
}
