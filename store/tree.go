package store

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"
)

const unknownHeight = -1

// tree checks how a file's pages hang together before bbolt follows them. bbolt trusts them, so a
// loop would hang it, a wrong count would hide records, and a live page on the free list would be
// written over.
type tree struct {
	file io.ReaderAt
	end  int64
	used []bool
	// all is set to check every leaf, which is slow in a large store. Otherwise the leaves of the
	// series' buckets are left to the counts in the heads.
	all bool
}

// checkTree must not run beside a commit.
func (f *file) checkTree(all bool) error {
	if f.temporary != nil {
		return nil
	}
	file, err := os.Open(f.resolved)
	if err != nil {
		return err
	}
	defer file.Close()
	t := tree{file: file, all: all}
	if id, ok := t.check(file); !ok {
		return damaged(f.path, fmt.Sprintf("page %d is broken", id))
	}
	return nil
}

// check follows the newer meta page. Like the methods below, it returns the page at fault if it is
// not ok. bbolt would pass over a broken meta page, and so lose the last commit without a word.
func (t *tree) check(file *os.File) (uint64, bool) {
	const root, freelist, pages, transaction, sum = 2, 4, 5, 6, 7
	var newer [sum + 1]uint64
	for id := range uint64(2) {
		var words [sum + 1]uint64
		p := readPage(file, id, 2*pageSize)
		if len(p) != pageSize || p.flags() != metaPage {
			return id, false
		}
		_, _ = binary.Decode(p[pageHeaderSize:], binary.LittleEndian, &words) // a page is long enough
		hash := fnv.New64a()
		if hash.Write(p[pageHeaderSize:][:8*sum]); hash.Sum64() != words[sum] {
			return id, false
		}
		if words[transaction] >= newer[transaction] {
			newer = words
		}
	}
	if info, err := file.Stat(); err != nil || uint64(info.Size())/pageSize < newer[pages] {
		return newer[pages], false
	}
	t.end, t.used = int64(newer[pages])*pageSize, make([]bool, newer[pages])
	if _, at, ok := t.descend(newer[root], unknownHeight, true); !ok {
		return at, false
	}
	return newer[freelist], t.free(t.take(newer[freelist]))
}

func (t *tree) claim(id uint64) bool {
	if id < 2 || id >= uint64(len(t.used)) || t.used[id] {
		return false
	}
	t.used[id] = true
	return true
}

// take reads a page that nothing else may have claimed.
func (t *tree) take(id uint64) page {
	p := readOutline(t.file, id, t.end)
	if p == nil {
		return nil
	}
	for i := range uint64(p.span()) {
		if !t.claim(id + i) {
			return nil
		}
	}
	return p
}

// descend returns the height of the tree under a page. All leaves lie equally deep, so once the
// height is known they need not be read to be told from branches.
func (t *tree) descend(id uint64, height int, leaves bool) (_ int, at uint64, ok bool) {
	if height == 0 && !leaves {
		return 0, id, t.claim(id)
	}
	p := t.take(id)
	switch {
	case p != nil && p.flags() == leafPage && p.count() > 0:
		at, ok = t.leaf(p, id, false)
		return 0, at, ok
	case p == nil || p.flags() != branchPage || p.count() == 0:
		return 0, id, false
	}
	below := height - 1
	for i := range p.count() {
		child, ok := p.child(i)
		if !ok {
			return 0, id, false
		}
		if below, at, ok = t.descend(child, below, leaves); !ok {
			return 0, at, false
		}
	}
	return below + 1, 0, true
}

// leaf checks that a page's records follow its table of them with no gap, as bbolt writes them.
func (t *tree) leaf(p page, id uint64, inline bool) (uint64, bool) {
	next := pageHeaderSize + p.count()*elementSize
	if next > len(p) {
		return id, false
	}
	for i := range p.count() {
		keyLength, valueLength := p.field(i, 2), p.field(i, 3)
		if keyLength == 0 || valueLength == 0 || pageHeaderSize+i*elementSize+p.field(i, 1) != next {
			return id, false
		}
		if next += keyLength + valueLength; p.field(i, 0)&bucketFlag == 0 {
			continue
		}
		r, _, ok := p.entry(i)
		if !ok || inline || len(r.value) < bucketHeader {
			return id, false
		}
		at, within := id, page(r.value[bucketHeader:])
		if root := binary.LittleEndian.Uint64(r.value); root != 0 {
			_, at, ok = t.descend(root, unknownHeight, t.all || !slices.Contains(seriesBuckets, bucket(r.key[0])))
		} else if ok = len(within) >= pageHeaderSize && within.flags() == leafPage && within.id() == 0 && within.span() == 1; ok {
			at, ok = t.leaf(within, id, true)
		}
		if !ok {
			return at, false
		}
	}
	if inline {
		return id, next == len(p)
	}
	return id, int64(next) <= p.span()*pageSize
}

func (t *tree) free(list page) bool {
	if list == nil || list.flags() != freelistPage {
		return false
	}
	ids, count := list[pageHeaderSize:], uint64(list.count())
	if count == 0xFFFF { // the real count then comes first
		ids, count = ids[8:], binary.LittleEndian.Uint64(ids)
	}
	if count > uint64(len(ids)/8) {
		return false
	}
	for i := range count {
		if !t.claim(binary.LittleEndian.Uint64(ids[8*i:])) {
			return false
		}
	}
	return true
}
