package engine

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// mostClickable keeps an HTML report to a size that a browser opens.
const mostClickable = 20_000

// Document gathers what a report in the given format shows. Formats for reading leave out the
// tables with a row for each sample, and formats for programs leave out the figures.
func (v *View) Document(ctx context.Context, format report.Format) (*report.Document, error) {
	v = v.engine.pinned(v.state.Load()) // all parts show one moment, even during a run
	var doc report.Document
	var err error
	if doc.Provenance, err = v.Provenance(ctx); err != nil {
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
		if err := v.illustrate(ctx, &doc); err != nil {
			return nil, err
		}
	}
	if format == report.HTML {
		doc.Samples, err = v.state.Load().clickable(ctx)
	}
	return &doc, err
}

// clickable takes an even share of each group's samples, or of a seeded choice of the groups if they are too many.
func (s *viewState) clickable(ctx context.Context) (some []sample.Sample, _ error) {
	groups := s.data.Groups()
	if all := groups; len(all) > mostClickable {
		groups = nil
		for _, i := range slices.Sorted(slices.Values(rand.New(rand.NewPCG(s.study.Seed, 0)).Perm(len(all))[:mostClickable])) {
			groups = append(groups, all[i])
		}
	}
	for i, group := range groups {
		share := max(1, (mostClickable-len(some))/(len(groups)-i))
		samples, err := s.data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		if s.data.Replies() > mostClickable {
			samples = samples[:min(share, len(samples), mostClickable-len(some))]
		}
		some = append(some, samples...)
	}
	return some, nil
}

// illustrate gives a document its figures, and ties each finding to the one that it asks to show.
func (v *View) illustrate(ctx context.Context, doc *report.Document) error {
	panes, wanting := map[string]figure.Pane{}, map[string][]int{}
	for _, pane := range v.Panes() {
		panes[pane.Name] = pane
	}
	identity := func(request figure.Request) string {
		request = v.complete(panes[request.Pane], request)
		return cacheName(request.Pane, slices.Concat(request.Selection, request.Choices))
	}
	for i, finding := range doc.Findings {
		wanting[identity(finding.Show)] = append(wanting[identity(finding.Show)], i)
	}
	doc.FigureOfFinding = map[int]int{}
	err := v.eachFigure(ctx, func(f *figure.Figure, request figure.Request) bool {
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
