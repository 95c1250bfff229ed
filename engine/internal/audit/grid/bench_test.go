package grid

import (
	"flag"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
)

var gridFile = flag.String("grid", oracleGrid, "a JSON Lines grid with vectors, for the benchmarks")

// BenchmarkDefaultism times the whole defaultism table, both tests, at 9,999 shuffles.
func BenchmarkDefaultism(b *testing.B) {
	f := importFile(b, *gridFile)
	for b.Loop() {
		f.memory = audit.NewMemory(testMemory)
		f.table("defaultism")
	}
}
