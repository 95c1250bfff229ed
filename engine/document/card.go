package document

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/track"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

// Card gathers one page on a model from the store's studies of it, taking the latest round of each.
// The model may be given by its short name, or left out if the store has only one.
func Card(ctx context.Context, catalog *studies.Catalog, model string) (*report.Document, error) {
	if _, err := catalog.Record(""); err != nil {
		return nil, err
	}
	listings, err := catalog.Studies()
	if err != nil {
		return nil, err
	}
	if model, err = findModel(listings, model); err != nil {
		return nil, err
	}
	latest, earlier := studiesOf(listings, model)
	var parts []track.Part
	var untested []audit.Kind
	for _, kind := range studies.Kinds {
		before := len(parts)
		for _, listing := range latest {
			if listing.Kind != kind.Name {
				continue
			}
			part, err := cardPart(ctx, catalog, listing.Name, model)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(parts, part.Repeats) {
				parts = append(parts, part)
			}
		}
		if len(parts) == before {
			untested = append(untested, kind)
		}
	}
	var notes []string
	if len(earlier) > 0 {
		notes = append(notes, "Earlier rounds and versions are left out: "+prose.List(earlier)+". `troposcope diff` compares them.")
	}
	return track.Card(model, parts, untested, notes), nil
}

func findModel(listings []studies.Listing, wanted string) (string, error) {
	var all []string
	for _, listing := range listings {
		all = append(all, listing.Models...)
	}
	slices.Sort(all)
	return study.FindModel(wanted, slices.Compact(all))
}

// studiesOf keeps the latest of each study's rounds and versions that have the model, and names the others.
func studiesOf(listings []studies.Listing, model string) (latest []studies.Listing, earlier []string) {
	for _, listing := range listings {
		switch {
		case !slices.Contains(listing.Models, model):
		case slices.ContainsFunc(latest, func(l studies.Listing) bool { return l.Study == listing.Study && l.Kind == listing.Kind }):
			earlier = append(earlier, listing.Name)
		default:
			latest = append(latest, listing)
		}
	}
	return latest, earlier
}

func cardPart(ctx context.Context, catalog *studies.Catalog, name, model string) (part track.Part, err error) {
	view, err := views.Open(ctx, catalog, name)
	if err != nil {
		return part, err
	}
	if view, err = view.With(ctx, views.Options{Model: model}); err != nil {
		return part, err
	}
	if part.Study, err = tracked(ctx, view, view.State().Data.Codebook()); err != nil {
		return part, err
	}
	if part.Summary, err = view.Summary(ctx); err != nil {
		return part, err
	}
	// An import's readings are marks too, but no reviewer's.
	err = audit.EachSample(ctx, part.Data, part.Data.Marked, func(s *sample.Sample) {
		part.Labelled = part.Labelled || len(s.Marks) > 0
	})
	if err != nil {
		return part, err
	}
	part.Figures, err = cardFigures(ctx, view)
	return part, err
}

// cardFigures are the leading figures that say what the model wrote: its grids of words, and any atlas.
func cardFigures(ctx context.Context, v *views.View) (figures []*figure.Figure, _ error) {
	panes := v.Panes()
	for _, request := range illustrations(v, panes) {
		pane := paneNamed(panes, request.Pane)
		if !pane.Leads {
			continue
		}
		plate, err := sideBySide(ctx, v, *pane, request)
		if err != nil {
			return nil, err
		}
		for _, panel := range plate.Panels {
			if f := panel.Figure; f.Heatmap != nil || f.Atlas != nil {
				figures = append(figures, f)
			}
		}
	}
	return figures, nil
}
