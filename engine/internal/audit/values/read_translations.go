package values

import (
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// eachTranslation reads a file laid out as the `translations` table is, and visits each text once.
func (l *loader) eachTranslation(name string, visit func(row *sheet.Row, language, original, translation string) error) error {
	options := sheet.Options{Fields: []sheet.Field{
		{Name: "language", Required: true}, {Name: "original", Fallbacks: []string{"source", english}, Required: true}, {Name: "translation", Required: true},
	}}
	seen := map[[2]string]string{}
	return l.read(name, options, nil, func(row *sheet.Row) (err error) {
		if text := row.Text("translation"); text == "" || text == table.Dash {
			return nil
		}
		var texts [3]string
		for i, field := range options.Fields {
			if texts[i], err = needLine(row, field.Name); err != nil {
				return err
			}
		}
		language, original, translation := languageName(texts[0]), texts[1], texts[2]
		switch earlier := seen[[2]string{language, original}]; earlier {
		case "":
			seen[[2]string{language, original}] = translation
			return visit(row, language, original, translation)
		case translation:
			return nil
		}
		return row.Errorf("translation", "%q already has another translation into %s: keep one", original, language)
	})
}

func (l *loader) translations(name string) (map[string]map[string]string, error) {
	all := map[string]map[string]string{}
	return all, l.eachTranslation(name, func(_ *sheet.Row, language, original, translation string) error {
		if all[language] == nil {
			all[language] = map[string]string{}
		}
		all[language][original] = translation
		return nil
	})
}

// noteUnused tells of corrections that match no text, as when an original was edited by mistake.
func (l *loader) noteUnused(s *study.Study, in *inputs) {
	places := newDesign(s, in).book.places
	unused, example := 0, ""
	for _, language := range s.Languages {
		for original := range in.Translations[language] {
			if _, used := places[[2]string{language, original}]; !used {
				unused, example = unused+1, max(example, original)
			}
		}
	}
	if unused > 0 {
		l.notef("%s: left out %s whose original is not asked, such as %q", s.Translations, plain.Count(unused, "translation"), example)
	}
}
