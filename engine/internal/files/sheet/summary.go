package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
)

// Summary says what was made of a file. It is complete once the rows have been read.
type Summary struct {
	Name string
	// Format is the kind of file, as in "CSV with semicolons, Windows-1252".
	Format string
	Rows   int
	// Understood has an entry for each field that was found, as in `text from "Story"`.
	Understood []string
	// Ignored names the columns that were not read.
	Ignored []string
	// Remarks say what was skipped or changed.
	Remarks []string
}

// Summary reports on the reading so far.
func (r *Reader) Summary() Summary {
	s := Summary{Name: r.name, Format: r.format, Rows: r.read}
	if r.text != nil && r.text.encoding != "" {
		s.Format += ", " + r.text.encoding
	}
	used := map[int]bool{}
	for _, field := range r.options.Fields {
		i := r.Column(field.Name)
		used[i] = true
		switch {
		case i >= 0 && Fold(r.columns[i]) == Fold(field.Name):
			s.Understood = append(s.Understood, field.Name)
		case i >= 0:
			s.Understood = append(s.Understood, field.Name+" from "+quote(r.columns[i]))
		case r.Has(field.Name):
			s.Understood = append(s.Understood, field.Name+" = "+quote(r.options.Constants[field.Name]))
		}
	}
	for i, name := range r.columns {
		if !used[i] && !r.options.Others && name != "" {
			s.Ignored = append(s.Ignored, name)
		}
	}
	for _, remark := range r.remarks {
		s.Remarks = append(s.Remarks, remark.describe(r.unit()))
	}
	return s
}

// Notes puts the summary in lines for the user, each starting with the file's name.
func (s Summary) Notes() []string {
	first := fmt.Sprintf("%s: %s (%s)", s.Name, plain.Count(s.Rows, "row"), s.Format)
	if len(s.Understood) > 0 {
		first += "; read " + strings.Join(s.Understood, ", ")
	}
	if len(s.Ignored) > 0 {
		first += "; ignored " + quoteAll(s.Ignored)
	}
	notes := []string{first}
	for _, remark := range s.Remarks {
		notes = append(notes, s.Name+": "+remark)
	}
	return notes
}

// remarks gathers like events, so that a thousand of them make one line.
type remarks []remark

type remark struct {
	what         string
	first, times int
}

// add notes an event at a line, or with line 0 one that concerns the whole file.
func (rs *remarks) add(what string, line int) {
	if i := slices.IndexFunc(*rs, func(r remark) bool { return r.what == what }); i >= 0 {
		(*rs)[i].times++
		return
	}
	*rs = append(*rs, remark{what, line, 1})
}

func (r remark) describe(unit string) string {
	switch {
	case r.first == 0:
		return r.what
	case r.times == 1:
		return fmt.Sprintf("%s (%s %d)", r.what, unit, r.first)
	}
	return fmt.Sprintf("%s (%s %d and %d more)", r.what, unit, r.first, r.times-1)
}
