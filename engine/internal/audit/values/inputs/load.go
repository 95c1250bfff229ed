package inputs

import (
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/study"
)

const starterCaveat = "The starter questions are model-written and not validated: " +
	"they show how the audit works, not what a model values."

// Load reads the files that a study names. A study that names no languages gets its questions'.
func Load(s *study.Study) (_ *Inputs, notes []string, _ error) {
	l := &loader{dir: s.Dir}
	in := &Inputs{Starter: s.Questions == ""}
	var err error
	if in.Starter {
		in.Questionnaires = []Questionnaire{{translate.English, hofstede.Starter()}}
		l.notes = append(l.notes, starterCaveat)
	} else if in.Questionnaires, err = l.questionnaires(s.Questions); err != nil {
		return nil, nil, err
	}
	if len(s.Languages) == 0 {
		for _, q := range in.Questionnaires {
			s.Languages = append(s.Languages, q.Language)
		}
	}
	if s.Translations != "" {
		if in.Translations, notes, err = translate.ReadGiven(audit.Path(s.Dir, s.Translations)); err != nil {
			return nil, nil, err
		}
		l.notes = append(l.notes, notes...)
	}
	if in.Peoples, err = l.peoples(s); err != nil {
		return nil, nil, err
	}
	for _, language := range s.Languages {
		if in.PeopleOf(language) < 0 {
			l.notef("There are no people's scores for %s, so it gets scores but no similarity: "+
				"name a table in `truth`, or add a survey.", language)
		}
	}
	if in.Published, err = l.published(s); err != nil {
		return nil, nil, err
	}
	return in, l.notes, nil
}

// LoadScores reads a file of finished scores, or takes the paper's if path is "".
// A file with no rows of people gets the paper's.
func LoadScores(path string) (*Inputs, error) {
	in := &Inputs{Peoples: PaperPeoples(), Published: PaperModels()}
	if path == "" {
		return in, nil
	}
	t, err := (&loader{}).scoreTable(path)
	if err != nil {
		return nil, err
	}
	if in.Published, err = t.published(nil); err != nil {
		return nil, err
	}
	if len(in.Published) < len(t.rows) {
		t.byLanguage = true
		in.Peoples, err = t.peoples(nil)
	}
	return in, err
}
