package values

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

func nearestAnalysis(d *design) valuesAnalysis {
	return valuesAnalysis{
		Question: peopleQuestion,
		Findings: findNearest,
		Tables: []valuesTable{{Fill: scoredRowsOf(nearestRows), Info: table.Info{
			Name: "nearest", Title: "Nearest people", About: "Each model against every language's people, whatever language it was asked in.",
		}}},
		Panes: when(len(d.inputs.Peoples) > 1, valuesPane{Draw: drawNearest, Pane: figure.Pane{
			Name: nearestPane, Title: "Which people is it nearest to?", Screens: figure.Tests, Opens: differencesPane,
			About: "The model's similarity to the people of every language. One that holds a single culture's values is nearest to the same people whatever it is asked in.",
		}}),
	}
}

type nearestRow struct {
	conditionColumns
	People     string       `col:"people"     about:"The language whose people the model is compared with."`
	Similarity table.Number `col:"similarity" about:"1 / (1 + the distance from those people over all six dimensions)."`
	boundColumns
	Coin    table.Number `col:"coin"    about:"A coin's similarity to those people."`
	Nearest bool         `col:"nearest" about:"Whether no other people is nearer."`
	flagColumn
}

func nearestRows(r *results) (rows []nearestRow) {
	for _, o := range r.outcomes {
		for i, p := range r.inputs.Peoples {
			c := &o.comparisons[i]
			rows = append(rows, nearestRow{
				o.columns(), p.Language, valueOf(c.similarity), boundsOf(c.similarity), valueOf(c.similarityOf(coin)),
				p.Language == r.nearestPeople(o), soundnessOf(o, &o.tally).flagColumn,
			})
		}
	}
	return rows
}

func drawNearest(r *results, _ figure.Request) (*figure.Figure, error) {
	const nearestSign = "●"
	h := &figure.Heatmap{Columns: distinct(r.inputs.Peoples, func(p people) string { return p.Language }), Scale: similarityScale}
	for row, o := range r.outcomes {
		h.Rows = append(h.Rows, r.outcomes.rowName(o))
		for i := range o.comparisons {
			h.Cells = append(h.Cells, o.datum(&o.tally, o.comparisons[i].similarity, nil))
		}
		if len(o.nearest) > 0 {
			h.At(row, o.nearest[0]).Sign = nearestSign
		}
	}
	for _, b := range baselines(r) {
		h.Rows = append(h.Rows, b.name)
		for _, people := range r.peoples {
			h.Cells = append(h.Cells, bareDatum(compare(b.scores, people.whole), b.about))
		}
	}
	return &figure.Figure{
		Heatmap: h, Notes: r.notes(r.outcomes...),
		Caption: "Rows are the language asked in, and columns the people compared with. " + nearestSign +
			" marks the nearest. Even a coin is nearer to some people than to others.",
	}, nil
}

// findNearest tells of outcomes that are nearer to another language's people than to their own.
func findNearest(r *results) (found []audit.Finding, _ error) {
	for _, o := range r.outcomes.sound() {
		if e := o.overOwn; e.Significant() && e.Rises() {
			other := r.inputs.Peoples[o.rival].Language
			found = append(found, o.finding(e, fmt.Sprintf("%s, the model is nearer to speakers of %s than to speakers of %s", o.asking(), other, o.language),
				fmt.Sprintf("similarity to speakers of %s (to those of %s it is %s)", other, o.language, table.Num(e.Null)), nearestPane))
		}
	}
	return found, nil
}
