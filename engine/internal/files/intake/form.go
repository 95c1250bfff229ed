package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// stem is how a metaphor on a concept begins, folded.
type stem struct{ concept, opening string }

// stemsOf lists the study's stems in all its wordings.
func stemsOf(s *study.Study) (stems []stem) {
	for _, concept := range s.ModelConcepts() {
		for _, wording := range append([]study.Wording{{Stem: s.Stem}}, s.Wordings...) {
			name := concept
			if own := wording.Names[concept]; own != "" {
				name = own
			}
			if strings.Contains(wording.Stem, "{concept}") {
				stems = append(stems, stem{concept, sheet.Fold(strings.ReplaceAll(wording.Stem, "{concept}", name))})
			}
		}
	}
	return stems
}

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
	longest := stem{}
	for _, s := range in.stems {
		if strings.Contains(folded, s.opening) && len(s.opening) > len(longest.opening) {
			longest = s
		}
	}
	if longest.concept != "" {
		return longest.concept
	}
	if match := englishStem.FindStringSubmatch(question); match != nil {
		return prose.Tidy(match[1])
	}
	if in.concepts.has(question) {
		return question
	}
	return ""
}
