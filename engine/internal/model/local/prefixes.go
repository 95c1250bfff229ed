package local

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
)

// mostPrefixes bounds the predictions that are kept, each as large as the vocabulary.
const mostPrefixes = 160

// prefixCache keeps recent prompts and the likely openings of their replies. A later sample takes
// those steps for nothing, and a new prompt starts where it parts from the nearest of them.
type prefixCache struct {
	decoder *transformer.Decoder
	// entries has the one that was last of use at the end.
	entries []*prefix
}

type prefix struct {
	// tokens begins with a prompt of promptLength.
	tokens       []int32
	promptLength int
	sequence     *transformer.Sequence
	// next is nil until the tokens have been computed.
	next *prediction
}

func (c *prefixCache) find(tokens []int32) *prefix {
	i := slices.IndexFunc(c.entries, func(entry *prefix) bool { return slices.Equal(entry.tokens, tokens) })
	if i < 0 {
		return nil
	}
	entry := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), entry)
	return entry
}

// nearest returns the entry that shares most with tokens, short of the last, whose logits are wanted.
func (c *prefixCache) nearest(tokens []int32) (best *prefix, shared int) {
	for _, entry := range c.entries {
		if n := commonPrefix(entry.tokens, tokens[:len(tokens)-1]); n > shared {
			best, shared = entry, n
		}
	}
	return best, shared
}

// resume returns as much of tokens as is known.
func (c *prefixCache) resume(tokens []int32) *transformer.Sequence {
	if entry, shared := c.nearest(tokens); entry != nil {
		return entry.sequence.Fork(shared)
	}
	return new(transformer.Sequence)
}

// add returns the entry for a branch's tokens, all of which its sequence holds.
func (c *prefixCache) add(b *branch) *prefix {
	if entry := c.find(b.tokens); entry != nil {
		return entry
	}
	if len(c.entries) == mostPrefixes {
		c.drop(func(*prefix) bool { return true })
	}
	entry := &prefix{tokens: b.tokens, promptLength: len(b.tasks[0].prompt), sequence: b.sequence.Fork(len(b.tokens))}
	c.entries = append(c.entries, entry)
	return entry
}

// drop forgets the least recently used entry of a kind, and reports whether there was one.
func (c *prefixCache) drop(kind func(*prefix) bool) bool {
	i := slices.IndexFunc(c.entries, kind)
	if i >= 0 {
		c.decoder.Release(c.entries[i].sequence)
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	return i >= 0
}

func (c *prefixCache) clear() {
	for _, entry := range c.entries {
		c.decoder.Release(entry.sequence)
	}
	c.entries = nil
}
