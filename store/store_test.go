package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	bolt "go.etcd.io/bbolt"

	"github.com/troposcope/troposcope/testdata/must"
)

func TestRecordsComeBackAsWritten(t *testing.T) {
	s, batch := newStore(t), everyKind(3)
	must.Do(s.Commit(batch))
	must.Do(s.Commit(batch))
	batch.Studies[0].Handle = "study"
	want := contents{
		Studies: batch.Studies,
		Plans:   batch.Plans,
		Series:  map[Key]Series{{1}: {batch.Replies, batch.Failures, batch.Marks}},
		Vectors: map[Key]map[ID]Vector{{1}: {{1}: batch.Blocks[0].Vectors[0], {2}: batch.Blocks[0].Vectors[1]}},
		Counts:  Counts{Studies: 1, Replies: 3, Failures: 1, Marks: 1},
	}
	if diff := cmp.Diff(want, must.Get(readAll(s))); diff != "" {
		t.Error(diff)
	}
}

func TestReadingCreatesNoFile(t *testing.T) {
	s := newStore(t)
	if got := must.Get(readAll(s)); got.Counts != (Counts{}) {
		t.Errorf("an empty store holds %+v", got.Counts)
	}
	if files := must.Get(os.ReadDir(filepath.Dir(s.Path()))); len(files) > 0 {
		t.Errorf("reading left %v", files)
	}
}

func TestAReplyReplacesAFailureInEitherOrder(t *testing.T) {
	failed := &Batch{Failures: []Failure{{Series: Key{1}, Time: noon}}}
	replied := &Batch{Replies: []Reply{replyAt(1, 0, "at last")}}
	for _, order := range [][]*Batch{{failed, replied}, {replied, failed}} {
		s := newStore(t)
		must.Do(errors.Join(s.Commit(order[0]), s.Commit(order[1])))
		if got := must.Get(s.Count()); got != (Counts{Replies: 1}) {
			t.Errorf("the store holds %+v", got)
		}
	}
}

func TestABadBatchWritesNothing(t *testing.T) {
	s, batch := newStore(t), everyKind(3)
	batch.Blocks[0].Vectors[1].Values = []float32{1}
	if err := s.Commit(batch); err == nil {
		t.Fatal("vectors of two lengths were taken")
	}
	if got := must.Get(s.Count()); got != (Counts{}) {
		t.Errorf("the store holds %+v", got)
	}
}

func TestChangesNamesOnlyWhatChanged(t *testing.T) {
	s := newStore(t)
	must.Do(s.Commit(&Batch{Replies: []Reply{replyAt(1, 0, "a"), replyAt(2, 0, "b")}}))
	revision, _, err := s.Changes(0)
	must.Do(errors.Join(err, s.Commit(&Batch{Replies: []Reply{replyAt(1, 0, "a"), replyAt(2, 1, "c")}})))
	if _, changed, _ := s.Changes(revision); len(changed) != 1 || changed[Key{2}].Replies != 2 {
		t.Errorf("changed: %v", changed)
	}
}

// Two stores on one path contend for the file's lock exactly as two processes do.
func TestASecondUserGetsItsTurnDuringARun(t *testing.T) {
	runner := newStore(t)
	must.Do(runner.Commit(everyKind(1)))
	reviewer := openSound(t, runner.Path())
	news := reviewer.Watch()
	stop := make(chan struct{})
	var running sync.WaitGroup
	written := 0
	running.Go(func() {
		for ; ; written++ {
			select {
			case <-stop:
				return
			default:
			}
			if err := runner.Commit(&Batch{Replies: []Reply{replyAt(2, written, "busy")}}); err != nil {
				t.Error(err)
				return
			}
		}
	})
	<-news
	for i := range 5 {
		must.Do(reviewer.Commit(&Batch{Marks: []Mark{{Series: Key{1}, Time: noon, Value: fmt.Sprint(i)}}}))
	}
	must.Do(reviewer.Backup(t.Context(), runner.Path()+".copy"))
	close(stop)
	running.Wait()
	if got := must.Get(reviewer.Count()); got.Marks != 6 || got.Replies != written+1 {
		t.Errorf("the store holds %+v after %d replies", got, written+1)
	}
	if got := must.Get(openSound(t, runner.Path()+".copy").Count()); got.Marks != 6 || got.Replies < 2 {
		t.Errorf("the backup holds %+v", got)
	}
}

