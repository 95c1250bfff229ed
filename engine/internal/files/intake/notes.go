package intake

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// remarks gathers like events, so that a thousand of them make one line.
type remarks []remark

type remark struct {
	what, first string
	rows        int
}

func (rs *remarks) add(what string, row *sheet.Row) {
	if i := slices.IndexFunc(*rs, func(r remark) bool { return r.what == what }); i >= 0 {
		(*rs)[i].rows++
		return
	}
	*rs = append(*rs, remark{what, filepath.Base(row.Place()), 1})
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
	for _, r := range in.remarks {
		if r.rows > 1 {
			r.first += fmt.Sprintf(" and %d more", r.rows-1)
		}
		notes = append(notes, fmt.Sprintf("%s (%s)", r.what, r.first))
	}
	return notes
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
