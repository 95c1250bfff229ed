// Package importer adds replies that were made elsewhere to a store, and takes them out again.
package importer

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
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
	// Notes say what was understood, joined and skipped.
	Notes []string
}

// Import adds replies that were made elsewhere, from CSV, TSV, xlsx, Parquet, JSON or JSON Lines files.
// It adds all of them or none, and asks no model anything.
func Import(ctx context.Context, catalog *studies.Catalog, paths []string, options Options) (*Imported, error) {
	s, err := importTarget(catalog, options)
	if err != nil {
		return nil, err
	}
	in, err := readImport(ctx, s, paths, options)
	if in != nil {
		defer in.Close()
	}
	if err != nil {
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
	slots, err := addCells(s, in.Cells, source, options.Extract || options.Read == readMetaphor)
	if err != nil {
		return nil, err
	}
	p, err := catalog.Prepare(s)
	if err != nil {
		return nil, err
	}
	plan, err := run.NewPlan(ctx, p, run.Options{OnlyEmbed: true})
	if err != nil {
		return nil, err
	}
	if err := plan.CheckEmbedders(); err != nil {
		return nil, err
	}
	result, err := commitImport(ctx, catalog, p, in, slots, options.DryRun)
	if err == nil {
		result.Notes = slices.Concat(result.Notes, doubts, in.Advice(), readingAdvice(s, in, options))
	}
	return result, err
}

func readImport(ctx context.Context, s *study.Study, paths []string, options Options) (_ *intake.Intake, err error) {
	reading := intake.Options{
		Sheet: options.Sheet, Encoding: options.Encoding, Wide: strings.ToLower(options.Wide), Default: options.Default,
		SkipEmpty: options.SkipEmpty, Independent: options.Independent, DryRun: options.DryRun, SameEmbedder: options.SameEmbedder,
	}
	if reading.Columns, err = sheet.Assignments("--column", options.Columns); err != nil {
		return nil, err
	}
	if reading.Constants, err = sheet.Assignments("--set", options.Constants); err != nil {
		return nil, err
	}
	if s.Embedder != "" && s.Embedder != study.GivenVectors {
		reading.IgnoreVectors = "the study's embedder is " + s.Embedder
	}
	in := intake.New(s, paths, reading)
	for _, path := range paths {
		var stream io.Reader
		if path == "-" && options.Stdin != nil {
			path, stream = "stdin", options.Stdin
		}
		if err := in.Read(ctx, path, stream); err != nil {
			return in, err
		}
	}
	if len(in.Cells) == 0 {
		return in, fault.Input("every row was skipped, so there is nothing to import")
	}
	return in, nil
}

func commitImport(ctx context.Context, catalog *studies.Catalog, p *studies.Prepared, in *intake.Intake, slots []int, dryRun bool) (_ *Imported, err error) {
	unlock, err := catalog.Store.LockRun()
	if err != nil {
		return nil, err
	}
	defer unlock()
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	studies, err := seriesShown(ctx, catalog, "")
	if err != nil {
		return nil, err
	}
	imported, groups, shown := importedGroups(data), make([]*audit.Group, len(slots)), map[store.Key]bool{}
	for i, slot := range slots {
		group := imported[slot]
		// Marks may outlive their study, as in a store that was salvaged.
		groups[i], shown[group.Key()] = group, studies[group.Key()] != "" || data.Head(group).Marks > 0
	}
	records, err := in.Stage(ctx, catalog.Store, catalog.Commit, groups, shown)
	defer func() {
		if err != nil && !dryRun && len(records.Staged) > 0 && catalog.Store.Exists() {
			_ = catalog.Commit(&store.Batch{DropSeries: records.Staged}) // if this fails too, the next import drops them
		}
	}()
	if err != nil {
		return nil, err
	}
	result := &Imported{Study: p.Study, Added: records.Added, Known: records.Known, Notes: in.Notes()}
	if dryRun {
		return result, nil
	}
	for _, note := range result.Notes {
		if result.Added > 0 && !slices.Contains(p.Record.Notes, note) {
			p.Record.Notes = append(p.Record.Notes, note)
		}
	}
	saved, err := catalog.Save(ctx, p, records.Batch)
	result.Notes = append(result.Notes, saved.Notes...)
	result.Study.Stored = p.Record.Name
	return result, err
}
