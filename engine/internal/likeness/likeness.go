// Package likeness measures how alike many cultures are, and finds the blocs among them. It knows
// only vectors: a text's embedding, or the counts of a reading's values.
package likeness

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
)

// Cell sums one culture's vectors for one concept, in two halves that share no reply.
type Cell struct {
	sums   [2][]float32
	counts [2]int
	// squares is the sum of the vectors' squared lengths.
	squares float64
}

// Add puts a vector in the half that a number's parity names.
func (c *Cell) Add(half int, vector []float32) {
	half %= 2
	if c.sums[half] == nil {
		c.sums[half] = make([]float32, len(vector))
	}
	kernel.Axpy(1, vector, c.sums[half])
	c.counts[half]++
	c.squares += float64(kernel.Dot(vector, vector))
}

// Bytes is the memory that the cell holds.
func (c *Cell) Bytes() int { return 4 * (len(c.sums[0]) + len(c.sums[1])) }

func (c *Cell) size() int { return c.counts[0] + c.counts[1] }

// Table gathers the products between cultures, a concept at a time, so that it never holds more
// than one concept's vectors.
type Table struct {
	n int
	// across[a][b] sums the mean product of a's vectors with b's, and within[a][b] that of a's with
	// each other, over the concepts in which both have a pair.
	across, within square
	// halves has the products of the first halves, and then the second, less the mean of all cultures.
	halves square
	// concepts counts, for each culture, those in which it has a pair.
	concepts []int
}

// NewTable makes an empty table of so many cultures.
func NewTable(cultures int) *Table {
	return &Table{
		n: cultures, concepts: make([]int, cultures),
		across: newSquare(cultures), within: newSquare(cultures), halves: newSquare(2 * cultures),
	}
}

// AddConcept takes a cell for each culture. Their vectors must have one length.
func (t *Table) AddConcept(cells []Cell) {
	length := 0
	for i := range cells {
		length = max(length, len(cells[i].sums[0]), len(cells[i].sums[1]))
	}
	if length > 0 {
		t.addWholes(cells, length)
		t.addHalves(cells, length)
	}
}

func (t *Table) addWholes(cells []Cell, length int) {
	means := kernel.Dense(make([]float32, t.n*length), t.n, length)
	for a := range cells {
		for _, sum := range cells[a].sums {
			if sum != nil {
				kernel.Axpy(1/float32(cells[a].size()), sum, means.Row(a))
			}
		}
	}
	products := productsOf(means)
	for a := range cells {
		n, row := float64(cells[a].size()), products.Row(a)
		if n < 2 {
			continue
		}
		t.concepts[a]++
		within := (float64(row[a])*n*n - cells[a].squares) / (n * (n - 1))
		for b := range cells {
			if cells[b].size() >= 2 {
				t.across.row(a)[b] += float64(row[b])
				t.within.row(a)[b] += within
			}
		}
	}
}

func (t *Table) addHalves(cells []Cell, length int) {
	offsets := kernel.Dense(make([]float32, 2*t.n*length), 2*t.n, length)
	for half := range 2 {
		centre, present := make([]float32, length), []int(nil)
		for a := range cells {
			if n := cells[a].counts[half]; n > 0 {
				row := half*t.n + a
				kernel.Axpy(1/float32(n), cells[a].sums[half], offsets.Row(row))
				kernel.Axpy(1, offsets.Row(row), centre)
				present = append(present, row)
			}
		}
		for _, row := range present {
			kernel.Axpy(-1/float32(len(present)), centre, offsets.Row(row))
		}
	}
	products := productsOf(offsets)
	for i := range 2 * t.n {
		sums := t.halves.row(i)
		for j, product := range products.Row(i) {
			sums[j] += float64(product)
		}
	}
}

func productsOf(rows kernel.Matrix) kernel.Matrix {
	products := kernel.Dense(make([]float32, rows.Rows*rows.Rows), rows.Rows, rows.Rows)
	kernel.MulT(products, rows, rows)
	return products
}

// roundingNoise is what sums of float32 products may leave in place of zero.
const roundingNoise = 1e-5

// Between is the cosine between two cultures' means, corrected for noise: 1 if they draw on the same
// things as often, and 0 if they share nothing. Noise can take it past 1. It is NaN if the two have no
// concept in common with two samples each, or if one of them never repeats itself.
func (t *Table) Between(a, b int) float64 {
	own, other := t.within.row(a)[b], t.within.row(b)[a]
	if min(own, other) < roundingNoise {
		return math.NaN()
	}
	return t.across.row(a)[b] / math.Sqrt(own*other)
}

// Within is the mean product of two of a culture's vectors for one concept: for a reading, the chance
// that two samples share a value. It is NaN if the culture has no such pair.
func (t *Table) Within(a int) float64 {
	within := t.within.row(a)[a] / float64(t.concepts[a])
	if math.Abs(within) < roundingNoise {
		return 0
	}
	return within
}

// Nearest is the other culture among the first so many that is most like a, or -1 if none shares anything with it.
func (t *Table) Nearest(a, among int) int {
	nearest, most := -1, 0.0
	for b := range among {
		if value := t.Between(a, b); b != a && value > most {
			nearest, most = b, value
		}
	}
	return nearest
}

// Bytes is the memory that the table holds.
func (t *Table) Bytes() int {
	return 8 * (len(t.across.values) + len(t.within.values) + len(t.halves.values))
}

// cosines compares the cultures by a weighted sum of their two halves.
func (t *Table) cosines(cultures int, first, second float64) square {
	s := newSquare(cultures)
	for a := range cultures {
		one, two := t.halves.row(a), t.halves.row(t.n+a)
		for b := range cultures {
			s.row(a)[b] = first*(first*one[b]+second*one[t.n+b]) + second*(first*two[b]+second*two[t.n+b])
		}
	}
	scales := make([]float64, cultures)
	for a := range scales {
		if squared := s.row(a)[a]; squared > roundingNoise*roundingNoise {
			scales[a] = 1 / math.Sqrt(squared)
		}
	}
	for a := range cultures {
		for b := range cultures {
			s.row(a)[b] *= scales[a] * scales[b]
		}
	}
	return s
}

// square is a matrix with a row and a column for each culture.
type square struct {
	n      int
	values []float64
}

func newSquare(n int) square { return square{n, make([]float64, n*n)} }

func (s square) row(i int) []float64 { return s.values[i*s.n : (i+1)*s.n] }

// meanWith is the mean of a's values with the others of a set, or 0 if it has none.
func (s square) meanWith(a int, set []int) float64 {
	sum, n, row := 0.0, 0, s.row(a)
	for _, b := range set {
		if b != a {
			sum += row[b]
			n++
		}
	}
	return sum / float64(max(n, 1))
}
