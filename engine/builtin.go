package engine

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/local"
)

// BuiltInCost is the download, disk, memory and time that a built-in chat model would take on this machine.
type BuiltInCost = local.Cost

// EstimateBuiltIn tells the cost of so many one-sentence replies from a model named local:NAME. It times
// the processor for a moment and downloads nothing, so it reports false for a model that is neither one
// of the manual's nor on this machine.
func EstimateBuiltIn(model string, replies int) (BuiltInCost, bool) {
	name, builtIn := strings.CutPrefix(model, "local:")
	if !builtIn {
		return BuiltInCost{}, false
	}
	return local.Estimate(name, replies)
}
