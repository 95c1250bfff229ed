package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
)

// charsmap is SentencePiece's precompiled normaliser: a double-array trie of what to replace,
// whose leaves point into a list of replacements that end in zero bytes.
type charsmap struct {
	units        []byte
	replacements string
}

func newCharsmap(data []byte) (*charsmap, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, errors.New("the tokenizer's character map is cut short")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return &charsmap{units: data[4:end], replacements: strings.ToValidUTF8(string(data[end:]), "?")}, nil
}

func (c *charsmap) unit(i uint32) uint32 {
	if int64(i) >= int64(len(c.units)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(c.units[4*i:])
}

// lookup returns the replacement for the shortest prefix of text that has one.
func (c *charsmap) lookup(text string) (string, bool) {
	const isLeaf, hasLeaf, farOffset = 1 << 31, 1 << 8, 1 << 9
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & farOffset >> 6) }
	at := offset(c.unit(0))
	for _, b := range []byte(text) {
		at ^= uint32(b)
		unit := c.unit(at)
		if b == 0 || unit&(isLeaf|0xff) != uint32(b) {
			break
		}
		at ^= offset(unit)
		if unit&hasLeaf != 0 {
			start := min(int(c.unit(at)&^isLeaf), len(c.replacements))
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return strings.ToValidUTF8(replacement, ""), true
		}
	}
	return "", false
}

// normalize follows Hugging Face's reading, by which the models' vectors were made:
// a short cluster is replaced whole, and otherwise each character is on its own.
func (c *charsmap) normalize(text string) string {
	const shortCluster = 5
	var normal strings.Builder
	for cluster, state := "", -1; text != ""; {
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if replacement, ok := c.lookup(cluster); ok && len(cluster) <= shortCluster {
			normal.WriteString(replacement)
			continue
		}
		for _, r := range cluster {
			if replacement, ok := c.lookup(string(r)); ok {
				normal.WriteString(replacement)
			} else {
				normal.WriteRune(r)
			}
		}
	}
	return normal.String()
}
