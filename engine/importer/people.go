package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages/prompts"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
)

// withPeople knows a survey's answers for people's, and finds the study that people's texts are to stand beside.
func withPeople(catalog *studies.Catalog, paths []string, options Options) (Options, error) {
	if options.People == "" {
		others := slices.DeleteFunc(slices.Clone(paths), intake.IsSurvey)
		switch {
		case len(others) == len(paths):
			return options, nil
		case len(others) > 0:
			return options, fault.Input("%s is no survey's answers, and the other files are: import it apart, "+
				"or give --people NAME if all are people's", others[0])
		}
		options.People = intake.SurveyCollection
	}
	listings, err := catalog.Studies()
	if err != nil {
		return options, err
	}
	for _, listing := range listings {
		if listing.Kind == gridKind {
			options.Study = cmp.Or(options.Study, listing.Name)
			return options, nil
		}
	}
	return options, fault.Input("people's texts are set beside a model's, and %s holds no grid yet: "+
		"run one, or import a model's replies, first", catalog.Path())
}

// stemsOf lists the study's stems in all its wordings, and in every language that has built-in ones.
func stemsOf(s *study.Study) (stems []intake.Stem) {
	for _, concept := range s.ModelConcepts() {
		for _, wording := range append([]study.Wording{{Stem: s.Stem}}, s.Wordings...) {
			if strings.Contains(wording.Stem, "{concept}") {
				words := strings.ReplaceAll(wording.Stem, "{concept}", cmp.Or(wording.Names[concept], concept))
				stems = append(stems, intake.Stem{Concept: concept, Words: words})
			}
		}
		for _, language := range prompts.Languages() {
			before, after := prompts.SplitStem(prompts.Shipped(language, prompts.Stem(concept+" is like")))
			stems = append(stems, intake.Stem{Concept: concept, Words: before + after})
		}
	}
	return stems
}
