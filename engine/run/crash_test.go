//go:build unix

package run_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var kills = flag.Int("kills", 6, "how many runs and imports to kill; the full check is 200")

// TestChildProcess is the other process of the tests below. It runs a study or imports a file,
// and prints the number of replies that it has reported as stored.
func TestChildProcess(t *testing.T) {
	path, file := os.Getenv("CHILD_STORE"), os.Getenv("CHILD_FILE")
	if path == "" {
		return
	}
	e, err := engine.Open(path)
	r := &enginetest.Rig{T: t, Engine: e}
	r.Check(err)
	if os.Getenv("CHILD_SMALL_DISK") != "" {
		r.Check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}))
	}
	fmt.Println(0)
	if filepath.Ext(file) == ".jsonl" {
		imported, err := e.Import(t.Context(), []string{file}, engine.ImportOptions{Study: "test"})
		r.Check(err)
		fmt.Println(imported.Added + imported.Known)
		return
	}
	r.Study, err = study.Load(file)
	r.Check(err)
	running := r.Start(engine.RunOptions{})
	for range running.Changes() {
		progress := running.Progress()
		fmt.Println(progress.Done)
		if progress.Phase == run.WaitingForStore {
			running.Stop()
		}
	}
	fmt.Println(running.Wait())
}

// childEnd is how a child process ended.
type childEnd struct {
	reported int
	said     string
	killed   bool
	took     time.Duration
}

// child starts a process on a file, and kills it that long after it has opened the store.
func child(r *enginetest.Rig, file string, lifetime time.Duration, env ...string) (end childEnd) {
	r.T.Helper()
	cmd := exec.Command(os.Args[0], "-test.run=^TestChildProcess$")
	cmd.Env = append(append(os.Environ(), env...), "CHILD_STORE="+r.Engine.Path(), "CHILD_FILE="+file, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	output, err := cmd.StdoutPipe()
	r.Check(errors.Join(err, cmd.Start()))
	lines := bufio.NewScanner(output)
	lines.Scan()
	start := time.Now()
	defer time.AfterFunc(lifetime, func() { _ = cmd.Process.Kill() }).Stop()
	for lines.Scan() {
		if n, err := strconv.Atoi(lines.Text()); err == nil {
			end.reported = max(end.reported, n)
			end.took = time.Since(start)
		} else {
			end.said += lines.Text() + "\n"
		}
	}
	err = cmd.Wait()
	if cmd.ProcessState.ExitCode() > 0 {
		r.T.Fatalf("%v: %s", err, end.said)
	}
	end.killed = !cmd.ProcessState.Success()
	return end
}

func writeFile(r *enginetest.Rig, name string, content []byte) string {
	path := filepath.Join(r.T.TempDir(), name)
	r.Check(os.WriteFile(path, content, 0o600))
	return path
}

func studyFile(r *enginetest.Rig) string {
	content, err := r.Study.TOML()
	r.Check(err)
	return writeFile(r, "test.toml", content)
}

// survivors checks the store after a kill: it is whole, holds all that was reported and all that
// it held before, and holds no reply or place twice. It returns each place's reply.
func survivors(r *enginetest.Rig, before map[string]string, reported int) map[string]string {
	r.T.Helper()
	r.CheckStore()
	now, seen := map[string]string{}, map[string]bool{}
	if listed, err := r.Engine.Studies(); err != nil || len(listed) > 0 {
		for _, row := range r.Rows("samples") {
			cell := row["concept"].Text + row["culture"].Text
			place := fmt.Sprint(cell, row["index"].Value)
			reply := row["reply"].Text
			if now[place] != "" || seen[cell+reply] {
				r.T.Fatalf("%s is doubled: %q", place, reply)
			}
			now[place], seen[cell+reply] = reply, true
		}
	}
	for place, reply := range before {
		if now[place] != reply {
			r.T.Fatalf("%s was %q and is %q", place, reply, now[place])
		}
	}
	if len(now) < reported {
		r.T.Fatalf("%d replies were reported, and %d are stored", reported, len(now))
	}
	return now
}

// killRepeatedly kills the work on a new store until it gets done, and so on until n kills have landed.
func killRepeatedly(
	t *testing.T, n int, prepare func(*enginetest.Rig) (file string), verify func(r *enginetest.Rig, stored int, ended bool),
) {
	random := rand.New(rand.NewPCG(1, 2))
	first := enginetest.NewRig(t, 20)
	whole := child(first, prepare(first), time.Minute).took
	for n > 0 {
		r := enginetest.NewRig(t, 20)
		file, stored := prepare(r), map[string]string{}
		for killed := true; killed; {
			lifetime := time.Minute
			if n > 0 {
				lifetime = time.Duration(random.Float64() * float64(whole))
			}
			end := child(r, file, lifetime)
			killed = end.killed
			if killed {
				n--
			}
			stored = survivors(r, stored, end.reported)
			verify(r, len(stored), !killed)
		}
	}
}

func TestKilledRunsLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	killRepeatedly(t, *kills/2, func(r *enginetest.Rig) string {
		r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
			time.Sleep(10 * time.Millisecond)
			if call.Number%10 == 3 {
				w.Header().Set("Retry-After-Ms", "5")
				fakemodel.Fail(w, http.StatusTooManyRequests, "rate_limit_exceeded", "slow down")
			}
			return call.Number%10 == 3
		})
		return studyFile(r)
	}, func(r *enginetest.Rig, _ int, ended bool) {
		if !ended {
			return
		}
		r.WantCells(20)
		if got := r.Run(nil); got.New > 0 || len(got.Embedders) > 0 {
			t.Errorf("one more run had work to do: %+v", got)
		}
	})
}

func TestKilledImportsAreWholeOrAbsent(t *testing.T) {
	t.Parallel()
	const rows = 1200
	killRepeatedly(t, *kills-*kills/2, func(r *enginetest.Rig) string {
		var lines strings.Builder
		for i := range rows {
			fmt.Fprintf(&lines,
				`{"model":"m","concept":"Time","culture":%q,"text":"Time is like kite %d.","embedding":[1,%d]}`+"\n",
				[]string{"Default", "Japan", "India"}[i%3], i, i)
		}
		return writeFile(r, "replies.jsonl", []byte(lines.String()))
	}, func(_ *enginetest.Rig, stored int, ended bool) {
		if stored != rows && (ended || stored != 0) {
			t.Errorf("%d of the %d rows are stored", stored, rows)
		}
	})
}

func TestAFullDiskInMidRunLosesNothing(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 60)
	r.Server = fakemodel.Serve(t, func(prompt string, n int) string {
		return "<think>" + strings.Repeat("hmm ", 800) + "</think>" + fakemodel.Metaphor(prompt, n)
	})
	r.Limit(study.Endpoint{Concurrency: 4})
	end := child(r, studyFile(r), time.Minute, "CHILD_SMALL_DISK=1")
	if !strings.Contains(end.said, "the disk is full") || end.reported == 0 || end.reported == r.Server.Replies() {
		t.Fatalf("%d of %d replies were stored, and then: %s", end.reported, r.Server.Replies(), end.said)
	}
	survivors(r, nil, end.reported)
	r.Run(nil)
	r.WantCells(60)
	if left, _ := filepath.Glob(r.Engine.Path() + ".unsaved"); r.Server.Replies() != 60*enginetest.RigCells || len(left) > 0 {
		t.Errorf("%d replies were paid for, and %q is left", r.Server.Replies(), left)
	}
}
