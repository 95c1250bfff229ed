// Package document gathers what a report, a card or a diff shows. Package report then sets it in a format.
package document

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
)

// mostClickable keeps an HTML report to a size that a browser opens.
const mostClickable = 20_000

// Report gathers what a report in the given format shows. Formats for reading leave out the
// tables with a row for each sample, and formats for programs leave out the figures.
func Report(ctx context.Context, v *views.View, format report.Format) (*report.Document, error) {
	v = v.Pinned() // all parts show one moment, even during a run
	var doc report.Document
	var err error
	if doc.Provenance, err = Provenance(ctx, v); err != nil {
		return nil, err
	}
	if doc.Summary, err = v.Summary(ctx); err != nil {
		return nil, err
	}
	if doc.Findings, err = v.Findings(ctx); err != nil {
		return nil, err
	}
	forReading := format != report.CSV && format != report.JSON
	for _, info := range v.Tables() {
		if info.Long && forReading {
			doc.Tables = append(doc.Tables, &table.Table{Info: info}) // so that the report can name it
			continue
		}
		t, err := v.Table(ctx, info.Name)
		if err != nil {
			return nil, err
		}
		if len(t.Rows) > 0 || !forReading {
			doc.Tables = append(doc.Tables, t)
		}
	}
	if forReading {
		if err := illustrate(ctx, v, &doc); err != nil {
			return nil, err
		}
	}
	if format == report.HTML {
		doc.Samples, err = clickable(ctx, v.State())
	}
	return &doc, err
}

// clickable takes an even share of each group's samples, or of a seeded choice of the groups if they are too many.
func clickable(ctx context.Context, s *views.State) (some []sample.Sample, _ error) {
	groups := s.Data.Groups()
	if all := groups; len(all) > mostClickable {
		groups = nil
		for _, i := range slices.Sorted(slices.Values(rand.New(rand.NewPCG(s.Study.Seed, 0)).Perm(len(all))[:mostClickable])) {
			groups = append(groups, all[i])
		}
	}
	for i, group := range groups {
		share := max(1, (mostClickable-len(some))/(len(groups)-i))
		samples, err := s.Data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		if s.Data.Replies() > mostClickable {
			samples = samples[:min(share, len(samples), mostClickable-len(some))]
		}
		some = append(some, samples...)
	}
	return some, nil
}

// illustrate gives a document its figures, and ties each finding to the one that it asks to show.
func illustrate(ctx context.Context, v *views.View, doc *report.Document) error {
	panes, wanting := map[string]figure.Pane{}, map[string][]int{}
	for _, pane := range v.Panes() {
		panes[pane.Name] = pane
	}
	identity := func(request figure.Request) string {
		request = v.Complete(panes[request.Pane], request)
		return views.CacheName(request.Pane, slices.Concat(request.Selection, request.Choices))
	}
	for i, finding := range doc.Findings {
		wanting[identity(finding.Show)] = append(wanting[identity(finding.Show)], i)
	}
	doc.FigureOfFinding = map[int]int{}
	err := eachFigure(ctx, v, func(f *figure.Figure, request figure.Request) bool {
		for _, i := range wanting[identity(request)] {
			doc.FigureOfFinding[i] = len(doc.Figures)
		}
		if doc.Figures = append(doc.Figures, f); panes[request.Pane].Leads {
			doc.Leading = len(doc.Figures)
		}
		return true
	})
	// A kind that names no figure to lead opens with its first.
	doc.Leading = max(doc.Leading, min(1, len(doc.Figures)))
	for _, f := range doc.Figures[:doc.Leading] {
		f.Question = ""
	}
	return err
}
