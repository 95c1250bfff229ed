package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
)

// Excess asks whether one side's texts hold something more often than the other's, within strata
// such as concepts, so that a stratum that one side lacks cannot make a difference appear.
type Excess struct {
	// Own and Other count the texts that hold it.
	Own, Other int
	// expected is what Own would be if the sides were alike.
	expected float64
}

// Add counts a stratum in which own of ownTexts, and other of otherTexts, hold the thing.
func (e *Excess) Add(own, ownTexts, other, otherTexts int) {
	if ownTexts > 0 && otherTexts > 0 {
		e.Own, e.Other = e.Own+own, e.Other+other
		e.expected += float64(own+other) * float64(ownTexts) / float64(ownTexts+otherTexts)
	}
}

// Above is the one-sided p of so large an Own, among so many texts of both sides. With one
// stratum it is Fisher's exact test. With more, it is that test at the strata's expected count.
func (e Excess) Above(texts int) float64 {
	holders := e.Own + e.Other
	if float64(e.Own) <= e.expected {
		return 1
	}
	const roundingNoise = 1e-6
	drawn := int(math.Ceil(float64(texts)*e.expected/float64(holders) - roundingNoise))
	return hypergeometricTail(texts, holders, min(max(drawn, e.Own), texts), e.Own)
}

// Reversed is the same counts from the other side.
func (e Excess) Reversed() Excess {
	return Excess{e.Other, e.Own, float64(e.Own+e.Other) - e.expected}
}

// hypergeometricTail is the chance of k or more marked things among those drawn from all.
func hypergeometricTail(all, marked, drawn, k int) float64 {
	if k <= drawn-(all-marked) {
		return 1
	}
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	term := math.Exp(choose(marked, k) + choose(all-marked, drawn-k) - choose(all, drawn))
	var sum float64
	const negligible = 1e-12
	for ; term > negligible*sum; k++ {
		sum += term
		term *= float64(marked-k) * float64(drawn-k) / (float64(k+1) * float64(all-marked-drawn+k+1))
	}
	return min(sum, 1)
}
