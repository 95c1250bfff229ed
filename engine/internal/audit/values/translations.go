package values

import (
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/translate"
)

func translationsResult(d *design.Design) analysis.Analysis[*view] {
	result := translate.Result(d.Book, func(v *view) ([]translate.Row, error) { return v.Translations, nil })
	result.Question = sourcesQuestion
	result.Findings = findMistranslations
	result.Summary = analysis.Describes
	return result.Analysis()
}

func findMistranslations(v *view, rows []translate.Row) (found []audit.Finding, _ error) {
	for _, language := range v.Book.Languages() {
		quality := translate.QualityOf(rows, language)
		var troubles []string
		if quality.MostlyDoubtful() {
			troubles = append(troubles, fmt.Sprintf("%d of %d translations are doubtful", quality.Doubtful, quality.All))
		}
		if unasked := v.Outcomes.In(language)[0].Unasked; quality.Unusable > 0 && unasked > 0 {
			const lack = "%d of %d questions could not be asked for want of a translation"
			troubles = append(troubles, fmt.Sprintf(lack, unasked, len(v.Questions[language])))
		}
		if len(troubles) == 0 {
			continue
		}
		f := translate.Finding(language, strings.Join(troubles, " and "))
		if len(v.Outcomes.Sound()) == 0 {
			f.Headline = audit.Blocker
		}
		found = append(found, f)
	}
	return found, nil
}
