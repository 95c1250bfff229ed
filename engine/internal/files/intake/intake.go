// Package intake turns tables of replies that were made elsewhere into cells of a grid.
// It reads every file to its end before anything is written, so an import is all or nothing.
package intake

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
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
	// Wide is the field whose values have a column each. Replies may name those columns.
	Wide    string
	Replies []string
	// Default is a culture to read as Default. Renames gives concepts and cultures other names.
	Default string
	Renames map[string]string
	// People names the collection that the texts belong to, if they are people's.
	People string
	// Stems tell which concept a form's question is on.
	Stems []Stem
	// SkipEmpty passes over rows with no text, which are otherwise an error.
	SkipEmpty bool
	// IgnoreVectors says why the files' vectors are not wanted, if they are not.
	IgnoreVectors string
	// Independent takes every row for a new reply. OnlyNew takes none whose text is stored already.
	Independent, OnlyNew bool
	// DryRun stages nothing.
	DryRun bool
	// SameEmbedder takes the user's word that all vectors are from one embedder.
	SameEmbedder bool
}

// Intake holds what has been read. It must be closed.
type Intake struct {
	options Options
	// paths tell a culture in a file's name from the part that all the names share.
	paths                      []string
	models, concepts, cultures *names
	// asked lists the concepts of the study's models.
	asked []string

	// Cells are in the order first seen.
	Cells   []*Cell
	byPlace map[Place]*Cell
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

// Place is where a cell stands. For people's texts, Model names their collection, and Concept may be "".
type Place struct {
	Model, Concept, Culture string
	People                  bool
}

// Cell is the replies of one model, concept and culture.
type Cell struct {
	Place
	Prompt string

	temperature string
	replies     []reply
}

// reply is kept small, since all of an import's are in memory at once.
type reply struct {
	// text is the name of the first reply with this text, and row a hash of the row's id, or zero.
	text, row store.ID
	// offset and length say where its text is in the spool.
	offset int64
	length int32
	finish provider.Finish
	file   *file
	given  []givenReading
	// id is its name in the store, and known is set if the store has it already.
	id    store.ID
	known bool
}

type file struct {
	summary sheet.Summary
	// digest covers the replies that were read, so it is the same however the file was saved.
	digest hash.Hash
	// isSurvey is set for a survey page's answers, whose ids were drawn at random.
	isSurvey bool
}

// New starts an import of the files at paths into a study, whose spellings it keeps.
func New(into *study.Study, paths []string, options Options) *Intake {
	in := &Intake{options: options, paths: paths, byPlace: map[Place]*Cell{}, space: NewSpace()}
	in.models, in.concepts, in.cultures = namesOf(into, options.Default)
	in.concepts.rename(options.Renames)
	in.cultures.rename(options.Renames)
	in.asked = into.ModelConcepts()
	return in
}

// Read takes in one file. With a nil stream it opens the path.
func (in *Intake) Read(ctx context.Context, path string, stream io.Reader) error {
	table, err := in.open(path, stream)
	if err != nil {
		return err
	}
	defer table.Close()
	r := &fileReader{
		Intake: in, path: path, table: table, file: &file{digest: sha256.New(), isSurvey: table.Has("people")},
		cultureColumn: table.Column("culture"), spaces: map[string]*Space{},
	}
	if err := r.readRows(ctx); err != nil {
		return err
	}
	r.file.summary = r.summary()
	in.files = append(in.files, r.file)
	for _, model := range slices.Sorted(maps.Keys(r.spaces)) {
		which := fmt.Sprintf("%s: the vectors of %s and those of other files or models", path, model)
		if _, err := in.CheckSpace(r.spaces[model], which); err != nil {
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
	wanted, err := fieldsFor(in.options)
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

func (in *Intake) cell(place Place) *Cell {
	cell := in.byPlace[place]
	if cell == nil {
		cell = &Cell{Place: place}
		in.Cells = append(in.Cells, cell)
		in.byPlace[place] = cell
	}
	return cell
}

// Width is the length of the vectors that came with the replies, or 0 if none did.
func (in *Intake) Width() int { return in.width }

// Close removes the temporary file.
func (in *Intake) Close() { in.spool.close() }

// summary names the file without its folder, since it is kept with the study.
func (r *fileReader) summary() sheet.Summary {
	summary := r.table.Summary()
	summary.Name = filepath.Base(r.path)
	summary.Understood = append(summary.Understood, r.assumed...)
	if r.wide != nil {
		summary.Ignored = r.wide.ignored
	}
	summary.Ignored = slices.DeleteFunc(summary.Ignored, func(name string) bool { return strings.TrimSpace(name) == "" })
	return summary
}
