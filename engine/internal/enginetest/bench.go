// Package enginetest gives tests a store of their own, small studies and models that answer at once.
package enginetest

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// Bench is a store in a folder of its own, with a model that answers in the process.
type Bench struct {
	testing.TB
	*engine.Engine
	Dir string
}

// NewBench opens an empty store, which ends with the test.
func NewBench(t testing.TB) *Bench {
	dir := t.TempDir()
	b := &Bench{TB: t, Engine: must.Get(engine.Open(filepath.Join(dir, "test.db"))), Dir: dir}
	t.Cleanup(func() { b.Check(b.Close()) })
	return b
}

// Check ends the test at an error.
func (b *Bench) Check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// File writes a file beside the store, and returns its path.
func (b *Bench) File(name, content string) string {
	path := filepath.Join(b.Dir, name)
	b.Check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Run asks a study of one fake model, to its end.
func (b *Bench) Run(s *study.Study, reply fakemodel.Func) *engine.View {
	b.Helper()
	s.Models, s.Embedder = []string{"fake:chat"}, "fake:embed"
	run, err := b.Start(b.Context(), s, engine.RunOptions{
		Generators: map[string]provider.Generator{"fake:chat": reply},
		Embedders:  map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
	})
	b.Check(err)
	b.Check(run.Wait())
	return b.ViewOf(run.Study())
}

// ViewOf opens the named study, or the latest.
func (b *Bench) ViewOf(name string) *engine.View { return must.Get(b.View(b.Context(), name)) }

// Samples lists all that a query selects.
func (b *Bench) Samples(v *engine.View, query engine.Query) (samples []sample.Sample) {
	for _, hit := range must.Get(v.Search(b.Context(), query)).Page {
		samples = append(samples, hit.Sample)
	}
	return samples
}

// CSV is a table in full precision.
func (b *Bench) CSV(v *engine.View, table string) string {
	var out bytes.Buffer
	b.Check(report.WriteTable(&out, must.Get(v.Table(b.Context(), table)), report.CSV))
	return out.String()
}

// Tables gives each of a study's tables in full precision.
func (b *Bench) Tables(v *engine.View) map[string]string {
	all := map[string]string{}
	for _, info := range v.Tables() {
		all[info.Name] = b.CSV(v, info.Name)
	}
	return all
}

// Mark stores a mark, and returns the one that undoes it.
func (b *Bench) Mark(v *engine.View, id sample.ID, reviewer string, kind sample.MarkKind, value string) (undo sample.Mark) {
	return must.Get(marks.Add(b.Context(), v, id, sample.Mark{Reviewer: reviewer, Kind: kind, Value: value}))
}

// CellSizes lists each cell of a grid with its n.
func (b *Bench) CellSizes(v *engine.View) string {
	t := must.Get(v.Table(b.Context(), "diversity"))
	var cells []string
	for i := range t.Rows {
		cells = append(cells, fmt.Sprintf("%s/%s %v", t.Get(i, "concept").Text, t.Get(i, "culture").Text, t.Get(i, "n").Value))
	}
	return strings.Join(cells, ", ")
}

// RunWith asks a study of these models, to its end.
func (b *Bench) RunWith(s *study.Study, models map[string]provider.Generator) (*engine.View, run.Progress) {
	b.Helper()
	s.Embedder = "fake:embed"
	embedders := map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}}
	run, err := b.Start(b.Context(), s, engine.RunOptions{Generators: models, Embedders: embedders})
	b.Check(err)
	b.Check(run.Wait())
	return b.ViewOf(run.Study()), run.Progress()
}

// SummaryText has a line for each sentence.
func SummaryText(sentences []figure.Finding) (text string) {
	for _, s := range sentences {
		text += s.Text + "\n"
	}
	return text
}

// Holds fails the test for each phrase that a text lacks.
func (b *Bench) Holds(text string, phrases ...string) {
	b.Helper()
	expect.Phrases(b, text, phrases...)
}

// Rerun runs a stored study again, with one stand-in for all its models.
func (b *Bench) Rerun(s *study.Study, reply fakemodel.Func) error {
	return RerunWith(b.Context(), b.Engine, s, reply, nil)
}

// RerunWith is [Bench.Rerun] with stand-ins for some embedders too.
func RerunWith(
	ctx context.Context, e *engine.Engine, s *study.Study, reply fakemodel.Func, embedders map[string]provider.Embedder,
) error {
	options := engine.RunOptions{Generators: map[string]provider.Generator{}, Embedders: map[string]provider.Embedder{}}
	for _, name := range slices.Concat(s.Models, s.AllEmbedders(), []string{s.Translator}) {
		options.Generators[name], options.Embedders[name] = reply, embedders[name]
		if embedders[name] == nil {
			options.Embedders[name] = fakemodel.Embedder{}
		}
	}
	run, err := e.Start(ctx, s, options)
	if err != nil {
		return err
	}
	return run.Wait()
}

// KeptStore opens a copy of a store in testdata/stores.
func KeptStore(t testing.TB, name string) *Bench {
	b := NewBench(t)
	b.File("test.db", string(must.Get(os.ReadFile(Testdata("stores", name+".db")))))
	return b
}

// ReplyColumns heads a file of replies with vectors.
const ReplyColumns = "model,concept,culture,text,embedding\n"

// OneCell makes a file of these texts, each with a vector.
func OneCell(texts ...string) string {
	content := []byte(ReplyColumns)
	for _, text := range texts {
		content = fmt.Appendf(content, "m,Time,Japan,%s,\"[1, %d]\"\n", text, len(text))
	}
	return string(content)
}

// ImportText imports a file with this name and content.
func (b *Bench) ImportText(name, content string, options engine.ImportOptions) (*importer.Imported, error) {
	return b.Import(b.Context(), []string{b.File(name, content)}, options)
}

// RunRound asks the small grid in a round, of a model that gives the round's name as its metaphor.
func (b *Bench) RunRound(round string) *engine.View {
	s := SmallGrid()
	s.Round = round
	return b.Run(s, func(prompt string, _ int) string {
		concept := "Death"
		if strings.Contains(prompt, "Time") {
			concept = "Time"
		}
		return concept + " is like a bell of round " + round + "."
	})
}

// SameCell allows for sums of float32 that are taken in another order.
func SameCell(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && math.Abs(x-y) <= 1e-5*max(1, math.Abs(x))
}

// Testdata is the path of a file in the module's testdata folder, from any package.
func Testdata(elements ...string) string {
	dir := must.Get(os.Getwd())
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "testdata", filepath.Join(elements...))
}
