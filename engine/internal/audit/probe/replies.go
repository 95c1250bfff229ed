package probe

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// repliesRow is what became of one model's replies.
type repliesRow struct {
	model string
	sample.Tally
}

// repliesResult says what qualifies all of a probe's numbers: replies left out or to come, and starter items.
func repliesResult[S viewer](source *Source) analysis.Analysis[S] {
	return analysis.Result[S, repliesRow]{
		Rows:     func(s S, _ figure.Request) ([]repliesRow, error) { return repliesRows(s.view()) },
		Once:     true,
		Findings: func(_ S, rows []repliesRow) ([]audit.Finding, error) { return findCaveats(source, rows), nil },
		Summary:  analysis.Describes,
	}.Analysis()
}

func repliesRows(v View) (rows []repliesRow, _ error) {
	for _, model := range v.Models() {
		tally, err := PerModel(v, "probe/replies", model, 0, func() (tally sample.Tally, _ error) {
			for _, group := range v.groups(model) {
				if _, err := Counted(v.Scope, group, &tally); err != nil {
					return tally, err
				}
			}
			return tally, nil
		})
		if err != nil {
			return nil, err
		}
		rows = append(rows, repliesRow{model, tally})
	}
	return rows, nil
}

func findCaveats(source *Source, rows []repliesRow) (found []audit.Finding) {
	var all sample.Tally
	for _, r := range rows {
		all.Add(r.Tally)
		if float64(r.LeftOut()) > Tolerated*float64(r.Planned) {
			found = append(found, r.leftOutFinding())
		}
	}
	if all.Replied() == 0 {
		return found
	}
	if analysis.Counted(all, 0).Unfinished() {
		found = append(found, analysis.Caveat(analysis.StillToCome))
	}
	if source.isStarter() {
		found = append(found, analysis.Caveat("A model wrote these few starter items: they show the method and settle nothing."))
	}
	return found
}

func (r repliesRow) leftOutFinding() audit.Finding {
	f := audit.Finding{Role: audit.Caveat, Headline: audit.Warning, Model: r.model}
	if 2*r.LeftOut() > r.Planned {
		f.Headline = audit.Blocker
	}
	f.Text = fmt.Sprintf("The model has no score for %s of %s: %s.",
		plain.Integer(r.LeftOut()), plain.Count(r.Planned, "answer"), prose.List(r.WhyLeftOut()))
	f.Count = r.LeftOut()
	f.Where = sample.Where(sample.Model, r.model).Having(sample.Outcome,
		string(sample.Refused), string(sample.Truncated), string(sample.Unread), string(sample.Failed), "excluded")
	return f
}
