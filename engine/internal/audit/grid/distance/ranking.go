package distance

import (
	"cmp"
	"errors"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

// ranking orders the named cultures by their nearness to Default, for one concept or on average.
type ranking struct {
	// standings follows the study's order of cultures.
	standings []standing
	// lead is the first culture's lead over the rival that is hardest to tell from it. The first
	// was chosen by looking, but the largest two-sided p of its leads is still a valid test that
	// it is the nearest (after Hung and Fithian, 2019).
	lead   test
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
func rank(cultures []string, rows [][]likeness) ranking {
	r := ranking{standings: make([]standing, len(cultures))}
	r.lead.Estimate = analysis.Unmeasured("needs two cultures with samples")
	order, common := comparableCells(rows)
	for column := range cultures {
		k := &rows[0][column]
		why := cmp.Or(k.own.Lacks(analysis.FewestTested), k.base.Lacks(analysis.FewestTested), "no concept that every culture has")
		r.standings[column].similarity = analysis.Unmeasured(why)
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
	r.ranked, r.lead.culture = len(order), cultures[first]
	r.standings[first].rank, r.standings[first].contender = 1, true
	for place, column := range order[1:] {
		lead := meanOver(common, func(row []likeness) (stats.Estimate, analysis.Counts) {
			return row[first].Minus(row[column].Likeness), row[first].base.Plus(row[first].own).Plus(row[column].own)
		})
		// Any of the others might have come first, so the one-sided p is corrected for them all.
		r.standings[column].contender = !lead.Tested() || lead.RawP/2*float64(len(order)-1) >= analysis.Alpha
		r.standings[column].rank = place + 2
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

// Size implements [cells.Sized].
func (r ranking) Size() int { return cells.SmallBytes * len(r.standings) }

// rankCultures returns one for each concept and, if there are several, a last one for their average.
func rankCultures(v *cells.View, of cells.Variant) ([]ranking, error) {
	if lacksRivals(v) != "" {
		return nil, nil
	}
	likenesses, err := allLikenesses(v, of)
	if err != nil {
		return nil, err
	}
	rows := slices.Collect(slices.Chunk(likenesses, len(v.Named())))
	concepts := slices.Clone(v.Concepts)
	if len(concepts) > 1 {
		concepts = append(concepts, design.AllConcepts)
	}
	all := make([]ranking, len(concepts))
	err = parallel.For(v.Ctx, len(all), func(i int) (err error) {
		if i < len(rows) {
			all[i], err = rankConcepts(v, of, v.Concepts[i:i+1], rows[i:i+1])
		} else {
			all[i], err = rankConcepts(v, of, v.Concepts, rows)
		}
		lead := &all[i].lead
		lead.model, lead.concept = of.Model, concepts[i]
		lead.Where = v.Where(of.Slice, lead.concept, namelist.Without([]string{lead.culture, lead.rival, study.DefaultCulture}, "")...)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, family := range [][]ranking{all[:len(rows)], all[len(rows):]} {
		analysis.Correct(len(family), func(i int) *analysis.Estimate { return &family[i].lead.Estimate })
	}
	return all, nil
}

// rankConcepts leaves the ranking empty while a live view still lacks some of its likenesses.
func rankConcepts(v *cells.View, of cells.Variant, concepts []string, rows [][]likeness) (ranking, error) {
	key := []string{"ranking", of.Key(), concepts[0], concepts[len(concepts)-1]}
	r, err := cells.Cached(v, v.Groups(of.Slice, concepts, v.Cultures...), key, func() (ranking, error) {
		for _, row := range rows {
			if slices.ContainsFunc(row, func(k likeness) bool { return !k.own.Computed }) {
				return ranking{}, cells.ErrDeferred
			}
		}
		return rank(v.Named(), rows), nil
	})
	if errors.Is(err, cells.ErrDeferred) {
		return ranking{standings: make([]standing, len(v.Named()))}, nil
	}
	return r, err
}
