package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	bolt "go.etcd.io/bbolt"
)

// Vector is the embedding of a text, or the one that was imported with a reply.
type Vector struct {
	ID     ID
	Chunks int
	Values []float32
}

// Block holds vectors of one series from one embedder. They are stored together, so that a
// cell of the grid is read in one sweep.
type Block struct {
	Series   Key
	Embedder string
	Vectors  []Vector
}

func blockPrefix(key Key, embedder string) []byte {
	space := IDOf([]byte(embedder))
	return slices.Concat(key[:], space[:])
}

// isFrom reports whether a block's key is that of an embedder's.
func isFrom(key []byte, embedder string) bool {
	space := IDOf([]byte(embedder))
	return len(key) > keySize && bytes.HasPrefix(key[keySize:], space[:])
}

// FloatBytes is the floats' own memory. Every platform that we build for is little-endian.
func FloatBytes(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

func (b *Block) encode() (record, error) {
	width := len(b.Vectors[0].Values)
	e := vectors.encoder(len(b.Embedder) + len(b.Vectors)*(idSize+2+4*width)).
		text(b.Embedder).int(width).int(len(b.Vectors))
	for _, v := range b.Vectors {
		e = append(e, v.ID[:]...).int(v.Chunks)
	}
	digest := IDOf(e)
	for _, v := range b.Vectors {
		if len(v.Values) != width || width == 0 {
			return record{}, fmt.Errorf("vectors from %s differ in length: %d and %d", b.Embedder, width, len(v.Values))
		}
		e = append(e, FloatBytes(v.Values)...)
	}
	key := append(blockPrefix(b.Series, b.Embedder), digest[:]...)
	return e.seal(binary.BigEndian.AppendUint32(key, checksum(nil, e))), nil
}

func decodeBlock(rec record) (Block, error) {
	prefetch(rec.value)
	d := vectors.open(rec, keySize+2*idSize+checksumSize)
	embedder, width := d.text(), d.count(4)
	all := make([]Vector, d.count(idSize+4*width))
	for i := range all {
		copy(all[i].ID[:], d.take(idSize))
		all[i].Chunks = d.int()
	}
	if d.err != nil || len(d.rest) != 4*width*len(all) {
		return Block{}, errRecord
	}
	values := make([]float32, width*len(all))
	copy(FloatBytes(values), d.rest)
	for i := range all {
		all[i].Values = values[i*width : (i+1)*width : (i+1)*width]
	}
	return Block{Key(rec.key[:keySize]), embedder, all}, nil
}

// Vectors reads a series' vectors from one embedder.
func (s *Store) Vectors(key Key, embedder string) (map[ID]Vector, error) {
	var read map[ID]Vector
	err := s.file.view(func(tx *bolt.Tx) (err error) {
		if read, err = readVectors(tx, key, embedder); err != nil || counter(tx, formatKey) == 1 {
			return err
		}
		return countBlocks(tx, key, embedder)
	})
	return read, err
}

// countBlocks notices a block that is lost, or that a damaged key has taken from its embedder.
func countBlocks(tx *bolt.Tx, key Key, embedder string) error {
	found, prefix := 0, blockPrefix(key, embedder)
	_ = vectors.each(tx, key[:], func(r record) error {
		d := decoder{rest: r.value}
		if d.take(1); bytes.HasPrefix(r.key, prefix) == (string(d.view()) == embedder) {
			found++
		}
		return nil
	})
	if found != headOf(tx, key).Blocks {
		return errLost
	}
	return nil
}

func readVectors(tx *bolt.Tx, key Key, embedder string) (map[ID]Vector, error) {
	blocks, err := collect(tx, vectors, blockPrefix(key, embedder), decodeBlock)
	if len(blocks) == 0 || err != nil {
		return nil, err
	}
	read := make(map[ID]Vector, len(blocks)*len(blocks[0].Vectors))
	for _, block := range blocks {
		for _, v := range block.Vectors {
			if supersedes(v, read) {
				read[v.ID] = v
			}
		}
	}
	return read, nil
}

// knownVectors is readVectors if any of the block's texts has a vector already. Mostly none has, and
// the lists of IDs show that without the cost of reading a large series' values.
func knownVectors(tx *bolt.Tx, block Block) (map[ID]Vector, error) {
	adding := make(map[ID]bool, len(block.Vectors))
	for _, v := range block.Vectors {
		adding[v.ID] = true
	}
	overlaps := false
	_ = vectors.each(tx, blockPrefix(block.Series, block.Embedder), func(r record) error {
		d := decoder{rest: r.value}
		_, _, _ = d.take(1), d.view(), d.int() // the tag, the embedder and the width
		for range d.count(idSize) {
			id, _ := d.take(idSize), d.int()
			overlaps = overlaps || d.err != nil || adding[ID(id)]
		}
		return nil
	})
	if !overlaps {
		return nil, nil
	}
	return readVectors(tx, block.Series, block.Embedder)
}

// supersedes settles which of two vectors for one text stands. Two machines can differ in the
// last bit, and a merge must come out the same in either order.
func supersedes(v Vector, known map[ID]Vector) bool {
	other, ok := known[v.ID]
	return !ok || slices.Compare(v.Values, other.Values) < 0
}
