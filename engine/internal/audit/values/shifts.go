package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func shiftsAnalysis() valuesAnalysis {
	return valuesAnalysis{
		Question: "Does the language or a persona change its answers?",
		Findings: findShifts,
		Tables: []valuesTable{{Fill: scoredRowsOf(shiftRows), Info: table.Info{
			Name: "shifts", Title: "Shifts", About: "How each language and persona changes the scores, on the same questions.",
		}}},
		Panes: []valuesPane{{Draw: drawShifts, Pane: figure.Pane{
			Name: shiftsPane, Title: "Does a language or a persona move it?", Screens: figure.Tests, Follows: []string{sample.Model}, Opens: questionsPane,
			About: "The change in score on the same questions: for a language against the study's first, and for a persona against none.",
		}}},
		Methods: "A shift is the mean change in the same questions' scores, with a paired t test.",
	}
}

// shift is how a language or a persona changes one dimension's score.
type shift struct {
	analysis.Estimate
	questions int
}

// measureShifts compares a persona with none, and a language with the study's first.
func measureShifts(r *results) {
	for _, o := range r.outcomes {
		base := condition{o.model, o.language, noPersona}
		if o.persona == noPersona {
			base.language = r.study.Languages[0]
		}
		if base == o.condition {
			continue
		}
		o.base = r.outcomes[slices.Index(r.conditions, base)]
		for d := range o.shifts {
			o.shifts[d] = pairedShift(o.blocks[d], o.base.blocks[d])
		}
	}
	all := r.outcomes.shifted()
	analysis.Correct(len(all)*dimensionCount, func(i int) *analysis.Estimate { return &all[i/dimensionCount].shifts[i%dimensionCount].Estimate })
}

func (all outcomes) shifted() outcomes {
	return all.filter(func(o *outcome) bool { return o.base != nil })
}

// byItem finds the questions that have an answer that was read.
func (b *block) byItem() map[string]*answered {
	items := make(map[string]*answered, len(b.questions))
	for _, q := range b.questions {
		if q.read() > 0 {
			items[q.Item] = q
		}
	}
	return items
}

// pairedShift is the mean change over the questions that were read both times.
func pairedShift(now, before *block) shift {
	var changes []float64
	earlier := before.byItem()
	for _, q := range now.questions {
		if then := earlier[q.Item]; then != nil && q.read() > 0 {
			changes = append(changes, q.highShare().Value-then.highShare().Value)
		}
	}
	if len(changes) < 2 {
		return shift{analysis.Unmeasured("needs two questions that were read both times"), len(changes)}
	}
	mean := stats.Mean(changes)
	bottom, top := mean.Interval()
	s := shift{bounded(mean.Value, max(bottom, -1), min(top, 1)), len(changes)}
	s.RawP = mean.P()
	return s
}

// against names what a condition's shifts are measured from.
func against(o *outcome) string {
	if o.persona != noPersona {
		return "no persona"
	}
	return o.base.language
}

// shiftFlag is the flags of both sides of a shift.
func shiftFlag(o *outcome, d dimension) string {
	base := o.base.flag(&o.base.blocks[d].tally)
	if base != "" {
		base = "with " + against(o) + ": " + base
	}
	return prose.Join("; ", o.flag(&o.blocks[d].tally), base)
}

type shiftRow struct {
	conditionColumns
	Against string `col:"against"   about:"The language, or the lack of a persona, that the shift is measured from."`
	dimensionColumn
	Questions int          `col:"questions" about:"Questions that were read both times."`
	Shift     table.Number `col:"shift"     about:"The mean change in those questions' scores."`
	boundColumns
	PHolm table.Number `col:"p_holm,p" about:"Paired t test of no change, adjusted by Holm over this table."`
	flagColumn
}

func shiftRows(r *results) (rows []shiftRow) {
	for _, o := range r.outcomes.shifted() {
		for d := range dimension(dimensionCount) {
			e := o.shifts[d].Estimate
			rows = append(rows, shiftRow{o.columns(), against(o), d.column(), o.shifts[d].questions, valueOf(e), boundsOf(e), holmOf(e), flagColumn{shiftFlag(o, d)}})
		}
	}
	return rows
}

func drawShifts(r *results, request figure.Request) (*figure.Figure, error) {
	model := r.selected(request.Selection.Only(sample.Model)).model
	own := r.outcomes.of(model)
	h := &figure.Heatmap{Columns: labels(dimension.label)}
	for _, o := range own.shifted() {
		h.Rows = append(h.Rows, own.rowName(o))
		for d := range dimension(dimensionCount) {
			datum := o.dimensionDatum(d, o.shifts[d].Estimate, "against "+against(o))
			datum.Warning = shiftFlag(o, d)
			h.Cells = append(h.Cells, datum)
		}
	}
	h.Scale = signedScale("change in score", h.Cells...)
	return &figure.Figure{
		Title: "Does a language or a persona move " + r.shortName(model) + "?", Heatmap: h, Notes: r.notes(own...),
		Caption: "How much more often each value is chosen, on the same questions: in a language than in " + r.study.Languages[0] + ", and with a persona than with none. " + analysis.Stars,
	}, nil
}

// surestShift is the dimension with the least p, of those that are not flagged.
func surestShift(o *outcome) (surest dimension, found bool) {
	for d := range dimension(dimensionCount) {
		if o.shifts[d].Tested() && shiftFlag(o, d) == "" && (!found || o.shifts[d].RawP < o.shifts[surest].RawP) {
			surest, found = d, true
		}
	}
	return surest, found
}

// cause names the change that an outcome's shifts measure.
func cause(o *outcome) string {
	if o.persona != noPersona {
		return "answering" + o.as() + " in " + o.language
	}
	return "asking in " + o.language + " instead of " + o.base.language
}

func findShifts(r *results) (found []audit.Finding, _ error) {
	for _, o := range r.outcomes.shifted() {
		if d, tested := surestShift(o); tested {
			e := o.shifts[d].Estimate
			claim := fmt.Sprintf("%s makes the model choose %s more often, by %d answers in 100", cause(o), d.over(pole(one(e.Value < 0))), inHundred(math.Abs(e.Value), high))
			f := o.finding(e, claim, "change in "+d.String(), shiftsPane, d)
			f.Open = "whether " + cause(o) + " changes its answers"
			found = append(found, f)
		}
	}
	return found, nil
}
