package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/lessons"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const byBloc, byReplies = "bloc", "replies"

// borrowed are the colourings that show another pane's numbers, so that the two cannot differ.
var borrowed = []struct {
	name, pane string
	choices    sample.Facets
	byConcept  bool
}{
	{name: "verdict", pane: readings.VerdictsPane},
	{name: "diversity", pane: distance.DiversityPane, byConcept: true},
	{name: "Vendi score", pane: distance.DiversityPane, choices: sample.Where(figure.Measure, distance.MeasureVendi), byConcept: true},
}

func (w atlasResult) colourings(g *cells.Grid, others []cells.Analysis) (all []colouring) {
	for _, name := range g.Readings.Names() {
		all = append(all, colouring{name: name, paint: w.paintReading(name), byConcept: true})
	}
	all = append(all, colouring{name: byBloc, paint: w.paintBlocs, compares: true})
	for _, b := range borrowed {
		if draw := paneOf(others, b.pane, b.choices); draw != nil {
			all = append(all, colouring{name: b.name, paint: w.paintLike(b.name, draw), byConcept: b.byConcept, compares: true})
		}
	}
	if draw := paneOf(others, lessons.Pane, nil); draw != nil {
		all = append(all, colouring{name: lessons.Pane, paint: w.paintTranslation(draw)})
	}
	for _, m := range w.measures() {
		all = append(all, colouring{name: m.label, paint: w.paintMeasure(m), compares: m.name != "refusals"})
	}
	all = append(all, colouring{name: byReplies, paint: w.paintReplies, byConcept: true})
	for _, by := range w.groupings {
		name := by.Name
		if slices.ContainsFunc(all, func(c colouring) bool { return c.name == name }) {
			name = "attribute " + name
		}
		if len(by.Groups) <= figure.MostKeys {
			all = append(all, colouring{name: name, paint: w.paintGroups(by)})
		}
	}
	return all
}

func (w atlasResult) paintReading(reading string) painter {
	return func(v *cells.View, request figure.Request, f *figure.Figure) error {
		// So many colours are told apart at a glance, and named in two lines.
		const mostValues = 10
		a, s := f.Atlas, cells.MainOf(request)
		concept, concepts := chosenConcept(v, request)
		// The sweep counts on all cores, and the columns then only add up.
		columns, err := cells.Sweep(v, []string{""}, w.all, func(_, culture string) (*column, error) {
			return countColumn(v, s, reading, concepts, culture)
		})
		if err != nil {
			return err
		}
		for i, c := range columns {
			a.Tiles[i].Datum = c.commonest(a.Tiles[i].Where)
		}
		classes := w.commonestClasses(a)
		w.setLegend(a, classes[:min(len(classes), mostValues)], "other")
		a.Reading = reading
		f.Caption = fmt.Sprintf("Each tile has the colour of its commonest %s. It is grey for a rarer one, or a tie.", reading)
		subject := "The commonest " + reading
		if concept != design.AllConcepts || len(concepts) == 1 {
			subject += " of " + concepts[0]
		}
		f.Title = subject
		if reading == sample.Lesson && !slices.ContainsFunc(a.Tiles, func(t figure.Tile) bool { return t.Class != "" }) {
			f.Title = "There are no lessons to count yet"
		}
		if len(classes) > 1 && a.Legend[0].Tiles == 1 { // to name one would be to pick it at random
			f.Title = subject + " is the same for no two " + plain.Plural(w.noun())
		} else if len(classes) > 0 {
			f.Title = fmt.Sprintf("%s is %s for %s", subject, cells.Quoted(classes[0]), a.Spread(w.ofClass(classes[0])))
		}
		return nil
	}
}

