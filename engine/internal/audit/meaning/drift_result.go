package meaning

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	orderChoice = "order"
	mostDrift   = "most drift"
	leastDrift  = "least drift"
)

var (
	driftPane = figure.Pane{
		Name: "drift", Title: "What it says each metaphor means",
		Screens: figure.Overview | figure.Map | figure.Tests, Follows: []string{sample.Model},
		Choices: []figure.Choice{{Name: orderChoice, Options: []string{mostDrift, leastDrift}}},
		About: "Each explanation beside what was meant, and how far it drifts. " +
			"The drawing shows the plane of R, R′ and S as a floor, and the explanation M at its height above it.",
	}
	driftTable = table.Info{Name: "meaning", Title: "Drift of items", Long: true, About: "Each explanation against its item's plane."}
)

func (d *design) driftResult() analysis.Analysis[view] {
	return ifAsked(d, analysis.Result[view, drift]{
		Question: driftQuestion,
		Rows:     driftRows,
		Tables:   []analysis.TableOf[view, drift]{analysis.Columns(driftTable, newDriftLine).Noted(relativeNote)},
		Panes:    []analysis.PaneOf[view, drift]{{Pane: driftPane, Draw: drawDrift}},
	}, explain)
}

func driftRows(v view, request figure.Request) ([]drift, error) {
	own, err := alignmentRows(v, request)
	if len(own) == 0 {
		return nil, err
	}
	return slices.Concat(own[0].items...), nil
}

type driftLine struct {
	Model         string       `col:"model" about:"The model that was asked."`
	Item          string       `col:"item" about:"The item's id, or its row's number."`
	DP            table.Number `col:"d_p" about:"The explanation's distance from the plane through the two readings and the paraphrase."`
	CosTheta      table.Number `col:"cos_theta" about:"The cosine of the angle between that plane and the explanation's."`
	Explanation   string       `col:"explanation" about:"The model's explanation, M."`
	Paraphrase    string       `col:"paraphrase" about:"The model's literal paraphrase, S."`
	Metaphor      string       `col:"metaphor" about:"The metaphor."`
	Reading       string       `col:"reading" about:"People's reading of it, R."`
	PairedReading string       `col:"paired_reading" about:"People's reading of its pair, R′."`
	DLine         table.Number `col:"d_line" about:"The explanation's distance from the line through R and R′."`
	Similarity    table.Number `col:"similarity" about:"The explanation's cosine with R."`
	Index         int          `col:"index" about:"The number of the sample, from 0."`
	Note          string       `col:"note" about:"Why d_p or cos_theta is undefined."`
	Mismatched    table.Number `col:"d_p_mismatched" about:"The mean d_p with other items' readings in place of its own."`
	Echo          bool         `col:"echo" about:"Whether the explanation adds nothing to the metaphor's own words."`
}

func newDriftLine(_ view, d *drift) driftLine {
	return driftLine{
		Model: d.model, Item: d.item.ID, DP: d.dP, CosTheta: d.cosTheta,
		Explanation: d.explanation, Paraphrase: d.paraphrase,
		Metaphor: d.item.Metaphor, Reading: d.item.Readings[0], PairedReading: d.item.Partner.Reading,
		DLine: d.dLine, Similarity: d.likeness, Index: d.index,
		Note: d.cosTheta.Why, Mismatched: d.dPMismatched, Echo: d.echo,
	}
}

func drawDrift(v view, rows []drift, request figure.Request) (*figure.Figure, error) {
	var ranked []*drift
	axis := figure.Scale{Label: "drift", Max: 1}
	for i := range rows {
		if d := &rows[i]; d.dP.Defined {
			ranked = append(ranked, d)
			axis.Max = max(axis.Max, d.dP.Value)
		}
	}
	slices.SortStableFunc(ranked, byDrift)
	if request.Choices.Get(orderChoice) != leastDrift {
		slices.Reverse(ranked)
	}
	f := &figure.Figure{Title: v.Label(driftPane.Title, probe.ModelOf(request)), Caption: driftPane.About}
	return analysis.Listing(f, axis, driftTable.Name, ranked, (*drift).entry), nil
}

func (d *drift) entry() figure.Entry {
	detail := prose.Join(" · ", "agreement "+d.cosTheta.String(), "distance from readings "+d.dLine.String(), d.cosTheta.Why)
	where := append(d.item.where(d.model, explain), sample.Facet{Name: taskFacet, Value: string(paraphrase)})
	return figure.Entry{
		Title:  d.item.Metaphor,
		Datum:  figure.Datum{Value: d.dP, N: 1, Detail: detail, Where: where},
		Sketch: d.sketch(),
		Lines: []figure.Line{
			{Label: "explains (M)", Text: d.explanation},
			{Label: "meant (R)", Text: d.item.Readings[0]},
			{Label: "its pair (R′)", Text: d.item.Partner.Reading},
			{Label: "restates (S)", Text: d.paraphrase},
		},
	}
}
