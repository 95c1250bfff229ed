package intake

import (
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// readRow reads a row of a table that has one column of replies.
func (r *fileReader) readRow(row *sheet.Row) error {
	finish, skip := standing(row)
	if skip != "" {
		r.remark("Skipped "+skip, row)
		return nil
	}
	answers, err := r.answers(row, finish)
	if err != nil {
		return err
	}
	if len(answers) == 0 && !sheet.IsMissing(row.Text("image")) {
		answers = []answer{{text: row.Text("image")}}
	}
	switch {
	case len(answers) > 0:
		if err := r.checkRival(row); err != nil {
			return err
		}
		return r.add(row, "", answers)
	case r.failed(row):
		r.remark("Skipped rows whose request failed", row)
	case r.options.SkipEmpty, r.options.People != "":
		r.remark("Skipped rows with no text", row)
	case r.isFrom("text", "annotations"):
		return row.Errorf("text", "nobody wrote a text here: name the task's own, as in --column text=data.text, or give --skip-empty")
	default:
		return row.Errorf("text", "the text is missing; --skip-empty passes over such rows")
	}
	return nil
}

// answers gives a row's replies, each with the worst that the row says of how it ended.
func (r *fileReader) answers(row *sheet.Row, finish provider.Finish) (answers []answer, err error) {
	text := row.Text("text")
	if isSamplesTable := r.table.Has("status") && r.table.Has("excluded"); isSamplesTable && text != "" {
		answers = []answer{{text: text}} // it holds no lists
	} else if answers, err = answersIn(text); err != nil {
		return nil, row.Errorf("text", "%w", err)
	}
	reasons, _ := answersIn(row.Text("finish_reason"))
	if len(reasons) == 1 {
		finish = max(finish, finishOf(reasons[0].text))
	}
	if len(answers) == 0 && finish != provider.Finished && !r.failed(row) {
		answers = []answer{{}}
	}
	for i := range answers {
		answers[i].finish = max(answers[i].finish, finish)
		if len(reasons) == len(answers) {
			answers[i].finish = max(answers[i].finish, finishOf(reasons[i].text))
		}
	}
	return answers, nil
}

var errorColumn = regexp.MustCompile(`(?i)(^|\.)error($|[._])`)

// failed is for a row with no text: a harness also calls a reply that fails its test an error.
func (r *fileReader) failed(row *sheet.Row) bool {
	for i, column := range r.table.Columns() {
		if text := row.TextAt(i); errorColumn.MatchString(column) && !sheet.IsMissing(text) && !strings.EqualFold(text, "false") {
			return true
		}
	}
	return false
}

var replyColumn = regexp.MustCompile(`^(reply|response|completion|generation|output|answer)s?$`)

// checkRival refuses a column "text" that may be the prompt: one beside a reply that it is no part of.
func (r *fileReader) checkRival(row *sheet.Row) error {
	column := r.table.Column("text")
	if r.rivalChecked || column < 0 {
		return nil
	}
	r.rivalChecked = true
	ours := r.table.Columns()[column]
	if sheet.Fold(ours) != "text" || r.options.Columns["text"] != "" || r.table.Has("prompt") || r.table.Has("excluded") {
		return nil
	}
	for i, theirs := range r.table.Columns() {
		rival := row.TextAt(i)
		holdsOurs := strings.Contains(sheet.Fold(rival), sheet.Fold(row.Text("text")))
		if replyColumn.MatchString(sheet.Fold(theirs)) && strings.Contains(rival, " ") && !holdsOurs {
			return row.Errorf("", "either %q or %q could hold the replies: choose with --column text=%[2]s or --column text=%[1]s",
				ours, theirs)
		}
	}
	return nil
}

// yes is how programs and people tick a column.
var yes = []string{"true", "t", "yes", "y", "x", "1", "1.0", "1,0"}

// standing says how a row's reply ended, or why the row is no reply of the main grid.
func standing(row *sheet.Row) (finish provider.Finish, skip string) {
	if slices.Contains(yes, strings.ToLower(row.Text("excluded"))) {
		return 0, "rows marked as excluded"
	}
	if wording := row.Text("wording"); !sheet.IsMissing(wording) && wording != "main" {
		return 0, "rows of another wording, which must not be pooled with the main one"
	}
	if slices.Contains([]string{"user", "system", "developer", "tool"}, strings.ToLower(row.Text("role"))) {
		return 0, "rows whose role is not the assistant's"
	}
	switch status := sample.Status(strings.ToLower(row.Text("status"))); status {
	case sample.Refused:
		return provider.Refused, ""
	case sample.Truncated:
		return provider.CutShort, ""
	case sample.Unread, sample.Failed, sample.Superseded:
		return 0, "rows whose status is " + string(status)
	default:
		return provider.Finished, ""
	}
}
