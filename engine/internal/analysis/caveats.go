package analysis

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
)

// StillToCome is the caveat of a study that is not finished.
const StillToCome = "Replies are still to come, so all this is provisional."

// Caveat is a sentence that qualifies the whole study.
func Caveat(text string) audit.Finding {
	return audit.Finding{Finding: figure.Finding{Text: text}, Role: audit.Detail, Headline: audit.Warning}
}

// Caveats is the result whose rows are sentences that qualify the whole study. They close its summary.
func Caveats[S Study](texts func(S) []string) Analysis[S] {
	return Result[S, string]{
		Rows:    func(s S, _ figure.Request) ([]string, error) { return texts(s), nil },
		Once:    true,
		Summary: Describes,
		Findings: func(_ S, rows []string) (found []audit.Finding, _ error) {
			for _, text := range rows {
				found = append(found, Caveat(text))
			}
			return found, nil
		},
	}.Analysis()
}
