package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	pairsPane = figure.Pane{
		Name: "pairs", Title: "Are the pairs sound?", Screens: figure.Tests,
		About: "The two metaphors of a pair should share a property. " +
			"To reject a pair, open it and exclude an explanation: the pair then leaves every model's drift.",
	}
	pairsTable = table.Info{
		Name: "pairs", Title: "Pairs of metaphors", Long: true, About: "Each explained metaphor with the one that shares its property.",
	}
)

type pairRow struct {
	Item           string `col:"item"            about:"The item's id, or its row's number."`
	Property       string `col:"property"        about:"What the two share."`
	By             string `col:"by"              about:"Whether the file made the pair, or the wording of the readings."`
	Rejected       bool   `col:"rejected"        about:"Whether a reviewer rejected the pair."`
	Metaphor       string `col:"metaphor"        about:"The metaphor."`
	Reading        string `col:"reading"         about:"People's reading of it."`
	PairedItem     string `col:"paired_item"     about:"The other item, which need not be in the study's subset."`
	PairedMetaphor string `col:"paired_metaphor" about:"The other metaphor."`
	PairedReading  string `col:"paired_reading"  about:"People's reading of that."`

	item *item
}

func (d *design) pairsResult() analysis.Analysis[view] {
	return ifAsked(d, analysis.Result[view, pairRow]{
		Question: checksQuestion,
		Rows:     pairRows,
		Once:     true,
		Tables:   []analysis.TableOf[view, pairRow]{analysis.Tagged[view, pairRow](pairsTable)},
		Panes:    []analysis.PaneOf[view, pairRow]{{Pane: pairsPane, Draw: drawPairs}},
	}, explain)
}

// pairRows puts the items of one property together.
func pairRows(v view, _ figure.Request) (rows []pairRow, _ error) {
	rejected, err := v.rejected()
	if err != nil {
		return nil, err
	}
	for _, it := range v.explained() {
		other := it.Partner
		rows = append(rows, pairRow{
			Item: it.ID, Property: other.Property, By: other.by(), Rejected: rejected[it],
			Metaphor: it.Metaphor, Reading: it.Readings[0],
			PairedItem: other.ID, PairedMetaphor: other.Metaphor, PairedReading: other.Reading,
			item: it,
		})
	}
	slices.SortStableFunc(rows, func(a, b pairRow) int { return cmp.Compare(a.Property, b.Property) })
	return rows, nil
}

// drawPairs lists every pair, however many, since any may need rejecting.
func drawPairs(_ view, rows []pairRow, _ figure.Request) (*figure.Figure, error) {
	list := &figure.List{}
	for i := range rows {
		r := &rows[i]
		entry := figure.Entry{
			Title: prose.Join(": ", r.Property, r.Metaphor+" ≈ "+cmp.Or(r.PairedMetaphor, r.PairedReading)),
			Datum: figure.Datum{Detail: "paired by " + r.By, Where: r.item.where("", explain)},
			Lines: []figure.Line{
				{Label: "item " + r.Item, Text: r.item.asPartner().String()},
				{Label: "its pair", Text: r.item.Partner.String()},
			},
		}
		if r.Rejected {
			entry.Title = "REJECTED " + entry.Title
			entry.Warning = rejectedPair
		}
		list.Entries = append(list.Entries, entry)
	}
	return &figure.Figure{Caption: pairsPane.About, List: list}, nil
}
