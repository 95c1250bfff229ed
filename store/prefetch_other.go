//go:build !unix

package store

func prefetch([]byte) {}
