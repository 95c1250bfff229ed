package kernel

// preferHugePages does nothing: macOS takes no such advice.
func preferHugePages([]byte) {}
