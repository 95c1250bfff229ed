// Package survey puts a study's questions to people.
package survey

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
)

// Form puts a values study's questions to the speakers of one language.
type Form struct {
	Language string
	// Text is to paste into a form, and Key is the CSV file that gives each answer's pole.
	Text, Key []byte
}

// Forms draws a survey from a values study's questions, for each of its languages.
// It writes nothing and asks no model, so any translations must be stored or given.
func Forms(ctx context.Context, catalog *studies.Catalog, s *study.Study) ([]Form, error) {
	p, err := catalog.Prepare(s)
	if err != nil {
		return nil, err
	}
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	drawn, err := design.Forms(ctx, p.Study, p.Record.Inputs, data)
	forms := make([]Form, len(drawn))
	for i, form := range drawn {
		forms[i] = Form(form)
	}
	return forms, err
}
