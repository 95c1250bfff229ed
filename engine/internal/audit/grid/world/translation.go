package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/lessons"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// paintTranslation gives each culture its verdict on lessons, from the pane that places them all.
func (w atlasResult) paintTranslation(draw drawer) painter {
	return func(v *cells.View, request figure.Request, f *figure.Figure) error {
		other, err := draw(v, request.Selection.Get(sample.Model))
		if err != nil {
			return err
		}
		if other.Plane == nil {
			f.Atlas, f.Empty = nil, cmp.Or(other.Empty, "No lessons have been read.")
			return nil
		}
		spots := map[string]figure.Datum{}
		for _, spot := range other.Plane.Spots {
			spots[spot.Name] = spot.Across
		}
		a := f.Atlas
		for i := range a.Tiles {
			t := &a.Tiles[i]
			d, compared := spots[t.Name]
			if !compared {
				d.Value = table.Undefined("the others are compared with it")
			}
			d.Where = t.Where
			t.Datum = d
		}
		w.setLegend(a, lessons.Classes(), string(lessons.Open))
		f.Title, f.Notes = "Whether the model only translates is open for every "+w.noun(), other.Notes
		if len(a.Legend) > 0 {
			top := slices.MaxFunc(a.Legend, func(x, y figure.Key) int { return x.Tiles - y.Tiles })
			f.Title = fmt.Sprintf("The verdict is %s for %s", cells.Quoted(top.Class), a.Spread(w.ofClass(top.Class)))
		}
		f.Caption = "Translation is other images for the lessons that the model has " + cells.Under(v.Baseline()) + "."
		return nil
	}
}
