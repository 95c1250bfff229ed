package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/tsne"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	mapPane = "map"

	allCultures = "all cultures"
	oneCulture  = "one culture"
	oneConcept  = "one concept"

	mapCaveat = "t-SNE keeps neighbours together, but not sizes or gaps: those are measured under geometry."
)

func mapAnalysis() gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{
			Name: "map", Title: "Maps", Long: true,
			About: "Each sample's place on the t-SNE map of its culture. " + mapCaveat,
		}, Fill: mapTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: mapPane, Title: "Map", Screens: figure.Overview | figure.Map,
			Follows: []string{sample.Model, sample.Concept, sample.Culture},
			Choices: []figure.Choice{{Name: figure.Layout, Options: []string{oneConcept, allCultures, oneCulture}}},
			About:   "Each point is a sample, and samples of like meaning lie together. The axes mean nothing. " + mapCaveat,
		}, Draw: mapFigure}},
		Methods: "Maps are t-SNE layouts (van der Maaten and Hinton, 2008) on cosine distance from a PCA start, " +
			"with a perplexity of 30, or a third of the other points if that is less.",
	}
}

// cultureMaps are the paper's panels, which share the room of one figure.
func cultureMaps(g *grid, l variant) []mapScope {
	var scopes []mapScope
	for _, culture := range g.cultures {
		scopes = append(scopes, newMapScope(g, l, sample.Culture, culture, mostMapped/len(g.cultures)))
	}
	return slices.DeleteFunc(scopes, func(s mapScope) bool { return len(s.groups) == 0 })
}

// settledMap depends on nothing but the study and its seed.
func settledMap(v *view, scope mapScope) (*plot, error) {
	return audit.Memo(v.ctx, v.data.Memory(), scope.key("map"), v.data.Stamp(scope.groups...), func() (*plot, int, error) {
		p, vectors, err := gatherPoints(v, scope)
		if err != nil {
			return nil, 0, err
		}
		places, err := tsne.Fit(v.ctx, vectors, v.study.Seed)
		if err != nil {
			return nil, 0, err
		}
		return p.at(places), p.size(), nil
	})
}

func settledMaps(v *view, scopes []mapScope) ([]*plot, error) {
	plots := make([]*plot, len(scopes))
	for i, scope := range scopes {
		var err error
		if plots[i], err = settledMap(v, scope); err != nil {
			return nil, err
		}
	}
	return plots, nil
}

type mapRow struct {
	Model   string  `col:"model"   about:"The model that wrote the sample."`
	Culture string  `col:"culture" about:"The culture whose map this is. Places on two maps cannot be compared."`
	Concept string  `col:"concept" about:"The concept that was asked for."`
	Index   int     `col:"index"   about:"The sample's number in its cell."`
	X       float64 `col:"x"       about:"The first coordinate, which has no unit."`
	Y       float64 `col:"y"       about:"The second coordinate."`
	Text    string  `col:"text"    about:"The text that was embedded."`
}

func mapTable(v *view, info table.Info) (*table.Table, error) {
	var all []*plot
	t, err := tabulate(v, info, func(model string) (rows []mapRow, _ error) {
		scopes := cultureMaps(v.grid, v.chosenVariant(model))
		plots, err := settledMaps(v, scopes)
		for i := 0; i < len(plots) && err == nil; i++ {
			rows, err = appendMapRows(v, rows, scopes[i], plots[i].points)
		}
		all = append(all, plots...)
		return rows, err
	})
	return analysis.Noted(t, mapNotes(all)...), err
}

// appendMapRows goes back to the samples, for a point holds only the opening of its text.
func appendMapRows(v *view, rows []mapRow, scope mapScope, points []figure.Point) ([]mapRow, error) {
	for _, group := range scope.groups {
		samples, err := v.data.Samples(v.ctx, group)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(samples) && len(points) > 0; i++ {
			if s, p := &samples[i], points[0]; s.ID == p.ID {
				rows = append(rows, mapRow{scope.model, scope.name, scope.series[p.Series], s.Index, p.X, p.Y, s.Text})
				points = points[1:]
			}
		}
	}
	return rows, nil
}

func mapFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l, layout := v.selected(request), request.Choices.Get(figure.Layout)
	culture, concept := chosen(request, sample.Culture, v.cultures), chosen(request, sample.Concept, v.concepts)
	var f figure.Figure
	var scopes []mapScope
	switch layout {
	case oneCulture:
		scopes = []mapScope{newMapScope(v.grid, l, sample.Culture, culture, mostMapped)}
		f = figure.Figure{Name: mapPane + "-culture", Title: "Map of " + culture, Caption: "One culture's samples, coloured by concept. "}
	case oneConcept:
		scopes = []mapScope{newMapScope(v.grid, l, sample.Concept, concept, mostMapped)}
		f = figure.Figure{Name: mapPane + "-concept", Title: "Map of " + concept, Caption: "One concept's samples, coloured by culture. "}
	default:
		scopes = cultureMaps(v.grid, l)
		f = figure.Figure{Title: "Map of each culture", Caption: "A map for each culture, coloured by concept. "}
	}
	f.Caption += mapCaveat

	var plots []*plot
	var err error
	if v.live {
		plots, err = liveMaps(v, scopes, max(0, slices.IndexFunc(scopes, func(s mapScope) bool { return s.name == culture })))
	} else {
		plots, err = settledMaps(v, scopes)
	}
	if err != nil {
		return nil, err
	}
	if !v.deferred.Load() && !slices.ContainsFunc(plots, func(p *plot) bool { return len(p.points) > 0 }) {
		return &figure.Figure{Name: f.Name, Title: f.Title, Empty: "There are no embedded samples to map yet."}, nil
	}
	f.Notes = mapNotes(plots)
	f.Scatter = &figure.Scatter{PanelFacet: scopes[0].facet, SeriesFacet: scopes[0].seriesFacet, Series: scopes[0].series}
	for i, scope := range scopes {
		panel := figure.Panel{Title: scope.name, Where: scope.where, Points: plots[i].points, Labels: seriesLabels(plots[i].points, scope.series)}
		if layout != allCultures {
			labels, err := tropeLabels(v, scope, panel.Points)
			if err != nil {
				return nil, err
			}
			panel.Labels = append(panel.Labels, labels...)
		}
		f.Scatter.Panels = append(f.Scatter.Panels, panel)
	}
	return &f, nil
}

func mapNotes(plots []*plot) []string {
	var total analysis.Counts
	shown := 0
	for _, p := range plots {
		total, shown = total.Plus(p.Counts), shown+len(p.points)
	}
	notes := total.Notes()
	if shown < total.N {
		notes = append(notes, fmt.Sprintf("%d of %d samples are mapped: the first of each cell, in even shares.", shown, total.N))
	}
	return notes
}

// seriesLabels names each colour that gathers in one place. A name amid scattered points would
// show a cluster that is not there. Points of one series are adjacent.
func seriesLabels(points []figure.Point, names []string) (labels []figure.Label) {
	if len(points) == 0 {
		return nil
	}
	_, wholeRadius := middleOf(points)
	for rest := points; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Series == rest[0].Series {
			n++
		}
		const gathered = 0.6
		if middle, radius := middleOf(rest[:n]); radius <= gathered*wholeRadius || n == len(points) {
			labels = append(labels, figure.Label{X: middle.X, Y: middle.Y, Series: middle.Series, Size: n, Text: names[middle.Series]})
		}
		rest = rest[n:]
	}
	return labels
}

// middleOf returns the point nearest to the median place, and the median distance from that place.
// It judges by a few hundred points, as it is called for every frame.
func middleOf(points []figure.Point) (middle figure.Point, radius float64) {
	const enough = 200
	stride := 1 + len(points)/enough
	median := func(measure func(figure.Point) float64) float64 {
		values := make([]float64, 0, enough)
		for i := 0; i < len(points); i += stride {
			values = append(values, measure(points[i]))
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	x, y := median(func(p figure.Point) float64 { return p.X }), median(func(p figure.Point) float64 { return p.Y })
	squaredOffset := func(p figure.Point) float64 { return (p.X-x)*(p.X-x) + (p.Y-y)*(p.Y-y) }
	middle = slices.MinFunc(points, func(a, b figure.Point) int { return cmp.Compare(squaredOffset(a), squaredOffset(b)) })
	return middle, math.Sqrt(median(squaredOffset))
}

// tropeLabels puts each trope's words at its central sample. They give way to the names of the colours.
func tropeLabels(v *view, scope mapScope, points []figure.Point) (labels []figure.Label, _ error) {
	concepts, cultures := scope.axes()
	cells, err := sweepCells(v, concepts, cultures, func(concept, culture string) (map[sample.ID]figure.Label, error) {
		return cellLabels(v, scope.variant, concept, culture)
	})
	if err != nil {
		return nil, err
	}
	for _, p := range points {
		if label, ok := cells[p.Series][p.ID]; ok {
			label.X, label.Y, label.Series = p.X, p.Y, p.Series
			labels = append(labels, label)
		}
	}
	return labels, nil
}

// cellLabels has a label with no place for the central sample of each of a cell's largest tropes.
func cellLabels(v *view, l variant, concept, culture string) (map[sample.ID]figure.Label, error) {
	return cached(v, "labels", l, concept, []string{culture}, func() (map[sample.ID]figure.Label, int, error) {
		c, err := v.load(l, concept, culture)
		if err != nil {
			return nil, 0, err
		}
		const mostLabels, fewestLabelled = 5, 3
		labels := map[sample.ID]figure.Label{}
		for _, t := range findTropes(v, c, l, concept, culture) {
			if len(labels) < mostLabels && t.Texts() >= fewestLabelled && t.Words != "" {
				labels[c.samples[t.Central].ID] = figure.Label{Size: t.Texts() - 1, Text: strings.Clone(t.Words)}
			}
		}
		return labels, resultBytes * len(labels), nil
	})
}
