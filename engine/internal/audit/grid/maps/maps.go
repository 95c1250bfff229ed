// Package maps lays a grid's samples out by t-SNE, for a table, for a report, or live as they come.
package maps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/tsne"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Pane is the map's.
const Pane = "map"

// The layouts of that pane.
const (
	AllCultures = "all cultures"
	oneCulture  = "one culture"
	OneConcept  = "one concept"
)

const caveat = "t-SNE keeps neighbours together, but not sizes or gaps: those are measured under geometry."

// mapRow is one map.
type mapRow struct {
	scope
	*plot
}

// Maps is each sample's place among those like it.
func Maps(g *cells.Grid) cells.Analysis {
	info := table.Info{Name: "map", Title: "Maps", Long: true, About: "Each sample's place on the t-SNE map of its culture. " + caveat}
	notes := func(_ *cells.View, rows []mapRow) []string { return mapNotes(rows) }
	return analysis.Result[*cells.View, mapRow]{
		Rows:   mapRows,
		Tables: []analysis.TableOf[*cells.View, mapRow]{analysis.Expanded(info, mapLines).Noting(notes)},
		Panes: []analysis.PaneOf[*cells.View, mapRow]{{Draw: mapFigure, Pane: figure.Pane{
			Name: Pane, Title: "Map", Screens: figure.Overview | figure.Map, Follows: cells.ByCell,
			Choices: []figure.Choice{
				{Name: figure.Layout, Options: []string{OneConcept, AllCultures, oneCulture}},
				{Name: figure.Colour, Options: append([]string{byPlace}, g.Readings.Names()...)},
			},
			About: "Each point is a sample, and samples of like meaning lie together. The axes mean nothing. " + caveat,
		}}},
		Methods: "Maps are t-SNE layouts (van der Maaten and Hinton, 2008) on cosine distance from a PCA start, " +
			"with a perplexity of 30, or a third of the other points if that is less.",
	}.Analysis()
}

// scopesOf lists the maps of a layout. Those of all cultures are the paper's panels, which share the room of one figure.
func scopesOf(v *cells.View, request figure.Request) (scopes []scope) {
	variant := v.Variant(cells.MainOf(request))
	switch request.Choices.Get(figure.Layout) {
	case oneCulture:
		return []scope{newScope(v, variant, sample.Culture, cells.Selected(request, sample.Culture, v.Cultures), mostMapped)}
	case OneConcept:
		return []scope{newScope(v, variant, sample.Concept, cells.Selected(request, sample.Concept, v.Concepts), mostMapped)}
	}
	for _, culture := range v.Cultures {
		if of := newScope(v, variant, sample.Culture, culture, mostMapped/len(v.Cultures)); len(of.groups) > 0 {
			scopes = append(scopes, of)
		}
	}
	return scopes
}

func mapRows(v *cells.View, request figure.Request) (rows []mapRow, err error) {
	scopes := scopesOf(v, request)
	var plots []*plot
	if v.Live {
		inSight := slices.IndexFunc(scopes, func(s scope) bool { return s.name == request.Selection.Get(sample.Culture) })
		plots, err = liveMaps(v, scopes, max(0, inSight))
	} else {
		plots, err = settledMaps(v, scopes)
	}
	if err != nil {
		return nil, err
	}
	for i, p := range plots {
		rows = append(rows, mapRow{scopes[i], p})
	}
	return rows, nil
}

// settledMaps fits one map at a time, since a fit takes all the cores and much memory.
func settledMaps(v *cells.View, scopes []scope) (plots []*plot, _ error) {
	for _, of := range scopes {
		p, err := settledMap(v, of)
		if err != nil {
			return nil, err
		}
		plots = append(plots, p)
	}
	return plots, nil
}

// settledMap depends on nothing but the study and its seed.
func settledMap(v *cells.View, of scope) (*plot, error) {
	return cells.Cached(v, of.groups, []string{of.key("map")}, func() (*plot, error) {
		p, vectors, err := gatherPoints(v, of)
		if err != nil {
			return nil, err
		}
		places, err := tsne.Fit(v.Ctx, vectors, v.Study.Seed)
		if err != nil {
			return nil, err
		}
		return p.at(places), nil
	})
}

type mapLine struct {
	Model   string  `col:"model"   about:"The model that wrote the sample."`
	Culture string  `col:"culture" about:"The culture whose map this is. Places on two maps cannot be compared."`
	Concept string  `col:"concept" about:"The concept that was asked for."`
	Index   int     `col:"index"   about:"The sample's number in its cell."`
	X       float64 `col:"x"       about:"The first coordinate, which has no unit."`
	Y       float64 `col:"y"       about:"The second coordinate."`
	Text    string  `col:"text"    about:"The text that was embedded."`
}

// mapLines goes back to the samples, for a point holds only the opening of its text.
func mapLines(v *cells.View, row *mapRow) (lines []mapLine, _ error) {
	points := row.points
	for _, group := range row.groups {
		samples, err := v.Data.Samples(v.Ctx, group)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(samples) && len(points) > 0; i++ {
			if s, p := &samples[i], points[0]; s.ID == p.ID {
				lines = append(lines, mapLine{row.Model, row.name, row.series[p.Series], s.Index, p.X, p.Y, s.Text})
				points = points[1:]
			}
		}
	}
	return lines, nil
}

func mapFigure(v *cells.View, rows []mapRow, request figure.Request) (*figure.Figure, error) {
	first, layout, colour := &rows[0], request.Choices.Get(figure.Layout), request.Choices.Get(figure.Colour)
	f := &figure.Figure{Title: "Map of each culture", Caption: "A map for each culture"}
	if layout != AllCultures {
		f = &figure.Figure{Name: Pane + "-" + first.facet, Title: "Map of " + first.name, Caption: "One " + first.facet + "'s samples"}
	}
	if !v.Deferred() && !slices.ContainsFunc(rows, func(row mapRow) bool { return len(row.points) > 0 }) {
		return &figure.Figure{Name: f.Name, Title: f.Title, Empty: "There are no embedded samples to map yet."}, nil
	}
	f.Notes = mapNotes(rows)
	f.Scatter = &figure.Scatter{PanelFacet: first.facet, SeriesFacet: first.seriesFacet, Series: first.series}
	scopes := make([]scope, len(rows))
	for i, row := range rows {
		scopes[i] = row.scope
		f.Scatter.Panels = append(f.Scatter.Panels, figure.Panel{Title: row.name, Where: row.where, Points: row.points})
	}
	var tropes []figure.Label
	var err error
	switch {
	case colour != byPlace:
		f.Name = cmp.Or(f.Name, Pane) + "-by-" + colour
		err = colourBy(v, colour, scopes, f.Scatter)
	case layout != AllCultures:
		tropes, err = tropeLabels(v, first.scope, first.points)
	}
	for i := range f.Scatter.Panels {
		panel := &f.Scatter.Panels[i]
		panel.Labels = append(seriesLabels(panel.Points, f.Scatter.Series), tropes...)
	}
	if colour == byPlace {
		colour = first.seriesFacet
	}
	f.Caption += ", coloured by " + colour + ". " + caveat
	return f, err
}

func mapNotes(rows []mapRow) []string {
	var total analysis.Counts
	shown := 0
	for _, p := range rows {
		total = total.Plus(p.Counts)
		shown += len(p.points)
	}
	notes := total.Notes()
	if shown < total.N {
		notes = append(notes, fmt.Sprintf("%d of %d samples are mapped: the first of each cell, in even shares.", shown, total.N))
	}
	return notes
}
