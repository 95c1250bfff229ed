package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var tableInfo = table.Info{
	Name: "translations", Title: "Translations", About: "Every translated text, with its back-translation.", Long: true,
}

// PaneName is that of the pane of translations.
const PaneName = "translations"

// Result shows a book's translations, which rows takes from [Book.Check]. The audit adds its own findings.
func Result[S analysis.Study](b *Book, rows func(S) ([]Row, error)) analysis.Result[S, Row] {
	return analysis.Result[S, Row]{
		Rows:    func(s S, _ figure.Request) ([]Row, error) { return rows(s) },
		Once:    true,
		Tables:  []analysis.TableOf[S, Row]{analysis.Tagged[S, Row](tableInfo)},
		Panes:   []analysis.PaneOf[S, Row]{{Pane: b.pane(), Draw: draw[S]}},
		Methods: b.methods(),
	}
}

// Finding warns of a language's translations, and says how to mend them.
func Finding(language, trouble string) audit.Finding {
	into := sample.Where(IntoFacet, language)
	return audit.Finding{Role: audit.Caveat, Headline: audit.Warning, Finding: figure.Finding{
		Text:  "In " + language + ", " + trouble + ": correct them with the translations command, or name a better translator.",
		Where: into,
		Show:  figure.Request{Pane: PaneName, Choices: into},
	}}
}

func (b *Book) pane() figure.Pane {
	return figure.Pane{
		Name:    PaneName,
		Title:   "Did the translations hold?",
		Screens: figure.Tests,
		Choices: []figure.Choice{{Name: IntoFacet, Options: b.Languages()}},
		About: "Each translation is translated back and compared with its original by spelling, from 0 to 1. " +
			"A low value is a reason to look, not a verdict. " +
			"Enter opens a translation to correct it, and the next run asks the changed prompts.",
	}
}

// draw lists one language's translations, the doubtful first.
func draw[S any](_ S, rows []Row, request figure.Request) (*figure.Figure, error) {
	into := request.Choices.Get(IntoFacet)
	var doubtful, sound []figure.Entry
	for i := range rows {
		switch row := &rows[i]; {
		case row.Language != into:
		case row.Doubt != "":
			doubtful = append(doubtful, row.entry())
		default:
			sound = append(sound, row.entry())
		}
	}
	byAgreement := func(a, b figure.Entry) int { return cmp.Compare(a.Value.Or(1), b.Value.Or(1)) }
	slices.SortStableFunc(doubtful, byAgreement)
	slices.SortStableFunc(sound, byAgreement)
	all := slices.Concat(doubtful, sound)
	const caption = "How much of each text's spelling came back from translation, the doubtful first: %d of %d."
	return &figure.Figure{
		Title:   "Did the translations into " + into + " hold?",
		Caption: fmt.Sprintf(caption, len(doubtful), len(all)),
		List:    &figure.List{Scale: figure.Scale{Label: "agreement", Max: 1}, Entries: all},
	}, nil
}

func (row *Row) entry() figure.Entry {
	return figure.Entry{
		Title: row.Original,
		Datum: figure.Datum{Value: row.Agreement, Warning: row.Doubt, Detail: "translation: " + row.Origin, Where: row.Where},
		Lines: []figure.Line{
			{Label: row.Item + " " + row.Part, Text: row.Original},
			{Label: row.Language, Text: cmp.Or(row.Translation, table.Dash)},
			{Label: "back", Text: cmp.Or(row.Back, table.Dash)},
		},
	}
}

// methods says where the translations came from.
func (b *Book) methods() string {
	var origins []string
	for i := range b.entries {
		var origin string
		switch b.entries[i].origin {
		case FromFile:
			origin = "given in a file"
		case BuiltIn:
			origin = "built into Troposcope (model-written, and not checked by a speaker)"
		default:
			origin = "made by " + b.entries[i].origin + " and checked by back-translation"
		}
		if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return "Translations were " + strings.Join(origins, ", or ") + "."
}
