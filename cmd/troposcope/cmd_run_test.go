package main

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// desk is a folder with a study of six cells, whose models are on a fake server.
type desk struct {
	t      *testing.T
	server *fakemodel.Server
	// said is all that the program has printed.
	said strings.Builder
}

func newDesk(t *testing.T, endpointKeys string) *desk {
	d := &desk{t: t, server: fakemodel.Serve(t, fakemodel.Metaphor)}
	t.Chdir(t.TempDir())
	d.write("study.toml", `models = ["fake:chat"]
embedder = "fake:embed"
concepts = ["Time", "Death"]
cultures = ["U.S.", "Japan"]
shuffles = 99
`+d.server.TOML()+endpointKeys)
	return d
}

func (d *desk) write(name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// expect runs a command line, and checks its status and that it prints each phrase.
func (d *desk) expect(status int, line string, phrases ...string) (stdout, stderr string) {
	d.t.Helper()
	var out, errs strings.Builder
	got := execute(d.t.Context(), strings.Fields(line), strings.NewReader(""), &out, &errs)
	said := out.String() + errs.String()
	d.said.WriteString(said)
	if got != status {
		d.t.Fatalf("%s: status %d, want %d\n%s", line, got, status, said)
	}
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			d.t.Errorf("%s: %q is not in\n%s", line, phrase, said)
		}
	}
	return out.String(), errs.String()
}

func TestRunPutsProgressOnStderrAndOnlyTheSummaryOnStdout(t *testing.T) {
	d := newDesk(t, "")
	d.expect(exitDone, "run study.toml --samples 4 --dry-run", "'Death is like ...'", "6 prompts, 24 requests, cost unknown")
	if _, err := os.Stat("troposcope.db"); err == nil || d.server.Requests() > 0 {
		t.Fatal("a dry run wrote or asked something")
	}
	stdout, stderr := d.expect(exitDone, "run study.toml --samples 4")
	if !strings.HasPrefix(stdout, "study: 24 of 24 samples ok.\n") ||
		!strings.Contains(stdout, "“river”") || strings.Count(stdout, "\n") > 7 {
		t.Errorf("stdout:\n%s", stdout)
	}
	if !strings.Contains(stderr, "24 new replies") ||
		!strings.Contains(stderr, "troposcope report") || strings.Contains(stderr, "\x1b") {
		t.Errorf("stderr:\n%s", stderr)
	}
	d.expect(exitDone, "run --study study", "nothing to ask for", stdout)
	d.expect(exitDone, "doctor", "replies 24", "fake:chat is served at")
}

func TestRunRefusesBadInputInOneLineBeforeAnyRequest(t *testing.T) {
	d := newDesk(t, "")
	t.Setenv("ANTHROPIC_API_KEY", "")
	t.Setenv("ANTHROPIC_BASE_URL", d.server.Root)
	d.write("typo.toml", "sampels = 3\n")
	for line, want := range map[string]string{
		"run typo.toml":                           `did you mean "samples"?`,
		"run missing.toml":                        "no such study file",
		"run study.toml --modle fake:chat":        "did you mean --model?",
		"run study.toml --model chat":             "needs its provider",
		"run study.toml --model anthropic:chat":   "set ANTHROPIC_API_KEY",
		"run study.toml --embedder anthropic:any": "has no embeddings",
		"run study.toml --samples 0":              "at least 1",
		"run study.toml --budget 0":               "above 0",
		"run study.toml --budget NaN":             "above 0",
		"run study.toml --budget 5":               "needs the price of fake:chat",
	} {
		if stdout, stderr := d.expect(exitBadInput, line, want); stdout != "" || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s printed %q and %q", line, stdout, stderr)
		}
	}
	if _, err := os.Stat("troposcope.db"); err == nil || d.server.Requests() > 0 {
		t.Error("something was written or asked")
	}
}

