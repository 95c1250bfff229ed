package document

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
)

// quotesFor takes two of the samples behind a section's first claim: its own example, and one from another cell.
// It passes over those that earlier sections quote.
func quotesFor(ctx context.Context, v *views.View, claims []figure.Finding, earlier []report.Section) ([]report.Quote, error) {
	const mostRead = 400
	if len(claims) == 0 || len(claims[0].Where)+len(claims[0].IDs) == 0 {
		return nil, nil
	}
	claim := claims[0]
	hits, err := v.Search(ctx, views.Query{Where: claim.Where, IDs: claim.IDs, Status: sample.OK, Limit: mostRead})
	if err != nil {
		return nil, err
	}
	unused := slices.DeleteFunc(hits.Page, func(hit views.Hit) bool { return !hit.Counts() || isQuoted(hit.ID, earlier) })
	if len(unused) == 0 {
		return nil, nil
	}
	example := strings.TrimRight(claim.Example, " …")
	isExample := func(hit views.Hit) bool { return example != "" && strings.Contains(prose.Tidy(hit.Text), example) }
	first := unused[max(0, slices.IndexFunc(unused, isExample))]
	quotes := []report.Quote{quoteOf(v, first, claim)}
	unused = slices.DeleteFunc(unused, func(hit views.Hit) bool { return hit.Text == first.Text && hit.Subject == first.Subject })
	if len(unused) > 0 {
		second := slices.MaxFunc(unused, func(a, b views.Hit) int { return contrast(a, first) - contrast(b, first) })
		quotes = append(quotes, quoteOf(v, second, claim))
	}
	return quotes, nil
}

func isQuoted(id sample.ID, sections []report.Section) bool {
	return slices.ContainsFunc(sections, func(s report.Section) bool {
		return slices.ContainsFunc(s.Quotes, func(q report.Quote) bool { return q.ID == id })
	})
}

// contrast is highest for a sample that differs from another in just one facet, as the two sides of a comparison do.
func contrast(a, b views.Hit) int {
	var differing []string
	for _, facet := range a.Facets {
		if b.Facets.Get(facet.Name) != facet.Value {
			differing = append(differing, facet.Name)
		}
	}
	switch {
	case len(differing) == 0:
		return 0
	case len(differing) > 1:
		return 1
	case differing[0] == sample.Concept:
		return 2
	case differing[0] == sample.Culture:
		return 3
	}
	return 4
}

func quoteOf(v *views.View, hit views.Hit, claim figure.Finding) report.Quote {
	const longestSubject = 160
	var marked sample.Span
	if spans := hit.Marked(claim.Where); len(spans) > 0 {
		marked = spans[0]
	} else if _, quoted, found := strings.Cut(claim.Text, "“"); found {
		words, _, _ := strings.Cut(quoted, "”")
		if at := strings.Index(hit.Text, words); at >= 0 {
			marked = sample.Span{Start: at, End: at + len(words)}
		}
	}
	quote := report.Quote{Line: cells.Quote(hit.Text, marked), From: placeOf(v, hit), ID: hit.ID}
	quote.Label = prose.Clip(hit.Subject, longestSubject)
	return quote
}

// placeOf names a sample's cell, with its model only where there are several.
func placeOf(v *views.View, hit views.Hit) string {
	var cell []string
	model := ""
	for _, facet := range hit.Facets {
		if facet.Name == sample.Model {
			model = facet.Value
		} else if hit.Subject == "" || facet.Name == sample.Language {
			cell = append(cell, v.InWords(facet))
		}
	}
	if models := v.Models(); len(models) > 1 {
		return prose.Join(", ", prose.Join(" × ", cell...), audit.ShortName(model, models))
	}
	return prose.Join(" × ", cell...)
}
