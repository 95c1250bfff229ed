package readings

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Measures gives each culture's commonest image under the main wording, beside the baseline's use of it.
func Measures(v *cells.View) (all []audit.Measure, _ error) {
	for _, model := range v.Models() {
		slice := design.Slice{Model: model}
		emblems, counted, err := FindEmblems(v, slice, sample.Image)
		if err != nil {
			return nil, err
		}
		for column, name := range v.Cultures {
			if counted.Columns[column].Planned == 0 {
				continue
			}
			m := commonestMeasure(v, counted, slice, column)
			m.Cells = new(CellsOf(v, slice, name, frequency.EmblemsOf(emblems, column)))
			all = append(all, m)
		}
	}
	return all, nil
}

// CellsOf is one culture of a slice as the side of a comparison, with the Default of the model's main grid.
func CellsOf(v *cells.View, slice design.Slice, name string, emblems []string) audit.Cells {
	side := audit.Cells{Selection: v.Column(slice, name), Emblems: emblems, Readings: v.Readings.Own()[1:].Compared().Names()}
	if v.HasDefault() && name != study.DefaultCulture {
		side.Default = v.Column(design.Slice{Model: slice.Model}, study.DefaultCulture)
	}
	return side
}

func commonestMeasure(v *cells.View, counted *cells.CountedGrid, slice design.Slice, column int) audit.Measure {
	name := v.Cultures[column]
	where := v.Where(slice, design.AllConcepts, name)
	m := audit.Measure{
		Model: slice.Model, Culture: name, Under: cells.Under(name), Name: "commonest image", Label: "commonest image", Share: true,
		Reading: "The share of a culture's samples that use its commonest image.",
		Datum:   counted.Columns[column].Datum(table.Undefined("no image was found"), where),
	}
	uses := counted.Column(column)
	if len(uses) == 0 {
		return m
	}
	top := uses[0]
	low, high := stats.Wilson(top.N, top.Samples)
	m.Label, m.Datum.Label = "says "+top.Value, top.Value
	m.Count, m.N, m.Where = top.N, top.Samples, where.Having(sample.Image, top.Value)
	m.Value, m.Low, m.High = cells.ShareOf(top.N, top.Samples), table.Num(low), table.Num(high)
	if base := slices.Index(v.Cultures, v.Baseline()); column != base {
		n := 0
		for _, row := range counted.Grid {
			n += row[base].Of(top.Value).N
		}
		m.Baselines = []audit.Baseline{{Name: cells.Under(v.Baseline()), Value: cells.ShareOf(n, counted.Columns[base].Usable())}}
	}
	return m
}
