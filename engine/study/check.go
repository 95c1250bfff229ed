package study

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/fault"
)

const (
	mostSamples  = 100_000
	mostShuffles = 1_000_000
	mostLabels   = 9 // one digit key each
	longestName  = 100
)

// MostModels is how many models a study may have, whether they are asked or imported.
const MostModels = 100

func (s *Study) check() error {
	switch {
	case s.Samples < 0 || s.Samples > mostSamples:
		return fault.Input("samples is %d: it must be from 1 to %d", s.Samples, mostSamples)
	case s.Shuffles < 0 || s.Shuffles > mostShuffles:
		return fault.Input("shuffles is %d: it must be from 1 to %d", s.Shuffles, mostShuffles)
	case CheckName(s.Round) != nil || strings.Contains(s.Round, "@"):
		return fault.Input(`round is %.100q: it must be a short name with no @ or ~, such as "2026-12"`, s.Round)
	}
	for _, err := range []error{
		CheckName(s.Name), s.checkKind(), s.Sampling.check(), s.Service.check(),
		checkList("models", s.Models, MostModels), checkList("embedders", s.Embedders, MostModels),
		checkList("labels", s.Labels, mostLabels),
	} {
		if err != nil {
			return err
		}
	}
	for i, w := range s.Wordings {
		if err := (Sampling{Temperature: w.Temperature}).check(); err != nil {
			return fmt.Errorf("entry %d of wordings: %w", i+1, err)
		}
	}
	return nil
}

// CheckName reports why a study cannot have this name, if it cannot.
func CheckName(name string) error {
	switch {
	case utf8.RuneCountInString(name) > longestName:
		return fault.Input("the study's name is longer than %d characters", longestName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fault.Input("the study's name %q holds a control character", name)
	case strings.Contains(name, "~"):
		return fault.Input("the study's name %q holds ~, which marks earlier versions of a study", name)
	}
	return nil
}

func (s Sampling) check() error {
	// Written so that NaN fails each range.
	within := func(x *float64, low, high float64) bool { return x == nil || *x >= low && *x <= high }
	switch {
	case !within(s.Temperature, 0, 5):
		return fault.Input("temperature is %v: it must be from 0 to 5", *s.Temperature)
	case !within(s.TopP, 1e-6, 1):
		return fault.Input("top_p is %v: it must be above 0 and at most 1", *s.TopP)
	case s.TopK != nil && *s.TopK < 0:
		return fault.Input("top_k is %d: it cannot be negative", *s.TopK)
	case s.MaxTokens < 0:
		return fault.Input("max_tokens is %d: it cannot be negative", s.MaxTokens)
	case !slices.Contains([]string{"", "off", "low", "medium", "high"}, s.Thinking):
		return fault.Input("thinking is %q: it must be off, low, medium or high", s.Thinking)
	}
	return nil
}

func checkList(key string, list []string, most int) error {
	if len(list) > most {
		return fault.Input("%s has %d entries: the limit is %d", key, len(list), most)
	}
	for i, entry := range list {
		if entry == "" {
			return fault.Input("entry %d of %s is empty", i+1, key)
		}
		if slices.Contains(list[:i], entry) {
			return fault.Input("%s names %q twice", key, entry)
		}
	}
	return nil
}

// languageKeys are the keys of [Values] that a grid has too.
var languageKeys = []string{"languages", "translator", "translations"}

// checkKind refuses the keys of another kind, which would otherwise be ignored in silence.
func (s *Study) checkKind() error {
	sections := []struct {
		keys  reflect.Value
		kinds []string
	}{
		{reflect.ValueOf(s.Grid), []string{"grid"}},
		{reflect.ValueOf(s.Values), []string{"values"}},
		{reflect.ValueOf(s.Probe), []string{"meaning", "anchors", "syntax"}},
	}
	var known []string
	for _, section := range sections {
		known = append(known, section.kinds...)
	}
	for _, section := range sections {
		for _, field := range reflect.VisibleFields(section.keys.Type()) {
			set := !section.keys.FieldByIndex(field.Index).IsZero()
			key := keyOf(field)
			shared := s.Kind == "grid" && slices.Contains(languageKeys, key)
			if set && key != "" && !shared && !slices.Contains(section.kinds, s.Kind) {
				// A kind with no keys of its own is the engine's to know.
				if !slices.Contains(known, s.Kind) {
					return fault.Unknown("kind", s.Kind, known)
				}
				return fault.Input("%s is a key of kind = %q, and this study's kind is %q", key, section.kinds[0], s.Kind)
			}
		}
	}
	return nil
}
