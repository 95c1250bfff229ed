package intake

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

var fields = []sheet.Field{
	{Name: "model", Aliases: []string{"model name", "model id", "llm", "gpt model"}},
	{Name: "concept", Aliases: []string{"topic", "theme", "target concept"}, Required: true},
	{Name: "culture", Fallbacks: []string{
		"country", "country name", "nationality", "nation", "country code", "iso 3166", "iso", "demonym", "condition",
	}},
	{Name: "text", Required: true, List: true,
		Aliases:   []string{"texts", "metaphor", "metaphors", "sentence", "sentences", "story", "stories", "summary", "summaries"},
		Fallbacks: []string{"reply", "replies", "response", "responses", "completion", "completions", "generation", "generations", "output", "outputs", "answer", "content"},
	},
	{Name: "embedding", Aliases: []string{"embeddings", "vector"}, List: true},
	{Name: "prompt"},
	{Name: "temperature"},
	// These three come with a samples table of our own.
	{Name: "status"},
	{Name: "excluded"},
	{Name: "wording"},
}

const (
	unnamedModel = "imported"
	longestName  = 1000
	widestVector = 16_384
)

// rowReader reads the rows of one file.
type rowReader struct {
	*Intake
	table *sheet.Reader
	file  *file
	// fileCulture is the culture of every row, if it comes from the file's name.
	fileCulture string
	assumed     []string
}

func (r *rowReader) findConstants(path string) error {
	if !r.table.Has("model") {
		r.assumed = append(r.assumed, fmt.Sprintf("model = %q as no column names one", unnamedModel))
	}
	asked := r.options.Constants["culture"] == FileName
	if r.table.Has("culture") && !asked {
		return nil
	}
	if r.fileCulture = cultureInName(path, r.paths, asked); r.fileCulture == "" {
		return fault.Input("%s has no culture column, and its name holds no country: name a column with --column culture=NAME, "+
			"give one with --set culture=Default, or take the file's name with --set culture=%s", path, FileName)
	}
	if !asked {
		r.assumed = append(r.assumed, "culture from the file's name")
	}
	return nil
}

func (r *rowReader) read(row *sheet.Row) error {
	finish, skip := standing(row)
	if skip != "" {
		r.remark("Skipped "+skip, row)
		return nil
	}
	texts, err := row.Texts("text")
	switch {
	case err != nil:
		return err
	case len(texts) == 0 && finish != provider.Finished:
		texts = []string{""}
	case len(texts) == 0 && !r.options.SkipEmpty:
		return row.Errorf("text", "the text is missing; --skip-empty passes over such rows")
	case len(texts) == 0:
		r.remark("Skipped rows with no text", row)
		return nil
	}
	cell, err := r.place(row)
	if err != nil {
		return err
	}
	r.checkConditions(row, cell)
	vector := -1
	if finish == provider.Finished {
		if vector, err = r.readVector(row, len(texts)); err != nil {
			return err
		}
	}
	for _, text := range texts {
		if text == "" && finish == provider.Finished {
			r.remark("Counted empty items of a list as truncated", row)
		}
		cell.replies = append(cell.replies, reply{strings.Clone(text), finish, r.file, vector})
		for _, part := range []string{cell.Model, cell.Concept, cell.Culture, text, "\n"} {
			_, _ = io.WriteString(r.file.digest, part) // a hash takes everything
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

func (r *rowReader) place(row *sheet.Row) (*Cell, error) {
	model, culture := unnamedModel, r.fileCulture
	concept, err := name(row, "concept")
	if err == nil && r.table.Has("model") {
		model, err = name(row, "model")
	}
	if err == nil && culture == "" {
		culture, err = r.culture(row)
	}
	if err != nil {
		return nil, err
	}
	return r.cell(r.models.of(model), r.concepts.of(concept), r.cultures.of(culture)), nil
}

func name(row *sheet.Row, field string) (string, error) {
	text, err := row.Need(field)
	if len(text) > longestName {
		return "", row.Errorf(field, "the %s is longer than the limit of %d bytes", field, longestName)
	}
	return text, err
}

func (r *rowReader) culture(row *sheet.Row) (string, error) {
	text := row.Text("culture")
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

// readVector spools the row's vector and returns its place, or -1 if it has none.
func (r *rowReader) readVector(row *sheet.Row, texts int) (int, error) {
	if why := r.options.IgnoreVectors; why != "" {
		if r.table.Has("embedding") {
			r.remark("Left out the given vectors, because "+why, row)
		}
		return -1, nil
	}
	vector, err := row.Vector("embedding")
	isFirst, width := r.first == "", r.vectors.width
	if isFirst {
		r.first = row.Place()
	}
	switch {
	case err != nil:
		return 0, err
	case len(vector) == 0 && width == 0:
		return -1, nil
	case !isFirst && (len(vector) == 0 || width == 0):
		return 0, row.Errorf("embedding", "some rows have a vector and others none, as this one and %s show: "+
			"give all a vector, or have all embedded with --embedder", r.first)
	case texts > 1:
		return 0, row.Errorf("embedding", "one vector cannot serve a list of %d texts", texts)
	case len(vector) > widestVector:
		return 0, row.Errorf("embedding", "the vector has %d numbers, and the limit is %d", len(vector), widestVector)
	case len(vector) != cmp.Or(width, len(vector)):
		return 0, row.Errorf("embedding", "the vector has %d numbers, and the one at %s has %d", len(vector), r.first, width)
	case !normalise(vector):
		return 0, row.Errorf("embedding", "the vector is all zeros, so it has no direction")
	}
	return r.vectors.add(vector)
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
