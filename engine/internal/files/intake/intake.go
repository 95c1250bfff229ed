// Package intake turns tables of replies that were made elsewhere into cells of a grid.
// It reads every file to its end before anything is written, so an import is all or nothing.
package intake

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Options say how the files are read.
type Options struct {
	// Columns maps a field to a column, and Constants gives it one value.
	Columns, Constants map[string]string
	Sheet, Encoding    string
	// Wide is the field whose values have a column each, and Default a culture to read as Default.
	Wide, Default string
	// SkipEmpty passes over rows with no text, which are otherwise an error.
	SkipEmpty bool
	// IgnoreVectors says why the files' vectors are not wanted, if they are not.
	IgnoreVectors string
	// Independent takes every file for new replies, and DryRun stages nothing.
	Independent, DryRun bool
	// SameEmbedder takes the user's word that all vectors are from one embedder.
	SameEmbedder bool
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
	spool   spool
	width   int
	space   *Space
	// first is the place of the first reply, which settles whether replies come with vectors.
	first   string
	remarks sheet.Remarks
	// long and short count the texts on either side of longestMetaphor.
	long, short int
}

// Cell is the replies of one model, concept and culture.
type Cell struct {
	Model, Concept, Culture, Prompt string

	temperature string
	replies     []reply
}

// reply is kept small, since all of an import's are in memory at once.
type reply struct {
	// id is the name of the first reply with this text.
	id store.ID
	// place and length say where its text is in the spool.
	place  int64
	length int32
	finish provider.Finish
	file   *file
}

type file struct {
	summary sheet.Summary
	// digest covers the replies that were read, so it is the same however the file was saved.
	digest hash.Hash
}

// New starts an import of the files at paths into a study, whose spellings it keeps.
func New(into *study.Study, paths []string, options Options) *Intake {
	in := &Intake{options: options, paths: paths, byPlace: map[[3]string]*Cell{}, space: NewSpace()}
	in.models, in.concepts, in.cultures = namesOf(into, options.Default)
	return in
}

// Read takes in one file. With a nil stream it opens the path.
func (in *Intake) Read(ctx context.Context, path string, stream io.Reader) error {
	table, err := in.open(path, stream)
	if err != nil {
		return err
	}
	defer table.Close()
	r := rowReader{Intake: in, table: table, file: &file{digest: sha256.New()}, spaces: map[string]*Space{}}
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
	if in.options.Wide != "" {
		r.assumed = append(r.assumed, r.wideNote())
	}
	r.file.summary = table.Summary()
	r.file.summary.Name = filepath.Base(path) // the notes go into reports, which get published
	r.file.summary.Understood = append(r.file.summary.Understood, r.assumed...)
	in.files = append(in.files, r.file)
	for _, model := range slices.Sorted(maps.Keys(r.spaces)) {
		if _, err := in.CheckSpace(r.spaces[model], fmt.Sprintf("%s: the vectors of %s and those of other files or models", path, model)); err != nil {
			return err
		}
		in.space.join(r.spaces[model])
	}
	return nil
}

// CheckSpace refuses other vectors that are not from the embedder of those read so far. It is
// not sure if they share too little to tell.
func (in *Intake) CheckSpace(other *Space, which string) (sure bool, _ error) {
	difference, sure := in.space.Compare(other)
	if difference != "" && !in.options.SameEmbedder {
		return sure, fault.Input("%s come from two embedders, for %s: import into another study with --study, "+
			"or have every text embedded with --embedder; if they do come from one, give --same-embedder", which, difference)
	}
	return sure || in.options.SameEmbedder, nil
}

func (in *Intake) open(path string, stream io.Reader) (*sheet.Reader, error) {
	wanted, err := fieldsFor(in.options.Wide)
	if err != nil {
		return nil, err
	}
	options := sheet.Options{
		Fields: wanted, Columns: in.options.Columns, Constants: in.options.Constants,
		Sheet: in.options.Sheet, Encoding: in.options.Encoding, Others: in.options.Wide != "", Flags: true,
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
func (in *Intake) Width() int { return in.width }

// Close removes the temporary file.
func (in *Intake) Close() { in.spool.close() }
