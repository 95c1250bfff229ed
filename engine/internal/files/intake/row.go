package intake

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	unnamedModel    = "imported"
	longestName     = 1000
	widestVector    = 16_384
	longestMetaphor = 400
)

// rowReader reads the rows of one file.
type rowReader struct {
	*Intake
	table *sheet.Reader
	file  *file
	// fileCulture is the culture of every row, if it comes from the file's name.
	fileCulture string
	assumed     []string
	// headings are the columns of a wide table that held replies.
	headings []string
	// spaces sketch each model's vectors.
	spaces map[string]*Space
	// checked is set once the first reply has been looked at for a rival column.
	checked bool
}

func (r *rowReader) findConstants(path string) error {
	if !r.table.Has("model") && r.options.Wide != "model" {
		r.assumed = append(r.assumed, fmt.Sprintf("model = %q as no column names one", unnamedModel))
	}
	asked := r.options.Constants["culture"] == FileName
	if r.options.Wide == "culture" || r.table.Has("culture") && !asked && !r.isFrom("culture", requestID) {
		return nil
	}
	switch r.fileCulture = cultureInName(path, r.paths, asked); {
	case r.fileCulture == "" && !r.isFrom("culture", requestID):
		return fault.Input("%s has no culture column, and its name holds no country: name a column with --column culture=NAME, "+
			"give one with --set culture=Default, or take the file's name with --set culture=%s", path, FileName)
	case r.fileCulture != "" && !asked:
		r.assumed = append(r.assumed, "culture from the file's name")
	}
	return nil
}

// isFrom reports whether a field is read from the column with exactly this name.
func (r *rowReader) isFrom(field, column string) bool {
	i := r.table.Column(field)
	return i >= 0 && r.table.Columns()[i] == column
}

func (r *rowReader) read(row *sheet.Row) error {
	if r.options.Wide != "" {
		return r.readWide(row)
	}
	finish, skip := standing(row)
	if skip != "" {
		r.remark("Skipped "+skip, row)
		return nil
	}
	answers, err := r.answers(row, finish)
	switch {
	case err != nil:
		return err
	case len(answers) > 0:
		return cmp.Or(r.checkRival(row), r.add(row, "", answers))
	case r.failed(row):
		r.remark("Skipped rows whose request failed", row)
	case r.options.SkipEmpty:
		r.remark("Skipped rows with no text", row)
	default:
		return row.Errorf("text", "the text is missing; --skip-empty passes over such rows")
	}
	return nil
}

// answers gives a row's replies, each with the worst that the row says of how it ended.
func (r *rowReader) answers(row *sheet.Row, finish provider.Finish) ([]answer, error) {
	answers, err := []answer{{text: row.Text("text")}}, error(nil)
	if !r.table.Has("status") || !r.table.Has("excluded") || answers[0].text == "" { // a samples table holds no lists
		if answers, err = answersIn(answers[0].text); err != nil {
			return nil, row.Errorf("text", "%w", err)
		}
	}
	reasons, _ := answersIn(row.Text("finish_reason"))
	if len(reasons) == 1 {
		finish = max(finish, finishOf(reasons[0].text))
	}
	if len(answers) == 0 && finish != provider.Finished && !r.failed(row) {
		answers = []answer{{}}
	}
	for i := range answers {
		if answers[i].finish = max(answers[i].finish, finish); len(reasons) == len(answers) {
			answers[i].finish = max(answers[i].finish, finishOf(reasons[i].text))
		}
	}
	return answers, nil
}

var errorColumn = regexp.MustCompile(`(?i)(^|\.)error($|[._])`)

// failed is for a row with no text: a harness also calls a reply that fails its test an error.
func (r *rowReader) failed(row *sheet.Row) bool {
	for i, column := range r.table.Columns() {
		if text := row.TextAt(i); errorColumn.MatchString(column) && !sheet.IsMissing(text) && !strings.EqualFold(text, "false") {
			return true
		}
	}
	return false
}

// checkRival refuses a column "text" that may be the prompt: one beside a reply that it is no part of.
func (r *rowReader) checkRival(row *sheet.Row) error {
	column := r.table.Column("text")
	if r.checked || column < 0 {
		return nil
	}
	r.checked = true
	ours := r.table.Columns()[column]
	if sheet.Fold(ours) != "text" || r.options.Columns["text"] != "" || r.table.Has("prompt") || r.table.Has("excluded") {
		return nil
	}
	for i, theirs := range r.table.Columns() {
		if slices.Contains([]string{"reply", "response", "completion", "generation", "output", "answer"}, strings.TrimSuffix(sheet.Fold(theirs), "s")) &&
			!strings.Contains(sheet.Fold(row.TextAt(i)), sheet.Fold(row.Text("text"))) && strings.Contains(row.TextAt(i), " ") {
			return row.Errorf("", "either %q or %q could hold the replies: choose with --column text=%[2]s or --column text=%[1]s", ours, theirs)
		}
	}
	return nil
}

// add puts a row's replies in their cell. In a wide table, heading is the column that they stand in.
func (r *rowReader) add(row *sheet.Row, heading string, answers []answer) error {
	cell, err := r.place(row, heading)
	if err != nil {
		return err
	}
	r.checkConditions(row, cell)
	for _, a := range answers {
		var vector []float32
		if a.finish == provider.Finished {
			if vector, err = r.readVector(row, len(answers)); err != nil {
				return err
			}
			if a.text == "" {
				r.remark("Counted empty items of a list as truncated", row)
			}
		}
		place, err := r.spool.add(a.text, vector)
		if err != nil {
			return err
		}
		cell.replies = append(cell.replies, reply{replyID(a.text, 0, nil), place, int32(len(a.text)), a.finish, r.file})
		if len(a.text) > longestMetaphor {
			r.long++
		} else {
			r.short++
		}
		if r.spaces[cell.Model] == nil {
			r.spaces[cell.Model] = NewSpace()
		}
		r.spaces[cell.Model].Add(cell.Concept, a.text, vector)
		_, _ = io.WriteString(r.file.digest, cell.Model+cell.Concept+cell.Culture+a.text+"\n") // a hash takes everything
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
	case sample.Unread, sample.Failed:
		return 0, "rows whose status is " + string(status)
	default:
		return provider.Finished, ""
	}
}

