package probe

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Subset keeps limit items, in their order, or all if limit is 0. Describe gives an item's text and
// its tier: lower tiers are taken first. The draw depends on the text and not on its place, so a
// smaller subset is part of a larger one, and editing a file does not deal the rest again.
func Subset[Item any](items []Item, limit int, seed uint64, describe func(*Item) (text string, tier int)) []Item {
	if limit == 0 || limit >= len(items) {
		return items
	}
	type ticket struct {
		place, tier int
		draw        uint64
	}
	tickets := make([]ticket, len(items))
	for i := range items {
		text, tier := describe(&items[i])
		tickets[i] = ticket{i, tier, stats.RNG(seed, "subset", text).Uint64()}
	}
	slices.SortStableFunc(tickets, func(a, b ticket) int { return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.draw, b.draw)) })
	tickets = tickets[:limit]
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.place, b.place) })
	kept := make([]Item, limit)
	for i, t := range tickets {
		kept[i] = items[t.place]
	}
	return kept
}
