package engine

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit/values"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/store"
)

// SurveyForm puts a values study's questions to the speakers of one language.
type SurveyForm struct {
	Language string
	// Text is to paste into a form, and Key is the CSV file that gives each answer's pole.
	Text, Key []byte
}

// SurveyForms draws a survey from a values study's questions, for each of its languages.
// It writes nothing and asks no model, so any translations must be stored or given.
func (e *Engine) SurveyForms(ctx context.Context, s *study.Study) ([]SurveyForm, error) {
	p, err := e.prepare(s)
	if err != nil {
		return nil, err
	}
	data, err := p.corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	drawn, err := values.Forms(ctx, data)
	forms := make([]SurveyForm, len(drawn))
	for i, form := range drawn {
		forms[i] = SurveyForm(form)
	}
	return forms, err
}

// CorrectTranslations reads an edited copy of a values study's `translations` table, and stores
// each changed row as the reviewer's correction: all of them, or none.
func (v *View) CorrectTranslations(ctx context.Context, path, reviewer string) (corrected int, err error) {
	state, err := v.markable(ctx)
	if err != nil {
		return 0, err
	}
	changed, err := values.Corrections(ctx, state.data, path)
	if err != nil || len(changed) == 0 {
		return 0, err
	}
	var batch store.Batch
	for _, c := range changed {
		stored, _, err := state.newMark(ctx, c.Sample, sample.Mark{Reviewer: reviewer, Kind: sample.Correction, Value: c.Text})
		if err != nil {
			return 0, err
		}
		batch.Marks = append(batch.Marks, stored)
	}
	return len(changed), v.commitMarks(ctx, &batch)
}

// CompareScores makes a values table, such as `similarity`, from a file of finished scores.
// With no path it uses the scores of the paper that the values audit follows.
func CompareScores(path, name string) (*table.Table, error) { return values.CompareScores(path, name) }
