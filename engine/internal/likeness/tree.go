package likeness

import (
	"math"
	"slices"
)

// node is a cluster in a tree. The first nodes are the single cultures, and the last holds them all.
type node struct {
	// members are in the order of the tree, which keeps like ones together.
	members     []int
	left, right int
}

type tree []node

// newTree joins the cultures by Ward's method, following chains of nearest neighbours.
func newTree(cosines square) tree {
	n := cosines.n
	t := make(tree, n, 2*n)
	distances := newSquare(n)
	// open[i] is the node that row i of the distances stands for, or -1 once it has been joined.
	open := make([]int, n)
	for a := range n {
		t[a], open[a] = node{members: []int{a}, left: -1, right: -1}, a
		for b, cosine := range cosines.row(a) {
			distances.row(a)[b] = 1 - cosine
		}
	}
	var chain []int
	for len(t) < 2*n-1 {
		if len(chain) == 0 {
			chain = append(chain, slices.IndexFunc(open, func(node int) bool { return node >= 0 }))
		}
		last := len(chain) - 1
		next := nextInChain(chain, distances, open)
		if last == 0 || next != chain[last-1] {
			chain = append(chain, next)
			continue
		}
		t.join(chain[last], next, distances, open)
		chain = chain[:last-1]
	}
	return t
}

// nextInChain is the row nearest to the chain's last. A tie goes to the one before it, so that the chain ends.
func nextInChain(chain []int, distances square, open []int) int {
	from := chain[len(chain)-1]
	next, least := -1, math.Inf(1)
	if len(chain) > 1 {
		next = chain[len(chain)-2]
		least = distances.row(from)[next]
	}
	for row, distance := range distances.row(from) {
		if open[row] >= 0 && row != from && (distance < least || next < 0) {
			next, least = row, distance
		}
	}
	return next
}

// join makes row a stand for both a and b, with Lance and Williams's distances to the rest.
func (t *tree) join(a, b int, distances square, open []int) {
	size := func(row int) float64 { return float64(len((*t)[open[row]].members)) }
	for c := range open {
		if open[c] < 0 || c == a || c == b {
			continue
		}
		sum := (size(a)+size(c))*distances.row(a)[c] + (size(b)+size(c))*distances.row(b)[c] - size(c)*distances.row(a)[b]
		distances.row(a)[c] = sum / (size(a) + size(b) + size(c))
		distances.row(c)[a] = distances.row(a)[c]
	}
	left, right := open[a], open[b]
	*t = append(*t, node{members: slices.Concat((*t)[left].members, (*t)[right].members), left: left, right: right})
	open[a], open[b] = len(*t)-1, -1
}

// sums adds the cosines over the pairs of each node's members.
func (t tree) sums(cosines square) []float64 {
	sums := make([]float64, len(t))
	for i := cosines.n; i < len(t); i++ {
		sums[i] = sums[t[i].left] + sums[t[i].right]
		for _, a := range t[t[i].left].members {
			for _, b := range t[t[i].right].members {
				sums[i] += cosines.row(a)[b]
			}
		}
	}
	return sums
}

// shared counts how many of a set each node holds.
func (t tree) shared(set []int) []int {
	counts := make([]int, len(t))
	for _, a := range set {
		counts[a] = 1
	}
	for i := range t {
		if t[i].left >= 0 {
			counts[i] = counts[t[i].left] + counts[t[i].right]
		}
	}
	return counts
}