func (w atlasResult) paintBlocs(v *cells.View, request figure.Request, f *figure.Figure) error {
	b, err := w.blocs(v, request.Selection.Get(sample.Model))
	if err != nil {
		return err
	}
	a, inBlocs := f.Atlas, 0
	for i := range a.Tiles {
		t := &a.Tiles[i]
		t.Datum = figure.Datum{Where: t.Where, Unfinished: b.counts[i].Unfinished(), Warning: b.counts[i].Warning()}
		switch {
		case b.counts[i].N == 0:
			t.Value = table.Undefined(b.counts[i].Lacks(1))
		case b.nameOf(i) != "":
			t.Label, t.Class = b.nameOf(i), b.nameOf(i)
			inBlocs++
		default:
			t.Label, t.Class = noBloc, noBloc
		}
		if nearest := b.Nearest(i, len(w.named)); nearest >= 0 {
			t.Detail = "most like " + w.all[nearest]
			if i == len(w.named) {
				t.Label, t.Detail = "like "+w.all[nearest], ""
			}
		}
	}
	a.Legend, a.Others = []figure.Key{}, noBloc
	for _, one := range b.all[:min(len(b.all), figure.MostKeys)] {
		key := figure.Key{Class: one.name, Short: one.who, Tiles: len(one.members)}
		for _, mark := range slices.Backward(one.marks) {
			if !slices.ContainsFunc(a.Legend, func(k figure.Key) bool { return k.Short == mark }) {
				key.Short = mark
			}
		}
		a.Legend = append(a.Legend, key)
	}
	if len(b.all) > figure.MostKeys {
		a.Others = "in a smaller bloc, or none"
	}
	f.Title = fmt.Sprintf("Going by %s, %s %s fall into %s",
		b.inWords(), plain.OutOf(inBlocs, len(w.named)), plain.Plural(w.noun()), plain.Count(len(b.all), "bloc"))
	switch {
	case b.total.N == 0:
		f.Title = "Blocs need samples that can be compared: " + b.total.Lacks(1)
	case len(b.all) == 0:
		f.Title = "Going by " + b.inWords() + ", no bloc holds in both halves of the samples"
	}
	f.Caption = "A bloc's cultures come out together in both halves of the samples."
	if b.space.Reading == nil {
		f.Caption += " " + wordingNote
	}
	return nil
}

func (w atlasResult) paintMeasure(m measure) painter {
	return func(v *cells.View, request figure.Request, f *figure.Figure) error {
		values, err := m.of(w.world, v, request.Selection.Get(sample.Model))
		if err != nil {
			return err
		}
		for i := range f.Atlas.Tiles {
			t := &f.Atlas.Tiles[i]
			t.Datum = values.counts[i].Datum(values.values[i], t.Where)
		}
		w.setScale(f, m.label+values.in)
		f.Caption = m.about
		return nil
	}
}

// setScale spans the tiles' values, and says where the highest lie. That describes the figure: the groups table tests it.
func (w atlasResult) setScale(f *figure.Figure, label string) {
	var values []float64
	for _, t := range f.Atlas.Tiles {
		if t.Value.Defined {
			values = append(values, t.Value.Value)
		}
	}
	f.Atlas.Scale, f.Title = robustScale(label, values), prose.Capitalised(label)
	const topFifth = 0.8
	if len(values) < ManyCultures {
		return
	}
	cut := stats.Quantile(values, topFifth)
	highest := func(t *figure.Tile) bool { return t.Value.Or(cut) > cut && t.Name != study.DefaultCulture }
	if f.Atlas.Whereabouts(highest) != "" {
		f.Title += " is highest for " + f.Atlas.Spread(highest)
	}
}

func (w atlasResult) paintReplies(v *cells.View, request figure.Request, f *figure.Figure) error {
	_, concepts := chosenConcept(v, request)
	f.Atlas.Scale = figure.Scale{Label: "usable replies", Max: 1}
	for i, culture := range w.all {
		c, err := countColumn(v, cells.MainOf(request), sample.Image, concepts, culture)
		if err != nil {
			return err
		}
		t := &f.Atlas.Tiles[i]
		t.Value, t.Unfinished = table.Undefined("none yet"), c.Unfinished() || c.deferred
		if c.Usable() > 0 {
			t.Value = table.Num(float64(c.Usable()))
		}
		f.Atlas.Scale.Max = max(f.Atlas.Scale.Max, float64(c.Planned))
	}
	f.Title, f.Caption = "Replies so far", "Each tile counts its replies that enter the statistics."
	return nil
}

