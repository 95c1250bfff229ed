package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/fault"
)

// Figures draws the figures that belong in a report, leaving out those with nothing to show.
func (v *View) Figures(ctx context.Context) (figures []*figure.Figure, _ error) {
	err := v.eachFigure(ctx, func(f *figure.Figure, _ figure.Request) bool {
		figures = append(figures, f)
		return true
	})
	return figures, err
}

// NamedFigure draws the one of [View.Figures] that has this name or, counting from 1, this number.
func (v *View) NamedFigure(ctx context.Context, name string) (found *figure.Figure, _ error) {
	var names []string
	err := v.eachFigure(ctx, func(f *figure.Figure, _ figure.Request) bool {
		if names = append(names, f.Name); strings.EqualFold(f.Name, name) || strconv.Itoa(len(names)) == name {
			found = f
		}
		return found == nil
	})
	if err == nil && found == nil {
		err = fault.Unknown("figure", name, names)
	}
	return found, err
}

// eachFigure draws a report's figures in turn, for as long as more are wanted.
func (v *View) eachFigure(ctx context.Context, more func(*figure.Figure, figure.Request) bool) error {
	uses, panes := map[string]int{}, v.Panes()
	for _, request := range v.illustrations(panes) {
		drawn, err := v.Figure(ctx, request)
		if err != nil {
			return err
		}
		if drawn.Empty != "" {
			continue
		}
		named := *drawn
		named.Question = paneNamed(panes, request.Pane).Question
		if uses[drawn.Name]++; uses[drawn.Name] > 1 {
			named.Name = fmt.Sprintf("%s-%d", drawn.Name, uses[drawn.Name])
		}
		if !more(&named, request) {
			break
		}
	}
	return nil
}

func paneNamed(panes []figure.Pane, name string) *figure.Pane {
	return &panes[slices.IndexFunc(panes, func(p figure.Pane) bool { return p.Name == name })]
}

// illustrations asks for the leading figures, and then for the others, question by question.
func (v *View) illustrations(panes []figure.Pane) (requests []figure.Request) {
	state := v.state.Load()
	for _, source := range v.sources(state) {
		requests = append(requests, slices.DeleteFunc(source.Figures(v.Models()), func(r figure.Request) bool { return state.leavesOut(r.Selection) })...)
	}
	place := map[string]int{}
	for _, pane := range panes {
		if !pane.Leads {
			place[pane.Name] = 1 + slices.IndexFunc(panes, func(p figure.Pane) bool { return p.Question == pane.Question })
		}
	}
	slices.SortStableFunc(requests, func(a, b figure.Request) int { return place[a.Pane] - place[b.Pane] })
	return requests
}
