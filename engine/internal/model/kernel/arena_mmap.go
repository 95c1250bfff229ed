//go:build linux || darwin

package kernel

import "syscall"

func mapRegion(size int) (region []byte, release func()) {
	region, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil, nil
	}
	preferHugePages(region)
	return region, func() { _ = syscall.Munmap(region) }
}
