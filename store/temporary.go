package store

import (
	"os"
	"path/filepath"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// temporary is what a store that no other process can reach has instead of files beside it.
type temporary struct {
	dir     string
	running sync.Mutex
}

// OpenTemporary makes an empty store that ends with [Store.Close]. Messages call it by name.
// Where the system allows it, its file has no name, so not even a kill leaves it behind.
func OpenTemporary(name string) (*Store, error) {
	dir, err := os.MkdirTemp("", "troposcope-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	s := unopened(name, filepath.Join(dir, "store"))
	s.file.temporary = &temporary{dir: dir}
	// Each time that its map grows, bbolt copies all that the transaction has written.
	const roomToStart = 64 << 20
	options := &bolt.Options{
		PageSize: pageSize, NoSync: true, NoGrowSync: true, FreelistType: bolt.FreelistMapType, InitialMmapSize: roomToStart,
	}
	if s.file.lease.db, err = bolt.Open(s.file.resolved, 0o600, options); err != nil {
		return nil, err
	}
	if err := s.file.update(initialise); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}
