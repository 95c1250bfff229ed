package importer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
)

// chooseVectors keeps vectors from two embedders out of one study, and says so if it cannot tell.
func chooseVectors(ctx context.Context, catalog *studies.Catalog, s *study.Study, in *intake.Intake) (doubts []string, _ error) {
	const wayOut = "import into another study with --study, or have every text embedded with --embedder"
	if s.Embedder == "" && in.Width() > 0 {
		s.Embedder = study.GivenVectors
	}
	switch {
	case s.Embedder != study.GivenVectors, !slices.ContainsFunc(in.Cells, func(c *intake.Cell) bool { return !c.People }):
		return nil, nil
	case in.Width() == 0:
		return nil, fault.Input("the study %s uses the vectors that came with its replies, and these replies have none: %s", s.Name, wayOut)
	case len(s.Imported) == 0:
		return nil, nil
	}
	p, err := catalog.Prepare(s)
	if err != nil {
		return nil, err
	}
	stored, err := givenSpace(ctx, catalog, p)
	if err != nil {
		return nil, err
	}
	if stored.Width != 0 && stored.Width != in.Width() {
		return nil, fault.Input("the vectors of the study %s have %d numbers, and these have %d: %s",
			s.Name, stored.Width, in.Width(), wayOut)
	}
	sure, err := in.CheckSpace(stored, "these vectors and those of the study "+s.Name)
	if !sure {
		doubts = []string{"These replies share too little with the study's to check that their vectors come from the same embedder. " +
			"If they do not, `troposcope import --undo` takes them out."}
	}
	return doubts, err
}

// givenSpace sketches the vectors that came with a study's replies, from a few cells of each concept.
func givenSpace(ctx context.Context, catalog *studies.Catalog, p *studies.Prepared) (*intake.Space, error) {
	const cellsEach = 8
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	space, taken := intake.NewSpace(), map[string]int{}
	groups := groupsByPlace(data)
	for _, cell := range p.Study.Imported {
		group, concept := groups[placeOf(cell)], cell.Concept
		if taken[concept]++; taken[concept] > cellsEach {
			continue
		}
		series, err := catalog.Store.Series(group.Key())
		vectors, vectorsErr := catalog.Store.Vectors(group.Key(), study.GivenVectors)
		if err := cmp.Or(err, vectorsErr, ctx.Err()); err != nil {
			return nil, err
		}
		for _, r := range series.Replies {
			space.Add(concept, r.Text, vectors[r.ID].Values)
		}
	}
	return space, nil
}

// CheckGivenVectors refuses to merge a store whose imports would join ours with another embedder's vectors.
func CheckGivenVectors(ctx context.Context, catalog *studies.Catalog, other *studies.Catalog) error {
	ours, err := givenStudies(catalog)
	if err != nil {
		return err
	}
	theirs, err := givenStudies(other)
	if err != nil {
		return err
	}
	for _, source := range slices.Sorted(maps.Keys(theirs)) {
		if ours[source] == nil {
			continue
		}
		a, aErr := givenSpace(ctx, catalog, ours[source])
		b, bErr := givenSpace(ctx, other, theirs[source])
		if err := cmp.Or(aErr, bErr); err != nil {
			return err
		}
		if difference, _ := a.Compare(b); difference != "" {
			return fault.Input("the vectors imported into %s here and into %s of %s come from two embedders, for %s: "+
				"import those replies again under a --study name of their own",
				ours[source].Record.Handle, theirs[source].Record.Handle, other.Path(), difference)
		}
	}
	return nil
}

// givenStudies gives the latest study of given vectors for each source of imports.
func givenStudies(catalog *studies.Catalog) (map[string]*studies.Prepared, error) {
	stored, err := catalog.Store.Studies()
	bySource := map[string]*studies.Prepared{}
	for _, record := range slices.Backward(stored) {
		s, err := studies.Decode(record)
		if err == nil && s.Embedder == study.GivenVectors && len(s.Imported) > 0 {
			bySource[s.Imported[0].Source], err = catalog.Load(record)
		}
		if err != nil {
			return nil, err
		}
	}
	return bySource, err
}
