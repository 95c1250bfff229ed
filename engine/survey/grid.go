package survey

import (
	"cmp"
	_ "embed" // the page
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages/prompts"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/page"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	//go:embed stems.html
	templates string
	//go:embed stems.js
	script string
)

const (
	usualPurpose = "Your answers will be compared with what AI models write, and may be published."
	usualStem    = "{concept} is like"
	// gap stands in a stem where the person's words go.
	gap = "…"
	// mostStems is more than anyone finishes with care.
	mostStems = 50
)

// PageOptions say whom a grid's survey is for.
type PageOptions struct {
	// Language is that of the page and its stems, and Words the path of a sheet with its phrases in that language.
	Language, Words string
	// Cultures are those that a person may say they grew up in, besides another of their own naming.
	// With one, nobody is asked. With none, they are the study's.
	Cultures []string
	// Concepts are some of the study's, or none for all.
	Concepts []string
	// Purpose tells people what their answers are for.
	Purpose string
	// WordsSheet writes the page's phrases for a speaker to translate, in place of the page.
	WordsSheet bool
	// Translations is the study's table of that name, if it has one. People then finish the stems that its models did.
	Translations *table.Table
}

// pageData holds nothing of a model: neither its name nor a reply.
type pageData struct {
	Collection, Language, Purpose string
	Cultures                      []shownCulture
	Stems                         []stem
}

type shownCulture struct{ Name, Shown string }

// stem is a sentence with a gap. After is "" in a language that puts the image last.
type stem struct{ Concept, Before, After string }

// WritePage writes one offline page that asks a person to finish a grid's stems. The study must have
// been prepared. The notes say how far the page is in the person's language.
func WritePage(w io.Writer, s *study.Study, options PageOptions) (notes []string, _ error) {
	if s.Read == "whole" {
		return nil, fault.Input("%s asks for whole texts, so it has no stem for people to finish: import their texts with --people", s.Name)
	}
	words, err := page.NewWords(options.Language, options.Words)
	if err != nil {
		return nil, err
	}
	data := pageData{Collection: intake.SurveyCollection, Language: words.Language}
	data.Purpose = cmp.Or(prose.Tidy(options.Purpose), usualPurpose)
	for _, name := range culturesOf(s, options.Cultures) {
		data.Cultures = append(data.Cultures, shownCulture{name, words.Culture(name)})
	}
	if data.Stems, err = stemsOf(s, words, options); err != nil {
		return nil, err
	}
	identity := fmt.Sprint(data.Language, data.Cultures, data.Stems)
	file := page.Page{Title: "Finish the sentences", Templates: templates, Script: script, Data: data, Identity: identity, Words: words}
	if options.WordsSheet {
		return nil, words.WriteSheet(w, file.Write)
	}
	err = file.Write(w)
	return words.Notes(), err
}

func culturesOf(s *study.Study, chosen []string) (names []string) {
	if len(chosen) == 0 {
		chosen = slices.Clone(s.Cultures)
		for _, cell := range s.Imported {
			chosen = append(chosen, cell.Culture)
		}
	}
	for _, spelling := range chosen {
		if name := culture.Name(spelling); name != study.DefaultCulture && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func conceptsOf(s *study.Study, chosen []string) ([]string, error) {
	all := s.ModelConcepts()
	concepts := all
	if len(chosen) > 0 {
		concepts = nil
	}
	for _, name := range chosen {
		i := slices.IndexFunc(all, func(concept string) bool { return strings.EqualFold(concept, prose.Tidy(name)) })
		if i < 0 {
			return nil, fault.Unknown("concept", name, all)
		}
		if !slices.Contains(concepts, all[i]) {
			concepts = append(concepts, all[i])
		}
	}
	if len(concepts) > mostStems {
		return nil, fault.Input("a survey has at most %d stems, and this would have %d: choose some with --concept",
			mostStems, len(concepts))
	}
	return concepts, nil
}

func stemsOf(s *study.Study, words *page.Words, options PageOptions) ([]stem, error) {
	concepts, err := conceptsOf(s, options.Concepts)
	if err != nil {
		return nil, err
	}
	var stems []stem
	for _, concept := range concepts {
		english := withGap(cmp.Or(s.Stem, usualStem), concept)
		words.Suggest(english, cmp.Or(ownStem(s, concept, words.Language), translatedStem(options.Translations, english, words.Language)))
		shown := words.For(english)
		if shown == english && !words.IsEnglish() && !options.WordsSheet {
			return nil, fault.Input("there are no %s words for the stem %s: give the same command with -o words.csv, "+
				"have a speaker fill in that sheet, and add --words words.csv", words.Language, strconv.Quote(english))
		}
		before, after, _ := strings.Cut(strings.ReplaceAll(shown, "...", gap), gap)
		stems = append(stems, stem{concept, strings.TrimSpace(before), strings.Trim(after, " "+gap)})
	}
	return stems, nil
}

func withGap(pattern, concept string) string {
	filled := strings.ReplaceAll(pattern, "{concept}", concept)
	if strings.Contains(filled, gap) {
		return filled
	}
	return filled + " " + gap
}

// ownStem is the study's own stem for a concept in a language, or "".
func ownStem(s *study.Study, concept, language string) string {
	for _, w := range s.Wordings {
		if strings.EqualFold(w.Language, language) && w.Stem != "" && w.Names[concept] != "" {
			return withGap(w.Stem, w.Names[concept])
		}
	}
	return ""
}

// translatedStem is the one that the study was asked in a language, or else the one that Troposcope ships, or "".
func translatedStem(translations *table.Table, english, language string) string {
	original := prompts.Stem(strings.TrimSuffix(english, " "+gap))
	translated := prompts.Shipped(language, original)
	for i := 0; translations != nil && i < len(translations.Rows); i++ {
		text := func(column string) string { return translations.Get(i, column).Text }
		row := translate.Row{Origin: text("origin"), Doubt: text("doubt")}
		if text("language") == language && text("original") == original && !row.Unvouched() {
			translated = cmp.Or(text("translation"), translated)
		}
	}
	if translated == "" {
		return ""
	}
	before, after := prompts.SplitStem(translated)
	return before + gap + after
}

// HoldsAnswers reports whether a file has people's answers to a survey, or a speaker's words for a page.
func HoldsAnswers(path string) bool { return intake.IsSurvey(path) || page.HoldsWords(path) }
