package translate

import (
	"context"
	"fmt"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// fileRow is one translation in a file that is laid out as the `translations` table is.
type fileRow struct {
	*sheet.Row
	key
	translation string
}

var fileFields = []sheet.Field{
	{Name: "language", Required: true},
	{Name: "original", Fallbacks: []string{"source", English}, Required: true},
	{Name: "translation", Required: true},
}

// readFile returns each translated text once, and what there is to say about the file.
func readFile(path string) (rows []fileRow, notes []string, _ error) {
	reader, err := sheet.Open(path, sheet.Options{Fields: fileFields})
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	seen := map[key]string{}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, nil, err
		}
		if text := row.Text("translation"); text == "" || text == table.Dash {
			continue
		}
		read, err := readRow(row)
		if err != nil {
			return nil, nil, err
		}
		switch seen[read.key] {
		case "":
			seen[read.key] = read.translation
			rows = append(rows, read)
		case read.translation:
		default:
			return nil, nil, row.Errorf("translation", "%q already has another translation into %s: keep one", read.text, read.language)
		}
	}
	return rows, reader.Summary().Notes(), nil
}

func readRow(row *sheet.Row) (fileRow, error) {
	language, err := row.NeedLine("language")
	if err != nil {
		return fileRow{}, err
	}
	original, err := row.NeedLine("original")
	if err != nil {
		return fileRow{}, err
	}
	translation, err := row.NeedLine("translation")
	return fileRow{row, key{LanguageName(language), original}, translation}, err
}

// ReadGiven reads the file that a study names in its `translations` key.
func ReadGiven(path string) (_ Given, notes []string, _ error) {
	rows, notes, err := readFile(path)
	if err != nil {
		return nil, nil, err
	}
	given := Given{}
	for _, row := range rows {
		if given[row.language] == nil {
			given[row.language] = map[string]string{}
		}
		given[row.language][row.text] = row.translation
	}
	return given, notes, nil
}

// UnusedNotes tells of given translations into these languages that match no text, as when an
// original was edited by mistake.
func (b *Book) UnusedNotes(languages []string) []string {
	unused, example := 0, ""
	for _, language := range languages {
		for original := range b.given[language] {
			if !b.Has(language, original) {
				unused++
				example = max(example, original)
			}
		}
	}
	if unused == 0 {
		return nil
	}
	const note = "%s: left out %s whose original is not asked, such as %q"
	return []string{fmt.Sprintf(note, b.study.Translations, plain.Count(unused, "translation"), example)}
}

// Correction is a better translation than the one that a sample holds.
type Correction struct {
	Sample sample.ID
	Text   string
}

// Corrections reads an edited `translations` table, and returns the rows that differ from the study's.
func Corrections(ctx context.Context, data audit.Data, path string) (changed []Correction, _ error) {
	book := BookOf(data)
	if book == nil {
		return nil, fault.Input("no translator has translated anything for this study, so there is no reply to correct: " +
			"to replace a built-in prompt, name the file in the study's `translations` key")
	}
	texts, err := book.Texts(ctx, data)
	if err != nil {
		return nil, err
	}
	rows, _, err := readFile(path)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		place, asked := book.places[row.key]
		if !asked {
			return nil, row.Errorf("original", "the study translates no such text into %s: leave this column as it was written", row.language)
		}
		forward, known := book.entries[place].forward, texts.translations[place]
		if row.translation == known.text {
			continue
		}
		if forward == nil || known.pending {
			return nil, row.Errorf("translation", "the translator has not translated this text, so there is no reply to correct: "+
				"put the row in a file, and name that in the study's `translations` key")
		}
		samples, err := data.Samples(ctx, forward)
		if err != nil {
			return nil, err
		}
		changed = append(changed, Correction{samples[0].ID, row.translation})
	}
	return changed, nil
}
