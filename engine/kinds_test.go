package engine

import "github.com/troposcope/troposcope/engine/internal/audit"

// Register adds a kind of study, as a line in kinds.go does, until the returned function is called.
func Register(kind audit.Kind) (undo func()) {
	kinds = append(kinds, kind)
	return func() { kinds = kinds[:len(kinds)-1] }
}
