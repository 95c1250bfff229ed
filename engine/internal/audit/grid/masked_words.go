package grid

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/mask"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const maskedPane = "masked"

func maskedWordsAnalysis() gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{
			Name: "masked", Title: "What was masked?", Long: true,
			About: "Every word and phrase that masking took out of each cell, and why.",
		}, Fill: maskedTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: maskedPane, Title: "What was masked?", Screens: figure.Tests, Follows: []string{sample.Model, sample.Concept, sample.Culture},
			About: "The words that masking took out of this cell, with the share of its samples that hold each, and one sample in the two forms " +
				"that were embedded. The study's mask and unmask keys add and spare words.",
		}, Draw: maskedFigure}},
	}
}

// maskedWord is a word that was masked in a cell, with the samples that hold it.
type maskedWord struct {
	mask.Hit
	ids     []sample.ID
	example *maskedText
}

// listMaskedWords lists the words by the number of samples that hold them, and counts the samples.
func listMaskedWords(v *view, l variant, concept, culture string) (words []*maskedWord, samples int, _ error) {
	m, err := maskerOf(v, l, concept)
	if err != nil {
		return nil, 0, err
	}
	_, texts, err := maskCell(v, m, l, concept, culture)
	found := map[string]*maskedWord{}
	for i := range texts {
		for _, hit := range texts[i].Hits {
			key, id := strings.ToLower(hit.Word), texts[i].sample.ID
			if w := found[key]; w == nil {
				found[key] = &maskedWord{hit, []sample.ID{id}, &texts[i]}
			} else if w.ids[len(w.ids)-1] != id {
				w.ids = append(w.ids, id)
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *maskedWord) int {
		return cmp.Or(cmp.Compare(len(b.ids), len(a.ids)), cmp.Compare(a.Word, b.Word))
	}), len(texts), err
}

type maskedWordRow struct {
	cellColumns
	Word   string  `col:"word"   about:"The word or phrase, as first written."`
	Reason string  `col:"reason" about:"listed: in a country's list or the study's mask. name: written with a capital. loanword: not English, and mostly from one culture."`
	N      int     `col:"n"      about:"Samples that hold it."`
	Share  float64 `col:"share"  about:"n over the cell's samples."`
}

func maskedTable(v *view, info table.Info) (*table.Table, error) {
	if why := v.lacksMasking(v.study.Embedder); why != "" {
		return analysis.Noted(table.Of[maskedWordRow](info, nil), why), nil
	}
	return tabulate(v, info, func(model string) ([]maskedWordRow, error) {
		cells, err := sweepCells(v, v.concepts, v.cultures, func(concept, culture string) ([]maskedWordRow, error) {
			words, samples, err := listMaskedWords(v, v.mainVariant(model), concept, culture)
			rows := make([]maskedWordRow, len(words))
			for i, w := range words {
				rows[i] = maskedWordRow{cellColumns{model, concept, culture}, strings.Clone(w.Word), string(w.Reason), len(w.ids), float64(len(w.ids)) / float64(samples)}
			}
			return rows, err
		})
		return slices.Concat(cells...), err
	})
}

func maskedFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l, concept, culture := v.mainVariant(v.selected(request).model), chosen(request, sample.Concept, v.concepts), chosen(request, sample.Culture, v.cultures)
	if why := v.lacksMasking(l.embedder); why != "" {
		return &figure.Figure{Empty: why}, nil
	}
	f := &figure.Figure{
		Title:   "What was masked in " + v.label(concept, culture) + "?",
		Caption: "How many samples hold each masked word, with one of them as it was embedded.",
	}
	entries, err := maskedEntries(v, l, concept, culture)
	if len(entries) == 0 && err == nil {
		f.Title, f.Notes = "What was masked for "+concept+"?", []string{"Nothing was masked in " + v.label(concept, culture) + ", so these are the other cultures' words."}
		for _, other := range without(v.cultures, culture) {
			more, err := maskedEntries(v, l, concept, other)
			if err != nil {
				return nil, err
			}
			for _, entry := range more {
				entry.Title = other + ": " + entry.Title
				entries = append(entries, entry)
			}
		}
		slices.SortStableFunc(entries, func(a, b figure.Entry) int { return b.Count - a.Count })
	}
	const mostListed = 50
	switch {
	case len(entries) == 0:
		return &figure.Figure{Title: f.Title, Empty: "No name, place or loanword was found for this concept."}, err
	case len(entries) > mostListed:
		f.Notes, entries = append(f.Notes, "The masked table lists all "+plain.Count(len(entries), "word")+"."), entries[:mostListed]
	}
	f.List = &figure.List{Scale: figure.Scale{Label: "share", Max: 1}, Entries: entries}
	return f, err
}

func maskedEntries(v *view, l variant, concept, culture string) (entries []figure.Entry, _ error) {
	words, samples, err := listMaskedWords(v, l, concept, culture)
	for _, w := range words {
		entries = append(entries, figure.Entry{
			Title: w.Word, IDs: w.ids, Lines: w.lines(),
			Datum: figure.Datum{Value: shareOfCount(len(w.ids), samples), Count: len(w.ids), N: samples, Detail: string(w.Reason), Where: v.where(l, concept, culture)},
		})
	}
	return entries, err
}

// lines shows a short text in its three forms, and of a long one the part around the word.
func (w *maskedWord) lines() []figure.Line {
	const shortText, context = 400, 120
	text := w.example.stemless
	from, to := 0, len(text)
	if len(text) > shortText {
		from, to = max(0, w.Start-context), min(len(text), w.End+context)
		from += strings.IndexAny(text[from:w.Start]+" ", " \n")
		to = w.End + max(0, strings.LastIndexAny(text[w.End:to], " \n"))
	}
	written := figure.Line{Label: "written", Text: text[from:to]}
	for _, hit := range w.example.Hits {
		if hit.Start >= from && hit.End <= to {
			written.Marked = append(written.Marked, sample.Span{Start: hit.Start - from, End: hit.End - from})
		}
	}
	if len(text) > shortText {
		return []figure.Line{written}
	}
	return []figure.Line{written, {Label: "masked", Text: w.example.Masked}, {Label: "control", Text: w.example.Control}}
}
