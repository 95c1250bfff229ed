package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// commit stores what has been read, together with the study that shows it.
func commit(ctx context.Context, p *studies.Prepared, in *intake.Intake, dryRun bool) (_ *Imported, err error) {
	catalog := p.Catalog
	unlock, err := catalog.Store.LockRun()
	if err != nil {
		return nil, err
	}
	defer unlock()
	target, err := targetOf(ctx, p, in.Cells)
	if err != nil {
		return nil, err
	}
	records, err := in.Stage(ctx, target)
	defer func() {
		if err != nil && !dryRun && len(records.Staged) > 0 && catalog.Store.Exists() {
			_ = catalog.Commit(&store.Batch{DropSeries: records.Staged}) // if this fails too, the next import drops them
		}
	}()
	if err != nil {
		return nil, err
	}
	log := in.Notes()
	result := &Imported{Study: p.Study, Added: records.Added, Known: records.Known, Notes: slices.Concat(log, outcomes(records))}
	if dryRun {
		return result, nil
	}
	for _, note := range log {
		if result.Added+records.Reread > 0 && !slices.Contains(p.Record.Notes, note) {
			p.Record.Notes = append(p.Record.Notes, note)
		}
	}
	saved, err := catalog.Save(ctx, p, records.Batch)
	result.Notes = append(result.Notes, saved.Notes...)
	result.Study.Stored = p.Record.Name
	return result, err
}

func targetOf(ctx context.Context, p *studies.Prepared, cells []*intake.Cell) (intake.Target, error) {
	target := intake.Target{Store: p.Catalog.Store, Commit: p.Catalog.Commit, Shown: map[store.Key]bool{}, Status: p.Corpus.Status}
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return target, err
	}
	shownBy, err := seriesShown(ctx, p.Catalog, "")
	if err != nil {
		return target, err
	}
	groups := groupsByPlace(data)
	for _, cell := range cells {
		group := groups[place{cell.Model, cell.Concept, cell.Culture}]
		target.Groups = append(target.Groups, group)
		// Marks may outlive their study, as in a store that was salvaged.
		target.Shown[group.Key()] = shownBy[group.Key()] != "" || data.Head(group).Marks > 0
	}
	return target, nil
}

// outcomes says how many of the new replies enter no statistic, and how many known ones are read anew.
func outcomes(records *intake.Records) (notes []string) {
	if tally := records.Tally; tally.LeftOut() > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s cannot be read, and will enter no statistic: %s.",
			plain.Integer(tally.LeftOut()), plain.Count(records.Added, "new reply"), prose.List(tally.WhyLeftOut())))
	}
	if records.Reread > 0 {
		notes = append(notes, fmt.Sprintf("The file's readings are now those of %s that the store had already.",
			plain.Count(records.Reread, "reply")))
	}
	return notes
}

// place is where an imported cell stands. Its author is a model, or a collection of people's texts.
type place struct{ author, concept, culture string }

func placeOf(cell study.ImportedCell) place { return place{cell.Model, cell.Concept, cell.Culture} }

// groupsByPlace has a group for each imported cell.
func groupsByPlace(data *corpus.Snapshot) map[place]*audit.Group {
	groups := map[place]*audit.Group{}
	for _, group := range data.Groups() {
		if facets := group.Facets; group.Source != "" {
			author := cmp.Or(facets.Get(sample.People), facets.Get(sample.Model))
			groups[place{author, facets.Get(sample.Concept), facets.Get(sample.Culture)}] = group
		}
	}
	return groups
}
