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
	type candidate struct {
		place, tier int
		draw        uint64
	}
	all := make([]candidate, len(items))
	for i := range items {
		text, tier := describe(&items[i])
		all[i] = candidate{i, tier, stats.RNG(seed, "subset", text).Uint64()}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(a.tier-b.tier, cmp.Compare(a.draw, b.draw)) })
	taken := all[:limit]
	slices.SortFunc(taken, func(a, b candidate) int { return a.place - b.place })
	for _, c := range taken {
		kept = append(kept, items[c.place])
	}
	return kept
}
