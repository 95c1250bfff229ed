package store

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// The layout of a bbolt page.
const (
	pageHeaderSize = 16 // id 8, flags 2, count 2, overflow 4
	elementSize    = 16 // in a leaf: flags, offset, key size, value size; in a branch: offset, key size, child 8
	branchPage     = 0x01
	leafPage       = 0x02
	metaPage       = 0x04
	freelistPage   = 0x10
	bucketFlag     = 0x01
	bucketHeader   = 16 // root 8, sequence 8; a small bucket's page follows it inline
)

// page is a bbolt page, read without trusting it. It is never shorter than its header.
type page []byte

func (p page) id() uint64    { return binary.LittleEndian.Uint64(p) }
func (p page) flags() uint16 { return binary.LittleEndian.Uint16(p[8:]) }
func (p page) count() int    { return int(binary.LittleEndian.Uint16(p[10:])) }

// span is the number of pages that this one takes up.
func (p page) span() int64 { return 1 + int64(binary.LittleEndian.Uint32(p[12:])) }

// readPage returns the page of that number with as much of its overflow as lies before end, or nil.
func readPage(file io.ReaderAt, id uint64, end int64) page {
	return readPageUpTo(file, id, end, math.MaxInt64)
}

// readOutline is readPage, but of a leaf with plain records it may read only the table of them.
func readOutline(file io.ReaderAt, id uint64, end int64) page {
	if p := readPageUpTo(file, id, end, 1); p == nil || p.span() == 1 || p.isTableOfRecords() {
		return p
	}
	return readPage(file, id, end)
}

// isTableOfRecords reports whether p is a leaf with its whole table, and none of that is a bucket.
func (p page) isTableOfRecords() bool {
	if p.flags() != leafPage || pageHeaderSize+p.count()*elementSize > len(p) {
		return false
	}
	for i := range p.count() {
		if p.field(i, 0)&bucketFlag != 0 {
			return false
		}
	}
	return true
}

func readPageUpTo(file io.ReaderAt, id uint64, end, mostPages int64) page {
	if id >= uint64(end+pageSize-1)/pageSize {
		return nil
	}
	first, offset := make(page, pageHeaderSize), int64(id)*pageSize
	if _, err := file.ReadAt(first, offset); err != nil || first.id() != id {
		return nil
	}
	whole := make(page, min(min(first.span(), mostPages)*pageSize, end-offset))
	if n, err := file.ReadAt(whole, offset); err == nil || errors.Is(err, io.EOF) && n >= pageHeaderSize {
		return whole[:n]
	}
	return nil
}

func (p page) field(element, n int) int {
	return int(binary.LittleEndian.Uint32(p[pageHeaderSize+element*elementSize+4*n:]))
}

// entry returns a leaf's ith record. It is not ok if that lies outside the page.
func (p page) entry(i int) (r record, isBucket, ok bool) {
	at := pageHeaderSize + i*elementSize
	if at+elementSize > len(p) {
		return r, false, false
	}
	key := at + p.field(i, 1)
	value := key + p.field(i, 2)
	end := value + p.field(i, 3)
	if end > len(p) || end == value {
		return r, false, false
	}
	return record{p[key:value], p[value:end]}, p.field(i, 0)&bucketFlag != 0, true
}

// child returns the page under a branch's ith key.
func (p page) child(i int) (id uint64, ok bool) {
	at := pageHeaderSize + i*elementSize
	if at+elementSize > len(p) || at+p.field(i, 0)+p.field(i, 1) > len(p) {
		return 0, false
	}
	return binary.LittleEndian.Uint64(p[at+8:]), true
}
