package enginetest

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// RigCells is the size of a rig's grid: two concepts under Default and two cultures.
const RigCells = 6

// RigTexts is the number of texts embedded for a sample: itself, and without its stem.
const RigTexts = 2

// Rig is an engine, and a small grid study whose models are on a fake server.
type Rig struct {
	T      testing.TB
	Engine *engine.Engine
	Server *fakemodel.Server
	Study  *study.Study
}

// DistinctMetaphor never repeats itself, even across cells, so each reply needs a vector of its own.
func DistinctMetaphor(prompt string, n int) string {
	return strings.Replace(fakemodel.Metaphor(prompt, n), "take", fmt.Sprint("take ", crc32.ChecksumIEEE([]byte(prompt))), 1)
}

// NewRig starts a server and opens an empty store, which end with the test.
func NewRig(t testing.TB, samples int) *Rig {
	t.Helper()
	r := &Rig{T: t, Server: fakemodel.Serve(t, DistinctMetaphor)}
	var err error
	r.Engine, err = engine.Open(filepath.Join(t.TempDir(), "test.db"))
	r.Check(err)
	t.Cleanup(func() { r.Check(r.Engine.Close()) })
	r.Study = &study.Study{Name: "test", Models: []string{"fake:chat"}, Embedder: "fake:embed", Samples: samples}
	r.Study.Grid = study.Grid{Concepts: []string{"Time", "Death"}, Cultures: []string{"U.S.", "Japan"}}
	r.Study.Endpoints = map[string]study.Endpoint{"fake": {URL: r.Server.URL}}
	return r
}

// Check ends the test at an error.
func (r *Rig) Check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Limit replaces the settings of the fake server's endpoint.
func (r *Rig) Limit(endpoint study.Endpoint) {
	endpoint.URL = r.Server.URL
	r.Study.Endpoints["fake"] = endpoint
}

// OnPrompt intercepts only the requests for replies.
func (r *Rig) OnPrompt(intercept fakemodel.Interceptor) {
	r.Server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool { return call.Prompt != "" && intercept(w, call) })
}

// Start starts the study.
func (r *Rig) Start(options engine.RunOptions) *run.Run {
	r.T.Helper()
	run, err := r.Engine.Start(r.T.Context(), r.Study, options)
	r.Check(err)
	r.T.Cleanup(func() { <-run.Done() })
	return run
}

// End waits for a run, which must end with this error, or with none, and with each phrase in its message.
func (r *Rig) End(run *run.Run, want error, phrases ...string) run.Progress {
	r.T.Helper()
	err := run.Wait()
	if !errors.Is(err, want) {
		r.T.Fatalf("the run ended with %v, want %v", err, want)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			r.T.Errorf("%q lacks %q", err, phrase)
		}
	}
	return run.Progress()
}

// Run is [Rig.Start] and then [Rig.End].
func (r *Rig) Run(want error, phrases ...string) run.Progress {
	r.T.Helper()
	return r.End(r.Start(engine.RunOptions{}), want, phrases...)
}

// Await returns once a run's progress passes a test.
func (r *Rig) Await(run *run.Run, reached func(run.Progress) bool) {
	r.T.Helper()
	deadline := time.After(time.Minute)
	for open := true; !reached(run.Progress()); {
		if !open {
			r.T.Fatalf("the run ended first: %+v", run.Progress())
		}
		select {
		case _, open = <-run.Changes():
		case <-deadline:
			r.T.Fatalf("still waiting at %+v", run.Progress())
		}
	}
}

// View opens the study.
func (r *Rig) View() *engine.View {
	r.T.Helper()
	view, err := r.Engine.View(r.T.Context(), r.Study.Name)
	r.Check(err)
	return view
}

// Tally counts the study's samples.
func (r *Rig) Tally() sample.Tally {
	r.T.Helper()
	tally, err := r.View().Tally(r.T.Context(), nil)
	r.Check(err)
	return tally
}

// Rows reads a table as maps from column to value.
func (r *Rig) Rows(name string) (rows []map[string]table.Value) {
	r.T.Helper()
	got, err := r.View().Table(r.T.Context(), name)
	r.Check(err)
	for _, values := range got.Rows {
		row := map[string]table.Value{}
		for i, column := range got.Columns {
			row[column.Name] = values[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// WantCells checks that each cell has n samples with vectors.
func (r *Rig) WantCells(n int) {
	r.T.Helper()
	rows := r.Rows("diversity")
	for _, row := range rows {
		if row["n"].Value != float64(n) || !row["diversity"].Defined {
			r.T.Errorf("%s × %s has %v samples and diversity %v, want %d",
				row["concept"].Text, row["culture"].Text, row["n"].Value, row["diversity"].Number, n)
		}
	}
	if want := RigCells * len(r.Study.Models); len(rows) != want {
		r.T.Errorf("%d cells, want %d", len(rows), want)
	}
}

// CheckStore runs bbolt's check, and tests every record's checksum.
func (r *Rig) CheckStore() {
	r.T.Helper()
	s, err := store.Open(r.Engine.Path())
	r.Check(err)
	r.Check(errors.Join(s.Check(context.Background()), s.Close()))
}

// WantNoStore checks that nothing was written or asked.
func (r *Rig) WantNoStore() {
	r.T.Helper()
	if files, _ := os.ReadDir(filepath.Dir(r.Engine.Path())); len(files) > 0 || r.Server.Requests() > 0 {
		r.T.Errorf("%d files were written and %d requests made", len(files), r.Server.Requests())
	}
}
