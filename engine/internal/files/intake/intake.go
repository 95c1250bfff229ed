// Package intake turns tables of replies that were made elsewhere into cells of a grid.
// It reads every file to its end before anything is written, so an import is all or nothing.
package intake

import (
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"path/filepath"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// Options say how the files are read.
type Options struct {
	// Columns maps a field to a column, and Constants gives it one value.
	Columns, Constants map[string]string
	Sheet              string
	// SkipEmpty passes over rows with no text, which are otherwise an error.
	SkipEmpty bool
	// IgnoreVectors says why the files' vectors are not wanted, if they are not.
	IgnoreVectors string
	// Independent takes every file for new replies, and DryRun stages no vectors.
	Independent, DryRun bool
}

// Intake holds what has been read. It must be closed.
type Intake struct {
	options Options
	// paths tell a culture in a file's name from the part that all the names share.
	paths                      []string
	models, concepts, cultures *names

	// Cells are in the order first seen.
	Cells   []*Cell
	byPlace map[[3]string]*Cell
	files   []*file
	vectors spool
	// first is the place of the first reply, which settles whether replies come with vectors.
	first   string
	remarks sheet.Remarks
}

// Cell is the replies of one model, concept and culture.
type Cell struct {
	Model, Concept, Culture, Prompt string

	temperature string
	replies     []reply
}

type reply struct {
	text   string
	finish provider.Finish
	file   *file
	// vector is the reply's place in the spool.
	vector int
}

type file struct {
	summary sheet.Summary
	// digest covers the replies that were read, so it is the same however the file was saved.
	digest hash.Hash
}

// New starts an import of the files at paths into a study, whose spellings it keeps.
func New(into *study.Study, paths []string, options Options) *Intake {
	in := &Intake{options: options, paths: paths, byPlace: map[[3]string]*Cell{}}
	in.models, in.concepts, in.cultures = namesOf(into)
	return in
}

// Read takes in one file. With a nil stream it opens the path.
func (in *Intake) Read(ctx context.Context, path string, stream io.Reader) error {
	table, err := in.open(path, stream)
	if err != nil {
		return err
	}
	defer table.Close()
	r := rowReader{Intake: in, table: table, file: &file{digest: sha256.New()}}
	if err := r.findConstants(path); err != nil {
		return err
	}
	for row, err := range table.Rows() {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if err := r.read(row); err != nil {
			return err
		}
	}
	r.file.summary = table.Summary()
	r.file.summary.Name = filepath.Base(path) // the notes go into reports, which get published
	r.file.summary.Understood = append(r.file.summary.Understood, r.assumed...)
	in.files = append(in.files, r.file)
	return nil
}

func (in *Intake) open(path string, stream io.Reader) (*sheet.Reader, error) {
	options := sheet.Options{
		Fields: fields, Columns: in.options.Columns, Constants: in.options.Constants, Sheet: in.options.Sheet, Flags: true,
	}
	if stream != nil {
		return sheet.NewReader(path, stream, options)
	}
	return sheet.Open(path, options)
}

func (in *Intake) cell(model, concept, culture string) *Cell {
	place := [3]string{model, concept, culture}
	cell := in.byPlace[place]
	if cell == nil {
		cell = &Cell{Model: strings.Clone(model), Concept: strings.Clone(concept), Culture: strings.Clone(culture)}
		in.Cells, in.byPlace[place] = append(in.Cells, cell), cell
	}
	return cell
}

// Width is the length of the vectors that came with the replies, or 0 if none did.
func (in *Intake) Width() int { return in.vectors.width }

// Close removes the temporary file of vectors.
func (in *Intake) Close() { in.vectors.close() }
