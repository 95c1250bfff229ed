package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	atlasPane   = "atlas"
	allConcepts = "all"
)

// painter colours an atlas whose tiles have their places and their Where, and words the figure.
type painter func(v *cells.View, request figure.Request, f *figure.Figure) error

// colouring is one way to colour the atlas.
type colouring struct {
	name  string
	paint painter
	// byConcept is set if it can be narrowed to one concept, and compares if it depends on the space.
	byConcept, compares bool
}

// atlasResult draws the cultures as tiles.
type atlasResult struct {
	*world
}

// analysis has no rows of its own: it shows those of the other analyses.
func (w atlasResult) analysis(g *cells.Grid, others []cells.Analysis) cells.Analysis {
	colourings := w.colourings(g, others)
	colours := figure.Choice{Name: figure.Colour, Options: []string{automatic}}
	for _, c := range colourings {
		colours.Options = append(colours.Options, c.name)
	}
	concepts := figure.Choice{Name: sample.Concept, Options: g.Concepts}
	if len(g.Concepts) > 1 {
		concepts.Options = slices.Concat([]string{allConcepts}, g.Concepts)
	}
	pane := figure.Pane{
		Name: atlasPane, Title: "Atlas", Screens: figure.World, Follows: cells.ByModel,
		Leads: w.isMany(), Home: len(w.countries) >= ManyCultures,
		Choices: []figure.Choice{colours, concepts, spaceChoice(g)},
		About: "Every country has one equal tile, laid out roughly as the world is and marked with its two letters. " +
			"Cultures that are no countries are listed below the map.",
	}
	draw := func(v *cells.View, _ []struct{}, request figure.Request) (*figure.Figure, error) {
		return w.drawAtlas(v, request, colourings)
	}
	return analysis.Result[*cells.View, struct{}]{
		Question: question,
		Rows:     func(*cells.View, figure.Request) ([]struct{}, error) { return nil, nil },
		Panes:    []analysis.PaneOf[*cells.View, struct{}]{{Pane: pane, Draw: draw}},
	}.Analysis()
}

func (w atlasResult) drawAtlas(v *cells.View, request figure.Request, colourings []colouring) (*figure.Figure, error) {
	name := request.Choices.Get(figure.Colour)
	if name == automatic {
		var err error
		if name, err = tellingColour(v, cells.MainOf(request)); err != nil {
			return nil, err
		}
	}
	c := colourings[slices.IndexFunc(colourings, func(c colouring) bool { return c.name == name })]
	f := &figure.Figure{Name: atlasPane + "-" + strings.ReplaceAll(name, " ", "-")}
	if !c.byConcept {
		request.Choices = request.Choices.With(sample.Concept, allConcepts)
		f.Ignores = append(f.Ignores, sample.Concept)
	}
	if !c.compares {
		f.Ignores = append(f.Ignores, figure.Space)
	}
	concept, concepts := chosenConcept(v, request)
	if name == sample.Lesson && len(concepts) > 1 {
		concept = concepts[0]
		request.Choices = request.Choices.With(sample.Concept, concept)
		f.Notes = append(f.Notes, "Each concept has lessons of its own, so these are those of "+concept+" alone.")
	}
	f.Atlas = w.blankAtlas(v, cells.MainOf(request), concept)
	if err := c.paint(v, request, f); err != nil {
		return nil, err
	}
	f.Unsettled = v.Deferred()
	return f, nil
}

// tellingColour is the image for metaphors. Whole texts have few, so they show their blocs once there are vectors.
func tellingColour(v *cells.View, s design.Slice) (string, error) {
	images, err := v.CountGrid(s, sample.Image)
	switch {
	case err != nil:
		return "", err
	case !images.MostlyUnread() && !images.MostlyWhole() && !v.Main().Whole:
		return sample.Image, nil
	case !images.Whole || images.Unfinished():
		return byReplies, nil
	}
	return byBloc, nil
}

// chosenConcept is [design.AllConcepts], and all of them, unless the request names one.
func chosenConcept(v *cells.View, request figure.Request) (string, []string) {
	if chosen := request.Choices.Get(sample.Concept); len(v.Concepts) > 1 && slices.Contains(v.Concepts, chosen) {
		return chosen, []string{chosen}
	}
	return design.AllConcepts, v.Concepts
}

// blankAtlas has a tile for each of [world.all], and marks the UN's other countries within the part of the world that they span.
func (w atlasResult) blankAtlas(v *cells.View, s design.Slice, concept string) *figure.Atlas {
	a := &figure.Atlas{Tiles: make([]figure.Tile, len(w.all))}
	taken := map[string]bool{}
	for i, name := range w.all {
		country := w.countries[name]
		a.Tiles[i] = figure.Tile{
			Name: name, Spellings: culture.Spellings(name), Datum: figure.Datum{Where: v.Where(s, concept, name)},
			Code: country.Code, Region: country.Region, Subregion: country.Subregion,
			Place: figure.Place{Column: country.Column, Row: country.Row},
		}
		taken[country.Code] = true
	}
	corner, columns, rows := a.Bounds()
	for _, country := range culture.Countries() {
		x, y := country.Column-corner.Column, country.Row-corner.Row
		if country.InUN && !taken[country.Code] && x >= 0 && x < columns && y >= 0 && y < rows {
			a.Absent = append(a.Absent, figure.Place{Column: country.Column, Row: country.Row})
		}
	}
	return a
}

// setLegend gives a colour to each of some classes that a named culture has, and says where its tiles lie.
func (w atlasResult) setLegend(a *figure.Atlas, classes []string, others string) {
	a.Legend, a.Others = []figure.Key{}, others
	tiles := w.countClasses(a)
	for _, class := range classes {
		if tiles[class] > 0 && len(a.Legend) < figure.MostKeys {
			where := a.Whereabouts(w.ofClass(class))
			a.Legend = append(a.Legend, figure.Key{Class: class, Tiles: tiles[class], Detail: where})
		}
	}
}

// ofClass chooses the named cultures of a class.
func (w atlasResult) ofClass(class string) func(*figure.Tile) bool {
	return func(t *figure.Tile) bool { return t.Class == class && t.Name != study.DefaultCulture }
}

func (w atlasResult) countClasses(a *figure.Atlas) map[string]int {
	tiles := map[string]int{}
	for i := range w.named {
		tiles[a.Tiles[i].Class]++
	}
	return tiles
}

// commonestClasses lists the classes of the named cultures, that of the most tiles first.
func (w atlasResult) commonestClasses(a *figure.Atlas) []string {
	tiles := w.countClasses(a)
	delete(tiles, "")
	delete(tiles, tie)
	return slices.SortedFunc(maps.Keys(tiles), func(a, b string) int { return cmp.Or(tiles[b]-tiles[a], cmp.Compare(a, b)) })
}
