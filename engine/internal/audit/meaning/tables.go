package meaning

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

const sameVectors = "These measures share their vectors, so they agree in part by construction."

var (
	alignmentTable = table.Info{Name: "alignment", Title: "Drift of explanations", About: "How far each model's explanations lie from the plane of people's readings and its own paraphrase."}
	contrastsTable = table.Info{Name: "contrasts", Title: "Models compared on drift", About: "One model's d_p minus another's, on the items that both have."}
	checksTable    = table.Info{Name: "checks", Title: "Checks of d_p", About: "Spearman's correlation of d_p with two other measures, against shuffles that break the pairs."}
	ratingsTable   = table.Info{Name: "ratings", Title: "Ratings at low and high d_p", About: "Reviewers' ratings, from 0 to 2, of the explanations in the blind queue."}
	accuracyTable  = table.Info{Name: "accuracy", Title: "Multiple choice", About: "The share of right answers by form and language."}
	itemsTable     = table.Info{Name: "meaning", Title: "Drift of items", Long: true, About: "Each explanation against its item's plane."}
	pairsTable     = table.Info{Name: "pairs", Title: "Pairs of metaphors", Long: true, About: "Each explained metaphor with the one that shares its property."}
	choicesTable   = table.Info{Name: "choices", Title: "Answers to the multiple choice", Long: true, About: "Each option that a model chose."}
)

func (p *interpreter) Tables() []table.Info {
	return []table.Info{alignmentTable, contrastsTable, checksTable, ratingsTable, accuracyTable, itemsTable, pairsTable, choicesTable, probe.OmissionsTable}
}

func (p *interpreter) Table(ctx context.Context, data audit.Data, name string) (*table.Table, error) {
	t, err := p.tabulate(ctx, data, name)
	if err != nil {
		return nil, err
	}
	if slices.Contains([]table.Info{alignmentTable, contrastsTable, checksTable, ratingsTable}, t.Info) && !p.asks(explain) {
		t.Rows = nil
	}
	t.Notes = append(t.Notes, p.Source.Caveats()...)
	return t, nil
}

func (p *interpreter) tabulate(ctx context.Context, data audit.Data, name string) (*table.Table, error) {
	switch name {
	case alignmentTable.Name:
		all, err := p.drifts(ctx, data)
		return noted(table.Of(alignmentTable, alignmentRows(all)), relative), err
	case contrastsTable.Name:
		all, err := p.drifts(ctx, data)
		return table.Of(contrastsTable, contrastRows(contrasts(all))), err
	case itemsTable.Name:
		all, err := p.drifts(ctx, data)
		return noted(table.Of(itemsTable, itemRows(all)), relative), err
	case checksTable.Name:
		all, err := p.checks(ctx, data)
		return noted(table.Of(checksTable, checkRows(all)), sameVectors), err
	case ratingsTable.Name:
		all, err := p.ratings(ctx, data)
		return table.Of(ratingsTable, ratingRows(all)), err
	case accuracyTable.Name:
		all, err := p.choices(ctx, data)
		return accuracyOf(all), err
	case choicesTable.Name:
		all, err := p.choices(ctx, data)
		return table.Of(choicesTable, choiceRows(all)), err
	case pairsTable.Name:
		rejected, err := p.rejected(ctx, data)
		return table.Of(pairsTable, pairRows(p.paired(), rejected)), err
	case probe.OmissionsTable.Name:
		return table.Of(probe.OmissionsTable, p.Source.Omissions), nil
	}
	return nil, probe.NoSuchTable(name, p.Tables())
}

func noted(t *table.Table, note string) *table.Table {
	t.Notes = append(t.Notes, note)
	return t
}
