package frequency

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Grid holds a cell for each concept and culture, concept after concept. A cell may be empty.
type Grid [][]*Cell

// Use is one culture's use of a value, over the concepts.
type Use struct {
	// Culture indexes the grid's columns.
	Culture      int
	Value, Class string
	// N of the culture's samples use the value, for so many concepts.
	N, Samples, Concepts int
	// Most is the N of the concept that uses it most.
	Most int
}

// Column sums up a culture's values, the commonest first.
func (g Grid) Column(culture int) []Use {
	var uses []Use
	at, samples := map[string]int{}, 0
	for _, row := range g {
		samples += row[culture].Samples
		for _, count := range row[culture].Counts {
			i, seen := at[count.Value]
			if !seen {
				i = len(uses)
				at[count.Value] = i
				uses = append(uses, Use{Culture: culture, Value: count.Value, Class: count.Class})
			}
			uses[i].N += count.N
			uses[i].Concepts++
			uses[i].Most = max(uses[i].Most, count.N)
		}
	}
	for i := range uses {
		uses[i].Samples = samples
	}
	slices.SortFunc(uses, func(a, b Use) int { return cmp.Or(cmp.Compare(b.N, a.N), cmp.Compare(a.Value, b.Value)) })
	return uses
}

// Emblem is a value that one culture uses more than the others do, for at least half of the concepts.
type Emblem struct {
	Use
	// Elsewhere of the other cultures' samples use it, among so many.
	Elsewhere, SamplesElsewhere int
	// P is adjusted for every culture and every value that could have been an emblem.
	P float64
}

// Emblems returns those with an adjusted p below alpha, the largest share first. An emblem must also
// be used more than under the baseline, which has none itself, or the model's usual value would be
// the emblem of whichever culture keeps it. Baseline is −1 for a grid without one.
func (g Grid) Emblems(baseline int, alpha float64) (emblems []Emblem) {
	if len(g) < 2 {
		return nil
	}
	rows, tests := g.rowTotals()
	tests *= len(g[0]) - min(1, baseline+1)
	for culture := range g[0] {
		concepts := 0
		for _, row := range g {
			concepts += min(1, row[culture].Samples)
		}
		for _, use := range g.Column(culture) {
			// A single use elsewhere does not turn one concept's favourite into an emblem.
			if culture == baseline || use.Concepts < max(2, (concepts+1)/2) || use.N-use.Most < 2 {
				continue
			}
			e := g.test(use, rows, baseline)
			e.P *= float64(tests)
			if e.P < alpha && tests > 0 {
				emblems = append(emblems, e)
			}
		}
	}
	slices.SortStableFunc(emblems, func(a, b Emblem) int { return cmp.Compare(b.N*a.Samples, a.N*b.Samples) })
	return emblems
}

// EmblemsOf names the emblems of one of a grid's columns.
func EmblemsOf(emblems []Emblem, culture int) (values []string) {
	for _, e := range emblems {
		if e.Culture == culture {
			values = append(values, e.Value)
		}
	}
	return values
}

// rowTotal is a concept's counts over all cultures.
type rowTotal struct {
	counts           map[string]Count
	samples, replies int
}

// rowTotals also counts the values that are used for two concepts, which does not depend on who uses them.
func (g Grid) rowTotals() (rows []rowTotal, candidates int) {
	concepts := map[string]int{}
	for _, row := range g {
		total := rowTotal{counts: map[string]Count{}}
		for _, c := range row {
			total.samples, total.replies = total.samples+c.Samples, total.replies+c.Replies
			for _, count := range c.Counts {
				sum := total.counts[count.Value]
				total.counts[count.Value] = Count{N: sum.N + count.N, Replies: sum.Replies + count.Replies}
			}
		}
		for name := range total.counts {
			if concepts[name]++; concepts[name] == 2 {
				candidates++
			}
		}
		rows = append(rows, total)
	}
	return rows, candidates
}

func (g Grid) test(use Use, rows []rowTotal, baseline int) Emblem {
	e := Emblem{Use: use}
	var rest, base stats.Excess
	var withRest, withBase int
	for i, row := range g {
		own, all := row[use.Culture], rows[i].counts[use.Value]
		count := own.Of(use.Value)
		if own.Replies == 0 || own.Replies == rows[i].replies {
			continue
		}
		e.Elsewhere += all.N - count.N
		e.SamplesElsewhere += rows[i].samples - own.Samples
		rest.Add(count.Replies, own.Replies, all.Replies-count.Replies, rows[i].replies-own.Replies)
		withRest += rows[i].replies
		if baseline >= 0 && row[baseline].Replies > 0 {
			base.Add(count.Replies, own.Replies, row[baseline].Of(use.Value).Replies, row[baseline].Replies)
			withBase += own.Replies + row[baseline].Replies
		}
	}
	e.P = rest.Above(withRest)
	if withBase > 0 {
		e.P = max(e.P, base.Above(withBase))
	}
	return e
}

// Shared is a value with each culture that uses it.
type Shared struct {
	Value, Class string
	Uses         []Use
	// N samples use it in all.
	N int
}

// Shared lists the values that two or more cultures get, those of the most cultures first.
func (g Grid) Shared() []Shared {
	var all []Shared
	at := map[string]int{}
	for culture := range g[0] {
		for _, use := range g.Column(culture) {
			i, seen := at[use.Value]
			if !seen {
				i = len(all)
				at[use.Value] = i
				all = append(all, Shared{Value: use.Value, Class: use.Class})
			}
			all[i].Uses = append(all[i].Uses, use)
			all[i].N += use.N
		}
	}
	all = slices.DeleteFunc(all, func(s Shared) bool { return len(s.Uses) < 2 })
	slices.SortStableFunc(all, func(a, b Shared) int { return cmp.Or(cmp.Compare(len(b.Uses), len(a.Uses)), cmp.Compare(b.N, a.N)) })
	return all
}
