package store

import (
	bolt "go.etcd.io/bbolt"
)

// Cached returns what was kept under a name, or nil if there is none with this stamp.
func (s *Store) Cached(name string, stamp ID) (value []byte) {
	key := IDOf([]byte(name))
	// A cache that cannot be read is a miss; the error will come again from the records themselves.
	_ = s.file.view(func(tx *bolt.Tx) error {
		d := cached.open(record{key[:], cached.in(tx).Get(key[:])}, idSize)
		if string(d.take(idSize)) == string(stamp[:]) {
			value = d.bytes()
		}
		return nil
	})
	return value
}

// Cache keeps a derived result. It changes no revision, and merging and compacting leave it out.
func (s *Store) Cache(name string, stamp ID, value []byte) error {
	key := IDOf([]byte(name))
	rec := append(cached.encoder(len(value)), stamp[:]...).bytes(value).seal(key[:])
	return s.file.update(func(tx *bolt.Tx) error { return cached.in(tx).Put(rec.key, rec.value) })
}
