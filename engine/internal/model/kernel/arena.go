package kernel

import (
	"sync"
	"unsafe"
)

const (
	cacheLine  = 64
	regionSize = 64 << 20
)

// Arena hands out zeroed memory that lives until Free. Where the system allows, it lies outside
// Go's heap: the collector would otherwise let garbage grow as large as the model before it ran.
// The zero value is ready for use, and a nil Arena allocates from the heap.
type Arena struct {
	mu      sync.Mutex
	release []func()
	rest    []byte
}

// Words returns n zeros.
func (a *Arena) Words(n int) []uint32 { return allocate[uint32](a, n) }

// Bytes returns n zeros, where n is a positive multiple of 4.
func (a *Arena) Bytes(n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&a.Words(n / 4)[0])), n)
}

// Free returns all of the arena's memory, which must no longer be in use.
func (a *Arena) Free() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, release := range a.release {
		release()
	}
	a.release, a.rest = nil, nil
}

type word interface{ float32 | uint32 }

func allocate[T word](a *Arena, n int) []T {
	if a == nil || n == 0 {
		return aligned[T](n)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	size := ceilDiv(4*n, cacheLine) * cacheLine
	if size > len(a.rest) {
		region, release := mapRegion(max(size, regionSize))
		if region == nil {
			return aligned[T](n)
		}
		a.rest, a.release = region, append(a.release, release)
	}
	start := unsafe.Pointer(&a.rest[0])
	a.rest = a.rest[size:]
	return unsafe.Slice((*T)(start), n)
}

// aligned returns n zeros that start on a cache line, so that no vector load straddles two.
func aligned[T word](n int) []T {
	padded := make([]T, n+cacheLine/4)
	skip := int(-uintptr(unsafe.Pointer(&padded[0])) % cacheLine / 4)
	return padded[skip : skip+n : skip+n]
}
