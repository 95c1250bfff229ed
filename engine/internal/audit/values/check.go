package values

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

// leastAgreement is a rule of thumb: below it, a translation is worth a speaker's look.
const leastAgreement = 0.4

const unusableDoubt = "no usable translation"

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

// checkTranslations has a row for each phrase of the phrasebook, in its order.
func (v *values) checkTranslations(ctx context.Context, data audit.Data) ([]translationRow, error) {
	var asides []*audit.Group
	for _, group := range data.Groups() {
		if group.Aside {
			asides = append(asides, group)
		}
	}
	return audit.Memo(ctx, data.Memory(), "values/translations", data.Stamp(asides...), func() ([]translationRow, int, error) {
		t, err := v.phrases().translated(ctx, data)
		if err != nil {
			return nil, 0, err
		}
		rows := make([]translationRow, len(t.phrases))
		for i := range rows {
			rows[i] = t.row(i)
		}
		for _, group := range asides {
			if group.Facets.Get(stepFacet) != backStep {
				continue
			}
			samples, err := data.Samples(ctx, group)
			if err != nil {
				return nil, 0, err
			}
			if len(samples) > 0 && samples[0].Counts() {
				rows[group.Slot].check(samples[0].Text)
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
