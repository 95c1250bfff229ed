package values

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/sample"
)

// Correction is a better translation than the one that a sample holds.
type Correction struct {
	Sample sample.ID
	Text   string
}

func designOf(data audit.Data, what string) (*design, error) {
	for _, group := range data.Groups() {
		switch task := group.Task.(type) {
		case *answerTask:
			return task.design, nil
		case translationTask:
			return task.design, nil
		}
	}
	return nil, fault.Input(`%s belong to a study of kind = "values": name one with --study`, what)
}

// Corrections reads an edited `translations` table, and returns the rows that differ from the study's.
func Corrections(ctx context.Context, data audit.Data, path string) (changed []Correction, _ error) {
	d, err := designOf(data, "translations")
	if err != nil {
		return nil, err
	}
	now, err := d.book.translated(ctx, data)
	if err != nil {
		return nil, err
	}
	err = (&loader{}).eachTranslation(path, func(row *sheet.Row, language, original, translation string) error {
		i, asked := now.places[[2]string{language, original}]
		switch {
		case !asked:
			return row.Errorf("original", "the study translates no such text into %s: leave this column as it was written", language)
		case translation == now.texts[i]:
			return nil
		case now.phrases[i].forward == nil || now.pending[i]:
			return row.Errorf("translation", "the translator has not translated this text, so there is no reply to correct: "+
				"put the row in a file, and name that in the study's `translations` key")
		}
		samples, err := data.Samples(ctx, now.phrases[i].forward)
		if err == nil {
			changed = append(changed, Correction{samples[0].ID, translation})
		}
		return err
	})
	return changed, err
}
