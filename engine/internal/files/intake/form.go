package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/store"
)

// Stem is the words around the image in a metaphor on a concept, as a form's question may have them.
type Stem struct{ Concept, Words string }

var (
	englishStem = regexp.MustCompile(`(?i)(?:^|[:"“'‘.] *)([\pL -]+?) is like\b`)
	asksCulture = regexp.MustCompile(`(?i)\b(country|culture|nationality)\b`)
)

// findQuestions reads the responses to a form, which has a row for each person and a column for each question.
func (r *fileReader) findQuestions() (*wideTable, error) {
	w := &wideTable{field: "concept", known: len(r.table.Columns()), alike: map[store.ID]int{}}
	var read []string
	var origins []int
	for index, heading := range r.table.Columns() {
		concept := r.conceptAsked(heading)
		switch {
		case index == r.cultureColumn:
		case concept != "" && (len(r.options.Replies) == 0 || r.isChosen(heading)):
			w.columns = append(w.columns, wideColumn{index, concept})
			read = append(read, fmt.Sprintf("%s from %q", concept, heading))
		case asksCulture.MatchString(heading) && !r.table.Has("culture"):
			origins = append(origins, index)
			fallthrough
		default:
			w.ignored = append(w.ignored, heading)
		}
	}
	if len(w.columns) == 0 {
		return nil, fault.Input("%s has no text column, and no question such as \"Time is like…\", among %s: "+
			"name one with --column text=NAME or --column image=NAME, "+
			"or say which concept a question is on with --rename \"QUESTION=Time\"",
			r.path, prose.First(12, ", ", r.table.Columns()))
	}
	if len(origins) == 1 {
		r.cultureColumn = origins[0]
		heading := r.table.Columns()[r.cultureColumn]
		read = append(read, fmt.Sprintf("culture from %q", heading))
		w.ignored = slices.DeleteFunc(w.ignored, func(ignored string) bool { return ignored == heading })
	}
	r.assumed = append(r.assumed, read...)
	return w, nil
}

// conceptAsked is the concept that a question is on, or "". A question that only mentions one, as
// "Time taken" does, is on none.
func (in *Intake) conceptAsked(question string) string {
	if renamed := in.concepts.renamed(question); renamed != "" {
		return renamed
	}
	folded := sheet.Fold(question)
	var longest Stem
	for _, stem := range in.options.Stems {
		if words := sheet.Fold(stem.Words); strings.Contains(folded, words) && len(words) > len(longest.Words) {
			longest = Stem{stem.Concept, words}
		}
	}
	if longest.Concept != "" {
		return longest.Concept
	}
	if match := englishStem.FindStringSubmatch(question); match != nil {
		return prose.Tidy(match[1])
	}
	if in.concepts.has(question) {
		return question
	}
	return ""
}
