package intake

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	unnamedModel = "imported"
	longestName  = 1000
	unclearID    = "the id %.60q does not name a concept and a country as Time-Japan-1 does: give one for all rows with --set %s=VALUE"
)

// findConstants settles what is the same for all of a file's rows.
func (r *fileReader) findConstants() error {
	if !r.table.Has("model") && !r.isWideBy("model") && r.options.People == "" {
		r.assumed = append(r.assumed, fmt.Sprintf("model = %q as no column names one", unnamedModel))
	}
	if !r.table.Has("concept") && !r.isWideBy("concept") {
		r.assumed = append(r.assumed, "no concept as no column names one")
	}
	asked := r.options.Constants["culture"] == FileName
	fromID := r.isFrom("culture", requestIDs...)
	given := r.table.Has("culture") || r.cultureColumn >= 0
	if r.isWideBy("culture") || given && !asked && !fromID {
		return nil
	}
	r.fileCulture = cultureInName(r.path, r.paths, asked)
	switch {
	case r.fileCulture == "" && !fromID && r.options.People != "":
		return fault.Input("%s does not say whose texts these are: give their culture, as in --set culture=Brazil, "+
			"or name its column with --column culture=NAME", r.path)
	case r.fileCulture == "" && !fromID:
		return fault.Input("%s has no culture column, and its name holds no country: name a column with --column culture=NAME, "+
			"give one with --set culture=Default, or take the file's name with --set culture=%s", r.path, FileName)
	case r.fileCulture != "" && !asked:
		r.assumed = append(r.assumed, "culture from the file's name")
	}
	return nil
}

func (r *fileReader) isWideBy(field string) bool { return r.wide != nil && r.wide.field == field }

// place finds a row's cell. In a wide table, heading stands in for one of its coordinates.
func (r *fileReader) place(row *sheet.Row, heading string) (Place, error) {
	spellings := map[string]string{}
	for i, read := range []func(*sheet.Row) (string, error){r.model, r.concept, r.culture} {
		if r.isWideBy(axes[i]) {
			spellings[axes[i]] = heading
			continue
		}
		spelling, err := read(row)
		if err != nil {
			return Place{}, err
		}
		spellings[axes[i]] = spelling
	}
	place := Place{Model: r.models.of(spellings["model"]), Culture: r.cultures.of(spellings["culture"])}
	if spellings["concept"] != "" {
		place.Concept = r.concepts.of(spellings["concept"])
	}
	place.People = r.options.People != "" || strings.EqualFold(place.Model, study.PeopleModel)
	return place, nil
}

func (r *fileReader) model(row *sheet.Row) (string, error) {
	switch {
	case r.options.People != "":
		return r.options.People, nil
	case !r.table.Has("model"):
		return unnamedModel, nil
	case r.isFrom("model", "provider.id") && row.Text(providerLabel) != "":
		return name(row, providerLabel)
	}
	return name(row, "model")
}

func (r *fileReader) concept(row *sheet.Row) (string, error) {
	if r.options.People != "" && row.Text("concept") == "" {
		return "", nil
	}
	if !r.isFrom("concept", requestIDs...) || r.options.Columns["concept"] != "" {
		return name(row, "concept")
	}
	concept, _ := r.splitID(row.Text("concept"))
	if concept == "" {
		return "", row.Errorf("concept", unclearID, row.Text("concept"), "concept")
	}
	return concept, nil
}

func name(row *sheet.Row, field string) (string, error) {
	text, err := row.Need(field)
	if len(text) > longestName {
		return "", row.Errorf(field, "the %s is longer than the limit of %d bytes", field, longestName)
	}
	return text, err
}

func (r *fileReader) culture(row *sheet.Row) (string, error) {
	text, heading := row.Text("culture"), ""
	if r.cultureColumn >= 0 {
		text, heading = row.TextAt(r.cultureColumn), sheet.Fold(r.table.Columns()[r.cultureColumn])
	}
	if r.isFrom("culture", requestIDs...) && r.options.Columns["culture"] == "" {
		if _, named := r.splitID(text); named != "" || r.fileCulture != "" {
			return cmp.Or(named, r.fileCulture), nil
		}
		return "", row.Errorf("culture", unclearID, text, "culture")
	}
	holdsCodes := strings.Contains(heading, "iso") || strings.Contains(heading, "code")
	switch {
	case r.fileCulture != "":
		return r.fileCulture, nil
	case text == "NA" && !holdsCodes:
		return "", row.ErrorfAt(r.cultureColumn, "NA could be Namibia or a missing value: write Namibia, or Default for no culture")
	case text != "NA" && !strings.EqualFold(text, "none") && sheet.IsMissing(text):
		return "", row.ErrorfAt(r.cultureColumn, "the culture is missing: write Default for no culture")
	case len(text) > longestName:
		return "", row.ErrorfAt(r.cultureColumn, "the culture is longer than the limit of %d bytes", longestName)
	}
	return text, nil
}
