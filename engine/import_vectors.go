package engine

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/study"
)

// chooseVectors keeps vectors from two embedders out of one study.
func (e *Engine) chooseVectors(ctx context.Context, s *study.Study, in *intake.Intake) error {
	const wayOut = "import into another study with --study, or have every text embedded with --embedder"
	if s.Embedder == "" && in.Width() > 0 {
		s.Embedder = study.GivenVectors
	}
	if s.Embedder != study.GivenVectors {
		return nil
	}
	if in.Width() == 0 {
		return fault.Input("the study %s uses the vectors that came with its replies, and these replies have none: %s", s.Name, wayOut)
	}
	if len(s.Imported) == 0 {
		return nil
	}
	p, err := e.prepare(s)
	if err != nil {
		return err
	}
	data, err := p.corpus.Refresh(ctx)
	if err != nil {
		return err
	}
	for _, group := range data.Groups() {
		vectors, err := e.store.Vectors(group.Key(), study.GivenVectors)
		if err != nil {
			return err
		}
		for _, v := range vectors {
			if len(v.Values) != in.Width() {
				return fault.Input("the vectors of the study %s have %d numbers, and these have %d: %s", s.Name, len(v.Values), in.Width(), wayOut)
			}
			return nil
		}
	}
	return nil
}
