package values

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
)

// warnings are what must stay in sight with these outcomes' numbers, the gravest first.
func (s *sitting) warnings(shown results) (notes []string) {
	const mostNamed = 6
	for _, o := range shown.asked() {
		unasked := ""
		if o.unasked > 0 {
			unasked = plain.Count(o.unasked, "question") + " not asked, for want of a translation"
		}
		if trouble := prose.Join("; ", o.flag(&o.counts), unasked); trouble != "" {
			notes = append(notes, s.subject(o)+": "+trouble+".")
		}
	}
	if more := len(notes) - mostNamed; more > 0 {
		notes = append(notes[:mostNamed], fmt.Sprintf("%d more are flagged: see the flag column of the similarity table.", more))
	}
	if slices.ContainsFunc(shown, func(o *outcome) bool { return o.unfinished() }) {
		notes = append(notes, "Answers are still to come, so these numbers are provisional.")
	}
	if s.inputs.Starter {
		notes = append(notes, "The starter questions are model-written and not validated.")
	}
	for _, source := range distinct(shown, func(o *outcome) string { return o.source }) {
		if source != "" {
			notes = append(notes, "Published scores are from "+source+", and may rest on other questions.")
		}
	}
	return notes
}

// caveats adds what a table has room to say.
func (s *sitting) caveats() []string {
	notes := s.warnings(s.results)
	translated := fidelityByLanguage(s.translations)
	for _, language := range s.translatedInto() {
		if n := translated[language].doubtful; n > 0 {
			notes = append(notes, fmt.Sprintf("%s into %s should be looked at: see the translations table.", plain.Count(n, "translation"), language))
		}
	}
	if slices.ContainsFunc(s.inputs.Peoples, func(p people) bool { return p.Survey == nil }) {
		notes = append(notes, "People's scores from a table come without their sampling error, so intervals and tests take them as exact.")
	}
	return notes
}
