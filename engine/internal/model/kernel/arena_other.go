//go:build !linux && !darwin

package kernel

// mapRegion declines, so arenas fall back on the heap.
func mapRegion(int) (region []byte, release func()) { return nil, nil }