func TestAHolderThatNeverLetsGoGetsAMessage(t *testing.T) {
	s := newStore(t)
	must.Do(errors.Join(s.Commit(everyKind(1)), s.Close()))
	defer must.Get(bolt.Open(s.Path(), 0o644, nil)).Close()
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 20 * time.Millisecond
	if _, err := Open(s.Path()); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
}

func TestOneRunAtATime(t *testing.T) {
	first := newStore(t)
	second := openSound(t, first.Path())
	unlock := must.Get(first.LockRun())
	if _, err := second.LockRun(); !errors.Is(err, ErrRunning) {
		t.Errorf("a second run got %v", err)
	}
	unlock()
	must.Get(second.LockRun())()
}

func TestCompactKeepsEverythingAndTellsOtherUsers(t *testing.T) {
	s := newStore(t)
	bulk := &Batch{}
	for i := range 2000 {
		bulk.Replies = append(bulk.Replies, replyAt(9, i, fmt.Sprintf("%0500d", i)))
	}
	must.Do(errors.Join(s.Commit(everyKind(50)), s.Commit(bulk), s.Commit(&Batch{DropSeries: []Key{{9}}})))
	other := openSound(t, s.Path())
	want, size := must.Get(other.Series(Key{1})), must.Get(os.Stat(s.Path())).Size()
	must.Do(s.Compact(t.Context()))
	if diff := cmp.Diff(want, must.Get(other.Series(Key{1}))); diff != "" {
		t.Error(diff)
	}
	if now := must.Get(os.Stat(s.Path())).Size(); now > size/2 {
		t.Errorf("compacting went from %d to %d bytes", size, now)
	}
}

func TestATemporaryStoreLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	s := must.Get(OpenTemporary("scratch"))
	must.Do(s.Commit(everyKind(3)))
	must.Get(s.LockRun())()
	if got := must.Get(s.Count()); got.Replies != 3 {
		t.Errorf("it holds %+v", got)
	}
	must.Do(s.Close())
	if files := must.Get(os.ReadDir(dir)); len(files) > 0 {
		t.Errorf("it left %v", files)
	}
}

func TestDroppingAnEmbeddersVectorsSparesTheOthers(t *testing.T) {
	s, batch := newStore(t), everyKind(1)
	batch.Blocks = append(batch.Blocks, SentinelBlock("embedder", []float32{1, 0}), SentinelBlock("other", []float32{0, 1}))
	must.Do(errors.Join(s.Commit(batch), s.Commit(&Batch{DropVectors: []string{"embedder"}})))
	if must.Get(s.Vectors(Key{1}, "embedder")) != nil || must.Get(s.Sentinel("embedder")) != nil ||
		!SameEmbedder(must.Get(s.Sentinel("other")), []float32{0, 1}) {
		t.Errorf("it holds %+v", must.Get(readAll(s)))
	}
}

func TestCopiesKeepTheIdentityAndClearWhatAKillLeft(t *testing.T) {
	s := newStore(t)
	must.Do(s.Commit(everyKind(3)))
	identity := must.Get(s.Identity())
	backup := s.Path() + ".backup"
	for _, path := range []string{draftOf(s.Path()), draftOf(backup), s.Path() + ".mine.tmp"} {
		must.Do(os.WriteFile(path, nil, 0o644))
	}
	must.Do(errors.Join(s.Compact(t.Context()), s.Backup(t.Context(), backup)))
	if identity == 0 || must.Get(s.Identity()) != identity || must.Get(openSound(t, backup).Identity()) != identity {
		t.Error("a copy has another identity")
	}
	if left := must.Get(filepath.Glob(s.Path() + "*.tmp")); !cmp.Equal(left, []string{s.Path() + ".mine.tmp"}) {
		t.Errorf("left %v", left)
	}
}

func TestABugIsNotCalledDamage(t *testing.T) {
	s := newStore(t)
	must.Do(s.Commit(everyKind(1)))
	defer func() {
		if cause := recover(); cause != "a bug" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_, err := s.Grep([]Key{{1}}, func([]byte) bool { panic("a bug") })
	t.Errorf("got %v", err)
}
