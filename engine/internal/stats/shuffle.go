package stats

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// ShuffleTest is the randomization test of Chang, Qu and Li (2026). Its statistic is the cosine of
// the base's centroid with the first group's, less that with the second's. The groups' labels are
// shuffled with the base fixed. Up is the p-value for a statistic as large, and down as small.
func ShuffleTest(ctx context.Context, rng *rand.Rand, base *Cloud, first, second [][]float32, shuffles int) (up, down float64, err error) {
	if len(base.Vectors) == 0 || len(first) == 0 || len(second) == 0 {
		return math.NaN(), math.NaN(), nil
	}
	d := newDelta(base, first, second)
	// The products are float32, so splits of equal vectors can differ by this much.
	const tie = 1e-7
	_, up, down, err = permutationTest(rng, d.gram.n, len(first), shuffles, tie, func(s splits) ([]float64, error) {
		return d.screened(ctx, s)
	})
	return up, down, err
}

// delta is the statistic of [ShuffleTest] over a pool of vectors.
//
// Each group's sum is its share of the pool's sum, plus or minus one offset. All that a split needs
// is linear in its members, and so quick, but for the offset's squared length. That has a bound and
// little effect, so most splits are known to lie above or below the observed one without it.
type delta struct {
	gram Gram
	// toward holds each vector's cosine with the base, and rowSums its product with the pool's sum.
	toward, rowSums  []float64
	towardAll, total float64
	// share is the first group's share of the pool, and mostOffset the bound on the squared offset.
	share, mostOffset float64
}

func newDelta(base *Cloud, first, second [][]float32) *delta {
	pool := slices.Concat(first, second)
	n := float64(len(pool))
	d := &delta{gram: NewGram(pool), share: float64(len(first)) / n}
	d.toward, d.towardAll = base.along(pool)
	d.rowSums, d.total = d.gram.rowSums()
	// The Frobenius norm of the centred matrix is at least its largest eigenvalue.
	var squares float64
	for i, rowSum := range d.rowSums {
		shift := d.total/(n*n) - rowSum/n
		for j, product := range d.gram.row(i) {
			centred := float64(product) + shift - d.rowSums[j]*(1/n)
			squares += centred * centred
		}
	}
	d.mostOffset = math.Sqrt(squares) * n * d.share * (1 - d.share)
	return d
}

func (d *delta) exact(ctx context.Context, s splits) ([]float64, error) {
	chosen, rest, _, err := s.pairSums(ctx, d.gram)
	if err != nil {
		return nil, err
	}
	values := s.sums(d.toward)
	for split, sum := range values {
		values[split] = sum/math.Sqrt(chosen[split]) - (d.towardAll-sum)/math.Sqrt(rest[split])
	}
	return values, nil
}

// screened is exact for the splits near the observed one, and infinite for those surely above or below it.
func (d *delta) screened(ctx context.Context, s splits) ([]float64, error) {
	observed, err := d.exact(ctx, s.only([]int{0}))
	if err != nil {
		return nil, err
	}
	values, withPool := s.sums(d.toward), s.sums(d.rowSums)
	var near []int
	for split := range values {
		const rounding = 1e-6
		switch low, high := d.bounds(values[split], withPool[split]); {
		case split > 0 && low > observed[0]+rounding:
			values[split] = math.Inf(1)
		case split > 0 && high < observed[0]-rounding:
			values[split] = math.Inf(-1)
		default:
			near = append(near, split)
		}
	}
	exact, err := d.exact(ctx, s.only(near))
	for i, value := range exact {
		values[near[i]] = value
	}
	return values, err
}

// bounds gives the range of a split's statistic over every offset. It is undefined if a sum may be zero.
func (d *delta) bounds(toward, withPool float64) (low, high float64) {
	rest, across := 1-d.share, 2*(withPool-d.share*d.total)
	first, second := d.share*(d.share*d.total+across), rest*(rest*d.total-across)
	other := d.towardAll - toward
	at := func(offset float64) (value, slope float64) {
		a, b := 1/math.Sqrt(first+offset), 1/math.Sqrt(second+offset)
		return toward*a - other*b, other*b*b*b - toward*a*a*a
	}
	least, slopeAtLeast := at(0)
	most, slopeAtMost := at(d.mostOffset)
	low, high = min(least, most), max(least, most)
	if slopeAtLeast*slopeAtMost < 0 {
		// The slope is zero at one offset only.
		ratio := math.Cbrt(other * other / (toward * toward))
		turning, _ := at((second - ratio*first) / (ratio - 1))
		low, high = min(low, turning), max(high, turning)
	}
	return low, high
}

// along returns each vector's cosine with the cloud's centroid, and their sum.
func (c *Cloud) along(vectors [][]float32) (cosines []float64, total float64) {
	direction := make([]float32, len(c.sum))
	for i, x := range c.sum {
		direction[i] = float32(x)
	}
	length := math.Sqrt(Dot(direction, direction))
	cosines = make([]float64, len(vectors))
	for i, vector := range vectors {
		cosines[i] = Dot(vector, direction) / length
		total += cosines[i]
	}
	return cosines, total
}

// EnergyTest asks whether two groups of vectors come from one distribution (Székely and Rizzo).
// The energy distance is twice the mean Euclidean distance between the groups less the mean within
// each, and is 0 on average when they do. Each group needs two vectors.
func EnergyTest(ctx context.Context, rng *rand.Rand, first, second [][]float32, shuffles int) (energy, p float64, err error) {
	if len(first) < 2 || len(second) < 2 {
		return math.NaN(), math.NaN(), nil
	}
	distances := NewGram(slices.Concat(first, second)).distances()
	n, m := float64(len(first)), float64(len(second))
	const tie = 1e-9
	energy, p, _, err = permutationTest(rng, distances.n, len(first), shuffles, tie, func(s splits) ([]float64, error) {
		values, rest, total, err := s.pairSums(ctx, distances)
		for split, chosen := range values {
			values[split] = (total-chosen-rest[split])/(n*m) - chosen/(n*(n-1)) - rest[split]/(m*(m-1))
		}
		return values, err
	})
	return energy, p, err
}

// distances returns the matrix of the Euclidean distances between the vectors.
func (g Gram) distances() Gram {
	d := Gram{g.n, make([]float32, len(g.values))}
	for i := range g.n {
		for j, product := range g.row(i) {
			squared := float64(g.row(i)[i]) + float64(g.row(j)[j]) - 2*float64(product)
			d.row(i)[j] = float32(math.Sqrt(max(0, squared)))
		}
	}
	return d
}
