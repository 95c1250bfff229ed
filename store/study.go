package store

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Study is a study's settings and inputs, which the store keeps without reading them.
//
// Several versions can share a name, after a merge or a change of settings. The newest goes by
// the name itself, and the others by the name and the minute (UTC) in which they were last run, as
// in "paper~2026-12-25-0650".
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

// VersionName is a name for this version that never changes, as in "paper~3fa9c1".
func (s *Study) VersionName() string {
	version := s.Version()
	return s.Name + "~" + hex.EncodeToString(version[:3])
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
	return s, d.err
}

// Studies lists the studies, the most recently updated first.
func (s *Store) Studies() ([]Study, error) {
	var all []Study
	err := s.file.view(func(tx *bolt.Tx) (err error) {
		all, err = collect(tx, studies, nil, decodeStudy)
		return err
	})
	slices.SortFunc(all, func(a, b Study) int {
		return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.Name, b.Name),
			bytes.Compare(a.Spec, b.Spec), bytes.Compare(a.Inputs, b.Inputs))
	})
	newest, taken := map[string]int{}, map[string]int{}
	// From the oldest on, so that a new version changes no other's handle.
	for i, study := range slices.Backward(all) {
		handle := study.Name + "~" + study.Updated.Format("2006-01-02-1504")
		if taken[handle]++; taken[handle] > 1 {
			handle += "." + strconv.Itoa(taken[handle])
		}
		all[i].Handle, newest[study.Name] = handle, i
	}
	for name, i := range newest {
		all[i].Handle = name
	}
	return all, err
}

// StudiesRevision is the revision at which a study was last written or dropped.
func (s *Store) StudiesRevision() (revision uint64, err error) {
	err = s.file.view(func(tx *bolt.Tx) error {
		revision = studies.in(tx).Sequence()
		return nil
	})
	return revision, err
}
