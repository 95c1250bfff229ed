package views

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe/summary"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/store"
)

// probeSummary sets a probe's main numbers beside those of the store's other probes.
// A study of another kind gets nothing from it.
type probeSummary struct {
	state *State
}

func (s probeSummary) set() audit.Results {
	if !summary.Covers(s.state.Study.Kind) {
		return &analysis.Set[[]summary.Study]{}
	}
	return summary.Set(s.studies)
}

// studies leaves out the earlier versions of studies, unless the view is of one. They come in the
// order of their kinds, whichever ran last.
func (s probeSummary) studies(ctx context.Context) ([]summary.Study, error) {
	stored, err := s.state.Catalog.Store.Studies()
	if err != nil {
		return nil, err
	}
	var listed []summary.Study
	for _, record := range stored {
		own := record.Handle == s.state.Record.Handle
		if !own && strings.Contains(record.Handle, "~") {
			continue
		}
		p, data, err := s.open(ctx, record, own)
		if err != nil {
			return nil, err
		}
		if data == nil {
			continue
		}
		measures, err := p.Audit.Measures(audit.Scope{Ctx: ctx, Data: data})
		if err != nil {
			return nil, err
		}
		listed = append(listed, summary.NewStudy(record.Handle, p.Study.Kind, own, measures))
	}
	place := func(s summary.Study) int {
		return slices.IndexFunc(studies.Kinds, func(k audit.Kind) bool { return k.Name == s.Kind })
	}
	slices.SortFunc(listed, func(a, b summary.Study) int {
		if a.Kind != b.Kind {
			return place(a) - place(b)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return listed, nil
}

// open returns no data for a study that is no probe. A probe stays open, with what it has computed.
func (s probeSummary) open(ctx context.Context, record store.Study, own bool) (*studies.Prepared, audit.Data, error) {
	if own {
		return s.state.Prepared, s.state.Data, nil
	}
	version := record.Version()
	stamp := audit.Stamp(binary.LittleEndian.Uint64(version[:]))
	p, err := audit.Memo(ctx, s.state.Data.Memory(), "other study "+record.Handle, stamp, func() (*studies.Prepared, int, error) {
		p, err := s.state.Catalog.Load(record)
		if err != nil {
			return nil, 0, err
		}
		if !summary.Covers(p.Study.Kind) {
			return nil, 0, nil
		}
		return p, len(record.Inputs), nil
	})
	if p == nil {
		return nil, nil, err
	}
	data, err := p.Corpus.Refresh(ctx)
	return p, data, err
}