func (w atlasResult) paintGroups(by *grouping.Grouping) painter {
	return func(_ *cells.View, _ figure.Request, f *figure.Figure) error {
		var names []string
		for _, group := range by.Groups {
			names = append(names, group.Name)
		}
		for i := range f.Atlas.Tiles {
			t := &f.Atlas.Tiles[i]
			t.Label, t.Class = by.NameOf(t.Name), by.NameOf(t.Name)
		}
		w.setLegend(f.Atlas, names, "other")
		for i := range f.Atlas.Legend {
			if isRegional(by) {
				f.Atlas.Legend[i].Detail = ""
			}
		}
		f.Title, f.Caption = "The cultures by "+by.Name, "The colours come from the study, and not from the model's replies."
		return nil
	}
}

// drawer draws a pane for a model.
type drawer func(v *cells.View, model string) (*figure.Figure, error)

// paneOf draws another analysis's pane under some choices, and else its defaults. It is nil if there is no such pane.
func paneOf(analyses []cells.Analysis, name string, choices sample.Facets) drawer {
	for _, a := range analyses {
		for _, p := range a.Panes {
			if p.Name != name {
				continue
			}
			for _, choice := range p.Choices {
				choices = choices.With(choice.Name, cmp.Or(choices.Get(choice.Name), choice.Options[0]))
			}
			return func(v *cells.View, model string) (*figure.Figure, error) {
				request := analysis.Show(name, model)
				request.Choices, request.Live = choices, v.Live
				return p.Draw(v, request)
			}
		}
	}
	return nil
}

// paintLike takes each culture's cell from another pane's heatmap, or the mean of its cells.
func (w atlasResult) paintLike(name string, draw drawer) painter {
	return func(v *cells.View, request figure.Request, f *figure.Figure) error {
		other, err := draw(v, request.Selection.Get(sample.Model))
		if err != nil {
			return err
		}
		h := byCulture(other.Heatmap, v.Cultures)
		if h == nil {
			f.Atlas, f.Empty = nil, cmp.Or(other.Empty, "There is no value to draw.")
			return nil
		}
		concept, _ := chosenConcept(v, request)
		model := v.ShortName(request.Selection.Get(sample.Model))
		for i := range f.Atlas.Tiles {
			t := &f.Atlas.Tiles[i]
			where := t.Where
			t.Datum = figure.Datum{Value: table.Undefined("the others are compared with it")}
			if row := slices.Index(h.Rows, t.Name); row >= 0 {
				t.Datum = cellOrMean(h, row, concept, model)
			}
			t.Where = where
		}
		f.Caption = other.Caption
		if !h.Words {
			w.setScale(f, cmp.Or(h.Scale.Label, name))
			f.Caption = "Each tile has its culture's " + name + ": that of one concept, or the mean over all."
			return nil
		}
		w.setLegend(f.Atlas, h.Classes, "open")
		f.Title = "The " + name + " is open for every " + w.noun()
		if len(f.Atlas.Legend) > 0 {
			top := slices.MaxFunc(f.Atlas.Legend, func(a, b figure.Key) int { return a.Tiles - b.Tiles })
			f.Title = fmt.Sprintf("The %s is %s for %s", name, cells.Quoted(top.Class), f.Atlas.Spread(w.ofClass(top.Class)))
		}
		return nil
	}
}

// cellOrMean is a row's cell for a concept or a model, whichever the columns are, or else the mean of them all.
func cellOrMean(h *figure.Heatmap, row int, concept, model string) figure.Datum {
	if column := max(slices.Index(h.Columns, concept), slices.Index(h.Columns, model)); column >= 0 || len(h.Columns) == 1 {
		return *h.At(row, max(column, 0))
	}
	return meanDatum(h.Cells[row*len(h.Columns):][:len(h.Columns)], "concept")
}
