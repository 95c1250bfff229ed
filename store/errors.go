package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// What can be wrong with a store. Test for them with errors.Is.
var (
	ErrForeign  = errors.New("is not a Troposcope store")
	ErrDamaged  = errors.New("is damaged")
	ErrNewer    = errors.New("was written by a newer Troposcope")
	ErrBusy     = errors.New("is held by another process")
	ErrRunning  = errors.New("already has a run in progress")
	ErrFull     = errors.New("cannot grow: the disk is full")
	ErrReadOnly = errors.New("cannot be written: the file or its folder is read-only")
)

func damaged(path string, how string) error {
	return fmt.Errorf("%s %w: %s; `troposcope salvage NEW.db` copies what can be read", path, ErrDamaged, how)
}

// explain turns the system's errors into ours.
func explain(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errRecord), errors.Is(err, errLost):
		return damaged(path, err.Error())
	case strings.HasSuffix(err.Error(), syscall.EFBIG.Error()):
		return fmt.Errorf("%s %w, or files may be no larger (%w); "+
			"it is unharmed, so raise `ulimit -f` or move it, and try again", path, ErrFull, syscall.EFBIG)
	case isFull(err):
		return fmt.Errorf("%s %w; it is unharmed, so free some space and try again", path, ErrFull)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%s %w; copy it elsewhere and name the copy with --db", path, ErrReadOnly)
	}
	return err
}

// isFull also reads the message, because bbolt flattens some errors to text.
func isFull(err error) bool {
	for _, errno := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if errors.Is(err, errno) || strings.HasSuffix(err.Error(), errno.Error()) {
			return true
		}
	}
	const windowsDiskFull = "not enough space on the disk"
	return strings.Contains(err.Error(), windowsDiskFull)
}
