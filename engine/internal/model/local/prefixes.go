package local

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
)

// These bound what is kept of past prompts.
const (
	mostPrefixes = 64
	prefixBytes  = 192 << 20
)

// prefixCache keeps recent prompts, so that a new one starts where it parts from the nearest of them.
type prefixCache struct {
	decoder *transformer.Decoder
	// entries has the one that was last of use at the end.
	entries []prefix
}

type prefix struct {
	tokens   []int32
	sequence *transformer.Sequence
}

// resume returns as much of the prompt as is known, short of its last token, whose logits are wanted.
func (c *prefixCache) resume(prompt []int32) *transformer.Sequence {
	best, longest := 0, 0
	for i, entry := range c.entries {
		if n := commonPrefix(entry.tokens, prompt[:len(prompt)-1]); n >= longest {
			best, longest = i, n
		}
	}
	if longest == 0 {
		return new(transformer.Sequence)
	}
	entry := c.entries[best]
	c.entries = append(slices.Delete(c.entries, best, best+1), entry)
	return entry.sequence.Fork(longest)
}

func (c *prefixCache) add(prompt []int32, sequence *transformer.Sequence) {
	if slices.ContainsFunc(c.entries, func(entry prefix) bool { return slices.Equal(entry.tokens, prompt) }) {
		return
	}
	c.entries = append(c.entries, prefix{prompt, sequence.Fork(len(prompt))})
	for len(c.entries) > mostPrefixes || len(c.entries) > 1 && c.bytes() > prefixBytes {
		c.decoder.Release(c.entries[0].sequence)
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

func (c *prefixCache) bytes() int {
	sequences := make([]*transformer.Sequence, len(c.entries))
	for i, entry := range c.entries {
		sequences[i] = entry.sequence
	}
	return transformer.CountPages(sequences) * c.decoder.PageBytes()
}

func (c *prefixCache) clear() {
	for _, entry := range c.entries {
		c.decoder.Release(entry.sequence)
	}
	c.entries = nil
}
