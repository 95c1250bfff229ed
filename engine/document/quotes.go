package document

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

// quotable is the place of the claim that is best shown by samples: the first that quotes the model,
// or else the first that has any. It is -1 if none has.
func quotable(claims []figure.Finding) int {
	hasSamples := func(f figure.Finding) bool { return !f.Undecided && len(f.Where)+len(f.IDs) > 0 }
	if i := slices.IndexFunc(claims, func(f figure.Finding) bool { return hasSamples(f) && len(f.Quoted()) > 0 }); i >= 0 {
		return i
	}
	return slices.IndexFunc(claims, hasSamples)
}

// quotesFor takes two of the samples behind a claim: its own example, and one from another cell.
// It passes over those that earlier sections quote.
func quotesFor(ctx context.Context, v *views.View, claim figure.Finding, earlier []report.Section) ([]report.Quote, error) {
	const mostRead = 400
	hits, err := v.Search(ctx, views.Query{Where: claim.Where, IDs: claim.IDs, Status: sample.OK, Limit: mostRead})
	if err != nil {
		return nil, err
	}
	unused := slices.DeleteFunc(hits.Page, func(hit views.Hit) bool { return !hit.Counts() || isQuoted(hit.ID, earlier) })
	if len(unused) == 0 {
		return nil, nil
	}
	words := claim.Quoted()
	first := best(unused, func(hit views.Hit) int { return isExample(hit, claim) + fitness(hit, words) })
	quotes := []report.Quote{quoteOf(v, first, claim)}
	unused = slices.DeleteFunc(unused, func(hit views.Hit) bool { return hit.Text == first.Text && hit.Subject == first.Subject })
	if len(unused) == 0 {
		return quotes, nil
	}
	isShown := func(w string) bool { return strings.Contains(first.Text, w) }
	if others := slices.DeleteFunc(slices.Clone(words), isShown); len(others) > 0 {
		words = others
	}
	second := best(unused, func(hit views.Hit) int { return 2*contrast(hit, first) + fitness(hit, words) })
	return append(quotes, quoteOf(v, second, claim)), nil
}

// best is the first of the hits that score highest.
func best(hits []views.Hit, score func(views.Hit) int) views.Hit {
	return slices.MaxFunc(hits, func(a, b views.Hit) int { return score(a) - score(b) })
}

// isExample outweighs any fitness.
func isExample(hit views.Hit, claim figure.Finding) int {
	if example := strings.TrimRight(claim.Example, " …"); example != "" && strings.Contains(prose.Tidy(hit.Text), example) {
		return 10
	}
	return 0
}

// fitness prefers a text that has some of the claim's own words, then one with a lesson that the claim names,
// and then one that can be quoted whole.
func fitness(hit views.Hit, words []string) (score int) {
	const longestWhole = 200
	if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(hit.Text, w) }) {
		score += 3
	}
	if lesson, ok := hit.Lesson(); ok && slices.Contains(words, lesson.Value) {
		score += 2
	}
	if len(hit.Text) <= longestWhole {
		score++
	}
	return score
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
	for _, words := range slices.Backward(claim.Quoted()) {
		if at := strings.Index(hit.Text, words); at >= 0 {
			marked = sample.Span{Start: at, End: at + len(words)}
		}
	}
	if spans := hit.Marked(claim.Where); len(spans) > 0 {
		marked = spans[0]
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
		return prose.Join(", ", prose.Join(" × ", cell...), study.ShortestName(model, models))
	}
	return prose.Join(" × ", cell...)
}
