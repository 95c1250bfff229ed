package grid

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

// analyses lists what the grid computes, in the order of its tables and panes.
func (g *grid) analyses() []analysis {
	return []analysis{
		g.diversityAnalysis(),
		g.mapAnalysis(),
		g.defaultismAnalysis(),
		g.tropesAnalysis(),
		g.sharedTropesAnalysis(),
		g.nearestAnalysis(),
		g.translationAnalysis(),
		g.maskedWordsAnalysis(),
		g.collapseAnalysis(),
		g.differencesAnalysis(),
		g.geometryAnalysis(),
		g.modelsAnalysis(),
		g.robustnessAnalysis(),
		g.powerAnalysis(),
	}
}

// analysis is one question put to the grid. Any part may be left out.
type analysis struct {
	tables []tabulation
	panes  []pane
	// findings is called for each model.
	findings func(v *view, model string) ([]finding, error)
	// slow keeps the findings out of a large study, so that its overview stays quick.
	slow bool
	// questions are put again under other prompts and embedders, and the open ones get a sample size.
	questions []*question
	// methods is the analysis's sentences in the methods paragraph.
	methods string
}

type tabulation struct {
	table.Info
	fill func(v *view, info table.Info) (*table.Table, error)
}

type pane struct {
	figure.Pane
	// draw may leave out the figure's name and title, which are then the pane's.
	draw func(v *view, request figure.Request) (*figure.Figure, error)
}

func (g *grid) Tables() []table.Info {
	var infos []table.Info
	for _, a := range g.analyses() {
		for _, t := range a.tables {
			infos = append(infos, t.Info)
		}
	}
	return infos
}

func (g *grid) Table(ctx context.Context, data audit.Data, name string) (*table.Table, error) {
	var known []string
	for _, a := range g.analyses() {
		for _, t := range a.tables {
			if t.Name == name {
				return t.fill(g.view(ctx, data), t.Info)
			}
			known = append(known, t.Name)
		}
	}
	return nil, fault.Unknown("table", name, known)
}

func (g *grid) Panes() []figure.Pane {
	var panes []figure.Pane
	for _, a := range g.analyses() {
		for _, p := range a.panes {
			panes = append(panes, p.Pane)
		}
	}
	return panes
}

func (g *grid) Figure(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	var known []string
	for _, a := range g.analyses() {
		for _, p := range a.panes {
			if p.Name == request.Pane {
				return g.view(ctx, data).draw(p, request)
			}
			known = append(known, p.Name)
		}
	}
	return nil, fault.Unknown("pane", request.Pane, known)
}

func (v *view) draw(p pane, request figure.Request) (*figure.Figure, error) {
	for _, choice := range p.Choices {
		option := request.Choices.Get(choice.Name)
		if option == "" && len(choice.Options) > 0 {
			request.Choices = request.Choices.With(choice.Name, choice.Options[0])
		} else if option != "" && !slices.Contains(choice.Options, option) {
			return nil, fault.Unknown(choice.Name, option, choice.Options)
		}
	}
	v.live = request.Live
	drawn, err := p.draw(v, request)
	// A pane that was cut short cannot yet say that it has nothing to show.
	if errors.Is(err, errPutOff) || err == nil && drawn.Empty != "" && v.putOff.Load() {
		drawn, err = &figure.Figure{Empty: prose.Sentence(stillComputing)}, nil
	}
	if err != nil {
		return nil, err
	}
	f := *drawn // a pane may keep what it returns
	if why := nothingToShow(&f); why != "" && !v.putOff.Load() {
		f.Heatmap, f.Intervals, f.Bars, f.Empty = nil, nil, nil, why
	}
	if f.Name == "" {
		f.Name = p.Name
	}
	if f.Title == "" {
		f.Title = p.Title
	}
	if len(v.models) > 1 && p.Name != modelsPane {
		f.Title += " · " + v.shortName(v.selected(request).model)
	}
	f.Unsettled = f.Unsettled || v.putOff.Load()
	return &f, nil
}

// tabulate makes a table from the rows that each model gives.
func tabulate[Row any](v *view, info table.Info, rowsOf func(model string) ([]Row, error)) (*table.Table, error) {
	var all []Row
	for _, model := range v.models {
		rows, err := rowsOf(model)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return table.Of(info, all), nil
}

// noted adds notes to a table, if there is one.
func noted(t *table.Table, notes ...string) *table.Table {
	if t != nil {
		t.Notes = append(t.Notes, slices.DeleteFunc(notes, func(note string) bool { return note == "" })...)
	}
	return t
}

// cellsOf yields the cells that the study has among concepts × cultures, with their index in a sweep.
func (g *grid) cellsOf(l lens, cultures []string) iter.Seq2[int, cellColumns] {
	return func(yield func(int, cellColumns) bool) {
		for row, concept := range g.concepts {
			for column, culture := range cultures {
				if g.group(l, concept, culture) != nil && !yield(row*len(cultures)+column, cellColumns{l.model, concept, culture}) {
					return
				}
			}
		}
	}
}
