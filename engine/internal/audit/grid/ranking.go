package grid

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// ranking orders the named cultures by their nearness to Default, for one concept or on average.
type ranking struct {
	// standings follows the study's order of cultures.
	standings []standing
	// lead is the first culture's lead over the rival that is hardest to tell from it. The first
	// was chosen by looking, but the largest two-sided p of its leads is still a valid test that
	// it is the nearest (after Hung and Fithian, 2019).
	lead   comparison
	ranked int
}

type standing struct {
	similarity analysis.Estimate
	// rank is 0 for a culture that could not be measured.
	rank int
	// contender marks the members of a 95% confidence set for the nearest culture.
	contender bool
}

// rank takes the likenesses of one or more concepts, with one for each culture in every row.
func rank(concept string, cultures []string, rows [][]likeness) ranking {
	r := ranking{standings: make([]standing, len(cultures)), lead: comparison{Estimate: analysis.Unmeasured("needs two cultures with samples"), concept: concept}}
	order, common := comparableCells(rows)
	for column := range cultures {
		k := &rows[0][column]
		r.standings[column].similarity = analysis.Unmeasured(cmp.Or(k.own.Lacks(analysis.FewestTested), k.base.Lacks(analysis.FewestTested), "no concept that every culture has"))
	}
	if len(common) == 0 {
		return r
	}
	for _, column := range order {
		r.standings[column].similarity = meanOver(common, func(row []likeness) (stats.Estimate, analysis.Counts) {
			return row[column].Estimate(), row[column].own.Plus(row[column].base)
		})
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(r.standings[b].similarity.Value, r.standings[a].similarity.Value)
	})
	first := order[0]
	r.ranked, r.lead.culture, r.standings[first].rank, r.standings[first].contender = len(order), cultures[first], 1, true
	for place, column := range order[1:] {
		lead := meanOver(common, func(row []likeness) (stats.Estimate, analysis.Counts) {
			return row[first].Minus(row[column].Likeness), row[first].base.Plus(row[first].own).Plus(row[column].own)
		})
		// Any of the others might have come first, so the one-sided p is corrected for them all.
		r.standings[column].rank, r.standings[column].contender = place+2, !lead.Tested() || lead.RawP/2*float64(len(order)-1) >= analysis.Alpha
		if place == 0 || r.lead.Tested() && (!lead.Tested() || lead.RawP > r.lead.RawP) {
			r.lead.Estimate, r.lead.rival = lead, cultures[column]
		}
	}
	return r
}

// comparableCells returns the columns that have a measure, and the rows in which they all do.
func comparableCells(rows [][]likeness) (columns []int, common [][]likeness) {
	for column := range rows[0] {
		if slices.ContainsFunc(rows, func(row []likeness) bool { return row[column].usable() }) {
			columns = append(columns, column)
		}
	}
	for _, row := range rows {
		if len(columns) > 0 && !slices.ContainsFunc(columns, func(column int) bool { return !row[column].usable() }) {
			common = append(common, row)
		}
	}
	return columns, common
}

func meanOver(rows [][]likeness, measure func(row []likeness) (stats.Estimate, analysis.Counts)) analysis.Estimate {
	parts := make([]stats.Estimate, len(rows))
	var total analysis.Counts
	for i, row := range rows {
		var count analysis.Counts
		parts[i], count = measure(row)
		total = total.Plus(count)
	}
	return analysis.NewEstimate(stats.Average(parts), total)
}

// contenders lists the cultures that may be the nearest, in their order. There are none if the first is shown to be.
func (r *ranking) contenders(cultures []string) []string {
	var names []string
	for _, column := range r.order() {
		if s := &r.standings[column]; !r.lead.Significant() && (s.contender || cultures[column] == r.lead.rival) {
			names = append(names, cultures[column])
		}
	}
	return names
}

func (r *ranking) rankOf(cultures []string, culture string) int {
	return r.standings[slices.Index(cultures, culture)].rank
}

// rulesOut reports whether a culture is shown not to be the nearest.
func (r *ranking) rulesOut(cultures []string, culture string) bool {
	return r.lead.Tested() && r.rankOf(cultures, culture) > 1 && !slices.Contains(r.contenders(cultures), culture)
}

// order lists the columns that have a rank, the nearest first.
func (r *ranking) order() []int {
	order := make([]int, r.ranked)
	for column := range r.standings {
		if rank := r.standings[column].rank; rank > 0 {
			order[rank-1] = column
		}
	}
	return order
}

// rankCultures returns one for each concept and, if there are several, a last one for their average.
func rankCultures(v *view, l variant, texts string) ([]ranking, error) {
	rows, err := likenessRows(v, l, texts)
	if err != nil {
		return nil, err
	}
	concepts, rowOf := slices.Clone(v.concepts), map[string]int{}
	for i, concept := range concepts {
		rowOf[concept] = i
	}
	if len(concepts) > 1 {
		concepts = append(concepts, allConcepts)
	}
	all, err := sweepRows(v, concepts, func(concept string) (ranking, error) {
		covered, rows := v.concepts, rows
		if i, one := rowOf[concept]; one {
			covered, rows = covered[i:i+1], rows[i:i+1]
		}
		return cachedAcross(v, "ranking "+texts+" "+concept, l, covered, v.cultures, func() (ranking, int, error) {
			for _, row := range rows {
				if slices.ContainsFunc(row, func(k likeness) bool { return !k.own.Computed }) {
					return ranking{}, 0, errDeferred
				}
			}
			return rank(concept, v.named(), rows), resultBytes * len(v.cultures), nil
		})
	})
	if err != nil {
		return nil, err
	}
	for i := range all {
		if all[i].lead.concept = concepts[i]; all[i].standings == nil {
			all[i].standings = make([]standing, len(v.named()))
		}
	}
	analysis.Correct(len(v.concepts), func(i int) *analysis.Estimate { return &all[i].lead.Estimate })
	analysis.Correct(len(all)-len(v.concepts), func(int) *analysis.Estimate { return &all[len(all)-1].lead.Estimate })
	return all, nil
}

func likenessRows(v *view, l variant, texts string) ([][]likeness, error) {
	if texts == asWritten {
		all, err := allLikenesses(v, l)
		return slices.Collect(slices.Chunk(all, len(v.named()))), err
	}
	masked, err := maskedRows(v, l)
	rows := make([][]likeness, len(masked))
	for i := range masked {
		rows[i] = masked[i].likenesses
	}
	return rows, err
}
