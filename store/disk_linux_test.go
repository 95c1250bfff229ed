package store

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/troposcope/troposcope/testdata/must"
)

func TestAFullDiskDoesNoDamage(t *testing.T) {
	s := newStore(t)
	must.Do(s.Commit(everyKind(3)))
	large := &Batch{Replies: []Reply{replyAt(2, 0, strings.Repeat("long ", 1<<20))}}

	var usual syscall.Rlimit
	must.Do(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	signal.Ignore(syscall.SIGXFSZ)
	must.Do(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2 << 20, Max: usual.Max}))
	err := s.Commit(large)
	must.Do(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	if !errors.Is(err, ErrFull) {
		t.Errorf("got %v", err)
	}
	must.Do(s.Commit(large))
	if got := must.Get(s.Count()); got.Replies != 4 {
		t.Errorf("with room again, the store holds %+v", got)
	}
}

func TestAReadOnlyFolderCanBeReadAndSaysSoOnWriting(t *testing.T) {
	s := newStore(t)
	must.Do(errors.Join(s.Commit(everyKind(3)), s.Close()))
	dir := filepath.Dir(s.Path())
	must.Do(errors.Join(os.Chmod(s.Path(), 0o444), os.Chmod(dir, 0o555), os.Chmod(filepath.Dir(dir), 0o755)))
	defer func() { must.Do(os.Chmod(dir, 0o755)) }()
	if os.Geteuid() == 0 { // root may write anywhere, so this thread gives that up
		const nobody = 65534
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		must.Do(syscall.Setfsuid(nobody))
		defer func() { must.Do(syscall.Setfsuid(0)) }()
	}

	reader := must.Get(Open(s.Path()))
	defer reader.Close()
	if got := must.Get(reader.Count()); got.Replies != 3 {
		t.Errorf("it holds %+v", got)
	}
	_, lockErr := reader.LockRun()
	for _, err := range []error{
		reader.Commit(everyKind(4)), lockErr, must.Get(Open(filepath.Join(dir, "new.db"))).Commit(everyKind(1)),
	} {
		if !errors.Is(err, ErrReadOnly) {
			t.Errorf("got %v", err)
		}
	}
}
