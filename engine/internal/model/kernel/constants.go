//go:build amd64 || arm64

package kernel

import "math"

// constants are read by the assembly, in this order, each repeated across a vector.
//
//nolint:unused // The linter does not read assembly.
var constants = splat([...]float32{
	// exp(x) = 2ⁿ·exp(r), with n = round(x/ln 2) and a Taylor series in r. Adding the fourth
	// constant rounds n and leaves it, with the exponent's bias, in the low bits.
	-expLimit, expLimit, math.Log2E, 3<<22 + 127, 0.693359375, math.Ln2 - 0.693359375,
	1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1,
	// The normal tail, from Abramowitz and Stegun's formula 7.1.26, good to 1e-7.
	0.3275911 / math.Sqrt2, 1.061405429 / 2, -1.453152027 / 2, 1.421413741 / 2, -0.284496736 / 2, 0.254829592 / 2,
	-1.0 / 2,
})

func splat(values [19]float32) (vectors [19][lanes]float32) { //nolint:unused // As above.
	for i, v := range values {
		for lane := range lanes {
			vectors[i][lane] = v
		}
	}
	return vectors
}
