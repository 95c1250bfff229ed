//go:build unix

package store

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// prefetch asks for a long value's pages all at once. bbolt turns reading ahead off, so a file that
// is not in the system's cache would come from the disk a page at a time.
func prefetch(value []byte) {
	size := os.Getpagesize()
	if len(value) < 4*size {
		return
	}
	toNextPage := -int(uintptr(unsafe.Pointer(&value[0]))) & (size - 1)
	_ = unix.Madvise(value[toNextPage:], unix.MADV_WILLNEED) // it is only a hint
}