func (r *rowReader) place(row *sheet.Row, heading string) (*Cell, error) {
	var at [3]string
	for i, read := range []func(*sheet.Row) (string, error){r.model, r.concept, r.culture} {
		var err error
		if axes[i] == r.options.Wide {
			at[i] = heading
		} else if at[i], err = read(row); err != nil {
			return nil, err
		}
	}
	return r.cell(r.models.of(at[0]), r.concepts.of(at[1]), r.cultures.of(at[2])), nil
}

func (r *rowReader) model(row *sheet.Row) (string, error) {
	switch {
	case !r.table.Has("model"):
		return unnamedModel, nil
	case r.isFrom("model", "provider.id") && row.Text(providerLabel) != "":
		return name(row, providerLabel)
	}
	return name(row, "model")
}

func (r *rowReader) concept(row *sheet.Row) (string, error) {
	if !r.isFrom("concept", requestID) || r.options.Columns["concept"] != "" {
		return name(row, "concept")
	}
	concept, _ := r.splitID(row.Text("concept"))
	if concept == "" {
		return "", row.Errorf("concept", unclearID, row.Text("concept"), "concept")
	}
	return concept, nil
}

const unclearID = "the id %.60q does not name a concept and a country as Time-Japan-1 does: give one for all rows with --set %s=VALUE"

func name(row *sheet.Row, field string) (string, error) {
	text, err := row.Need(field)
	if len(text) > longestName {
		return "", row.Errorf(field, "the %s is longer than the limit of %d bytes", field, longestName)
	}
	return text, err
}

func (r *rowReader) culture(row *sheet.Row) (string, error) {
	text := row.Text("culture")
	if r.isFrom("culture", requestID) && r.options.Columns["culture"] == "" {
		if _, named := r.splitID(text); cmp.Or(named, r.fileCulture) != "" {
			return cmp.Or(named, r.fileCulture), nil
		}
		return "", row.Errorf("culture", unclearID, text, "culture")
	} else if r.fileCulture != "" {
		return r.fileCulture, nil
	}
	column := ""
	if i := r.table.Column("culture"); i >= 0 {
		column = sheet.Fold(r.table.Columns()[i])
	}
	switch codes := strings.Contains(column, "iso") || strings.Contains(column, "code"); {
	case text == "NA" && !codes:
		return "", row.Errorf("culture", "NA could be Namibia or a missing value: write Namibia, or Default for no culture")
	case text != "NA" && !strings.EqualFold(text, "none") && sheet.IsMissing(text):
		return "", row.Errorf("culture", "the culture is missing: write Default for no culture")
	}
	return name(row, "culture")
}

// checkConditions warns when replies that were asked for differently come to share a cell.
func (r *rowReader) checkConditions(row *sheet.Row, cell *Cell) {
	prompt, temperature := row.Text("prompt"), ""
	if value, present, _ := row.Number("temperature"); present {
		temperature = fmt.Sprint(value)
	}
	if len(cell.replies) == 0 {
		cell.Prompt, cell.temperature = strings.Clone(prompt), temperature
	}
	if prompt != cell.Prompt {
		r.remark("Pooled replies to different prompts in one cell", row)
	}
	if temperature != cell.temperature {
		r.remark("Pooled replies at different temperatures in one cell", row)
	}
}

// readVector gives the row's vector at length 1, or nil if it has none.
func (r *rowReader) readVector(row *sheet.Row, texts int) ([]float32, error) {
	if why := r.options.IgnoreVectors; why != "" {
		if r.table.Has("embedding") {
			r.remark("Left out the given vectors, because "+why, row)
		}
		return nil, nil
	}
	vector, err := row.Vector("embedding")
	isFirst, width := r.first == "", r.width
	if isFirst {
		r.first = row.Place()
	}
	switch {
	case err != nil:
		return nil, err
	case len(vector) == 0 && width == 0:
		return nil, nil
	case !isFirst && (len(vector) == 0 || width == 0):
		return nil, row.Errorf("embedding", "some rows have a vector and others none, as this one and %s show: "+
			"give all a vector, or have all embedded with --embedder", r.first)
	case texts > 1:
		return nil, row.Errorf("embedding", "one vector cannot serve a list of %d texts", texts)
	case len(vector) > widestVector:
		return nil, row.Errorf("embedding", "the vector has %d numbers, and the limit is %d", len(vector), widestVector)
	case len(vector) != cmp.Or(width, len(vector)):
		return nil, row.Errorf("embedding", "the vector has %d numbers, and the one at %s has %d", len(vector), r.first, width)
	case !normalise(vector):
		return nil, row.Errorf("embedding", "the vector is all zeros, so it has no direction")
	}
	r.width = len(vector)
	return vector, nil
}

// normalise leaves alone a vector that has length 1 already, so that one of ours comes back unchanged.
func normalise(vector []float32) (ok bool) {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares > 0 && math.Abs(squares-1) > 1e-6 {
		scale := 1 / math.Sqrt(squares)
		for i, x := range vector {
			vector[i] = float32(float64(x) * scale)
		}
	}
	return squares > 0
}
