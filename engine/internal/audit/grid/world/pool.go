package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func (r regrouping) poolEstimates(in *figure.Intervals) *figure.Intervals {
	var rows []figure.Estimate
	for _, p := range r.parts(labelsOf(in)) {
		var data []figure.Datum
		for _, place := range p.places {
			data = append(data, in.Rows[place].Datum)
		}
		d := meanDatum(data, "culture")
		d.Opens = sample.Where(figure.Opened, p.name)
		rows = append(rows, figure.Estimate{Label: p.name, Datum: d})
	}
	return analysis.Forest(in.Scale.Label, rows, in.Guides...)
}

// poolRows gives each group a row. Two attributes that are crossed take the rows and the columns, if the columns were concepts.
func (r regrouping) poolRows(f *figure.Figure, h *figure.Heatmap) error {
	pool, caption := r.pooling(h)
	pooled := &figure.Heatmap{Columns: h.Columns, Scale: h.Scale, Classes: h.Classes, Words: h.Words || h.Signs}
	if pooled.Words {
		pooled.Scale = figure.Scale{Label: "share", Max: 1}
	}
	f.Heatmap, f.Caption = pooled, caption
	add := func(p part, columns ...int) error {
		d, err := pool(p.places, columns)
		d.Opens = sample.Where(figure.Opened, p.name)
		pooled.Cells = append(pooled.Cells, d)
		return err
	}
	parts := r.parts(h.Rows)
	if r.Crossed != nil && slices.Equal(h.Columns, r.v.Concepts) {
		return r.cross(f, h, parts, add)
	}
	for _, p := range parts {
		pooled.Rows = append(pooled.Rows, p.name)
		for column := range h.Columns {
			if err := add(p, column); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r regrouping) cross(f *figure.Figure, h *figure.Heatmap, parts []part, add func(part, ...int) error) error {
	concepts := make([]int, len(h.Columns))
	for i := range concepts {
		concepts[i] = i
	}
	crossed := f.Heatmap
	crossed.Columns = nil
	for _, group := range r.Crossed[1].Groups {
		crossed.Columns = append(crossed.Columns, group.Name)
	}
	for _, group := range r.Crossed[0].Groups {
		crossed.Rows = append(crossed.Rows, group.Name)
		for _, column := range crossed.Columns {
			i := slices.IndexFunc(parts, func(p part) bool { return p.name == grouping.CrossName(group.Name, column) })
			if i < 0 {
				crossed.Cells = append(crossed.Cells, figure.Datum{Value: table.Undefined("no culture has both")})
			} else if err := add(parts[i], concepts...); err != nil {
				return err
			}
		}
	}
	f.Caption += " All concepts are taken together. Default, and any culture that lacks an attribute, is left out."
	return nil
}

// pooling chooses how some of a heatmap's cells become one.
func (r regrouping) pooling(h *figure.Heatmap) (pool func(rows, columns []int) (figure.Datum, error), caption string) {
	of := func(join func([]figure.Datum) figure.Datum) func(rows, columns []int) (figure.Datum, error) {
		return func(rows, columns []int) (figure.Datum, error) {
			var data []figure.Datum
			for _, row := range rows {
				for _, column := range columns {
					data = append(data, *h.At(row, column))
				}
			}
			if len(data) == 1 && !h.Signs {
				return data[0], nil
			}
			return join(data), nil
		}
	}
	switch {
	case h.Signs:
		return of(signsDatum), "How many of a group's cells were shown to be higher (↑) or lower (↓), each by its own test."
	case !h.Words:
		mean := func(data []figure.Datum) figure.Datum { return meanDatum(data, "cell") }
		return of(mean), "The mean of a group's cells. It is no test: the groups table has those."
	case r.showsAReading(h):
		return r.recount(h), "The commonest " + r.v.Reading().Name + " of a group's samples, with the number that have it."
	}
	return of(commonestLabel), "What a group's cells say most often, and how many of them do."
}

// showsAReading is true of the main grid, unless typical words or labels stand in for a reading's values.
func (r regrouping) showsAReading(h *figure.Heatmap) bool {
	counted, err := r.v.CountGrid(cells.MainOf(r.request), r.v.Reading().Name)
	isMain := r.request.Pane == readings.GridPane && r.request.Choices.Get(figure.Measure) != readings.LabelsMeasure &&
		slices.Equal(h.Columns, r.v.Concepts)
	return isMain && err == nil && !counted.MostlyUnread()
}

func (r regrouping) recount(h *figure.Heatmap) func(rows, columns []int) (figure.Datum, error) {
	return func(rows, columns []int) (figure.Datum, error) {
		var cultures, concepts []string
		for _, row := range rows {
			cultures = append(cultures, h.Rows[row])
		}
		for _, column := range columns {
			concepts = append(concepts, h.Columns[column])
		}
		concept := design.AllConcepts
		if len(concepts) == 1 {
			concept = concepts[0]
		}
		s := cells.MainOf(r.request)
		c, err := countColumn(r.v, s, r.v.Reading().Name, concepts, cultures...)
		if err != nil {
			return figure.Datum{}, err
		}
		d := c.commonest(r.v.Where(s, concept, cultures...))
		if d.Class == tie {
			d.Label = tie
		}
		d.Class = ""
		return d, nil
	}
}

// joined has the samples and the caveats of several data, and no value.
func joined(data []figure.Datum) (all figure.Datum) {
	seen, warned := map[sample.Facet]bool{}, 0
	for i := range data {
		d := &data[i]
		all.N += d.N
		all.Unfinished = all.Unfinished || d.Unfinished
		all.Value.Why = cmp.Or(all.Value.Why, d.Value.Why)
		if d.Warning != "" {
			warned++
		}
		for _, facet := range d.Where.Place() {
			if !seen[facet] {
				seen[facet] = true
				all.Where = append(all.Where, facet)
			}
		}
	}
	const worryingShare = 5
	if warned*worryingShare > len(data) {
		all.Warning = plain.OutOf(warned, len(data)) + " cells have a caveat"
	}
	return all
}

func meanDatum(data []figure.Datum, unit string) figure.Datum {
	var values []float64
	for i := range data {
		if data[i].Value.Defined {
			values = append(values, data[i].Value.Value)
		}
	}
	d := joined(data)
	if len(values) == 0 {
		return d
	}
	d.Value, d.Detail = table.Num(meanOf(values)), "mean of "+plain.Count(len(values), unit)
	if unit == "culture" && len(values) > 1 {
		low, high := stats.Mean(values).Interval()
		d.Low, d.High = table.Num(low), table.Num(high)
	}
	return d
}

func signsDatum(data []figure.Datum) figure.Datum {
	higher, lower, tested := 0, 0, 0
	for i := range data {
		higher += strings.Count(data[i].Sign, "↑")
		lower += strings.Count(data[i].Sign, "↓")
		if data[i].Sign != "" {
			tested++
		}
	}
	d := joined(data)
	if tested > 0 {
		d.Label, d.Value = fmt.Sprintf("%d↑ %d↓ of %d", higher, lower, tested), cells.ShareOf(higher+lower, tested)
	}
	return d
}

func commonestLabel(data []figure.Datum) figure.Datum {
	const blank = "no value"
	uses, classes := map[string]int{}, map[string]string{}
	for i := range data {
		label := data[i].Label
		if strings.HasPrefix(label, data[i].Class) { // a verdict goes on to name an emblem
			label = cmp.Or(data[i].Class, label)
		}
		uses[cmp.Or(label, blank)]++
		classes[label] = data[i].Class
	}
	d := joined(data)
	if uses[blank] == len(data) {
		return d
	}
	top := slices.MaxFunc(slices.Sorted(maps.Keys(uses)), func(a, b string) int { return uses[a] - uses[b] })
	d.Label, d.Class, d.Value = top+": "+plain.OutOf(uses[top], len(data)), classes[top], cells.ShareOf(uses[top], len(data))
	return d
}
