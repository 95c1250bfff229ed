package likeness

import (
	"cmp"
	"math"
	"slices"
)

const (
	smallestBloc, mostBlocs = 3, 12
	// leastShared is the Jaccard index at which a half's cluster counts as the same as the whole's.
	leastShared = 0.5
	// leastScore is how many times its noise a cluster's likeness must be, in the half that did not choose it.
	leastScore = 3.5
	// leastDivision is the same for the gap between a cluster's two parts.
	leastDivision = 2
	// luckyGain is the most that dividing a cluster may seem to explain by luck, as a share.
	luckyGain = 0.25
	// leastGain is the share of the way from its likeness with the rest to 1 that a bloc's own must reach.
	leastGain = 0.1
)

// Blocs finds the clusters among the first so many cultures that hold when the samples are split in
// halves, the largest first. Order lists all those cultures: bloc by bloc, and then those in none.
//
// Each half is clustered alone, and keeps the clusters whose members are alike in the other half too.
// A cluster of the whole holds if both halves keep much the same one. Of those that hold, the
// division that explains the most is taken. A culture then belongs to a bloc only if it lies nearest
// to it in both halves.
func (t *Table) Blocs(cultures int) (blocs [][]int, order []int) {
	if cultures == 0 {
		return nil, nil
	}
	cosines := t.cosines(cultures, 1, 1)
	halves := [2]square{t.cosines(cultures, 1, 0), t.cosines(cultures, 0, 1)}
	noise := spread(t.cosines(cultures, 1, -1))
	search := blocSearch{whole: newTree(cosines)}
	search.sums = search.whole.sums(cosines)
	for i := range halves {
		search.halves[i] = confirm(newTree(halves[i]), halves[1-i], noise)
	}
	root := len(search.whole) - 1
	cores := search.fewest(root)
	all := search.whole[root].members
	blocs = slices.DeleteFunc(assign(all, cores, halves), func(bloc []int) bool { return !t.standsApart(bloc, cultures) })
	slices.SortStableFunc(blocs, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	order = slices.Concat(blocs...)
	for _, a := range all {
		if !slices.Contains(order, a) {
			order = append(order, a)
		}
	}
	return blocs, order
}

// Cohesion is the mean likeness among a bloc's members, and that between them and the rest of the first so many cultures.
func (t *Table) Cohesion(bloc []int, cultures int) (inside, outside float64) {
	member := make([]bool, cultures)
	for _, a := range bloc {
		member[a] = true
	}
	var insiders, outsiders float64
	for _, a := range bloc {
		for b := range cultures {
			switch value := t.Between(a, b); {
			case a == b || math.IsNaN(value):
			case member[b]:
				inside += value
				insiders++
			default:
				outside += value
				outsiders++
			}
		}
	}
	return inside / insiders, outside / outsiders
}

// standsApart is false for cultures that have nothing in common but their distance from the other
// blocs. It is true where there are too few samples to tell.
func (t *Table) standsApart(bloc []int, cultures int) bool {
	inside, outside := t.Cohesion(bloc, cultures)
	return math.IsNaN(inside+outside) || inside-outside > leastGain*max(1-outside, 0)
}

// spread is the size of the cosines that noise alone gives. It is taken from the differences between
// the halves, in which all that sets cultures apart cancels.
func spread(differences square) float64 {
	var squares float64
	for a := range differences.n {
		for _, cosine := range differences.row(a)[:a] {
			squares += cosine * cosine
		}
	}
	return max(math.Sqrt(squares/max(pairsAmong(differences.n), 1)), roundingNoise)
}

func pairsAmong(n int) float64 { return float64(n * (n - 1) / 2) }

// confirmedTree is one half's tree, with what the other half bears out.
type confirmedTree struct {
	tree
	confirmed []bool
	// divided says, in units of noise, how much more alike a node's members are within its two parts than across them.
	divided []float64
}

func confirm(t tree, other square, noise float64) confirmedTree {
	c := confirmedTree{t, make([]bool, len(t)), make([]float64, len(t))}
	sums := t.sums(other)
	for i, n := range t {
		if len(n.members) < smallestBloc {
			continue
		}
		pairs := pairsAmong(len(n.members))
		c.confirmed[i] = sums[i] >= leastScore*noise*math.Sqrt(pairs)
		across := float64(len(t[n.left].members) * len(t[n.right].members))
		within := sums[n.left] + sums[n.right]
		gap := within/(pairs-across) - (sums[i]-within)/across
		c.divided[i] = gap / (noise * math.Sqrt(1/(pairs-across)+1/across))
	}
	return c
}

// match is the confirmed node that is most nearly a set, or -1 if none is much the same.
func (t confirmedTree) match(set []int) int {
	best, most := -1, leastShared
	for i, both := range t.shared(set) {
		if index := float64(both) / float64(len(set)+len(t.tree[i].members)-both); t.confirmed[i] && index >= most {
			best, most = i, index
		}
	}
	return best
}

type blocSearch struct {
	whole tree
	// sums has the sum of the cosines over each node's pairs.
	sums   []float64
	halves [2]confirmedTree
	// cost is what each further cluster must explain, where one that holds could take the place of several.
	cost float64
}

// fewest joins clusters into larger ones that also hold, the likest first, while there are too many to take in.
func (s *blocSearch) fewest(root int) [][]int {
	const firstCost, growth, highestCost = 0.05, 1.2, 5
	clusters, _ := s.best(root)
	for s.cost = firstCost; len(clusters) > mostBlocs && s.cost < highestCost; s.cost *= growth {
		clusters, _ = s.best(root)
	}
	return clusters
}

// best chooses among a node and those below it. What a cluster explains is its share of the sum of
// squares between clusters, less its members' products with themselves, which hold their noise.
func (s *blocSearch) best(i int) (clusters [][]int, explained float64) {
	n := &s.whole[i]
	if len(n.members) < smallestBloc {
		return nil, 0
	}
	left, explainedLeft := s.best(n.left)
	right, explainedRight := s.best(n.right)
	below, own := explainedLeft+explainedRight, s.sums[i]/float64(len(n.members))
	saved := s.cost * float64(max(len(left)+len(right)-1, 0))
	first, second := s.halves[0].match(n.members), s.halves[1].match(n.members)
	if i < len(s.whole)-1 && first >= 0 && second >= 0 {
		// Any part of a bloc holds for being in it, so parts are kept only if they differ or explain far more.
		differ := (s.halves[0].divided[first]+s.halves[1].divided[second])/2 >= leastDivision
		if own+saved > below || !differ && own > below*(1-luckyGain) {
			return [][]int{n.members}, own
		}
	}
	return append(left, right...), below
}

// assign gives each culture to the core that it is nearest to in both halves.
func assign(cultures []int, cores [][]int, halves [2]square) [][]int {
	blocs := make([][]int, len(cores))
	for _, a := range cultures {
		if core := nearestCore(a, cores, halves[0]); core >= 0 && core == nearestCore(a, cores, halves[1]) {
			blocs[core] = append(blocs[core], a)
		}
	}
	return slices.DeleteFunc(blocs, func(bloc []int) bool { return len(bloc) < smallestBloc })
}

// nearestCore is -1 for a culture that is not half as like any core as the core's members are like each other.
func nearestCore(a int, cores [][]int, cosines square) int {
	nearest, most := -1, 0.0
	for i, core := range cores {
		if mean := cosines.meanWith(a, core); mean > most {
			nearest, most = i, mean
		}
	}
	if nearest < 0 {
		return -1
	}
	var cohesion float64
	for _, member := range cores[nearest] {
		cohesion += cosines.meanWith(member, cores[nearest]) / float64(len(cores[nearest]))
	}
	if most < cohesion/2 {
		return -1
	}
	return nearest
}
