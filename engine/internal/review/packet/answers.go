package packet

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// The columns of a reviewer's answers. Only a page writes the last two.
const (
	itemField     = "item"
	labelField    = "label"
	noteField     = "note"
	reviewerField = "reviewer"
	labelledField = "labelled_at"
	notedField    = "noted_at"
)

var fields = []sheet.Field{
	{Name: itemField, Required: true}, {Name: labelField, Required: true},
	{Name: noteField}, {Name: reviewerField}, {Name: labelledField}, {Name: notedField},
}

// Answer is what a reviewer said of one sample.
type Answer struct {
	// Digest tells the sample.
	Digest   string
	Reviewer string
	// Marks holds a label or a lesson, a note or both. An empty Value takes an earlier one back.
	// The Time is zero if the file does not say when they were made.
	Marks []sample.Mark
	// Guess says that the encoding of its file was guessed, if it was.
	Guess string

	row *sheet.Row
}

// Errorf makes an input error that names the answer's file and row.
func (a *Answer) Errorf(format string, args ...any) error { return a.row.Errorf("", format, args...) }

// Read reads a page's answers, from a file or a message, or a workbook in any form that it was
// saved in. A reviewer who is named here takes the place of any in the file.
func Read(path, reviewer string) (answers []Answer, _ error) {
	if extension := strings.ToLower(filepath.Ext(path)); slices.Contains([]string{".html", ".htm", ".mhtml"}, extension) {
		return nil, fault.Input("%s is the packet itself, which holds no answers: the reviewer must open it in the same browser, "+
			"give the same name, press “Save answers”, and send that file", path)
	}
	file, err := sheet.Open(path, sheet.Options{Fields: fields})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	guess := file.Summary().Guess
	var names []string
	for row, err := range file.Rows() {
		if err != nil {
			return nil, err
		}
		a := Answer{Reviewer: cmp.Or(reviewer, row.Text(reviewerField)), Guess: guess, row: row}
		if a.Reviewer != "" && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, a.Reviewer) }) {
			names = append(names, a.Reviewer)
		}
		if err := a.readMarks(file); err != nil {
			return nil, err
		}
		if len(a.Marks) > 0 {
			answers = append(answers, a)
		}
	}
	if len(answers) == 0 {
		return nil, fault.Input("%s has no label yet", path)
	}
	return answers, nameAll(answers, names)
}

func (a *Answer) readMarks(file *sheet.Reader) error {
	digest, label, isCode := splitCode(a.row.Text(itemField))
	label.Value = a.row.Text(labelField)
	note := sample.Mark{Kind: sample.Note, Value: a.row.Text(noteField)}
	var err error
	if label.Time, err = a.timeIn(labelledField); err != nil {
		return err
	}
	if note.Time, err = a.timeIn(notedField); err != nil {
		return err
	}
	if label.Value != "" || !label.Time.IsZero() {
		a.Marks = append(a.Marks, label)
	}
	// A workbook cannot say that a note was cleared, but a labelled row shows all that the reviewer wrote.
	cleared := label.Kind == sample.Label && label.Value != "" && file.Has(noteField) && !file.Has(notedField)
	if note.Value != "" || !note.Time.IsZero() || cleared {
		a.Marks = append(a.Marks, note)
	}
	if len(a.Marks) > 0 && !isCode {
		return a.row.Errorf(itemField, "%q is no item of a packet: put back what the packet had here", a.row.Text(itemField))
	}
	if saved := file.Saved(); !saved.IsZero() {
		for i := range a.Marks {
			a.Marks[i].Time = cmp.Or(a.Marks[i].Time, saved)
		}
	}
	a.Digest = digest
	return nil
}

func (a *Answer) timeIn(field string) (time.Time, error) {
	text := a.row.Text(field)
	if text == "" {
		return time.Time{}, nil
	}
	when, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return when, a.row.Errorf(field, "%q is not a time as the page wrote it: "+
			"import the file as it was sent, or delete this column", text)
	}
	return when, nil
}

// nameAll lets a name that was typed once stand for the whole file.
func nameAll(answers []Answer, names []string) error {
	for i := range answers {
		switch a := &answers[i]; {
		case a.Reviewer != "":
		case len(names) == 0:
			return a.Errorf("no reviewer is named: give --reviewer NAME")
		case len(names) > 1:
			return a.Errorf("no reviewer is named, and it could be any of %s", prose.List(names))
		default:
			a.Reviewer = names[0]
		}
	}
	return nil
}

// Among finds a label among a study's, in any case.
func (a *Answer) Among(label string, labels []string) (string, error) {
	if label == "" || slices.Contains(labels, label) {
		return label, nil
	}
	for _, known := range labels {
		if strings.EqualFold(prose.Tidy(known), prose.Tidy(label)) {
			return known, nil
		}
	}
	return "", a.row.Errorf(labelField, "%v", fault.Unknown("label", label, labels))
}
