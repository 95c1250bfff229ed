package codebook

import "cmp"

// Agreed makes a book of what replies teach. Where they differ over a code, the commonest entry stands.
func Agreed(taught []Entry) *Book {
	votes := map[Entry]int{}
	for _, entry := range taught {
		votes[entry]++
	}
	book := &Book{entries: map[Code]Entry{}}
	for entry, n := range votes {
		rival, known := book.entries[entry.Key()]
		// A tie goes by the alphabet, so that the order of the replies does not matter.
		order := cmp.Or(n-votes[rival], cmp.Compare(rival.Rename, entry.Rename), cmp.Compare(rival.Domain, entry.Domain))
		if !known || order > 0 {
			book.entries[entry.Key()] = entry
		}
	}
	return book
}
