package intake

import (
	"path/filepath"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

func (in *Intake) remark(what string, row *sheet.Row) {
	in.remarks.Add(what, filepath.Base(row.Place()))
}

// Notes say what was understood, joined and skipped.
func (in *Intake) Notes() (notes []string) {
	for _, summary := range in.summaries() {
		notes = append(notes, summary.Notes()...)
	}
	for _, axis := range []*names{in.models, in.concepts, in.cultures} {
		if note := axis.note(); note != "" {
			notes = append(notes, note)
		}
	}
	return append(notes, in.remarks.Lines()...)
}

// summaries has one entry for all the files that were read alike.
func (in *Intake) summaries() (alike []sheet.Summary) {
	var names [][]string
	for _, f := range in.files {
		s := f.summary
		i := slices.IndexFunc(alike, func(other sheet.Summary) bool {
			return len(s.Remarks)+len(other.Remarks) == 0 && s.Format == other.Format &&
				slices.Equal(s.Understood, other.Understood) && slices.Equal(s.Ignored, other.Ignored)
		})
		if i < 0 {
			alike, names = append(alike, s), append(names, []string{s.Name})
			continue
		}
		alike[i].Rows += s.Rows
		names[i] = append(names[i], s.Name)
		alike[i].Name = prose.First(3, ", ", names[i])
	}
	return alike
}
