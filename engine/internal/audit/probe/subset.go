package probe

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Subset keeps limit items, in their order, or all if limit is 0. Describe gives an item's text and
// its tier: lower tiers are taken first. The draw depends on the text and not on its place, so a
// smaller subset is part of a larger one, and editing a file does not deal the rest again.
func Subset[Item any](items []Item, limit int, seed uint64, describe func(*Item) (text string, tier int)) (kept []Item) {
	if limit == 0 || limit >= len(items) {
		return items
	}
	places, tiers, draws := make([]int, len(items)), make([]int, len(items)), make([]uint64, len(items))
	for i := range items {
		text, tier := describe(&items[i])
		places[i], tiers[i], draws[i] = i, tier, stats.RNG(seed, "subset", text).Uint64()
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(tiers[a], tiers[b]), cmp.Compare(draws[a], draws[b])) })
	for _, place := range slices.Sorted(slices.Values(places[:limit])) {
		kept = append(kept, items[place])
	}
	return kept
}
