package readings

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/sample"
)

// restatementsFigure shows a cell that has no lesson to count by what the judge has restated, if anything.
func restatementsFigure(v *cells.View, row *cellRow, f *figure.Figure) (*figure.Figure, error) {
	var samples []sample.Sample
	if group := row.group(v); group != nil {
		var err error
		if samples, err = v.Data.Read(v.Ctx, group); err != nil {
			return nil, err
		}
	}
	var entries []figure.Entry
	for i := range samples {
		s := &samples[i]
		if lesson, _ := s.Lesson(); lesson.Words != "" && s.Counts() && len(entries) < mostListed {
			entries = append(entries, figure.Entry{
				Title: lesson.Words, Datum: figure.Datum{Where: row.where}, IDs: []sample.ID{s.ID},
				Lines: []figure.Line{{Text: cells.Excerpt(s.Text)}},
			})
		}
	}
	if len(entries) == 0 {
		f.Empty = "No lesson has been read or stated here."
		return f, nil
	}
	f.Caption, f.Notes = "What the judge takes each text to say. None of it is counted.", nil
	f.List = &figure.List{Scale: shareOfCell, Entries: entries}
	return f, nil
}
