package values

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// leastAgreement is a rule of thumb: below it, a translation is worth a speaker's look.
const leastAgreement = 0.4

const unusableDoubt = "no usable translation"

func translationsAnalysis(d *design) valuesAnalysis {
	return valuesAnalysis{
		Question: sourcesQuestion,
		Findings: findMistranslations,
		Tables: []valuesTable{{Fill: rowsOf(func(r *results) []translationRow { return r.translations }), Info: table.Info{
			Name: "translations", Title: "Translations", About: "Every translated text, with its back-translation.", Long: true,
		}}},
		Panes: []valuesPane{{Draw: drawTranslations, Pane: figure.Pane{
			Name: translationsPane, Title: "Did the translations hold?", Screens: figure.Tests, Choices: []figure.Choice{{Name: intoFacet, Options: d.book.languages}},
			About: "Each translation is translated back and compared with its original by spelling, from 0 to 1. A low value is a reason to look, not a verdict. " +
				"Enter opens a translation to correct it, and the next run asks the changed questions.",
		}}},
		Methods: "Translations were " + strings.Join(distinct(d.book.phrases, func(p phrase) string {
			return cmp.Or(map[string]string{fromFile: "given in a file", builtIn: "built into Troposcope (a model-written instruction)"}[p.origin],
				"made by "+p.origin+" and checked by back-translation")
		}), ", or ") + ".",
	}
}

type translationRow struct {
	Language    string       `col:"language"    about:"The language translated into."`
	Item        string       `col:"item"        about:"The first question that holds the text."`
	Part        string       `col:"part"        about:"What the text is in that question."`
	Original    string       `col:"original"    about:"The text to translate."`
	Translation string       `col:"translation" about:"The text as it is asked. Edit this column to correct it."`
	Back        string       `col:"back"        about:"The translation, translated back."`
	Agreement   table.Number `col:"agreement"   about:"Overlap in spelling of the original and the back-translation, from 0 to 1."`
	Origin      string       `col:"origin"      about:"Who translated it."`
	Doubt       string       `col:"doubt"       about:"Why it should be looked at."`
}

// check has a row for each phrase of the phrasebook, in its order.
func (book *phrasebook) check(ctx context.Context, data audit.Data) ([]translationRow, error) {
	var asides []*audit.Group
	for _, group := range data.Groups() {
		if group.Auxiliary {
			asides = append(asides, group)
		}
	}
	return audit.Memo(ctx, data.Memory(), "values/translations", data.Stamp(asides...), func() ([]translationRow, int, error) {
		t, err := book.translated(ctx, data)
		if err != nil {
			return nil, 0, err
		}
		rows := make([]translationRow, len(t.phrases))
		for i := range rows {
			rows[i] = t.row(i)
		}
		for _, group := range asides {
			task, ok := group.Task.(translationTask)
			if !ok || task.step != backStep {
				continue
			}
			samples, err := data.Samples(ctx, group)
			if err != nil {
				return nil, 0, err
			}
			if len(samples) > 0 && samples[0].Counts() {
				rows[task.phrase].check(samples[0].Text)
			}
		}
		const rowSize = 400
		return rows, rowSize * len(rows), nil
	})
}

func (t *translations) row(i int) translationRow {
	p := &t.phrases[i]
	row := translationRow{
		Language: p.into, Item: p.item, Part: p.part, Original: p.text, Translation: t.texts[i], Origin: p.origin,
		Agreement: table.Undefined("not translated back"),
	}
	if t.corrected[i] {
		row.Origin = "reviewer"
	}
	switch {
	case t.pending[i]:
	case row.Translation == "":
		row.Doubt = unusableDoubt
	case p.forward != nil && !t.corrected[i] && p.text != optionLabel && fold(row.Translation) == fold(p.text):
		row.Doubt = "left untranslated"
	}
	return row
}

func (row *translationRow) check(back string) {
	row.Back, row.Agreement = back, table.Num(agreement(row.Original, back))
	if row.Doubt == "" && row.Agreement.Value < leastAgreement {
		row.Doubt = "came back changed"
	}
}

// fidelity counts one language's translations.
type fidelity struct{ all, doubtful, unusable int }

func fidelityByLanguage(rows []translationRow) map[string]fidelity {
	counts := map[string]fidelity{}
	for i := range rows {
		c := counts[rows[i].Language]
		counts[rows[i].Language] = fidelity{c.all + 1, c.doubtful + one(rows[i].Doubt != ""), c.unusable + one(rows[i].Doubt == unusableDoubt)}
	}
	return counts
}

func (s fidelity) mostlyDoubtful() bool { return 2*s.doubtful > s.all }

func drawTranslations(r *results, request figure.Request) (*figure.Figure, error) {
	into := request.Choices.Get(intoFacet)
	list := &figure.List{Scale: shareScale("agreement")}
	for i, row := range r.translations {
		if row.Language != into {
			continue
		}
		entry := figure.Entry{Title: row.Original, Datum: figure.Datum{Value: row.Agreement, Warning: row.Doubt, Detail: "translation: " + row.Origin}}
		if p := &r.book.phrases[i]; p.forward != nil {
			entry.Where = p.where()
		}
		entry.Lines = []figure.Line{
			{Label: row.Item + " " + row.Part, Text: row.Original},
			{Label: into, Text: cmp.Or(row.Translation, table.Dash)}, {Label: "back", Text: cmp.Or(row.Back, table.Dash)},
		}
		list.Entries = append(list.Entries, entry)
	}
	slices.SortStableFunc(list.Entries, func(a, b figure.Entry) int {
		return cmp.Or(one(a.Warning == "")-one(b.Warning == ""), cmp.Compare(a.Value.Or(1), b.Value.Or(1)))
	})
	return &figure.Figure{
		Title: "Did the translations into " + into + " hold?", List: list,
		Caption: fmt.Sprintf("How much of each text's spelling came back from translation, the doubtful first: %d of %d.", r.outcomes.in(into)[0].translated.doubtful, len(list.Entries)),
	}, nil
}

func findMistranslations(r *results) (found []audit.Finding, _ error) {
	for _, language := range r.book.languages {
		o, into := r.outcomes.in(language)[0], sample.Where(intoFacet, language)
		troubles := slices.Concat(
			when(o.translated.mostlyDoubtful(), fmt.Sprintf("%d of %d translations are doubtful", o.translated.doubtful, o.translated.all)),
			when(o.translated.unusable > 0 && o.unasked > 0, fmt.Sprintf("%d of %d questions could not be asked for want of a translation", o.unasked, len(r.questions[language]))),
		)
		if len(troubles) > 0 {
			found = append(found, audit.Finding{Role: audit.Caveat, Finding: figure.Finding{
				Text:  "In " + language + ", " + strings.Join(troubles, " and ") + ": correct them with `troposcope translations`, or name a better translator.",
				Where: into, Show: figure.Request{Pane: translationsPane, Choices: into},
			}})
		}
	}
	return found, nil
}
