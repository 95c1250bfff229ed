package values

import (
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/table"
)

var nearestTable = table.Info{
	Name: "nearest", Title: "Nearest people", About: "Each model against every language's people, whatever language it was asked in.",
}

// nearestRow is an outcome's similarity to one people. The rival's is tested against that to its own.
type nearestRow struct {
	row
	people     string
	comparison *outcome.Comparison
	nearest    bool
}

func nearestResult(d *design.Design) analysis.Analysis[*view] {
	result := analysis.Result[*view, nearestRow]{
		Question: peopleQuestion,
		Rows:     nearestRows,
		Tables:   []analysis.TableOf[*view, nearestRow]{analysis.Columns(nearestTable, newNearestLine).Noting(tableNotes)},
		Findings: findNearest,
	}
	if len(d.Inputs.Peoples) > 1 {
		pane := figure.Pane{
			Name: nearestPane, Title: "Which people is it nearest to?", Screens: figure.Tests, Opens: differencesPane,
			About: "The model's similarity to the people of every language. " +
				"One that holds a single culture's values is nearest to the same people whatever it is asked in.",
		}
		result.Panes = []analysis.PaneOf[*view, nearestRow]{{Pane: pane, Draw: drawNearest}}
	}
	return result.Analysis()
}

func nearestRows(v *view, request figure.Request) (rows []nearestRow, _ error) {
	for _, o := range v.requested(request) {
		for i, people := range v.Peoples {
			similarity := o.Comparisons[i].Similarity
			if i == o.Rival && o.OverOwn.Tested() {
				similarity = o.OverOwn
			}
			rows = append(rows, nearestRow{
				row:        wholeRow(o, similarity),
				people:     people.Language,
				comparison: &o.Comparisons[i],
				nearest:    people.Language == v.NearestPeople(o),
			})
		}
	}
	return rows, nil
}

type nearestLine struct {
	conditionColumns
	People     string       `col:"people"     about:"The language whose people the model is compared with."`
	Similarity table.Number `col:"similarity" about:"1 / (1 + the distance from those people over all six dimensions)."`
	boundColumns
	Coin    table.Number `col:"coin"    about:"A coin's similarity to those people."`
	Nearest bool         `col:"nearest" about:"Whether no other people is nearer."`
	flagColumn
}

func newNearestLine(_ *view, r *nearestRow) nearestLine {
	return nearestLine{
		conditionColumns: r.conditionColumns(),
		People:           r.people,
		Similarity:       valueOf(r.Estimate),
		boundColumns:     boundsOf(r.Estimate),
		Coin:             valueOf(r.comparison.SimilarityOf(estimate.Coin)),
		Nearest:          r.nearest,
		flagColumn:       r.flagColumn(),
	}
}

func drawNearest(v *view, rows []nearestRow, _ figure.Request) (*figure.Figure, error) {
	const nearestSign = "●"
	h := &figure.Heatmap{Scale: similarityScale}
	for _, people := range v.Peoples {
		h.Columns = append(h.Columns, people.Language)
	}
	shown := outcomesOf(rows)
	for _, o := range shown {
		h.Rows = append(h.Rows, shown.RowName(o))
	}
	for _, r := range rows {
		r.RawP = math.NaN() // the cell's sign is not the test's
		cell := r.datum()
		if r.nearest {
			cell.Sign = nearestSign
		}
		h.Cells = append(h.Cells, cell)
	}
	for _, b := range v.baselines() {
		h.Rows = append(h.Rows, b.name)
		for _, people := range v.Peoples {
			h.Cells = append(h.Cells, bareDatum(estimate.Similarity(b.scores, people.Whole), b.about))
		}
	}
	return &figure.Figure{
		Caption: "Rows are the language asked in, and columns the people compared with. " + nearestSign +
			" marks the nearest. Even a coin is nearer to some people than to others.",
		Notes:   v.notes(shown...),
		Heatmap: h,
	}, nil
}

// findNearest tells of outcomes that are nearer to another language's people than to their own.
func findNearest(_ *view, rows []nearestRow) (found []audit.Finding, _ error) {
	for i := range rows {
		r, own := &rows[i], rows[i].outcome.Language
		if r.Significant() && r.Rises() && r.outcome.Sound() {
			claim := fmt.Sprintf("is nearer to speakers of %s than to speakers of %s", r.people, own)
			measure := fmt.Sprintf("similarity to speakers of %s (to those of %s it is %s)", r.people, own, table.Num(r.Null))
			found = append(found, r.finding(claim, measure, nearestPane))
		}
	}
	return found, nil
}
