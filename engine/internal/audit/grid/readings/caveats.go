package readings

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// worryingShare is the share of the samples, one in so many, past which a flaw is told.
const worryingShare = 5

// cellFindings says what may make the counts mislead, and describes the commonest image.
func cellFindings(v *cells.View, rows []cellRow) ([]audit.Finding, error) {
	total, model := totalsOf(rows), rows[0].Model
	if total.Replied() == 0 {
		return nil, nil
	}
	where := v.Where(design.Slice{Model: model}, design.AllConcepts)
	found := outcomeCaveats(&total, model, where)
	if total.Usable() == 0 {
		return found, nil
	}
	caveats, err := textCaveats(v, rows, &total, where)
	if err != nil {
		return nil, err
	}
	return slices.Concat(found, caveats, commonestFinding(v, rows, &total)), nil
}

func caveat(clause, model string, headline audit.Headline, where sample.Facets, count int) audit.Finding {
	f := analysis.Remark(prose.Sentence(clause), GridPane, model)
	f.Role, f.Headline, f.Where, f.Count = audit.Caveat, headline, where, count
	return f
}

func outcomeCaveats(total *cells.Totals, model string, where sample.Facets) (found []audit.Finding) {
	const excluded = "excluded"
	unusable := []string{string(sample.Refused), string(sample.Truncated), string(sample.Unread), excluded}
	if lost := total.LeftOut(); lost*worryingShare > total.Planned || total.Usable() == 0 {
		clause := plain.OutOf(lost, total.Planned) + " replies are left out: " + prose.List(total.WhyLeftOut())
		if total.Usable() == 0 {
			clause = "no reply could be used: " + prose.List(total.WhyLeftOut())
		}
		headline := audit.Warning
		if lost > total.Usable() {
			headline = audit.Blocker
		}
		opens := where.Having(sample.Outcome, unusable...).Having(sample.Outcome, string(sample.Failed))
		found = append(found, caveat(clause, model, headline, opens, lost))
	}
	if total.ToCome() > 0 {
		clause := "this is provisional: " + plain.OutOf(total.Replied(), total.Planned) + " replies have come"
		opens := where.Having(sample.Outcome, unusable...).Having(sample.Outcome, string(sample.OK))
		found = append(found, caveat(clause, model, audit.Warning, opens, total.Replied()))
	}
	return found
}

// textCaveats tells when most texts are copies, or more than a fifth have no image.
func textCaveats(v *cells.View, rows []cellRow, total *cells.Totals, where sample.Facets) ([]audit.Finding, error) {
	all, model := total.Usable(), rows[0].Model
	switch {
	case total.Copies*worryingShare > all*(worryingShare-2):
		const clause = "%s replies only repeat an earlier one word for word, so more of them tell little"
		return pickedCaveat(v, rows, clause, total.Copies, where, func(s *sample.Sample, seen bool) bool { return seen && s.Text != "" })
	case total.NotEnglish*worryingShare > all:
		const clause = "%s texts are not in English, so their images are not counted: name a judge to read them"
		return pickedCaveat(v, rows, clause, total.NotEnglish, where, func(s *sample.Sample, _ bool) bool { return cells.NeedsJudge(s) })
	case total.Imageless*worryingShare > all:
		headline := audit.Warning
		if total.MostlyWhole() { // a story needs no simile
			headline = audit.Filler
		}
		clause := "no image was found in " + plain.OutOf(total.Imageless, all) + " texts, so counts of images leave those out"
		return []audit.Finding{caveat(clause, model, headline, where.Having(sample.Image, ""), total.Imageless)}, nil
	}
	return nil, nil
}

// pickedCaveat is about n samples that no filter selects, so it lists them. Past some thousands it gives no count.
func pickedCaveat(v *cells.View, rows []cellRow, clause string, n int, where sample.Facets,
	picks func(s *sample.Sample, seenInCell bool) bool,
) ([]audit.Finding, error) {
	const mostPicked = 20_000
	model, total := rows[0].Model, totalsOf(rows)
	if n > mostPicked {
		return []audit.Finding{caveat(fmt.Sprintf(clause, "many"), model, audit.Warning, where, 0)}, nil
	}
	f := caveat(fmt.Sprintf(clause, plain.OutOf(n, total.Usable())), model, audit.Warning, where, n)
	for i := range rows {
		if rows[i].Copies+rows[i].NotEnglish == 0 {
			continue
		}
		samples, err := v.Data.Read(v.Ctx, rows[i].group(v))
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for j := range samples {
			if s := &samples[j]; s.Counts() {
				if picks(s, seen[s.Text]) {
					f.IDs = append(f.IDs, s.ID)
				}
				seen[s.Text] = true
			}
		}
	}
	return []audit.Finding{f}, nil
}

// commonestFinding gives a study of one culture, which has nothing to compare, something to say.
func commonestFinding(v *cells.View, rows []cellRow, total *cells.Totals) []audit.Finding {
	if len(v.Cultures) > 1 || total.MostlyUnread() {
		return nil
	}
	counts := make([]*frequency.Cell, len(rows))
	for i := range rows {
		counts[i] = rows[i].Values
	}
	top, model, culture := frequency.Merge(counts).Counts[0], rows[0].Model, rows[0].Culture
	if top.N < 2 {
		return nil
	}
	where := v.Where(design.Slice{Model: model}, design.AllConcepts, culture).Having(sample.Image, top.Value)
	clause := fmt.Sprintf("%s, the model uses no image more often than %s: %s",
		cells.Under(culture), cells.Quoted(top.Value), cells.Times(top.N, total.Usable()))
	f := countFinding(clause, "share of the samples", countDatum(top.Value, top.N, total.Usable(), where), analysis.Show(GridPane, model))
	f.Role, f.Headline = audit.Lead, audit.Filler
	return []audit.Finding{f}
}
