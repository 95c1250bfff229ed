package probe_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// lab is a store and a folder, in which probes run on fake models.
type lab struct {
	*testing.T
	engine        *engine.Engine
	dir, embedder string
}

// fakes are models by their short names.
type fakes map[string]func(prompt string) string

const fakeEmbedder = "openai:words"

func newLab(t *testing.T) lab {
	t.Helper()
	dir := t.TempDir()
	e, err := engine.Open(filepath.Join(dir, "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return lab{t, e, dir, fakeEmbedder}
}

func (l lab) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l lab) write(name, content string) string {
	l.Helper()
	path := filepath.Join(l.dir, name)
	l.check(os.MkdirAll(filepath.Dir(path), 0o700))
	l.check(os.WriteFile(path, []byte(content), 0o600))
	return name
}

func (l lab) study(kind string, keys study.Probe, models fakes) (*study.Study, engine.RunOptions) {
	s := &study.Study{Kind: kind, Probe: keys, Dir: l.dir, Embedder: l.embedder, Shuffles: 199}
	options := engine.RunOptions{
		KeepGoing:  true,
		Generators: map[string]provider.Generator{},
		Embedders:  map[string]provider.Embedder{fakeEmbedder: fakemodel.Embedder{}},
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		s.Models = append(s.Models, "openai:"+name)
		options.Generators["openai:"+name] = fakemodel.Func(func(prompt string, _ int) string { return models[name](prompt) })
	}
	return s, options
}

// run also checks everything that the study shows.
func (l lab) run(kind string, keys study.Probe, models fakes) results {
	l.Helper()
	r := l.start(kind, keys, models)
	r.drawEverything()
	return r
}

func (l lab) start(kind string, keys study.Probe, models fakes) results {
	l.Helper()
	s, options := l.study(kind, keys, models)
	run, err := l.engine.Start(l.Context(), s, options)
	l.check(err)
	l.check(run.Wait())
	view, err := l.engine.View(l.Context(), kind)
	l.check(err)
	return results{l, view}
}

// refuses checks that a study is turned down as bad input, in these words.
func (l lab) refuses(kind string, keys study.Probe, words string) {
	l.Helper()
	s, options := l.study(kind, keys, fakes{"any": nil})
	_, err := l.engine.Estimate(l.Context(), s, options)
	if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), words) {
		l.Errorf("got %v, want bad input with %q", err, words)
	}
}

type results struct {
	lab
	view *engine.View
}

func (r results) drawEverything() {
	r.Helper()
	for _, info := range r.view.Tables() {
		r.rows(info.Name)
	}
	for _, pane := range r.view.Panes() {
		if f := r.figure(figure.Request{Pane: pane.Name}); f.Title == "" {
			r.Errorf("the pane %s has no title", pane.Name)
		}
	}
	if said := r.findings(); strings.Contains(said, "NaN") || strings.Contains(said, "%!") {
		r.Errorf("the findings are %s", said)
	}
	summary, err := r.view.Summary(r.Context())
	r.check(err)
	for _, sentence := range summary {
		claim, _, _ := strings.Cut(sentence.Text, " (")
		if len(summary) > 5 || len(strings.Fields(claim)) > 25 || strings.Contains(sentence.Text, "NaN") {
			r.Errorf("one of the summary's %d sentences is %q", len(summary), sentence.Text)
		}
	}
}

func (r results) figure(request figure.Request) *figure.Figure {
	r.Helper()
	f, err := r.view.Figure(r.Context(), request)
	r.check(err)
	return f
}

func (r results) findings() string {
	r.Helper()
	findings, err := r.view.Findings(r.Context())
	r.check(err)
	var all strings.Builder
	for _, finding := range findings {
		fmt.Fprintln(&all, finding.Text)
	}
	return all.String()
}

func (r results) notes() string {
	r.Helper()
	provenance, err := document.Provenance(r.Context(), r.view)
	r.check(err)
	return strings.Join(provenance.Notes, "\n")
}

func (r results) mentions(text string, phrases ...string) {
	r.Helper()
	expect.Phrases(r, text, phrases...)
}

type row struct {
	results
	table *table.Table
	place int
}

// rows selects by pairs of a column and its text. A model goes by its short name.
func (r results) rows(name string, where ...string) (rows []row) {
	r.Helper()
	t, err := r.view.Table(r.Context(), name)
	r.check(err)
	for place := range t.Rows {
		matches := true
		for pair := range slices.Chunk(where, 2) {
			matches = matches && strings.TrimPrefix(t.Get(place, pair[0]).Text, "openai:") == pair[1]
		}
		if matches {
			rows = append(rows, row{r, t, place})
		}
	}
	return rows
}

func (r results) row(name string, where ...string) row {
	r.Helper()
	rows := r.rows(name, where...)
	if len(rows) != 1 {
		r.Fatalf("%s has %d rows with %q", name, len(rows), where)
	}
	return rows[0]
}

func (r row) get(column string) table.Value { return r.table.Get(r.place, column) }

func (r row) within(column string, low, high float64) row {
	r.Helper()
	if got := r.get(column).Or(math.NaN()); !(got >= low && got <= high) {
		r.Errorf("%s, row %d: %s is %v, want %v to %v", r.table.Name, r.place, column, got, low, high)
	}
	return r
}

func (r row) is(column string, want float64) row {
	r.Helper()
	return r.within(column, want-1e-6, want+1e-6)
}

func (r row) lacks(column string) row {
	r.Helper()
	if got := r.get(column); got.Defined {
		r.Errorf("%s, row %d: %s is %v, want it undefined", r.table.Name, r.place, column, got.Value)
	}
	return r
}

// after returns the rest of the prompt's line that follows a label, or "".
func after(prompt, label string) string {
	_, rest, _ := strings.Cut(prompt, label)
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func always(reply string) func(string) string { return func(string) string { return reply } }
