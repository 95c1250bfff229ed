package intake

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

const longestMetaphor = 400

// fileReader reads the rows of one file.
type fileReader struct {
	*Intake
	path  string
	table *sheet.Reader
	file  *file
	// cultureColumn is -1 if there is none. fileCulture is that of every row, if it comes from the file's name.
	cultureColumn int
	fileCulture   string
	// wide is set for a table with several columns of replies.
	wide *wideTable
	// assumed says what was understood besides the columns.
	assumed []string
	// spaces sketch each model's vectors.
	spaces map[string]*Space
	// rivalChecked is set once the first reply has been looked at for a rival column.
	rivalChecked bool
}

// readRows holds the first rows back, since they tell what the columns of a wide table are.
func (r *fileReader) readRows(ctx context.Context) error {
	const headRows = 200
	var head []*sheet.Row
	rows := 0
	for row, err := range r.table.Rows() {
		progress.Tell(ctx, "reading rows", rows, 0)
		rows++
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case len(head) == headRows:
			err = r.read(row)
		default:
			if head = append(head, row); len(head) == headRows {
				err = r.readHead(head)
			}
		}
		if err != nil {
			return err
		}
	}
	if len(head) < headRows {
		return r.readHead(head)
	}
	return nil
}

func (r *fileReader) readHead(head []*sheet.Row) (err error) {
	switch {
	case r.options.Wide != "":
		r.wide, err = r.findWide(head)
	case !r.table.Has("text") && !r.table.Has("image"):
		r.wide, err = r.findQuestions()
	}
	if err != nil {
		return err
	}
	if err := r.findConstants(); err != nil {
		return err
	}
	for _, row := range head {
		if err := r.read(row); err != nil {
			return err
		}
	}
	return nil
}

func (r *fileReader) read(row *sheet.Row) error {
	if r.wide != nil {
		return r.readWide(row)
	}
	return r.readRow(row)
}

// isFrom reports whether a field is read from a column with exactly one of these names.
func (r *fileReader) isFrom(field string, columns ...string) bool {
	i := r.table.Column(field)
	return i >= 0 && slices.Contains(columns, r.table.Columns()[i])
}

// add puts a row's replies in their cell. In a wide table, heading is what their column stands for.
func (r *fileReader) add(row *sheet.Row, heading string, answers []answer) error {
	place, err := r.place(row, heading)
	if err != nil {
		return err
	}
	if r.isUnasked(place) {
		r.remark("Skipped texts on concepts that the study's models were not asked", row)
		return nil
	}
	given, err := r.givenReadings(row, place, len(answers))
	if err != nil {
		return err
	}
	cell := r.cell(place)
	r.checkConditions(row, cell)
	for _, a := range answers {
		if err := r.addReply(row, cell, a, len(answers)); err != nil {
			return err
		}
		cell.replies[len(cell.replies)-1].given = given
	}
	return nil
}

// isUnasked is true of people's texts that no model's could be set beside.
func (in *Intake) isUnasked(place Place) bool {
	return in.options.People != "" && place.Concept != "" && len(in.asked) > 0 && !slices.Contains(in.asked, place.Concept)
}

func (r *fileReader) addReply(row *sheet.Row, cell *Cell, a answer, inRow int) (err error) {
	var vector []float32
	if a.finish == provider.Finished && !cell.People {
		if vector, err = r.readVector(row, inRow); err != nil {
			return err
		}
	}
	if a.finish == provider.Finished && a.text == "" {
		r.remark("Counted empty items of a list as truncated", row)
	}
	offset, err := r.spool.add(a.text, vector)
	if err != nil {
		return err
	}
	cell.replies = append(cell.replies, reply{
		text: replyID(a.text, 0, nil), row: r.rowID(row), offset: offset, length: int32(len(a.text)), finish: a.finish, file: r.file,
	})
	if len(a.text) > longestMetaphor {
		r.long++
	} else {
		r.short++
	}
	if r.spaces[cell.Model] == nil {
		r.spaces[cell.Model] = NewSpace()
	}
	r.spaces[cell.Model].Add(cell.Concept, a.text, vector)
	_, err = io.WriteString(r.file.digest, cell.Model+cell.Concept+cell.Culture+a.text+"\n")
	return err
}

// rowID is a hash of the row's id, or else of its respondent's. It is zero if it has neither.
func (r *fileReader) rowID(row *sheet.Row) store.ID {
	for _, field := range []string{"id", "respondent"} {
		if id := row.Text(field); !sheet.IsMissing(id) {
			return store.IDOf([]byte(strings.TrimSuffix(id, ".0"))) // as pandas writes whole numbers beside a gap
		}
	}
	return store.ID{}
}

// checkConditions warns when replies that were asked for differently come to share a cell.
func (r *fileReader) checkConditions(row *sheet.Row, cell *Cell) {
	prompt, temperature := row.Text("prompt"), ""
	if value, present, _ := row.Number("temperature"); present {
		temperature = fmt.Sprint(value)
	}
	if len(cell.replies) == 0 {
		cell.Prompt, cell.temperature = strings.Clone(prompt), temperature
	}
	if prompt != cell.Prompt && !cell.People {
		r.remark("Pooled replies to different prompts in one cell", row)
	}
	if temperature != cell.temperature {
		r.remark("Pooled replies at different temperatures in one cell", row)
	}
}
