package kernel

import "syscall"

// preferHugePages makes weights quicker to load and to stream. It is only advice.
func preferHugePages(region []byte) { _ = syscall.Madvise(region, syscall.MADV_HUGEPAGE) }
