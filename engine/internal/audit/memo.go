package audit

import (
	"container/list"
	"context"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// Memory keeps computed results up to a size, and forgets the least recently used.
type Memory struct {
	mu      sync.Mutex
	size    int
	room    int
	entries map[string]*list.Element
	recent  list.List
}

type memo struct {
	key   string
	stamp Stamp
	size  int
	value any
	// ready is closed when the computation ends. Kept says whether it succeeded.
	ready chan struct{}
	kept  bool
}

// NewMemory returns a memory of about that many bytes.
func NewMemory(bytes int) *Memory {
	return &Memory{size: bytes, room: bytes, entries: map[string]*list.Element{}}
}

// IsNearlyFull reports whether it will soon have to forget.
func (m *Memory) IsNearlyFull() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.room < m.size/10
}

// Memo returns the value kept under key if its stamp is the same, and computes it otherwise.
// Compute also gives the value's rough size in bytes. Callers who want the same value at once
// share one computation. A key must always be used with the same type.
func Memo[T any](ctx context.Context, m *Memory, key string, stamp Stamp, compute func() (T, int, error)) (T, error) {
	var none T
	for {
		parallel.GiveWay()
		entry, mine := m.claim(key, stamp)
		if mine {
			return fill(m, entry, compute)
		}
		select {
		case <-ctx.Done():
			return none, ctx.Err()
		case <-entry.ready:
		}
		if value, ok := entry.value.(T); ok && entry.kept {
			return value, nil
		}
	}
}

func fill[T any](m *Memory, entry *memo, compute func() (T, int, error)) (T, error) {
	defer m.settle(entry)
	value, size, err := compute()
	const overhead = 200
	entry.value, entry.size, entry.kept = value, size+len(entry.key)+overhead, err == nil
	return value, err
}

func (m *Memory) claim(key string, stamp Stamp) (entry *memo, mine bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if element, ok := m.entries[key]; ok {
		if entry := memoOf(element); entry.stamp == stamp {
			m.recent.MoveToFront(element)
			return entry, false
		}
		m.drop(element)
	}
	entry = &memo{key: key, stamp: stamp, ready: make(chan struct{})}
	m.entries[key] = m.recent.PushFront(entry)
	return entry, true
}

func (m *Memory) settle(entry *memo) {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer close(entry.ready)
	element, ok := m.entries[entry.key]
	switch {
	case !ok || memoOf(element) != entry:
	case !entry.kept:
		m.drop(element)
	default:
		m.room -= entry.size
		for m.room < 0 && m.recent.Back() != element {
			m.drop(m.recent.Back())
		}
	}
}

func (m *Memory) drop(element *list.Element) {
	entry := memoOf(element)
	select {
	case <-entry.ready:
		m.room += entry.size
	default: // still being computed, so not yet counted
	}
	m.recent.Remove(element)
	delete(m.entries, entry.key)
}

func memoOf(element *list.Element) *memo {
	entry, _ := element.Value.(*memo)
	return entry
}
