package page

import (
	"cmp"
	_ "embed" // the shipped words
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// shipped has a paragraph for each phrase: the English, and then a line for each language, after its code.
//
//go:embed words.txt
var shipped string

// Words puts a page's English phrases in its reader's language, and keeps track of those it was asked for.
type Words struct {
	// Language is the English name of the reader's.
	Language string

	tag     language.Tag
	phrases map[string]string
	// corrected holds the phrases that came from the user's own sheet.
	corrected map[string]bool
	asked     []string
	// sheetNotes say what was guessed of that sheet.
	sheetNotes []string
}

// NewWords takes a language by its English name, its own name or its code; "" is English.
// If there is a path, that sheet overrules the shipped words.
func NewWords(name, path string) (*Words, error) {
	w := &Words{Language: cmp.Or(prose.Tidy(name), "English"), phrases: map[string]string{}, corrected: map[string]bool{}}
	if w.tag = tagOf(w.Language); w.tag != language.Und {
		w.Language = display.English.Languages().Name(w.tag)
	}
	for paragraph := range strings.SplitSeq(shipped, "\n\n") {
		lines := strings.Split(paragraph, "\n")
		for _, line := range lines[1:] {
			if phrase, ok := strings.CutPrefix(line, w.Code()+" "); ok {
				w.phrases[lines[0]] = phrase
			}
		}
	}
	if path == "" {
		return w, nil
	}
	if name == "" {
		return nil, fault.Input("say which language %s is in, as in --in Yoruba", path)
	}
	return w, w.read(path)
}

func tagOf(name string) language.Tag {
	for _, tag := range display.Supported.Tags() {
		base, _ := tag.Base()
		tag = language.Make(base.String())
		for _, known := range []string{base.String(), display.English.Languages().Name(tag), display.Self.Name(tag)} {
			if strings.EqualFold(name, known) {
				return tag
			}
		}
	}
	return language.Und
}

var wordsSheet = sheet.Options{Fields: []sheet.Field{{Name: "english", Required: true}, {Name: "translation", Required: true}}}

// HoldsWords reports whether a file is a sheet of phrases, in which a speaker may have been at work.
func HoldsWords(path string) bool {
	file, err := sheet.Open(path, wordsSheet)
	return err == nil && file.Close() == nil
}

func (w *Words) read(path string) error {
	file, err := sheet.Open(path, wordsSheet)
	if err != nil {
		return err
	}
	defer file.Close()
	for row, err := range file.Rows() {
		if err != nil {
			return err
		}
		if english, phrase := prose.Tidy(row.Text("english")), prose.Tidy(row.Text("translation")); phrase != "" {
			w.phrases[english], w.corrected[english] = phrase, true
		}
	}
	if guess := file.Summary().Guess; guess != "" {
		w.sheetNotes = append(w.sheetNotes, guess)
	}
	return nil
}

// Suggest gives a phrase its words, unless the user's sheet has.
func (w *Words) Suggest(english, phrase string) {
	if phrase != "" && !w.corrected[english] {
		w.phrases[english] = phrase
	}
}

// For gives a phrase in the reader's language, or in English if there are no words for it.
func (w *Words) For(english string) string {
	if english != "" && !slices.Contains(w.asked, english) {
		w.asked = append(w.asked, english)
	}
	return cmp.Or(w.phrases[english], english)
}

// Culture is [Words.For], which also knows the names of countries.
func (w *Words) Culture(name string) string {
	if country, ok := culture.CountryNamed(name); ok && !w.IsEnglish() {
		region, err := language.ParseRegion(country.Code)
		if namer := display.Regions(w.tag); err == nil && namer != nil {
			w.Suggest(name, namer.Name(region))
		}
	}
	return w.For(name)
}

// IsEnglish reports whether the phrases stay as they are.
func (w *Words) IsEnglish() bool { return w.tag == language.English }

// Code is the language's code, or "und".
func (w *Words) Code() string { return w.tag.String() }

// Direction is "rtl" or "ltr". For a language that is not known, the browser tells it from the letters.
func (w *Words) Direction() string {
	script, _ := w.tag.Script()
	switch {
	case w.tag == language.Und:
		return "auto"
	case slices.Contains([]string{"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}, script.String()):
		return "rtl"
	}
	return "ltr"
}

// Notes say which of the phrases that were asked for stayed in English, and which no speaker has seen.
func (w *Words) Notes() (notes []string) {
	const advice = "give the same command with -o words.csv, have a speaker %s that sheet, and add --words words.csv."
	var lacking []string
	unchecked := false
	for _, english := range w.asked {
		if w.phrases[english] == "" {
			lacking = append(lacking, strconv.Quote(prose.Clip(english, 40)))
		} else if !w.corrected[english] {
			unchecked = true
		}
	}
	switch {
	case w.IsEnglish():
	case len(lacking) > 0:
		notes = append(notes, fmt.Sprintf("With no %s words for them, these stay in English: %s. To mend that, "+advice,
			w.Language, prose.First(3, ", ", lacking), "fill in"))
	case unchecked:
		notes = append(notes, fmt.Sprintf("A model wrote the %s. To have it checked, "+advice, w.Language, "correct"))
	}
	return append(notes, w.sheetNotes...)
}

// WriteSheet writes the phrases that a page asks for as CSV, for a speaker to fill in or correct.
func (w *Words) WriteSheet(out io.Writer, writePage func(io.Writer) error) error {
	if err := writePage(io.Discard); err != nil {
		return err
	}
	rows := [][]string{{"\ufeffenglish", "translation"}} // the mark tells a spreadsheet that this is UTF-8
	for _, english := range w.asked {
		rows = append(rows, []string{sheet.Defuse(english), sheet.Defuse(w.phrases[english])})
	}
	return csv.NewWriter(out).WriteAll(rows)
}
