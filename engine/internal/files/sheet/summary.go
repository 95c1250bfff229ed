package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/textfile"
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
	// Guess is the remark on a guessed encoding, after the file's name, or "". Only an import's shows a line of the file.
	Guess string
}

// Summary reports on the reading so far.
func (r *Reader) Summary() Summary {
	s := Summary{Name: r.name, Format: r.format, Rows: r.read}
	s.Remarks = r.remarks.Lines()
	if r.text != nil && !strings.EqualFold(r.text.Encoding, textfile.UTF8) {
		s.Format += ", " + r.text.Encoding
	}
	if r.text != nil {
		if guess := r.text.Guess(r.options.Flags); guess != "" {
			s.Remarks = append(s.Remarks, guess)
			s.Guess = s.Name + ": " + guess
		}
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

// Remarks gathers like events, so that a thousand of them make one line.
type Remarks []remark

type remark struct {
	what, first string
	more        int
}

// Add notes an event at a place, or with no place one that concerns the whole file.
func (rs *Remarks) Add(what, place string) {
	if i := slices.IndexFunc(*rs, func(r remark) bool { return r.what == what }); i >= 0 {
		(*rs)[i].more++
		return
	}
	*rs = append(*rs, remark{what: what, first: place})
}

// Lines has a line for each kind of event.
func (rs Remarks) Lines() (lines []string) {
	for _, r := range rs {
		if r.more > 0 {
			r.first += fmt.Sprintf(" and %d more", r.more)
		}
		lines = append(lines, strings.TrimSuffix(r.what+" ("+r.first+")", " ()"))
	}
	return lines
}