func TestRunStopsShortWithStatus3AndGoesOn(t *testing.T) {
	d := newDesk(t, "[prices]\n\"fake:chat\" = {input = 1000, output = 1}\n\"fake:embed\" = {input = 0}\n")
	d.expect(exitStopped, "run study.toml --budget 0.5", "budget of 0.5", "run it again", "a budget and no max_tokens")
	d.server.Intercept(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		fakemodel.Fail(w, http.StatusTooManyRequests, "insufficient_quota", "Check your plan.")
		return true
	})
	d.expect(exitStopped, "run study.toml", "out of credit", "once the account has credit")
	d.server.Intercept(nil)
	d.expect(exitDone, "run study.toml", "120 of 120 samples ok")
	if d.server.Replies() != 120 {
		t.Errorf("%d replies were paid for", d.server.Replies())
	}
}

func TestCtrlCKeepsTheRepliesInFlight(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	d := newDesk(t, "concurrency = 4\n")
	var asked atomic.Int64
	held, release := make(chan struct{}), make(chan struct{})
	d.server.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Prompt != "" && asked.Add(1) == 4 {
			close(held)
		}
		<-release
		return false
	})
	cmd := exec.CommandContext(t.Context(), "troposcope", "run", "study.toml")
	stderr := &awaited{phrase: "Waiting for the replies in flight", then: release}
	cmd.Stderr = stderr
	if cmd.Start() != nil {
		t.Fatal("the program did not start")
	}
	<-held
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(stderr.text, "4 of 120 samples") {
		t.Errorf("%v after\n%s", cmd.ProcessState, stderr.text)
	}
	d.expect(exitDone, "run study.toml", "116 new replies")
}

// awaited closes a channel once a phrase has been written to it.
type awaited struct {
	text, phrase string
	then         chan struct{}
}

func (a *awaited) Write(p []byte) (int, error) {
	a.text += string(p)
	if a.then != nil && strings.Contains(a.text, a.phrase) {
		close(a.then)
		a.then = nil
	}
	return len(p), nil
}

func TestNoKeyReachesTheStoreTheOutputOrAnExport(t *testing.T) {
	const key = "sk-live-Zq81xT0pL4mN7vB2"
	d := newDesk(t, "")
	// This kind has the fewest figures, which keeps the export quick.
	d.write("study.toml", "kind = \"anchors\"\nlimit = 2\nembedder = \"fake:embed\"\n"+d.server.TOML()+"key_env = \"FAKE_KEY\"\n")
	for _, name := range []string{"FAKE_KEY", "GOOGLE_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		t.Setenv(name, key)
	}
	for _, name := range []string{"GOOGLE_GEMINI_BASE_URL", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"} {
		t.Setenv(name, d.server.Root)
	}
	// The replies are no lists of words, and without --keep-going a model that met 12 in a row would be stopped.
	const run = "run study.toml --samples 3 --keep-going " +
		"--model fake:chat --model gemini:chat --model openai:chat --model anthropic:chat"
	d.expect(exitDone, run+" --dry-run", "with the key in FAKE_KEY")

	// The server repeats the key in errors of every kind, in a reply and in its model's version.
	d.server.RequireKey(key)
	d.server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		switch {
		case call.Prompt == "" || call.Number > 40:
			return false
		case call.Number%5 == 0:
			fakemodel.Fail(w, http.StatusBadRequest, key, "refused for "+key)
		case call.Number%5 == 1:
			fakemodel.Fail(w, http.StatusInternalServerError, key, "failed for "+key)
		case call.Number%5 == 2:
			_, _ = w.Write([]byte("<html>" + key))
		default:
			fakemodel.Answer(w, call, "Time is like "+key+".", "stop", key)
		}
		return true
	})
	d.expect(exitStopped, run, "refused for [key]")
	d.expect(exitDone, "export out")
	d.expect(exitDone, "report --table samples --format csv", "Time is like [key]", "refused for [key]")
	d.server.RequireKey("another")
	d.expect(exitBadInput, run, "key refused")
	d.expect(exitFailed, "doctor", "check the key in FAKE_KEY")

	d.write("said.log", d.said.String())
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(key[len("sk-live-"):])) {
			t.Errorf("the key is in %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
