package engine_test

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
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// rigCells is the size of a rig's grid: two concepts under Default and two cultures.
const rigCells = 6

// rigTexts is the number of texts embedded for a sample: itself, and without its stem.
const rigTexts = 2

// rig is an engine, and a small grid study whose models are on a fake server.
type rig struct {
	t      testing.TB
	engine *engine.Engine
	server *fakemodel.Server
	study  *study.Study
}

// distinctMetaphor never repeats itself, even across cells, so each reply needs a vector of its own.
func distinctMetaphor(prompt string, n int) string {
	return strings.Replace(fakemodel.Metaphor(prompt, n), "take", fmt.Sprint("take ", crc32.ChecksumIEEE([]byte(prompt))), 1)
}

func newRig(t testing.TB, samples int) *rig {
	t.Helper()
	r := &rig{t: t, server: fakemodel.Serve(t, distinctMetaphor)}
	var err error
	r.engine, err = engine.Open(filepath.Join(t.TempDir(), "test.db"))
	r.must(err)
	t.Cleanup(func() { r.must(r.engine.Close()) })
	r.study = &study.Study{Name: "test", Models: []string{"fake:chat"}, Embedder: "fake:embed", Samples: samples}
	r.study.Grid = study.Grid{Concepts: []string{"Time", "Death"}, Cultures: []string{"U.S.", "Japan"}, Masking: new(false)}
	r.study.Endpoints = map[string]study.Endpoint{"fake": {URL: r.server.URL}}
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// limit replaces the settings of the fake server's endpoint.
func (r *rig) limit(endpoint study.Endpoint) {
	endpoint.URL = r.server.URL
	r.study.Endpoints["fake"] = endpoint
}

// onPrompt intercepts only the requests for replies.
func (r *rig) onPrompt(intercept fakemodel.Interceptor) {
	r.server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool { return call.Prompt != "" && intercept(w, call) })
}

func (r *rig) start(options engine.RunOptions) *engine.Run {
	r.t.Helper()
	run, err := r.engine.Start(r.t.Context(), r.study, options)
	r.must(err)
	r.t.Cleanup(func() { <-run.Done() })
	return run
}

// end waits for a run, which must end with this error, or with none, and with each phrase in its message.
func (r *rig) end(run *engine.Run, want error, phrases ...string) engine.Progress {
	r.t.Helper()
	err := run.Wait()
	if !errors.Is(err, want) {
		r.t.Fatalf("the run ended with %v, want %v", err, want)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			r.t.Errorf("%q lacks %q", err, phrase)
		}
	}
	return run.Progress()
}

func (r *rig) run(want error, phrases ...string) engine.Progress {
	r.t.Helper()
	return r.end(r.start(engine.RunOptions{}), want, phrases...)
}

func (r *rig) await(run *engine.Run, reached func(engine.Progress) bool) {
	r.t.Helper()
	deadline := time.After(time.Minute)
	for open := true; !reached(run.Progress()); {
		if !open {
			r.t.Fatalf("the run ended first: %+v", run.Progress())
		}
		select {
		case _, open = <-run.Changes():
		case <-deadline:
			r.t.Fatalf("still waiting at %+v", run.Progress())
		}
	}
}

func (r *rig) view() *engine.View {
	r.t.Helper()
	view, err := r.engine.View(r.t.Context(), r.study.Name)
	r.must(err)
	return view
}

func (r *rig) tally() sample.Tally {
	r.t.Helper()
	tally, err := r.view().Tally(r.t.Context(), nil)
	r.must(err)
	return tally
}

// rows reads a table as maps from column to value.
func (r *rig) rows(name string) (rows []map[string]table.Value) {
	r.t.Helper()
	got, err := r.view().Table(r.t.Context(), name)
	r.must(err)
	for _, values := range got.Rows {
		row := map[string]table.Value{}
		for i, column := range got.Columns {
			row[column.Name] = values[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// wantCells checks that each cell has n samples with vectors.
func (r *rig) wantCells(n int) {
	r.t.Helper()
	rows := r.rows("diversity")
	for _, row := range rows {
		if row["n"].Value != float64(n) || !row["diversity"].Defined {
			r.t.Errorf("%s × %s has %v samples and diversity %v, want %d", row["concept"].Text, row["culture"].Text, row["n"].Value, row["diversity"].Number, n)
		}
	}
	if want := rigCells * len(r.study.Models); len(rows) != want {
		r.t.Errorf("%d cells, want %d", len(rows), want)
	}
}

// checkStore runs bbolt's check, and tests every record's checksum.
func (r *rig) checkStore() {
	r.t.Helper()
	s, err := store.Open(r.engine.Path())
	r.must(err)
	r.must(errors.Join(s.Check(context.Background()), s.Close()))
}

func (r *rig) wantNoStore() {
	r.t.Helper()
	if files, _ := os.ReadDir(filepath.Dir(r.engine.Path())); len(files) > 0 || r.server.Requests() > 0 {
		r.t.Errorf("%d files were written and %d requests made", len(files), r.server.Requests())
	}
}
