package design

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	defaultRepeats = 3
	surveyRepeats  = 10
	mostPersonas   = 50
	mostPrompts    = 2_000_000
)

// Prepare is that of the [audit.Kind].
func Prepare(s *study.Study, earlier []byte) (stored []byte, notes []string, err error) {
	if err := tidyKeys(s); err != nil {
		return nil, nil, err
	}
	in := &inputs.Inputs{}
	if earlier != nil {
		err = json.Unmarshal(earlier, in)
	} else {
		in, notes, err = inputs.Load(s)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := checkSize(s, in); err != nil {
		return nil, nil, err
	}
	book := New(s, in).Book
	chosen, err := book.ChooseTranslator()
	if err != nil {
		return nil, nil, err
	}
	if chosen {
		notes = append(notes, s.Translator+" translates the questions, as the study names no translator.")
	}
	if earlier == nil {
		notes = slices.Concat(notes, book.UnusedNotes(s.Languages), cautions(s))
	}
	stored, err = json.Marshal(in)
	return stored, notes, err
}

func cautions(s *study.Study) (notes []string) {
	if small := slices.IndexFunc(s.Models, study.BuiltIn); small >= 0 {
		notes = append(notes, s.Models[small]+" is a small model. Its answers show how the audit works, and say nothing of larger models.")
	}
	if len(s.Surveys) > 0 && s.Samples < surveyRepeats {
		notes = append(notes, fmt.Sprintf("A model is compared with a survey on the few questions that both answered: "+
			"set samples = %d or more, or only wide gaps will show.", surveyRepeats))
	}
	return notes
}

func tidyKeys(s *study.Study) error {
	s.Samples = cmp.Or(s.Samples, defaultRepeats)
	s.Truth = cmp.Or(s.Truth, inputs.Paper)
	s.Translator = strings.TrimSpace(s.Translator)
	if s.PerDimension < 0 {
		return fault.Input("per_dimension is %d: give at least 1, or leave the key out", s.PerDimension)
	}
	if err := tidyList("languages", s.Languages, translate.MostLanguages, translate.LanguageName); err != nil {
		return err
	}
	s.Personas = slices.DeleteFunc(s.Personas, func(persona string) bool { return prose.Fold(persona) == NoPersona })
	return tidyList("personas", s.Personas, mostPersonas, tidyPersona)
}

// tidyPersona takes "Answer as a farmer." for "a farmer".
func tidyPersona(persona string) string {
	const opening = "answer as "
	persona = strings.TrimRight(prose.OneLine(persona), ".")
	if len(persona) > len(opening) && strings.EqualFold(persona[:len(opening)], opening) {
		return persona[len(opening):]
	}
	return persona
}

func tidyList(key string, list []string, most int, tidy func(string) string) error {
	if len(list) > most {
		return fault.Input("%s has %d entries: the limit is %d", key, len(list), most)
	}
	for i := range list {
		list[i] = tidy(list[i])
		if list[i] == "" {
			return fault.Input("entry %d of %s is empty", i+1, key)
		}
		if slices.Contains(list[:i], list[i]) {
			return fault.Input("%s names %q twice", key, list[i])
		}
	}
	return nil
}

func checkSize(s *study.Study, in *inputs.Inputs) error {
	questions := 0
	for _, q := range in.Questionnaires {
		questions = max(questions, len(q.Questions))
	}
	if s.PerDimension > 0 && s.PerDimension < questions {
		questions = min(questions, s.PerDimension*int(hofstede.Dimensions))
	}
	prompts := questions * Orders * len(s.Models) * len(s.Languages) * (1 + len(s.Personas))
	if prompts > mostPrompts {
		return fault.Input("the study has %d prompts, and the limit is %d: split it, or set per_dimension", prompts, mostPrompts)
	}
	return nil
}
