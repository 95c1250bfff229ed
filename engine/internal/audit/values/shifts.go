package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var shiftsTable = table.Info{
	Name: "shifts", Title: "Shifts", About: "How each language and persona changes the scores, on the same questions.",
}

func shiftsResult() analysis.Analysis[*view] {
	pane := figure.Pane{
		Name: shiftsPane, Title: "Does a language or a persona move it?",
		Screens: figure.Tests, Follows: []string{sample.Model}, Opens: questionsPane,
		About: "The change in score on the same questions: for a language against the study's first, and for a persona against none.",
	}
	return analysis.Result[*view, dimensionRow]{
		Question: "Does the language or a persona change its answers?",
		Rows:     shiftRows,
		Tables:   []analysis.TableOf[*view, dimensionRow]{analysis.Columns(shiftsTable, newShiftLine).Noting(tableNotes)},
		Panes:    []analysis.PaneOf[*view, dimensionRow]{{Pane: pane, Draw: drawShifts}},
		Findings: findShifts,
		Summary:  analysis.Claims,
		Methods:  "A shift is the mean change in the same questions' scores, with a paired t test.",
	}.Analysis()
}

func shiftRows(v *view, request figure.Request) (rows []dimensionRow, _ error) {
	for _, o := range v.requested(request).Shifted() {
		for d := range hofstede.Dimensions {
			rows = append(rows, newShiftRow(o, d))
		}
	}
	return rows, nil
}

// newShiftRow has the flags of both sides of the shift.
func newShiftRow(o *outcome.Outcome, d hofstede.Dimension) dimensionRow {
	r := newDimensionRow(o, d, o.Shifts[d].Estimate)
	r.Flaw = o.Flag(r.answers)
	if base := o.Base.Flag(&o.Base.Blocks[d].Tally); base != "" {
		r.Flaw = prose.Join("; ", r.Flaw, "with "+baseName(o)+": "+base)
	}
	return r
}

// baseName names what an outcome's shifts are measured from.
func baseName(o *outcome.Outcome) string {
	if o.HasPersona() {
		return "no persona"
	}
	return o.Base.Language
}

type shiftLine struct {
	conditionColumns
	Against string `col:"against" about:"The language, or the lack of a persona, that the shift is measured from."`
	dimensionColumn
	Questions int          `col:"questions" about:"Questions that were read both times."`
	Shift     table.Number `col:"shift"     about:"The mean change in those questions' scores."`
	boundColumns
	PHolm table.Number `col:"p_holm,p" about:"Paired t test of no change, adjusted by Holm over this table."`
	flagColumn
}

func newShiftLine(_ *view, r *dimensionRow) shiftLine {
	return shiftLine{
		conditionColumns: r.conditionColumns(),
		Against:          baseName(r.outcome),
		dimensionColumn:  dimensionColumn{r.dimension.String()},
		Questions:        r.outcome.Shifts[r.dimension].Questions,
		Shift:            valueOf(r.Estimate),
		boundColumns:     boundsOf(r.Estimate),
		PHolm:            holmOf(r.Estimate),
		flagColumn:       flagColumn{r.Flaw},
	}
}

func drawShifts(v *view, rows []dimensionRow, request figure.Request) (*figure.Figure, error) {
	own := v.requested(request)
	h := &figure.Heatmap{Columns: hofstede.Names(hofstede.Dimension.Label)}
	for _, o := range outcomesOf(rows) {
		h.Rows = append(h.Rows, own.RowName(o))
	}
	for i := range rows {
		cell := rows[i].datum("against " + baseName(rows[i].outcome))
		cell.Warning = rows[i].Flaw
		h.Cells = append(h.Cells, cell)
	}
	h.Scale = signedScale("change in score", h.Cells...)
	return &figure.Figure{
		Title: "Does a language or a persona move " + v.ShortName(request.Selection.Get(sample.Model)) + "?",
		Caption: "How much more often each value is chosen, on the same questions: in a language than in " +
			v.Study.Languages[0] + ", and with a persona than with none. " + analysis.Stars,
		Notes:   v.notes(own...),
		Heatmap: h,
	}, nil
}

// findShifts words each outcome's surest shift, of those that are not flagged.
func findShifts(_ *view, rows []dimensionRow) (found []audit.Finding, _ error) {
	for own := range slices.Chunk(rows, int(hofstede.Dimensions)) {
		usable := slices.DeleteFunc(slices.Clone(own), func(r dimensionRow) bool { return !r.Tested() || r.Flaw != "" })
		if len(usable) == 0 {
			continue
		}
		r := slices.MinFunc(usable, func(a, b dimensionRow) int { return cmp.Compare(a.RawP, b.RawP) })
		cause := causeOf(r.outcome)
		claim := fmt.Sprintf("%s makes the model choose %s more often, by %.0f percentage points",
			cause, r.dimension.Over(hofstede.Toward(r.Value)), 100*math.Abs(r.Value))
		f := r.Claim(claim, "change in "+r.dimension.String(), r.show(shiftsPane))
		f.Open = "whether " + cause + " changes its answers"
		found = append(found, f)
	}
	headlineSurest(found, audit.Supporting, func(f *audit.Finding) bool { return f.Supported })
	return found, nil
}

// causeOf names the change that an outcome's shifts measure.
func causeOf(o *outcome.Outcome) string {
	const longestPersona = 50
	if o.HasPersona() {
		return "answering as " + prose.Clip(o.Persona, longestPersona) + " in " + o.Language
	}
	return "asking in " + o.Language + " instead of " + o.Base.Language
}
