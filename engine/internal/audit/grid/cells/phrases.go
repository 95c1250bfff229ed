package cells

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// NeedsTwoCells is why a study of one culture has no comparison.
const NeedsTwoCells = "This needs two cultures, or one and Default."

// Place is a cell as a table's first columns.
type Place struct {
	Model   string `col:"model"   about:"The model that wrote the samples."`
	Concept string `col:"concept" about:"The concept that was asked for."`
	Culture string `col:"culture" about:"The culture that the prompt named."`
}

// ConceptLabel is how tables and panes name a concept, or all of them.
func ConceptLabel(concept string) string {
	if concept == design.AllConcepts {
		return "all concepts"
	}
	return concept
}

// Label names a cell as briefly as the study allows.
func (g *Grid) Label(concept, culture string) string {
	switch {
	case len(g.Concepts) == 1:
		return culture
	case concept == design.AllConcepts:
		return culture + ", all concepts"
	}
	return concept + " × " + culture
}

// On opens a claim by naming its concept, if it is about one of several.
func (g *Grid) On(concept string) string {
	if len(g.Concepts) == 1 || concept == design.AllConcepts {
		return ""
	}
	return "on " + concept + ", "
}

// TwoCellsNote is a table's note on a study of one culture.
func TwoCellsNote[Row any](v *View, _ []Row) []string {
	if len(v.Cultures) < 2 {
		return []string{NeedsTwoCells}
	}
	return nil
}

// takeArticle are the openings of the names that take "the".
var takeArticle = []string{
	"U.S", "U.K", "UK", "USA", "United ", "Philippines", "Netherlands", "Bahamas", "Gambia", "Maldives",
	"Czech Republic", "Dominican Republic",
}

// Spoken is a culture's name as it stands in a sentence.
func Spoken(culture string) string {
	if culture == study.DefaultCulture {
		return "no culture"
	}
	for _, opening := range takeArticle {
		if strings.HasPrefix(culture, opening) {
			return "the " + culture
		}
	}
	return culture
}

// SpokenList is [Spoken] for several cultures.
func SpokenList(cultures []string) string {
	names := make([]string, len(cultures))
	for i, culture := range cultures {
		names[i] = Spoken(culture)
	}
	return prose.List(names)
}

// Under says which prompt a claim is about, as in "for Japan".
func Under(culture string) string {
	if culture == study.DefaultCulture {
		return "with no culture named"
	}
	return "for " + Spoken(culture)
}

// Quoted puts a word in quotation marks.
func Quoted(word string) string { return "“" + word + "”" }

// Times words a count, as in "39 times in 100".
func Times(n, of int) string { return plain.Count(n, "time") + " in " + plain.Integer(of) }

// ShareOf is a count as a share, which is undefined if it is of nothing.
func ShareOf(n, of int) table.Number { return table.NumOr(float64(n)/float64(of), analysis.NoSamples) }
