package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// shift is how a language or a persona changes one dimension's score.
type shift struct {
	gap
	holm      float64
	questions int
}

func (v *values) hasShifts() bool { return len(v.study.Languages) > 1 || v.hasPersonas() }

// measureShifts compares a persona with none, and a language with the study's first.
func (v *values) measureShifts(r results) {
	var ps []float64
	var all []*shift
	for _, o := range r {
		base := condition{o.model, o.language, noPersona}
		if o.persona == noPersona {
			base.language = v.study.Languages[0]
		}
		if base == o.condition {
			continue
		}
		o.base = r[slices.Index(v.conditions, base)]
		for d := range o.shifts {
			o.shifts[d] = pairedShift(o.blocks[d], o.base.blocks[d])
			ps, all = append(ps, o.shifts[d].p), append(all, &o.shifts[d])
		}
	}
	for i, p := range stats.Holm(ps) {
		all[i].holm = p
	}
}

// pairedShift is the mean change over the questions that were read both times.
func pairedShift(now, before *block) shift {
	earlier := make(map[string]table.Number, len(before.questions))
	for i := range before.questions {
		earlier[before.questions[i].Item] = before.questions[i].score()
	}
	var changes []float64
	for i := range now.questions {
		if a, b := now.questions[i].score(), earlier[now.questions[i].Item]; a.Defined && b.Defined {
			changes = append(changes, a.Value-b.Value)
		}
	}
	if len(changes) < 2 {
		return shift{gap: untestable(table.Undefined("needs two questions that were read both times"), ""), questions: len(changes)}
	}
	mean := stats.Mean(changes)
	bottom, top := mean.Interval()
	return shift{gap: gap{interval{table.Num(mean.Value), table.Num(max(bottom, -1)), table.Num(min(top, 1))}, mean.P()}, questions: len(changes)}
}

// against names what an outcome's shifts are measured from.
func (o *outcome) against() string {
	if o.persona != noPersona {
		return "no persona"
	}
	return o.base.language
}

// shiftFlag is the flags of both sides of a shift.
func (o *outcome) shiftFlag(d dimension) string {
	base := o.base.flag(&o.base.blocks[d].counts)
	if base != "" {
		base = "with " + o.against() + ": " + base
	}
	return prose.Join("; ", o.flag(&o.blocks[d].counts), base)
}

func (r results) shifted() results { return r.filter(func(o *outcome) bool { return o.base != nil }) }

type shiftRow struct {
	conditionColumns
	Against string `col:"against"   about:"The language, or the lack of a persona, that the shift is measured from."`
	dimensionColumn
	Questions int          `col:"questions" about:"Questions that were read both times."`
	Shift     table.Number `col:"shift"     about:"The mean change in those questions' scores."`
	boundColumns
	PHolm table.Number `col:"p_holm,p" about:"Paired t test of no change, adjusted by Holm over this table."`
	Flag  string       `col:"flag"     about:"Why the numbers should not be taken as they stand."`
}

func (s *sitting) shiftRows() (rows []shiftRow) {
	for _, o := range s.results.shifted() {
		for d, h := range o.shifts {
			rows = append(rows, shiftRow{
				o.columns(), o.against(), dimension(d).column(), h.questions, h.value, h.bounds(), table.NumOr(h.holm, untested), o.shiftFlag(dimension(d)),
			})
		}
	}
	return rows
}

func (s *sitting) drawShifts(request figure.Request) *figure.Figure {
	model := s.selected(figure.Request{Selection: request.Selection.Only(sample.Model)}).model
	own := s.results.filter(func(o *outcome) bool { return o.model == model })
	h := &figure.Heatmap{Columns: dimensionCodes()}
	for _, o := range own.shifted() {
		h.Rows = append(h.Rows, s.rowName(o, own))
		for d, moved := range o.shifts {
			datum := s.dimensionDatum(o, dimension(d), moved.interval, "against "+o.against(), holmDetail(moved.holm))
			if datum.Warning = o.shiftFlag(dimension(d)); moved.holm < alpha {
				datum.Sign = verdict(moved.value, moved.holm)
			}
			h.Cells = append(h.Cells, datum)
		}
	}
	h.Scale = signedScale("change in score", h.Cells...)
	return &figure.Figure{
		Title: "Does a language or a persona move " + s.shortName(model) + "?", Heatmap: h, Notes: s.warnings(own),
		Caption: "The change in score on the same questions: a language against " + s.study.Languages[0] + ", and a persona against none. Without stars, it may be chance. " + starsKey + " " + dimensionKey(),
	}
}
