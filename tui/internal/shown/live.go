package shown

import (
	"context"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
)

// Live reads a view as it is.
func Live(view *engine.View) Results { return live{view} }

type live struct{ *engine.View }

func (l live) Labels() (question string, labels []string) { return marks.Labels(l.View) }

func (l live) Recent(ctx context.Context, n int) ([]sample.Sample, error) {
	return views.Recent(ctx, l.View, n)
}

func (l live) BlindQueue(ctx context.Context, reviewer string, query engine.Query) (marks.Queue, error) {
	return marks.BlindQueue(ctx, l.View, reviewer, query)
}

func (l live) Provenance(ctx context.Context) (report.Provenance, error) {
	return document.Provenance(ctx, l.View)
}
