package engine

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe/summary"
	"github.com/troposcope/troposcope/store"
)

// probeSummary sets a probe's main numbers beside those of the store's other probes.
// A study of another kind gets nothing from it.
type probeSummary struct {
	engine *Engine
	state  *viewState
}

func (s probeSummary) set() audit.Results {
	if !s.state.audit.Probe {
		return &analysis.Set[[]summary.Study]{}
	}
	return summary.Set(s.studies)
}

// studies leaves out the earlier versions of studies, unless the view is of one. They come in the
// order of their kinds, whichever ran last.
func (s probeSummary) studies(ctx context.Context) ([]summary.Study, error) {
	stored, err := s.engine.store.Studies()
	if err != nil {
		return nil, err
	}
	var studies []summary.Study
	for _, record := range stored {
		own := record.Handle == s.state.record.Handle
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
		measures, err := p.audit.Measures(audit.Scope{Ctx: ctx, Data: data})
		if err != nil {
			return nil, err
		}
		studies = append(studies, summary.NewStudy(record.Handle, p.study.Kind, own, measures))
	}
	place := func(s summary.Study) int {
		return slices.IndexFunc(kinds, func(k audit.Kind) bool { return k.Name == s.Kind })
	}
	slices.SortFunc(studies, func(a, b summary.Study) int {
		if a.Kind != b.Kind {
			return place(a) - place(b)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return studies, nil
}

// open returns no data for a study that is no probe. A probe stays open, with what it has computed.
func (s probeSummary) open(ctx context.Context, record store.Study, own bool) (*prepared, audit.Data, error) {
	if own {
		return s.state.prepared, s.state.data, nil
	}
	version := record.Version()
	stamp := audit.Stamp(binary.LittleEndian.Uint64(version[:]))
	p, err := audit.Memo(ctx, s.state.data.Memory(), "other study "+record.Handle, stamp, func() (*prepared, int, error) {
		p, err := s.engine.load(record)
		if err != nil {
			return nil, 0, err
		}
		if !p.audit.Probe {
			return nil, 0, nil
		}
		return p, len(record.Inputs), nil
	})
	if p == nil {
		return nil, nil, err
	}
	data, err := p.corpus.Refresh(ctx)
	return p, data, err
}
