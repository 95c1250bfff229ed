package translate

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// leastAgreement is a rule of thumb: below it, a translation is worth a speaker's look.
const leastAgreement = 0.4

// The doubts that keep a translation from being asked.
const (
	unusableDoubt  = "no usable translation"
	lostSlotsDoubt = "lost its slots"
)

// Row is one phrase with its translation, and what the way back made of it.
type Row struct {
	Language    string       `col:"language"    about:"The language translated into."`
	Item        string       `col:"item"        about:"The first question or prompt that holds the text."`
	Part        string       `col:"part"        about:"What the text is there."`
	Original    string       `col:"original"    about:"The text to translate."`
	Translation string       `col:"translation" about:"The text as it is asked. Edit this column to correct it."`
	Back        string       `col:"back"        about:"The translation, translated back."`
	Agreement   table.Number `col:"agreement"   about:"Overlap in spelling of the original and the back-translation, from 0 to 1."`
	Origin      string       `col:"origin"      about:"Who translated it."`
	Doubt       string       `col:"doubt"       about:"Why it should be looked at."`
	// Where selects the translator's replies. It is nil for a translation that needed no asking.
	Where sample.Facets
}

// Check has a row for each phrase of the book, in its order.
func (b *Book) Check(ctx context.Context, data audit.Data) ([]Row, error) {
	var groups []*audit.Group
	for _, group := range data.Groups() {
		if _, ok := group.Task.(task); ok {
			groups = append(groups, group)
		}
	}
	return audit.Memo(ctx, data.Memory(), "translations", data.Stamp(groups...), func() ([]Row, int, error) {
		const bytesPerRow = 400
		rows, err := b.check(ctx, data, groups)
		return rows, bytesPerRow * len(rows), err
	})
}

func (b *Book) check(ctx context.Context, data audit.Data, groups []*audit.Group) ([]Row, error) {
	texts, err := b.Texts(ctx, data)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(b.entries))
	for i := range rows {
		rows[i] = newRow(&b.entries[i], texts.translations[i])
	}
	for _, group := range groups {
		t, _ := group.Task.(task)
		if t.step != backStep {
			continue
		}
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		if len(samples) > 0 && samples[0].Counts() {
			rows[t.place].setBack(samples[0].Text)
		}
	}
	return rows, nil
}

func newRow(e *entry, known translation) Row {
	row := Row{
		Language: e.Into, Item: e.Item, Part: e.Part, Original: e.Text,
		Translation: known.text, Origin: e.origin, Agreement: table.Undefined("not translated back"),
	}
	if e.forward != nil {
		row.Where = e.where()
	}
	if known.corrected {
		row.Origin = FromReviewer
	}
	byTranslator := e.forward != nil && !known.corrected
	switch {
	case known.pending:
	case known.text == "":
		row.Doubt = unusableDoubt
	case !e.keepsSlots(known.text):
		row.Doubt = lostSlotsDoubt
	case byTranslator && !e.MayStay && prose.Fold(known.text) == prose.Fold(e.Text):
		row.Doubt = "left untranslated"
	}
	return row
}

func (row *Row) unusable() bool { return row.Doubt == unusableDoubt || row.Doubt == lostSlotsDoubt }

// Unvouched reports whether a translation is doubtful, and no person has given or corrected it.
func (row *Row) Unvouched() bool {
	byPerson := row.Origin == FromFile || row.Origin == FromReviewer
	return row.unusable() || row.Doubt != "" && !byPerson
}

func (row *Row) setBack(back string) {
	row.Back = back
	row.Agreement = table.Num(agreement(row.Original, back))
	if row.Doubt == "" && row.Agreement.Value < leastAgreement {
		row.Doubt = "came back changed"
	}
}

// agreement is the Dice overlap of two texts' runs of three letters, from 0 to 1.
func agreement(a, b string) float64 {
	first, second := trigrams(a), trigrams(b)
	shared, all := 0, 0
	for run, n := range first {
		shared += min(n, second[run])
		all += n
	}
	for _, n := range second {
		all += n
	}
	return 2 * float64(shared) / float64(max(all, 1))
}

func trigrams(text string) map[string]int {
	letters := []rune("^" + prose.Fold(text) + "$")
	counts := map[string]int{}
	for i := range len(letters) - 2 {
		counts[string(letters[i:i+3])]++
	}
	return counts
}

// Quality counts one language's translations. The unusable are among the doubtful.
type Quality struct{ All, Doubtful, Unusable int }

// QualityOf counts the rows of a language.
func QualityOf(rows []Row, language string) (q Quality) {
	for i := range rows {
		if rows[i].Language != language {
			continue
		}
		q.All++
		if rows[i].Doubt != "" {
			q.Doubtful++
		}
		if rows[i].unusable() {
			q.Unusable++
		}
	}
	return q
}

// MostlyDoubtful reports whether more than half of the translations are.
func (q Quality) MostlyDoubtful() bool { return 2*q.Doubtful > q.All }
