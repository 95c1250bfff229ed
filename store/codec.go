package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

var (
	errRecord = errors.New("a record fails its check")
	errLost   = errors.New("some of its records are missing")
)

const checksumSize = 4

// Key names a series: all the replies to one prompt under one model and settings.
type Key [12]byte

// ID names a reply, or an embedded text, within its series.
type ID [8]byte

// MarshalText gives hexadecimal digits, as in an export.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// MarshalText gives hexadecimal digits, as in an export.
func (i ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, i[:]), nil }

// UnmarshalText undoes [Key.MarshalText].
func (k *Key) UnmarshalText(text []byte) error { return unhex(k[:], text) }

// UnmarshalText undoes [ID.MarshalText].
func (i *ID) UnmarshalText(text []byte) error { return unhex(i[:], text) }

func unhex(into, text []byte) error {
	if len(text) != hex.EncodedLen(len(into)) {
		return fmt.Errorf("%.40q is not %d hexadecimal digits", text, hex.EncodedLen(len(into)))
	}
	_, err := hex.Decode(into, text)
	return err
}

// IDOf derives an ID from content.
func IDOf(content []byte) ID {
	sum := sha256.Sum256(content)
	return ID(sum[:len(ID{})])
}

// record is a key and a value: a tag, the fields, and a checksum of all that.
type record struct{ key, value []byte }

func checksum(key, tagged []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli)
	return crc32.Update(crc32.Checksum(key, table), table, tagged)
}

type encoder []byte

func (s bucket) encoder(size int) encoder { return append(make(encoder, 0, size+32), byte(s)) }

func (e encoder) int(n int) encoder { return binary.AppendVarint(e, int64(n)) }
func (e encoder) time(t time.Time) encoder {
	return binary.BigEndian.AppendUint64(e, uint64(t.UnixNano()))
}
func (e encoder) text(s string) encoder  { return append(e.int(len(s)), s...) }
func (e encoder) bytes(b []byte) encoder { return append(e.int(len(b)), b...) }
func (e encoder) float(f float64) encoder {
	return binary.BigEndian.AppendUint64(e, math.Float64bits(f))
}

func (e encoder) texts(list []string) encoder {
	e = e.int(len(list))
	for _, s := range list {
		e = e.text(s)
	}
	return e
}

func (e encoder) seal(key []byte) record {
	return record{key, binary.BigEndian.AppendUint32(e, checksum(key, e))}
}

// decoder reads fields until one is malformed, and then gives zeros and keeps the error.
type decoder struct {
	rest []byte
	err  error
}

// open checks a record. A keySize of 0 allows any.
func (s bucket) open(r record, keySize int) decoder {
	end := len(r.value) - checksumSize
	if end < 1 || r.value[0] != byte(s) || keySize != 0 && len(r.key) != keySize ||
		binary.BigEndian.Uint32(r.value[end:]) != checksum(r.key, r.value[:end]) {
		return decoder{err: errRecord}
	}
	return decoder{rest: r.value[1:end]}
}

func (d *decoder) take(n int) []byte {
	if n < 0 || n > len(d.rest) {
		d.rest, d.err = nil, errRecord
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) int() int {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.rest, d.err = nil, errRecord
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// count reads the length of a list whose entries take at least entrySize bytes each.
func (d *decoder) count(entrySize int) int {
	n := d.int()
	if n < 0 || n > len(d.rest)/entrySize {
		d.rest, d.err = nil, errRecord
		return 0
	}
	return n
}

func (d *decoder) word() uint64 {
	if b := d.take(8); b != nil {
		return binary.BigEndian.Uint64(b)
	}
	return 0
}

// view is valid only within the transaction.
func (d *decoder) view() []byte    { return d.take(d.int()) }
func (d *decoder) bytes() []byte   { return bytes.Clone(d.view()) }
func (d *decoder) text() string    { return string(d.view()) }
func (d *decoder) float() float64  { return math.Float64frombits(d.word()) }
func (d *decoder) time() time.Time { return time.Unix(0, int64(d.word())).UTC() }

func (d *decoder) texts() []string {
	n := d.count(1)
	list := slices.Grow([]string(nil), n)
	for range n {
		list = append(list, d.text())
	}
	return list
}

// seek puts a new cursor on the first record from a key on. With no key it follows no branch's keys,
// so that a damaged one hides nothing.
func (s bucket) seek(tx *bolt.Tx, from []byte) (_ *bolt.Cursor, key, value []byte) {
	if s.in(tx) == nil { // format 1 has no plans
		return nil, nil, nil
	}
	cursor := s.in(tx).Cursor()
	if len(from) == 0 {
		key, value = cursor.First()
	} else {
		key, value = cursor.Seek(from)
	}
	return cursor, key, value
}

// each visits the records whose key has the prefix, in order.
func (s bucket) each(tx *bolt.Tx, prefix []byte, visit func(record) error) error {
	for cursor, key, value := s.seek(tx, prefix); key != nil && bytes.HasPrefix(key, prefix); key, value = cursor.Next() {
		if err := visit(record{key, value}); err != nil {
			return err
		}
	}
	return nil
}

func collect[T any](tx *bolt.Tx, s bucket, prefix []byte, decode func(record) (T, error)) ([]T, error) {
	return collectInto(nil, tx, s, prefix, decode)
}

func collectInto[T any](all []T, tx *bolt.Tx, s bucket, prefix []byte, decode func(record) (T, error)) ([]T, error) {
	err := s.each(tx, prefix, func(r record) error {
		decoded, err := decode(r)
		all = append(all, decoded)
		return err
	})
	return all, err
}
