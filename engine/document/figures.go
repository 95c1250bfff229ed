package document

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/views"
)

// Figures draws the figures that belong in a report, leaving out those with nothing to show.
func Figures(ctx context.Context, v *views.View) (figures []*figure.Figure, _ error) {
	err := eachFigure(ctx, v, illustrations(v, v.Panes()), func(f *figure.Figure, _ figure.Request) bool {
		figures = append(figures, f)
		return true
	})
	return figures, err
}

// NamedFigure draws the one of [Figures] that has this name or, counting from 1, this number.
func NamedFigure(ctx context.Context, v *views.View, name string) (*figure.Figure, error) {
	// A figure's name mostly begins with its pane's, and then no other pane need be drawn.
	all := illustrations(v, v.Panes())
	unlikely := func(r figure.Request) bool { return !strings.HasPrefix(strings.ToLower(name), r.Pane) }
	found, _, err := findFigure(ctx, v, slices.DeleteFunc(slices.Clone(all), unlikely), name)
	if err != nil || found != nil {
		return found, err
	}
	found, names, err := findFigure(ctx, v, all, name)
	if err == nil && found == nil {
		err = fault.Unknown("figure", name, names)
	}
	return found, err
}

// findFigure also gives the names of the figures that it drew on the way.
func findFigure(ctx context.Context, v *views.View, requests []figure.Request, name string) (found *figure.Figure, names []string, _ error) {
	err := eachFigure(ctx, v, requests, func(f *figure.Figure, _ figure.Request) bool {
		names = append(names, f.Name)
		if strings.EqualFold(f.Name, name) || strconv.Itoa(len(names)) == name {
			found = f
		}
		return found == nil
	})
	return found, names, err
}

// eachFigure draws some of a report's figures in turn, for as long as more are wanted.
func eachFigure(ctx context.Context, v *views.View, requests []figure.Request, more func(*figure.Figure, figure.Request) bool) error {
	uses, panes := map[string]int{}, v.Panes()
	for i, request := range requests {
		progress.Tell(ctx, "computing figures", i, len(requests))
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
func illustrations(v *views.View, panes []figure.Pane) (requests []figure.Request) {
	state := v.State()
	for _, source := range v.Sources(state) {
		leftOut := func(r figure.Request) bool { return state.LeavesOut(r.Selection) }
		requests = append(requests, slices.DeleteFunc(source.Figures(v.Models()), leftOut)...)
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
