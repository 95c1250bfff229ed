package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// formatVersion is the version of the stores that this package writes.
const formatVersion = 2

// pageSize is fixed, so that salvage can find pages in a file that has lost its header.
const pageSize = 4096

// A bucket holds records of one kind. Its value is the tag that opens each of them.
type bucket byte

const (
	studies  bucket = 'S' // name, 0, digest
	plans    bucket = 'P' // version of a study, digest
	series   bucket = 'D' // series
	replies  bucket = 'R' // series, index, reply
	failures bucket = 'F' // series, index
	marks    bucket = 'M' // series, reply, time, digest
	vectors  bucket = 'V' // series, embedder, digest
	heads    bucket = 'H' // series; derived
	cached   bucket = 'C' // digest of a name; derived
)

var (
	// seriesBuckets hold records whose key starts with their series.
	seriesBuckets = []bucket{series, replies, failures, marks, vectors}
	// allBuckets are those that every format has.
	allBuckets = append([]bucket{studies, heads, cached}, seriesBuckets...)

	metaBucket = []byte("troposcope")
	formatKey  = []byte("format")
	// formatCopyKey tells a newer format from a damaged number.
	formatCopyKey = []byte("format copy")
	identityKey   = []byte("identity")
	revisionKey   = []byte("revision")
)

func (s bucket) in(tx *bolt.Tx) *bolt.Bucket { return tx.Bucket([]byte{byte(s)}) }

func initialise(tx *bolt.Tx) error {
	for _, s := range allBuckets {
		if _, err := tx.CreateBucket([]byte{byte(s)}); err != nil {
			return err
		}
	}
	if _, err := tx.CreateBucket(metaBucket); err != nil {
		return err
	}
	return upgrade(tx)
}

// upgrade brings a store to today's format. It is part of the first commit, so a kill leaves the
// store wholly in one format or the other. Format 2 adds plans and an identity, and
// counts blocks and descriptions in the heads.
func upgrade(tx *bolt.Tx) error {
	if counter(tx, formatKey) == formatVersion {
		return nil
	}
	if _, err := tx.CreateBucket([]byte{byte(plans)}); err != nil {
		return err
	}
	counted, err := collect(tx, heads, nil, func(r record) (record, error) {
		head, err := decodeHead(r)
		if err != nil {
			return r, err
		}
		_ = vectors.each(tx, r.key, func(record) error {
			head.Blocks++
			return nil
		})
		_ = series.each(tx, r.key, func(record) error {
			head.Descriptions++
			return nil
		})
		return head.encode(Key(r.key)), nil
	})
	for _, r := range counted {
		err = cmp.Or(err, heads.in(tx).Put(r.key, r.value))
	}
	return cmp.Or(err,
		setCounter(tx, identityKey, rand.Uint64()|1),
		setCounter(tx, formatKey, formatVersion),
		setCounter(tx, formatCopyKey, formatVersion))
}

// hasOurBucket walks the root, since a search of a damaged page can miss all that is on it.
func hasOurBucket(tx *bolt.Tx) bool {
	cursor := tx.Cursor()
	for name, _ := cursor.First(); name != nil; name, _ = cursor.Next() {
		if slices.Equal(name, metaBucket) || len(name) == 1 && slices.Contains(allBuckets, bucket(name[0])) {
			return true
		}
	}
	return false
}

func checkFormat(path string, tx *bolt.Tx) error {
	whole := !slices.ContainsFunc(allBuckets, func(b bucket) bool { return b.in(tx) == nil })
	if !whole && !hasOurBucket(tx) {
		return fmt.Errorf("%s %w: it is another program's bbolt file", path, ErrForeign)
	}
	switch version := counter(tx, formatKey); {
	case version > formatVersion:
		err := fmt.Errorf("%s %w (format %d; this one reads up to %d): upgrade to open it", path, ErrNewer, version, formatVersion)
		if counter(tx, formatCopyKey) != version {
			err = fmt.Errorf("%w. If no newer one has used it, it %w", err, ErrDamaged)
		}
		return err
	case !whole || version == 0 || (version == 1) != (plans.in(tx) == nil):
		return damaged(path, "a bucket is missing")
	}
	return nil
}

func counter(tx *bolt.Tx, key []byte) uint64 {
	if meta := tx.Bucket(metaBucket); meta != nil && len(meta.Get(key)) == 8 {
		return binary.BigEndian.Uint64(meta.Get(key))
	}
	return 0
}

func setCounter(tx *bolt.Tx, key []byte, n uint64) error {
	return tx.Bucket(metaBucket).Put(key, binary.BigEndian.AppendUint64(nil, n))
}
