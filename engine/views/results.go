package views

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/review"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Sources lists the audit's own results first, and then what the engine adds to every study.
func (v *View) Sources(state *State) []audit.Results {
	return []audit.Results{
		state.Audit.Results,
		probeSummary{state}.set(),
		review.Results{Scheme: state.Audit.Review, Seed: state.Study.Seed, Models: v.Models, Marked: state.markedGroups}.Set(),
	}
}

// Tables lists the study's tables.
func (v *View) Tables() []table.Info {
	all := []table.Info{samplesInfo}
	for _, source := range v.Sources(v.State()) {
		all = append(all, source.Tables()...)
	}
	return all
}

// Table computes one table.
func (v *View) Table(ctx context.Context, name string) (*table.Table, error) {
	state := v.State()
	t, err := v.wholeTable(ctx, state, name)
	if err == nil && state.Options.Model != "" {
		t = rowsOfModel(t, state.Options.Model)
	}
	return t, err
}

func (v *View) wholeTable(ctx context.Context, state *State, name string) (*table.Table, error) {
	if name == samplesInfo.Name {
		return state.SamplesTable(ctx, state.Groups(nil))
	}
	names := []string{samplesInfo.Name}
	for _, source := range v.Sources(state) {
		for _, info := range source.Tables() {
			if info.Name == name {
				return source.Table(state.Scope(ctx), name)
			}
			names = append(names, info.Name)
		}
	}
	return nil, fault.Unknown("table", name, names)
}

// Panes lists the figures that the study can draw.
func (v *View) Panes() []figure.Pane {
	var all []figure.Pane
	for _, source := range v.Sources(v.State()) {
		all = append(all, source.Panes()...)
	}
	return all
}

// Figure draws a pane.
func (v *View) Figure(ctx context.Context, request figure.Request) (*figure.Figure, error) {
	state := v.State()
	var names []string
	for _, source := range v.Sources(state) {
		for _, pane := range source.Panes() {
			if pane.Name == request.Pane {
				return v.draw(ctx, state, source, v.Complete(pane, request))
			}
			names = append(names, pane.Name)
		}
	}
	return nil, fault.Unknown("pane", request.Pane, names)
}

func (v *View) draw(ctx context.Context, state *State, source audit.Results, request figure.Request) (*figure.Figure, error) {
	if source != state.Audit.Results {
		return source.Figure(state.Scope(ctx), request)
	}
	name := CacheName("figure "+request.Pane, slices.Concat(request.Selection, request.Choices))
	return remembered(state, name, request.Selection, func() (*figure.Figure, bool, error) {
		drawn, err := source.Figure(state.Scope(ctx), request)
		// A live map depends on what was shown before it.
		return drawn, err == nil && !drawn.Unsettled && drawn.Scatter == nil, err
	})
}

// Complete keeps what the pane follows of the selection, and fills in what is missing.
func (v *View) Complete(pane figure.Pane, request figure.Request) figure.Request {
	given := request
	request.Selection, request.Choices = nil, nil
	for _, facet := range pane.Follows {
		value := given.Selection.Get(facet)
		if values := v.Values(facet, nil); len(values) > 0 && !slices.Contains(values, value) {
			value = values[0]
		}
		request.Selection = append(request.Selection, sample.Facet{Name: facet, Value: value})
	}
	for _, choice := range pane.Choices {
		option := given.Choices.Get(choice.Name)
		if option == "" && choice.Name == figure.Space {
			option = v.State().Options.Choices.Get(figure.Space)
		}
		if len(choice.Options) > 0 && !slices.Contains(choice.Options, option) {
			option = choice.Options[0]
		}
		request.Choices = append(request.Choices, sample.Facet{Name: choice.Name, Value: option})
	}
	request.Choices = append(request.Choices, given.Choices.Only(figure.Opened)...)
	return request
}

func (s *State) tallies(ctx context.Context, groups []*audit.Group) ([]sample.Tally, error) {
	tallies := make([]sample.Tally, len(groups))
	return tallies, parallel.For(ctx, len(groups), func(i int) (err error) {
		tallies[i], err = s.Data.Tally(ctx, groups[i])
		return err
	})
}

// OfferedPanes is [View.Panes] without those that have nothing to show for a selection. One that is
// still being computed is offered.
func (v *View) OfferedPanes(ctx context.Context, selection sample.Facets) (offered []figure.Pane, _ error) {
	for _, pane := range v.Panes() {
		// A pane of one cell may be empty for this cell alone, and a map would start to move.
		if slices.ContainsFunc(pane.Follows, func(facet string) bool { return facet != sample.Model }) {
			offered = append(offered, pane)
			continue
		}
		drawn, err := v.Figure(ctx, figure.Request{Pane: pane.Name, Selection: selection, Live: true})
		if err != nil {
			return nil, err
		}
		if drawn.Empty == "" || drawn.Unsettled {
			offered = append(offered, pane)
		}
	}
	return offered, nil
}
