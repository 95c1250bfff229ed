// Package document gathers what a report, a card or a diff shows. Package report then sets it in a format.
package document

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
)

func isForReading(format report.Format) bool { return format != report.CSV && format != report.JSON }

// opening gathers what the short and the full report share.
func opening(ctx context.Context, v *views.View) (*report.Document, error) {
	var doc report.Document
	var err error
	if doc.Provenance, err = Provenance(ctx, v); err != nil {
		return nil, err
	}
	if doc.Intro, err = v.Intro(ctx, ""); err != nil {
		return nil, err
	}
	if doc.Summary, err = v.Summary(ctx); err != nil {
		return nil, err
	}
	doc.Findings, err = v.Findings(ctx)
	return &doc, err
}

// Report gathers what the full report shows in a format. Formats for reading leave out the
// tables with a row for each sample, and formats for programs leave out the figures.
func Report(ctx context.Context, v *views.View, format report.Format) (*report.Document, error) {
	v = v.Pinned() // all parts show one moment, even during a run
	doc, err := opening(ctx, v)
	if err != nil {
		return nil, err
	}
	forReading := isForReading(format)
	tables := v.Tables()
	for i, info := range tables {
		progress.Tell(ctx, "computing tables", i, len(tables))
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
		if err := illustrate(ctx, v, doc); err != nil {
			return nil, err
		}
	}
	if format == report.HTML {
		doc.Samples, err = clickable(ctx, v, doc.Findings)
	}
	return doc, err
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
	err := eachFigure(ctx, v, illustrations(v, v.Panes()), func(f *figure.Figure, request figure.Request) bool {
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
