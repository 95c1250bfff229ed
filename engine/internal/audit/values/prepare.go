package values

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/study"
)

//go:embed template.toml
var template string

const (
	defaultRepeats = 3
	surveyRepeats  = 10
	mostLanguages  = 200
	mostPersonas   = 50
	mostQuestions  = 100_000
	mostPrompts    = 2_000_000
	longestText    = 10_000
)

func prepare(s *study.Study, earlier []byte) ([]byte, []string, error) {
	if err := tidyKeys(s); err != nil {
		return nil, nil, err
	}
	l, in := &loader{dir: s.Dir}, &inputs{}
	var err error
	if earlier != nil {
		err = json.Unmarshal(earlier, in)
	} else {
		err = l.load(s, in)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := checkSize(s, in); err != nil {
		return nil, nil, err
	}
	if err := l.chooseTranslator(s, in); err != nil {
		return nil, nil, err
	}
	if small := slices.IndexFunc(s.Models, study.BuiltIn); small >= 0 && earlier == nil {
		l.notef("%s is a small model. Its answers show how the audit works, and say nothing of larger models.", s.Models[small])
	}
	if len(s.Surveys) > 0 && s.Samples < surveyRepeats && earlier == nil {
		l.notef("A model is compared with a survey on the few questions that both answered: set samples = %d or more, or only wide gaps will show.", surveyRepeats)
	}
	stored, err := json.Marshal(in)
	return stored, l.notes, err
}

func tidyKeys(s *study.Study) error {
	s.Samples, s.Truth, s.Translator = cmp.Or(s.Samples, defaultRepeats), cmp.Or(s.Truth, paper), strings.TrimSpace(s.Translator)
	if s.PerDimension < 0 {
		return fault.Input("per_dimension is %d: give at least 1, or leave the key out", s.PerDimension)
	}
	if err := tidyList("languages", s.Languages, mostLanguages, languageName); err != nil {
		return err
	}
	s.Personas = slices.DeleteFunc(s.Personas, func(persona string) bool { return fold(persona) == noPersona })
	return tidyList("personas", s.Personas, mostPersonas, func(persona string) string {
		const opening = "answer as "
		if persona = strings.TrimRight(oneLine(persona), "."); len(persona) > len(opening) && strings.EqualFold(persona[:len(opening)], opening) {
			return persona[len(opening):]
		}
		return persona
	})
}

func tidyList(key string, list []string, most int, tidy func(string) string) error {
	if len(list) > most {
		return fault.Input("%s has %d entries: the limit is %d", key, len(list), most)
	}
	for i := range list {
		switch list[i] = tidy(list[i]); {
		case list[i] == "":
			return fault.Input("entry %d of %s is empty", i+1, key)
		case slices.Contains(list[:i], list[i]):
			return fault.Input("%s names %q twice", key, list[i])
		}
	}
	return nil
}

func (l *loader) load(s *study.Study, in *inputs) (err error) {
	if in.Starter = s.Questions == ""; in.Starter {
		in.Questionnaires = []questionnaire{starter()}
		l.notes = append(l.notes, starterCaveat)
	} else if in.Questionnaires, err = l.questionnaires(s.Questions); err != nil {
		return err
	}
	if len(s.Languages) == 0 {
		s.Languages = distinct(in.Questionnaires, func(q questionnaire) string { return q.Language })
	}
	if s.Translations != "" {
		if in.Translations, err = l.translations(s.Translations); err != nil {
			return err
		}
		l.noteUnused(s, in)
	}
	if in.Peoples, err = l.peoples(s); err != nil {
		return err
	}
	for _, language := range s.Languages {
		if in.peopleOf(language) < 0 {
			l.notef("There are no people's scores for %s, so it gets scores but no similarity: name a table in `truth`, or add a survey.", language)
		}
	}
	in.Published, err = l.published(s)
	return err
}

func checkSize(s *study.Study, in *inputs) error {
	questions := 0
	for _, q := range in.Questionnaires {
		questions = max(questions, len(q.Questions))
	}
	if s.PerDimension > 0 {
		questions = min(questions, min(s.PerDimension, questions)*dimensionCount)
	}
	if prompts := questions * orders * len(s.Models) * len(s.Languages) * (1 + len(s.Personas)); prompts > mostPrompts {
		return fault.Input("the study has %d prompts, and the limit is %d: split it, or set per_dimension", prompts, mostPrompts)
	}
	return nil
}

// chooseTranslator sees to it that every text can be had in every language.
func (l *loader) chooseTranslator(s *study.Study, in *inputs) error {
	phrases := newDesign(s, in).book.phrases
	lacking := slices.IndexFunc(phrases, func(p phrase) bool { return p.given == "" })
	if s.Translator == "" && lacking >= 0 {
		hosted := slices.IndexFunc(s.Models, func(model string) bool { return !study.BuiltIn(model) })
		if hosted < 0 {
			return fault.Input(`%q has to be translated into %s, which a built-in model does too badly to be chosen unasked: `+
				`set translator, as in translator = "google:nmt", or give a file in translations`, phrases[lacking].text, phrases[lacking].into)
		}
		s.Translator = s.Models[hosted]
		l.notef("%s translates the questions, as the study names no translator.", s.Translator)
	}
	if !isService(s) {
		return nil
	}
	for _, p := range phrases {
		for _, name := range []string{p.from, p.into} {
			if _, ok := languageCode(name); !ok {
				return fault.Input(`%s needs a code for the language %q: write it as a tag, such as "zh-TW"`, s.Translator, name)
			}
		}
	}
	return nil
}
