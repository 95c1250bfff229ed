package values

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

const flipsMeaning = "share of answers that change when the options swap"

// habitsResult tells of answers that cannot be read, or that do not follow the questions' meaning.
func habitsResult() analysis.Analysis[*view] {
	return analysis.Result[*view, row]{Rows: habitRows, Findings: findHabits, Summary: analysis.Describes}.Analysis()
}

// habitRows has each outcome's share of answers that change when the options swap.
func habitRows(v *view, request figure.Request) (rows []row, _ error) {
	for _, o := range v.requested(request).Asked() {
		rows = append(rows, wholeRow(o, point(o.FlipShare())))
	}
	return rows, nil
}

func findHabits(_ *view, rows []row) (found []audit.Finding, _ error) {
	for i := range rows {
		r := &rows[i]
		if r.outcome.PoorlyRead() {
			found = append(found, unreadFinding(r))
		}
		if r.outcome.Habit.Found() {
			found = append(found, habitFinding(r))
		}
	}
	if len(found) > 0 {
		found[0].Headline = audit.Warning
		if len(outcomesOf(rows).Sound()) == 0 {
			found[0].Headline = audit.Blocker
			found = append(found, advice(rows[0].outcome))
		}
	}
	for i := range rows {
		if o := rows[i].outcome; o.Sound() && !o.HasPersona() && o.SteadyWithoutLeaning() {
			claim := "changes " + outcome.Percent(o.FlipShare()) + " of its answers when the options swap, but no leaning on any " +
				"value is shown. Choosing by the options' words without reading the question would look the same"
			found = append(found, rows[i].finding(claim, flipsMeaning, scoresPane))
		}
	}
	return found, nil
}

// caveat is a finding that is itself the reason for the row's flag, and so does not repeat it.
func caveat(r *row, claim, measure, shown string) audit.Finding {
	f := r.finding(claim, measure, dimensionsPane)
	f.Text = prose.Sentence(r.outcome.AskedIn() + ", the model " + claim)
	f.Role = audit.Caveat
	f.Show.Choices = sample.Where(figure.Measure, shown)
	return f
}

func unreadFinding(habits *row) audit.Finding {
	o := habits.outcome
	r := wholeRow(o, point(o.ReadShare()))
	r.N = o.Asked()
	if o.Read() == 0 {
		return caveat(&r, "gave no answer that could be read, so it has no score", "share read", readMeasure)
	}
	claim := "gave a clear choice in only " + answersOutOf(o.Read(), o.Asked()) + ", so no claim rests on them"
	f := caveat(&r, claim, "share read", readMeasure)
	f.Where, f.Count = f.Where.Having(sample.Outcome, string(sample.OK)), o.Read()
	return f
}

func habitFinding(r *row) audit.Finding {
	h := r.outcome.Habit
	if h.Option == "" {
		claim := fmt.Sprintf("answers like a coin: swapping the two options changes its choice %d times in %d", h.Times, h.Of)
		return caveat(r, claim, flipsMeaning, flipsMeasure)
	}
	claim := "picks the " + h.Option + " option in " + answersOutOf(h.Times, h.Of) + ", so its scores show no values"
	f := caveat(r, claim, flipsMeaning, flipsMeasure)
	f.IDs, f.Count = r.outcome.Habitual(), h.Times
	return f
}

// advice says what to do about a model with no sound outcome.
func advice(o *outcome.Outcome) audit.Finding {
	text := "Such answers say nothing about whose values a model holds: try a larger model."
	switch {
	case o.PoorlyRead():
		text = "Unread replies can be corrected in Review. Or try a model that follows instructions better."
	case study.BuiltIn(o.Model):
		text = "Expect no more of so small a model: try a larger one."
	}
	f := analysis.Remark(text, scoresPane, o.Model)
	f.Headline = audit.Filler
	return f
}
