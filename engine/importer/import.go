// Package importer adds replies that were made elsewhere to a store, and takes them out again.
package importer

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
)

// Options say how files of replies are read, and where they go.
type Options struct {
	// Study is the grid study to add to or to start. The default is "imported".
	Study string
	// Columns holds entries such as "text=Story", which say where a field is, and Constants
	// entries such as "concept=Time". The constant "culture={file}" takes each file's name.
	Columns, Constants []string
	// Sheet picks a worksheet, or an array in a JSON object.
	Sheet string
	// Encoding names the files' encoding, which is otherwise guessed.
	Encoding string
	// Wide is "model", "concept" or "culture", for a table that has a column of replies for each.
	Wide string
	// Replies names the columns of such a table that hold replies, where that is not clear.
	Replies []string
	// Renames holds entries such as "时间=Time", which give a concept or culture of the files the study's name.
	Renames []string
	// People names a collection, if the texts are people's and no model's. The default study is then the latest grid.
	People string
	// Default is a culture in the files, such as "baseline", to be read as Default.
	Default string
	// SameEmbedder takes the files' vectors even if they look like those of two embedders.
	SameEmbedder bool
	// Embedder becomes the study's embedder, and the files' own vectors are then left out.
	Embedder string
	// Seed, if set, becomes the study's seed.
	Seed *uint64
	// Extract reads the metaphor's sentence from each text, which is otherwise taken whole.
	Extract bool
	// Read is "whole" for stories, proverbs and other texts that are no metaphors, or "metaphor", which is Extract.
	Read string
	// SkipEmpty passes over rows with no text, which are otherwise an error.
	SkipEmpty bool
	// Independent takes the files for new replies even if most of their texts are stored already.
	Independent bool
	// OnlyNew takes the files for replies that came before, and adds only the texts that the store lacks.
	OnlyNew bool
	// DryRun says what would be imported, and stores nothing.
	DryRun bool
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// Imported says what an import did.
type Imported struct {
	// Study is the study as stored. Run it, with OnlyEmbed, for the vectors that it lacks.
	Study *study.Study
	// Added counts the new replies, and Known those that the store had already.
	Added, Known int
	// People is set if the texts are people's.
	People bool
	// Notes say what was understood, joined and skipped.
	Notes []string
}

// Import adds replies that were made elsewhere, from CSV, TSV, xlsx, Parquet, JSON or JSON Lines files.
// It adds all of them or none, and asks no model anything.
func Import(ctx context.Context, catalog *studies.Catalog, paths []string, options Options) (*Imported, error) {
	options, err := withPeople(catalog, paths, options)
	if err != nil {
		return nil, err
	}
	s, err := importTarget(catalog, options)
	if err != nil {
		return nil, err
	}
	reading, err := intakeOptions(s, options)
	if err != nil {
		return nil, err
	}
	in := intake.New(s, paths, reading)
	defer in.Close()
	if err := readFiles(ctx, in, paths, options.Stdin); err != nil {
		return nil, err
	}
	stored, err := catalog.Store.Studies()
	if err != nil {
		return nil, err
	}
	doubts, err := chooseVectors(ctx, catalog, s, in)
	if err != nil {
		return nil, err
	}
	source, err := freeSource(s, stored)
	if err != nil {
		return nil, err
	}
	if err := addCells(s, in.Cells, source, options.Extract || options.Read == readMetaphor); err != nil {
		return nil, err
	}
	p, err := catalog.Prepare(s)
	if err != nil {
		return nil, err
	}
	if options.People == "" { // people's texts are never embedded
		if err := checkEmbedders(ctx, p); err != nil {
			return nil, err
		}
	}
	bytes := in.TextBytes()
	result, err := commit(ctx, p, in, options.DryRun)
	if err == nil {
		result.People = options.People != ""
		result.Notes = slices.Concat(result.Notes, doubts, in.Advice(), readingAdvice(s, in, options),
			fasterEmbedder(result, bytes))
	}
	return result, err
}

func checkEmbedders(ctx context.Context, p *studies.Prepared) error {
	plan, err := run.NewPlan(ctx, p, run.Options{OnlyEmbed: true})
	if err != nil {
		return err
	}
	return plan.CheckEmbedders()
}

func intakeOptions(s *study.Study, options Options) (reading intake.Options, err error) {
	if options.Independent && options.OnlyNew {
		return reading, fault.Input("--independent adds every reply, and --only-new none that is stored already: give one")
	}
	reading = intake.Options{
		Sheet: options.Sheet, Encoding: options.Encoding, Wide: strings.ToLower(options.Wide), Replies: options.Replies,
		Default: options.Default, People: prose.Tidy(options.People), SkipEmpty: options.SkipEmpty,
		Independent: options.Independent, OnlyNew: options.OnlyNew, DryRun: options.DryRun, SameEmbedder: options.SameEmbedder,
	}
	if options.People != "" {
		reading.Stems = stemsOf(s)
	}
	if s.Embedder != "" && s.Embedder != study.GivenVectors {
		reading.IgnoreVectors = "the study's embedder is " + s.Embedder
	}
	if reading.Columns, err = sheet.Assignments("--column", options.Columns); err != nil {
		return reading, err
	}
	if reading.Constants, err = sheet.Assignments("--set", options.Constants); err != nil {
		return reading, err
	}
	reading.Renames, err = sheet.Assignments("--rename", options.Renames)
	return reading, err
}

func readFiles(ctx context.Context, in *intake.Intake, paths []string, stdin io.Reader) error {
	for _, path := range paths {
		var stream io.Reader
		if path == "-" && stdin != nil {
			path, stream = "stdin", stdin
		}
		if err := in.Read(ctx, path, stream); err != nil {
			return err
		}
	}
	if len(in.Cells) == 0 {
		return fault.Input("every row was skipped, so there is nothing to import. %s", strings.Join(in.Notes(), ". "))
	}
	return nil
}
