package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// bookkeeping matches the folded names of columns that hold no replies.
var bookkeeping = regexp.MustCompile(`^(|id|index|row|sample|run|seed|date|timestamp|notes?|comments?|unnamed\d+|(response|respondent|participant)id)$`)

// readWide takes each column that is no field for a model, concept or culture, and its cell for a reply.
func (r *rowReader) readWide(row *sheet.Row) error {
	for column, heading := range r.table.Columns() {
		if bookkeeping.MatchString(sheet.Fold(heading)) || slices.ContainsFunc(fields, func(f sheet.Field) bool { return r.table.Column(f.Name) == column }) {
			continue
		}
		text := row.TextAt(column)
		if _, isNumber, _ := row.NumberAt(column); isNumber || sheet.IsMissing(text) {
			r.remark("Skipped cells with no text", row)
			continue
		}
		if len(heading) > longestName {
			return row.ErrorfAt(column, "the %s is longer than the limit of %d bytes", r.options.Wide, longestName)
		}
		answers, err := answersIn(text)
		if err != nil {
			return row.ErrorfAt(column, "%w", err)
		}
		if err := r.add(row, heading, answers); err != nil {
			return err
		}
		if !slices.Contains(r.headings, heading) {
			r.headings = append(r.headings, heading)
		}
	}
	return nil
}

func (r *rowReader) wideNote() string {
	return fmt.Sprintf("a %s from each of the columns %s", r.options.Wide, strings.TrimSpace(prose.First(40, ", ", r.headings)))
}
