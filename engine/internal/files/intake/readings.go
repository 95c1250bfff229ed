package intake

import (
	"encoding/hex"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// givenReading is a reading that was made elsewhere.
type givenReading struct{ name, value string }

// givenReadings lists what a row says of its replies besides their text.
func (r *fileReader) givenReadings(row *sheet.Row, place Place, texts int) (given []givenReading, _ error) {
	for _, field := range []string{"image", "lesson", "labeller", "language"} {
		value := row.Text(field)
		switch {
		case sheet.IsMissing(value) && (field == "language" || !strings.EqualFold(value, "none")):
			continue
		case len(value) > longestName:
			return nil, row.Errorf(field, "the %s is longer than the limit of %d bytes", field, longestName)
		case field == "language":
			value = languageName(value)
		case texts > 1:
			return nil, row.Errorf(field, "one %s cannot serve a list of %d texts", field, texts)
		}
		given = append(given, givenReading{field, strings.Clone(prose.Tidy(value))})
	}
	if respondent := r.respondent(row); place.People && respondent != (store.ID{}) {
		given = append(given, givenReading{sample.Respondent, hex.EncodeToString(respondent[:])})
	}
	return given, nil
}

// respondent tells one person's answers from another's. It is a hash, so no name or address is kept.
func (r *fileReader) respondent(row *sheet.Row) store.ID {
	if named := row.Text("respondent"); !sheet.IsMissing(named) {
		return store.IDOf([]byte(strings.ToLower(named)))
	}
	if r.wide != nil {
		return r.wide.rowName
	}
	return store.ID{}
}

// languageName gives the English name for a code such as pt-BR, and leaves any other name as it is.
func languageName(spelling string) string {
	code, _, _ := strings.Cut(strings.ReplaceAll(spelling, "_", "-"), "-")
	isCode := len(code) == 2 || code == strings.ToLower(code) // "Ewe" and "Lao" are names
	if base, err := language.ParseBase(code); err == nil && isCode {
		if name := display.English.Languages().Name(base); name != "" {
			return name
		}
	}
	return cases.Title(language.English, cases.NoLower).String(spelling)
}
