package stats

import (
	"context"
	"math/bits"
	"math/rand/v2"
)

// splits are ways to choose one group out of a pool, for a permutation test. The first is the
// observed one, in which the group is the start of the pool.
//
// A test needs the sum of a matrix over each split's pairs. The pool is cut into blocks of a few
// members, so a split's part of a block is a small number. For each two blocks, the sums for all
// those numbers are tabulated once, and a split then costs one look-up in place of 36 products.
type splits struct {
	pool, count int
	// blocks holds, for each block and each split, a bit for every chosen member.
	blocks [][]uint8
}

const (
	blockMembers = 6
	blockSubsets = 1 << blockMembers
	blockMask    = blockSubsets - 1
	// splitsAtOnce bounds a test's memory, however many shuffles are wanted.
	splitsAtOnce = 1 << 14
)

func drawSplits(rng *rand.Rand, pool, chosen, shuffles int) splits {
	s := splits{pool: pool, count: shuffles + 1, blocks: make([][]uint8, (pool+blockMembers-1)/blockMembers)}
	for b := range s.blocks {
		s.blocks[b] = make([]uint8, s.count)
	}
	for member := range chosen {
		s.blocks[member/blockMembers][0] |= 1 << (member % blockMembers)
	}
	// A subset has room for a power of two, and a spare word so that any block can be read from two.
	words := 1<<bits.Len(uint(pool-1))/64 + 2
	const together = 64
	subsets := make([]uint64, together*words)
	for first := 1; first < s.count; first += together {
		count := min(together, s.count-first)
		for i := range count {
			drawSubset(rng, subsets[i*words:][:words], pool, chosen)
		}
		for b, block := range s.blocks {
			word, shift := b*blockMembers/64, uint(b*blockMembers%64)
			for i, drawn := 0, block[first:first+count]; i < len(drawn); i, word = i+1, word+words {
				drawn[i] = uint8(subsets[word]>>(shift&63)|subsets[word+1]<<1<<((63-shift)&63)) & blockMask
			}
		}
	}
	return s
}

// drawSubset tosses a coin for every member, then moves random members until the group has its
// size. Neither step favours any member, so every subset of that size is equally likely.
func drawSubset(rng *rand.Rand, subset []uint64, pool, chosen int) {
	used := subset[:(pool+63)/64]
	trim := func() { used[len(used)-1] &= 1<<(pool-64*(len(used)-1)) - 1 }
	invert := func() {
		for i := range used {
			used[i] = ^used[i]
		}
		trim()
	}
	for i := range used {
		used[i] = rng.Uint64()
	}
	trim()
	excess := -chosen
	for _, word := range used {
		excess += bits.OnesCount64(word)
	}
	if excess < 0 {
		invert()
		removeMembers(rng, subset, pool, -excess)
		invert()
	} else {
		removeMembers(rng, subset, pool, excess)
	}
}

// removeMembers tries random places, and does not branch on whether they are taken.
func removeMembers(rng *rand.Rand, subset []uint64, pool, count int) {
	width := bits.Len(uint(pool - 1))
	for count > 0 {
		for random, left := rng.Uint64(), 64; left >= width && count > 0; random, left = random>>width, left-width {
			place := random & (1<<width - 1)
			word := &subset[place/64]
			count -= int(*word >> (place % 64) & 1)
			*word &^= 1 << (place % 64)
		}
	}
}

// subsetSums fills in the sum over every subset of a block's values.
func subsetSums[T float32 | float64](sums *[blockSubsets]float64, values []T, block int) {
	values = values[block*blockMembers:]
	for member := range min(blockMembers, len(values)) {
		half := 1 << member
		for subset, sum := range sums[:half] {
			sums[half+subset] = sum + float64(values[member])
		}
	}
}

// sums returns, for each split, the sum of its chosen members' values.
func (s splits) sums(values []float64) []float64 {
	totals := make([]float64, s.count)
	var table [blockSubsets]float64
	for b, block := range s.blocks {
		subsetSums(&table, values, b)
		for split, members := range block {
			totals[split] += table[members&blockMask]
		}
	}
	return totals
}

type pairTable [blockSubsets][blockSubsets]float64

