package intake

import (
	"os"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
)

// SurveyCollection is the name of a survey's answers, unless the user gives another.
const SurveyCollection = "survey"

// IsSurvey reports whether a file holds answers that a survey's page saved, or messages with them.
func IsSurvey(path string) bool {
	const largest = 4 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	table, err := sheet.Open(path, sheet.Options{Fields: []sheet.Field{
		{Name: "people", Required: true}, {Name: "respondent", Required: true},
	}})
	if err != nil {
		return false
	}
	return table.Close() == nil
}
