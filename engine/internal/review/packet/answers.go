package packet

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

const itemField, labelField, noteField, reviewerField = "item", "label", "note", "reviewer"

// Answer is a row that has a label or a note.
type Answer struct {
	// Digest and Basis are what the row's code says.
	Digest                string
	Basis                 sample.Basis
	Reviewer, Label, Note string
	row                   *sheet.Row
}

// Errorf makes an input error that names the answer's file and row.
func (a *Answer) Errorf(format string, args ...any) error { return a.row.Errorf("", format, args...) }

// Read reads a page's saved answers, or a workbook in any form that it was saved in. A reviewer
// who is named here takes the place of any in the file.
func Read(path, reviewer string) (answers []Answer, _ error) {
	if extension := strings.ToLower(filepath.Ext(path)); slices.Contains([]string{".html", ".htm", ".mhtml"}, extension) {
		return nil, fault.Input("%s is the packet itself, which holds no answers: the reviewer must open it in the same browser, press “Save answers”, and send that file", path)
	}
	file, err := sheet.Open(path, sheet.Options{Fields: []sheet.Field{{Name: itemField, Required: true}, {Name: labelField, Required: true}, {Name: noteField}, {Name: reviewerField}}})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var names []string
	for row, err := range file.Rows() {
		if err != nil {
			return nil, err
		}
		a := Answer{Reviewer: cmp.Or(reviewer, row.Text(reviewerField)), Label: row.Text(labelField), Note: row.Text(noteField), row: row}
		if a.Reviewer != "" && !slices.Contains(names, a.Reviewer) {
			names = append(names, a.Reviewer)
		}
		if a.Label+a.Note == "" {
			continue
		}
		var ok bool
		if a.Digest, a.Basis, ok = splitCode(row.Text(itemField)); !ok {
			return nil, row.Errorf(itemField, "%q is no item of a packet: put back what the packet had here", row.Text(itemField))
		}
		answers = append(answers, a)
	}
	if len(answers) == 0 {
		return nil, fault.Input("%s has no label yet", path)
	}
	return answers, nameAll(answers, names)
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

// Among finds the answer's label among a study's, in any case.
func (a *Answer) Among(labels []string) (string, error) {
	if a.Label == "" || slices.Contains(labels, a.Label) {
		return a.Label, nil
	}
	if i := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(prose.Tidy(label), prose.Tidy(a.Label)) }); i >= 0 {
		return labels[i], nil
	}
	return "", a.row.Errorf(labelField, "%v", fault.Unknown("label", a.Label, labels))
}
