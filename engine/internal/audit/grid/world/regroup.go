package world

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	// ungrouped leaves a figure as it is, and sortedBy starts the options that only order its cultures.
	ungrouped, sortedBy = "culture", "culture, by "
)

// groupable lets the reader group, sort or colour the cultures of an analysis's figures.
func (w *world) groupable(a cells.Analysis) cells.Analysis {
	if len(w.groupings) == 0 {
		return a
	}
	choice := figure.Choice{Name: figure.Grouping, Options: slices.Concat([]string{automatic, ungrouped}, w.groupingNames())}
	for _, g := range w.groupings {
		choice.Options = append(choice.Options, sortedBy+g.Name)
	}
	a.Panes = slices.Clone(a.Panes)
	for i, p := range a.Panes {
		a.Panes[i].Choices = append(slices.Clip(p.Choices), choice)
		a.Panes[i].Draw = func(v *cells.View, request figure.Request) (*figure.Figure, error) {
			drawn, err := p.Draw(v, request)
			if err != nil {
				return nil, err
			}
			f := *drawn
			f.Name, f.Title = cmp.Or(f.Name, p.Name), cmp.Or(f.Title, p.Title)
			return &f, w.regroup(v, request, &f)
		}
	}
	return a
}

// regrouping is a reader's way to look at the cultures of one figure.
type regrouping struct {
	*grouping.Grouping
	v       *cells.View
	request figure.Request
}

func (w *world) regroup(v *cells.View, request figure.Request, f *figure.Figure) error {
	rows := byCulture(f.Heatmap, v.Cultures)
	isMap := f.Scatter != nil && f.Scatter.SeriesFacet == sample.Culture
	if rows == nil && !isMap && !estimatesAreOf(f.Intervals, v.Cultures) {
		f.Ignores = append(slices.Clip(f.Ignores), figure.Grouping)
		return nil
	}
	name, onlySorted := strings.CutPrefix(chosenGrouping(v, request), sortedBy)
	if name == "" && isMap && w.isMany() { // no eye tells so many colours apart
		name = w.groupings[0].Name
	}
	if name == "" || name == ungrouped {
		return nil
	}
	by, err := grouping.Find(w.groupings, name)
	if err != nil {
		return err
	}
	r := regrouping{by, v, request}
	only := request.Choices.Get(figure.Opened)
	if only != "" {
		f.Title += " · " + only
	} else {
		f.Title += " · by " + by.Name
	}
	switch {
	case isMap:
		f.Scatter = r.recolour(f.Scatter)
		f.Caption = strings.Replace(f.Caption, "coloured by culture", "coloured by "+by.Name, 1)
	case rows == nil && (onlySorted || only != ""):
		f.Intervals = r.sortEstimates(f.Intervals, only)
	case rows == nil:
		f.Intervals = r.poolEstimates(f.Intervals)
		f.Caption = "Each group's mean over its cultures, with a 95% interval that takes them as the units."
	case onlySorted || only != "":
		f.Heatmap = r.sortRows(rows, only)
	default:
		return r.poolRows(f, rows)
	}
	return nil
}

// byCulture turns a heatmap so that its rows are cultures. It is nil unless they are one of its two axes.
func byCulture(h *figure.Heatmap, cultures []string) *figure.Heatmap {
	switch {
	case h == nil || areAmong(h.Rows, cultures) == areAmong(h.Columns, cultures):
		return nil
	case areAmong(h.Rows, cultures):
		return h
	}
	return h.Turned()
}

func areAmong(labels, cultures []string) bool {
	return len(labels) > 1 && !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(cultures, label) })
}

func estimatesAreOf(in *figure.Intervals, cultures []string) bool {
	return in != nil && areAmong(labelsOf(in), cultures)
}

func labelsOf(in *figure.Intervals) (labels []string) {
	for _, row := range in.Rows {
		labels = append(labels, row.Label)
	}
	return labels
}

// part is the places among a figure's cultures of one group's.
type part struct {
	name   string
	places []int
}

// parts divides a figure's cultures. Default stands alone and first, and those in no group last, so none is dropped.
func (r regrouping) parts(cultures []string) []part {
	parts := []part{{name: study.DefaultCulture}}
	for _, group := range r.Groups {
		parts = append(parts, part{name: group.Name})
	}
	parts = append(parts, part{name: "no " + r.Name})
	for place, culture := range cultures {
		i := len(parts) - 1
		if culture == study.DefaultCulture {
			i = 0
		} else if group := r.GroupOf(culture); group >= 0 {
			i = group + 1
		}
		parts[i].places = append(parts[i].places, place)
	}
	return slices.DeleteFunc(parts, func(p part) bool { return len(p.places) == 0 })
}

// order lists the places of a figure's cultures group by group, or those of one group alone.
func (r regrouping) order(cultures []string, only string) (places []int) {
	for _, p := range r.parts(cultures) {
		if only == "" || p.name == only {
			places = append(places, p.places...)
		}
	}
	return places
}

func (r regrouping) sortRows(h *figure.Heatmap, only string) *figure.Heatmap {
	sorted := *h
	sorted.Rows, sorted.Cells = nil, nil
	for _, row := range r.order(h.Rows, only) {
		sorted.Rows = append(sorted.Rows, h.Rows[row])
		sorted.Cells = append(sorted.Cells, h.Cells[row*len(h.Columns):][:len(h.Columns)]...)
	}
	return &sorted
}

func (r regrouping) sortEstimates(in *figure.Intervals, only string) *figure.Intervals {
	sorted := *in
	sorted.Rows = nil
	for _, row := range r.order(labelsOf(in), only) {
		sorted.Rows = append(sorted.Rows, in.Rows[row])
	}
	return &sorted
}
