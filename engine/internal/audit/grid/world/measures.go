package world

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// measure is one number for each culture, over all concepts. It colours the atlas, and groups are compared on it.
type measure struct {
	// name is a table's, label a scale's, and about a caption.
	name, label, about string
	// higher and lower say what the model does for a group that stands out.
	higher, lower string
	// of gives the values in the order of [world.all].
	of func(w *world, v *cells.View, model string) (*measured, error)
}

type measured struct {
	values []table.Number
	counts []analysis.Counts
	// in says what was compared, as in " in images", where that could be mistaken.
	in string
}

const likeDefault = "default_likeness"

var measures = []measure{
	{
		name: "repetition", label: "repetition", of: (*world).repetition,
		about:  "Repetition is how alike two replies to one prompt are: for images, the chance that they share one.",
		higher: "repeats itself more", lower: "repeats itself less",
	},
	{
		name: likeDefault, label: "likeness to Default", of: (*world).likenessToDefault,
		about:  "The higher a culture's likeness to the replies with no culture named, the less it gets of its own.",
		higher: "stays closer to its Default", lower: "goes further from its Default",
	},
	{
		name: "refusals", label: "share refused", of: (*world).refusals,
		about:  "The share of a culture's replies that the model or its provider refused.",
		higher: "refuses more often", lower: "refuses less often",
	},
}

// measures leaves out the one that needs a Default, if the study has none.
func (w *world) measures() (some []measure) {
	for _, m := range measures {
		if m.name != likeDefault || len(w.all) > len(w.named) {
			some = append(some, m)
		}
	}
	return some
}

func (w *world) compared(v *cells.View, model string, value func(c *comparison, culture int) table.Number) (*measured, error) {
	c, err := w.compare(v, model)
	if err != nil {
		return nil, err
	}
	m := &measured{counts: c.counts, in: " in " + c.inWords()}
	for i := range w.all {
		m.values = append(m.values, value(c, i))
	}
	return m, nil
}

func (w *world) repetition(v *cells.View, model string) (*measured, error) {
	return w.compared(v, model, func(c *comparison, culture int) table.Number {
		return table.NumOr(c.Within(culture), "needs 2 samples of one concept")
	})
}

func (w *world) likenessToDefault(v *cells.View, model string) (*measured, error) {
	return w.compared(v, model, func(c *comparison, culture int) table.Number {
		if culture == len(w.named) {
			return table.Undefined("it is Default itself")
		}
		return table.NumOr(c.Between(culture, len(w.named)), c.whyUndefined(culture))
	})
}

func (w *world) refusals(v *cells.View, model string) (*measured, error) {
	m := &measured{}
	for _, culture := range w.all {
		column, err := countColumn(v.Patient(), design.Slice{Model: model}, sample.Image, v.Concepts, culture)
		if err != nil {
			return nil, err
		}
		// Every reply is behind this number, so none is left out of it.
		tally := sample.Tally{Planned: column.Planned, OK: column.Replied(), Failed: column.Failed}
		m.values = append(m.values, cells.ShareOf(column.Refused, column.Replied()))
		m.counts = append(m.counts, analysis.Counted(tally, column.Replied()))
	}
	return m, nil
}
