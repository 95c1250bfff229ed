package views

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Options are a reader's choices. Each is "" for its default.
type Options struct {
	// Space is where a grid's distances are taken, and Against the culture, or "rest", that its words are set against.
	Space, Against string
	// By is the attribute that groups a grid's cultures, or two with a comma between them.
	By string
	// Model narrows the results to one of the study's models. It may be a short name.
	Model string
}

// Spaces lists the spaces in which a grid's distances can be taken. The first is the default.
func Spaces() []string { return grid.Spaces() }

// With returns a view of the same study under a reader's choices.
func (v *View) With(ctx context.Context, options Options) (*View, error) {
	state := *v.State()
	state.Options = audit.Options{}
	for _, chosen := range sample.Where(figure.Space, options.Space, figure.Against, options.Against, figure.Grouping, options.By) {
		if chosen.Value == "" {
			continue
		}
		if err := checkChoice(&state, chosen); err != nil {
			return nil, err
		}
		state.Options.Choices = append(state.Options.Choices, chosen)
	}
	if options.Model != "" {
		model, err := study.FindModel(options.Model, v.Values(sample.Model, nil))
		if err != nil {
			return nil, err
		}
		state.Options.Model = model
	}
	narrowed := newView(&state)
	// The audit knows its own cultures, so it is asked for the least that it can give.
	_, err := narrowed.Intro(ctx, "")
	return narrowed, err
}

func checkChoice(state *State, chosen sample.Facet) error {
	offered := state.Audit.Choices
	at := slices.IndexFunc(offered, func(c figure.Choice) bool { return c.Name == chosen.Name })
	if at < 0 {
		return fault.Input("%q is a choice for a grid, and this study's kind is %s", chosen.Name, state.Study.Kind)
	}
	if options := offered[at].Options; len(options) > 0 && !slices.Contains(options, chosen.Value) {
		return fault.Unknown(chosen.Name, chosen.Value, options)
	}
	return nil
}

// LeavesOut reports whether a filter is about other models than the one that the reader chose.
func (s *State) LeavesOut(where sample.Facets) bool {
	models := where.Only(sample.Model)
	return s.Options.Model != "" && !sample.Where(sample.Model, s.Options.Model).Match(models)
}

func rowsOfModel(whole *table.Table, model string) *table.Table {
	t := *whole
	if at := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == sample.Model }); at >= 0 {
		t.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(row []table.Value) bool { return row[at].Text != model })
	}
	return &t
}
