package views

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Options are a reader's choices of space, of the side that words are set against, and of one model.
type Options = audit.Options

// Spaces lists the spaces in which a grid's distances can be taken. The first is the default.
func Spaces() []string { return slices.Clone(grid.Spaces) }

// With returns a view of the same study under a reader's choices. A model may be given by its short name.
func (v *View) With(ctx context.Context, options Options) (*View, error) {
	state := *v.State()
	switch models := v.Values(sample.Model, nil); {
	case options.Space+options.Against != "" && state.Study.Kind != grid.Kind.Name:
		return nil, fault.Input("a space, and a culture to set others against, are for a grid; this study's kind is %s", state.Study.Kind)
	case options.Space != "" && !slices.Contains(grid.Spaces, options.Space):
		return nil, fault.Unknown("space", options.Space, grid.Spaces)
	case options.Model != "":
		at := slices.IndexFunc(models, func(model string) bool {
			return model == options.Model || strings.EqualFold(audit.ShortName(model, models), options.Model)
		})
		if at < 0 {
			return nil, fault.Unknown("model", options.Model, models)
		}
		options.Model = models[at]
	}
	state.Options = options
	narrowed := newView(&state)
	// The audit knows its own cultures, so it is asked for the least that it can give.
	_, err := narrowed.Intro(ctx, "")
	return narrowed, err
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
