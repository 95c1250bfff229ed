package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Description says what a series is, so that its replies mean something without a study.
type Description struct {
	Series Key
	JSON   []byte
}

func (d *Description) encode() record {
	return series.encoder(len(d.JSON)).bytes(d.JSON).seal(bytes.Clone(d.Series[:]))
}

func decodeDescription(rec record) (Description, error) {
	d := series.open(rec, keySize)
	if d.err != nil {
		return Description{}, d.err
	}
	described := Description{Key(rec.key), d.bytes()}
	return described, d.err
}

// Description reads what a series' replies answer. It is nil if none was stored, or salvaged.
func (s *Store) Description(key Key) (description []byte, _ error) {
	err := s.file.view(func(tx *bolt.Tx) error {
		value := series.in(tx).Get(key[:])
		if value == nil && headOf(tx, key).Descriptions == 0 {
			return nil
		}
		read, err := decodeDescription(record{key[:], value})
		description = read.JSON
		return err
	})
	return description, err
}

// Series is everything stored about one prompt, but for its vectors.
type Series struct {
	// Replies are in order of index and then ID.
	Replies  []Reply
	Failures []Failure
	// Marks are in order of reply and then time.
	Marks []Mark
}

// Series reads one series. One that was never written is empty.
func (s *Store) Series(key Key) (Series, error) {
	var read Series
	err := s.file.view(func(tx *bolt.Tx) (err error) {
		const mostTrusted = 1 << 16 // of a count that may prove wrong
		h := headOf(tx, key)
		read.Replies = slices.Grow(read.Replies, min(h.Replies, mostTrusted))
		if read.Replies, err = collectInto(read.Replies, tx, replies, key[:], decodeReply); err != nil {
			return err
		}
		if read.Failures, err = collect(tx, failures, key[:], decodeFailure); err != nil {
			return err
		}
		read.Marks, err = collect(tx, marks, key[:], decodeMark)
		if err == nil && (h.Replies != len(read.Replies) || h.Failures != len(read.Failures) || h.Marks != len(read.Marks)) {
			return errLost
		}
		return err
	})
	return read, err
}

// Indexes lists the index of each reply and each failure of a series, without decoding them.
func (s *Store) Indexes(key Key) (replied, failed []int, err error) {
	index := func(r record) (int, error) {
		if len(r.key) < slotSize || len(r.value) == 0 || bucket(r.value[0]).open(r, 0).err != nil {
			return 0, errRecord
		}
		_, i := slotOf(r.key)
		return i, nil
	}
	err = s.file.view(func(tx *bolt.Tx) (err error) {
		if replied, err = collect(tx, replies, key[:], index); err != nil {
			return err
		}
		failed, err = collect(tx, failures, key[:], index)
		if h := headOf(tx, key); err == nil && (h.Replies != len(replied) || h.Failures != len(failed)) {
			return errLost
		}
		return err
	})
	return replied, failed, err
}

// FirstReplied is when the earliest of these series got the reply with its lowest index, or zero if none has one.
func (s *Store) FirstReplied(keys []Key) (first time.Time, _ error) {
	err := s.file.view(func(tx *bolt.Tx) error {
		for i := range keys {
			_, key, value := replies.seek(tx, keys[i][:])
			if !bytes.HasPrefix(key, keys[i][:]) {
				continue
			}
			reply, err := decodeReply(record{key, value})
			if err != nil {
				return err
			}
			if first.IsZero() || reply.Time.Before(first) {
				first = reply.Time
			}
		}
		return nil
	})
	return first, err
}

// Grep reports, for each series, whether match accepts the text of any of its replies.
// The text is valid only during the call.
func (s *Store) Grep(keys []Key, match func(text []byte) bool) ([]bool, error) {
	found := make([]bool, len(keys))
	errFound := errors.New("found")
	err := s.file.view(func(tx *bolt.Tx) error {
		for i := range keys {
			found[i] = nil != replies.each(tx, keys[i][:], func(r record) error {
				if match(replyText(r.value)) {
					return errFound
				}
				return nil
			})
		}
		return nil
	})
	return found, err
}

// Head sums up a series. Reading holds the series to these counts, so that a lost record is noticed.
type Head struct {
	// Revision is that of the last commit that changed the series.
	Revision                                       uint64
	Replies, Failures, Marks, Blocks, Descriptions int
}

func (h Head) encode(key Key) record {
	e := encoder(binary.BigEndian.AppendUint64(heads.encoder(0), h.Revision))
	return e.int(h.Replies).int(h.Failures).int(h.Marks).int(h.Blocks).int(h.Descriptions).seal(key[:])
}

func decodeHead(rec record) (Head, error) {
	d := heads.open(rec, keySize)
	h := Head{Revision: d.word(), Replies: d.int(), Failures: d.int(), Marks: d.int()}
	if len(d.rest) > 0 { // format 1 does not count them
		h.Blocks, h.Descriptions = d.int(), d.int()
	}
	return h, d.err
}

// headOf is empty for a new series.
func headOf(tx *bolt.Tx, key Key) Head {
	head, _ := decodeHead(record{key[:], heads.in(tx).Get(key[:])})
	return head
}

// Changes returns the store's revision, and the heads of the series changed after the given one.
func (s *Store) Changes(since uint64) (revision uint64, changed map[Key]Head, err error) {
	changed = map[Key]Head{}
	err = s.file.view(func(tx *bolt.Tx) error {
		if revision = counter(tx, revisionKey); revision == since && since > 0 {
			return nil
		}
		return heads.each(tx, nil, func(r record) error {
			head, err := decodeHead(r)
			if head.Revision > revision {
				return errRecord
			}
			if err == nil && head.Revision > since {
				changed[Key(r.key)] = head
			}
			return err
		})
	})
	return revision, changed, err
}