// tabulate fills in the sum of the matrix over every subset of block a × every subset of block b.
func (t *pairTable) tabulate(matrix Gram, a, b int) {
	var row [blockSubsets]float64
	for member := range min(blockMembers, matrix.n-a*blockMembers) {
		subsetSums(&row, matrix.row(a*blockMembers+member), b)
		half := 1 << member
		for subset := range half {
			from, to := &t[subset], &t[half+subset]
			for i := 0; i < blockSubsets; i += 4 {
				to[i], to[i+1], to[i+2], to[i+3] = from[i]+row[i], from[i+1]+row[i+1], from[i+2]+row[i+2], from[i+3]+row[i+3]
			}
		}
	}
}

// only keeps some of the splits.
func (s splits) only(kept []int) splits {
	some := splits{pool: s.pool, count: len(kept), blocks: make([][]uint8, len(s.blocks))}
	for b, block := range s.blocks {
		some.blocks[b] = make([]uint8, len(kept))
		for i, split := range kept {
			some.blocks[b][i] = block[split]
		}
	}
	return some
}

// pairSums returns, for each split, the sum of a symmetric matrix over the ordered pairs within
// the chosen group and within the rest, and its sum over all pairs.
func (s splits) pairSums(ctx context.Context, matrix Gram) (chosen, rest []float64, total float64, err error) {
	// Tables cost about as much as this many splits do without them.
	const fewestTabulated = 300
	if s.count < fewestTabulated {
		chosen, err = s.sumDirectly(matrix), ctx.Err()
	} else {
		chosen, err = s.sumByTables(ctx, matrix)
	}
	if err != nil {
		return nil, nil, 0, err
	}
	rowSums, total := matrix.rowSums()
	rest = s.sums(rowSums)
	for split, withAll := range rest {
		rest[split] = total - 2*withAll + chosen[split]
	}
	return chosen, rest, total, nil
}

func (s splits) sumDirectly(matrix Gram) []float64 {
	sums := make([]float64, s.count)
	var members []int
	for split := range sums {
		members = members[:0]
		for b, block := range s.blocks {
			for left := block[split]; left != 0; left &= left - 1 {
				members = append(members, b*blockMembers+bits.TrailingZeros8(left))
			}
		}
		for i, member := range members {
			row := matrix.row(member)
			var below float64
			for _, other := range members[:i] {
				below += float64(row[other])
			}
			sums[split] += 2*below + float64(row[member])
		}
	}
	return sums
}

func (s splits) sumByTables(ctx context.Context, matrix Gram) ([]float64, error) {
	sums, table := make([]float64, s.count), new(pairTable)
	for a, first := range s.blocks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for b, second := range s.blocks[:a] {
			table.tabulate(matrix, a, b)
			table.addTo(sums, first, second)
		}
	}
	for split := range sums {
		sums[split] *= 2
	}
	for a, block := range s.blocks {
		table.tabulate(matrix, a, a)
		table.addTo(sums, block, block)
	}
	return sums, nil
}

func (t *pairTable) addTo(sums []float64, first, second []uint8) {
	first, second = first[:len(sums)], second[:len(sums)]
	for split := range sums {
		sums[split] += t[first[split]&blockMask][second[split]&blockMask]
	}
}

// permutationTest returns the observed statistic and its one-sided p-values. Statistic gives a value
// for each split, and values within tie of the observed one count as equal to it.
func permutationTest(rng *rand.Rand, pool, chosen, shuffles int, tie float64,
	statistic func(splits) ([]float64, error),
) (observed, up, down float64, err error) {
	atLeast, atMost := 1, 1
	for left := shuffles; left > 0; left -= splitsAtOnce {
		values, err := statistic(drawSplits(rng, pool, chosen, min(left, splitsAtOnce)))
		if err != nil {
			return 0, 0, 0, err
		}
		observed = values[0]
		for _, value := range values[1:] {
			// Written so that an undefined value counts against a finding.
			if !(value < observed-tie) {
				atLeast++
			}
			if !(value > observed+tie) {
				atMost++
			}
		}
	}
	return observed, float64(atLeast) / float64(shuffles+1), float64(atMost) / float64(shuffles+1), nil
}
