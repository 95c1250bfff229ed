// Package rates holds the grid's results on labels: how often reviewers and a judge give each,
// how the rates differ, and whether the judge agrees with people.
package rates

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const noLabels = "No sample has a label yet. Label some in the blind queue, send a packet with “troposcope review export”, or name a judge."

// pool is the labels of one cell, or of one culture over all concepts.
type pool struct {
	*rate.Pool
	model, concept, culture string
	where                   sample.Facets
}

func (p *pool) place() cells.Place {
	return cells.Place{Model: p.model, Concept: cells.ConceptLabel(p.concept), Culture: p.culture}
}

// poolRows has a row for each concept × culture, and then one for each culture. It has none for a
// model whose samples nobody has labelled.
func poolRows(v *cells.View, request figure.Request) (rows []pool, _ error) {
	slice := cells.MainOf(request)
	mayHaveLabels := func(group *audit.Group) bool { return v.Data.Marked(group) || len(v.Data.Readers(group)) > 0 }
	if !slices.ContainsFunc(v.Groups(slice, v.Concepts, v.Cultures...), mayHaveLabels) {
		return nil, v.Ctx.Err()
	}
	labelled, err := cells.Sweep(v, v.Concepts, v.Cultures, func(concept, culture string) (*rate.Cell, error) {
		return labelsOfCell(v.Patient(), v.Group(slice, concept, culture))
	})
	if err != nil {
		return nil, err
	}
	add := func(concept, culture string, of ...*rate.Cell) {
		rows = append(rows, pool{rate.NewPool(of...), slice.Model, concept, culture, v.Where(slice, concept, culture)})
	}
	width := len(v.Cultures)
	for i, cell := range labelled {
		add(v.Concepts[i/width], v.Cultures[i%width], cell)
	}
	for column, culture := range v.Cultures {
		add(design.AllConcepts, culture, cells.ColumnOf(labelled, column, width)...)
	}
	if !slices.ContainsFunc(rows, func(p pool) bool { return len(p.Sources()) > 0 }) {
		return nil, nil
	}
	return rows, nil
}

// culturesOf picks the rows for all concepts out of one model's.
func culturesOf(v *cells.View, rows []pool) []pool { return rows[max(0, len(rows)-len(v.Cultures)):] }

func labelsOfCell(v *cells.View, group *audit.Group) (*rate.Cell, error) {
	if group == nil {
		return &rate.Cell{}, nil
	}
	return cells.Cached(v, []*audit.Group{group}, []string{"labels", group.Facets.String()}, func() (*rate.Cell, error) {
		samples, err := v.Data.Samples(v.Ctx, group)
		if err != nil {
			return nil, err
		}
		judged, err := judge.Labels(v.Ctx, v.Data, group)
		return rate.NewCell(samples, judged), err
	})
}

// LabelOrder puts first the label that readers ask about first.
func LabelOrder(g *cells.Grid) []string {
	return cells.StartingWith(design.Stereotype, g.Review.Labels)
}

func labelChoice(g *cells.Grid) []figure.Choice {
	return []figure.Choice{{Name: figure.Measure, Options: LabelOrder(g)}}
}

// figureName tells the figures of a pane's labels apart, whatever the labels are.
func figureName(v *cells.View, pane, label string) string {
	return fmt.Sprint(pane, "-", slices.Index(v.Review.Labels, label)+1)
}

func judgeName(v *cells.View) string { return study.ShortName(v.Study.Judge) }

func judgeNote(v *cells.View) string {
	if v.Study.Judge == "" {
		return ""
	}
	return "The judge is a model, " + judgeName(v) + ". Its labels are no person's, and a rate from them alone is biased."
}

func judgeNotes[Row any](v *cells.View, _ []Row) []string {
	return namelist.Without([]string{judgeNote(v)}, "")
}

// sourceWords say whose labels a figure shows.
var sourceWords = map[rate.Source]string{
	rate.Corrected: "judge, corrected",
	rate.Reviewers: "reviewers",
	rate.Judge:     "judge alone, a model",
	rate.Picked:    "reviewers, not at random",
}

func inHundred(share float64) string { return fmt.Sprint(math.Round(100 * share)) }
