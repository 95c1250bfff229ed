package track

import (
	"math"
	"strconv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/table"
)

// rounded writes a value as a sentence has room for it.
func rounded(value float64, share bool) string {
	switch {
	case share:
		return analysis.Percent(value)
	case math.Abs(value) >= 1:
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	return table.Num(value).String()
}
