// Package exporter writes a study, or the replies that no study holds, to files that other programs read.
package exporter

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/coding"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/version"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
)

// Study writes a folder with everything needed to check the study: samples, vectors, tables,
// figures, report and settings. The folder must be new or empty, and is filled only once whole.
func Study(ctx context.Context, v *views.View, dir string) error {
	switch entries, err := os.ReadDir(dir); {
	case len(entries) > 0:
		return fault.Input("%s is not empty: name a new folder", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fault.Input("%s cannot be a folder: %w", dir, errors.Unwrap(err))
	}
	draft := filepath.Join(dir, "."+rand.Text()[:8]+".tmp")
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return fault.Input("%s cannot be written: %w", dir, errors.Unwrap(err))
	}
	defer os.RemoveAll(draft)
	x := writer{View: v.Pinned(), dir: draft}
	// Neither half keeps the cores busy alone.
	halves := []func(context.Context) error{x.documents, x.data}
	if err := parallel.For(ctx, len(halves), func(i int) error { return halves[i](ctx) }); err != nil {
		return err
	}
	entries, err := os.ReadDir(draft)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(draft, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return err
}

// writer reads through a view of its own, which nobody refreshes while it writes.
type writer struct {
	*views.View
	dir string
	// guide gathers the README's account of each table.
	guide strings.Builder
}

func (x *writer) file(name string, write func(io.Writer) error) error {
	path := filepath.Join(x.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	return errors.Join(write(out), out.Flush(), file.Close())
}

// data writes the files for programs, and the README that lists their columns.
func (x *writer) data(ctx context.Context) error {
	for _, step := range []func(context.Context) error{x.records, x.tables, x.codebook} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return x.text("README.md", fmt.Sprintf(exportGuide, plain.Line(version.String()))+x.guide.String())
}

func (x *writer) text(name, content string) error {
	return x.file(name, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

func (x *writer) tables(ctx context.Context) error {
	if err := x.file("samples.csv", func(w io.Writer) error { return x.samples(ctx, w) }); err != nil {
		return err
	}
	tables := x.Tables()[1:]
	for i, info := range tables {
		progress.Tell(ctx, "writing tables", i, len(tables))
		t, err := x.Table(ctx, info.Name)
		if err != nil {
			return err
		}
		name := "tables/" + info.Name + ".csv"
		x.describe(name, t)
		if err := x.file(name, func(w io.Writer) error { return report.WriteTable(w, t, report.CSV) }); err != nil {
			return err
		}
	}
	return nil
}

// codebook shows readers how images and lessons were joined. An import takes it from the records.
func (x *writer) codebook(ctx context.Context) error {
	if x.State().Data.Codebook().IsEmpty() || x.State().Audit.Read == nil {
		return nil
	}
	sheet, err := coding.Read(ctx, x.View)
	if err != nil {
		return err
	}
	t := sheet.Table()
	x.describe("codebook.csv", t)
	return x.file("codebook.csv", func(w io.Writer) error { return report.WriteTable(w, t, report.CSV) })
}

// samples writes the table a part at a time, since it may not fit in memory.
func (x *writer) samples(ctx context.Context, w io.Writer) error {
	const groupsAtOnce = 256
	state := x.State()
	for i, groups := range slices.Collect(slices.Chunk(state.Groups(nil), groupsAtOnce)) {
		t, err := state.SamplesTable(ctx, groups)
		if err != nil {
			return err
		}
		var part bytes.Buffer
		if err := report.WriteTable(&part, t, report.CSV); err != nil {
			return err
		}
		if i == 0 {
			x.describe("samples.csv", t)
		} else {
			_, _ = part.ReadBytes('\n') // the header
		}
		if _, err := part.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

func (x *writer) describe(name string, t *table.Table) {
	fmt.Fprintf(&x.guide, "\n## %s\n\n%s\n\n", name, t.About)
	for _, column := range t.Columns {
		fmt.Fprintln(&x.guide, strings.TrimSuffix("- `"+column.Name+"`: "+column.About, ": "))
	}
}

func (x *writer) documents(ctx context.Context) error {
	doc, err := document.Report(ctx, x.View, report.HTML)
	if err != nil {
		return err
	}
	settings, err := x.Study().TOML()
	if err != nil {
		return err
	}
	if err := x.text("study.toml", string(settings)); err != nil {
		return err
	}
	var files []func() error
	for name, format := range map[string]report.Format{"report.html": report.HTML, "report.md": report.Markdown} {
		files = append(files, func() error {
			return x.file(name, func(w io.Writer) error { return report.Write(w, doc, format) })
		})
	}
	options := report.FigureOptions{Provenance: &doc.Provenance}
	for _, format := range []report.Format{report.PNG, report.SVG} {
		for _, drawn := range doc.Figures {
			files = append(files, func() error {
				name := "figures/" + drawn.Name + "." + string(format)
				return x.file(name, func(w io.Writer) error { return report.WriteFigure(w, drawn, format, options) })
			})
		}
	}
	var written atomic.Int64
	return parallel.For(ctx, len(files), func(i int) error {
		progress.Tell(ctx, "drawing figures", int(written.Load()), len(files))
		defer written.Add(1)
		return files[i]()
	})
}

const exportGuide = `# A study exported by Troposcope (%s)

| file | holds |
|---|---|
| report.html, report.md | The findings, with the models, prompts, seeds and methods behind them. |
| study.toml | The settings. |
| samples.csv | Every reply, and what was read from it. |
| vectors.csv | The embeddings, in columns v1 onwards, if the study has any. Further embedders have further files. |
| tables/ | Each table, in full precision. |
| figures/ | Each figure, as SVG and PNG. |
| records/ | The replies exactly as stored, a judge's too, and reviewers' marks, in JSON Lines. |

CSV files are UTF-8, and an empty cell is an undefined value. Text that a spreadsheet would run as a
formula has an apostrophe before it.

    samples = pandas.read_csv("samples.csv")
    samples <- read.csv("samples.csv", encoding = "UTF-8")

A row of vectors.csv that has an index belongs to the sample with that index and the same leading columns.
A row with none is a text that the audit made, such as a metaphor without its stem.
Where a reply holds several samples, part tells them apart.

"troposcope import FOLDER" rebuilds the study from records/ and the vectors, and computes the tables again.
`
