package tokenizer

import (
	"container/heap"
	"encoding/json"
	"fmt"
	"strings"
)

// bpe starts from a word's bytes and joins neighbours, in the order in which it learnt to.
type bpe struct {
	bytes  [256]int32
	merges map[[2]int32]rule
	// whole holds the words that are taken as they are, if the tokenizer asks for that.
	whole map[string]int32
}

type rule struct{ rank, result int32 }

const none = -1

// merge is written as "a b" in older files and as ["a", "b"] in newer ones.
type merge [2]string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[2]string)(m))
	}
	var both string
	err := json.Unmarshal(data, &both)
	m[0], m[1], _ = strings.Cut(both, " ")
	return err
}

// alphabet gives the printable character that stands for each byte in the vocabulary.
func alphabet() (chars [256]rune) {
	spare := rune(256)
	for b := range rune(256) {
		chars[b] = b
		if b <= ' ' || 0x7f <= b && b <= 0xa0 || b == 0xad {
			chars[b] = spare
			spare++
		}
	}
	return chars
}

func newBPE(spec modelSpec) (*bpe, map[int32]string, error) {
	var vocab map[string]int32
	if err := json.Unmarshal(spec.Vocab, &vocab); err != nil {
		return nil, nil, err
	}
	b := &bpe{merges: make(map[[2]int32]rule, len(spec.Merges)), whole: map[string]int32{}}
	byteOf := map[rune]byte{}
	for value, char := range alphabet() {
		byteOf[char], b.bytes[value] = byte(value), none
		if id, ok := vocab[string(char)]; ok {
			b.bytes[value] = id
		}
	}
	texts := make(map[int32]string, len(vocab))
	for token, id := range vocab {
		text := make([]byte, 0, len(token))
		for _, char := range token {
			text = append(text, byteOf[char])
		}
		texts[id] = string(text)
		if spec.IgnoreMerges {
			b.whole[texts[id]] = id
		}
	}
	for rank, m := range spec.Merges {
		left, hasLeft := vocab[m[0]]
		right, hasRight := vocab[m[1]]
		result, hasResult := vocab[m[0]+m[1]]
		if !hasLeft || !hasRight || !hasResult {
			return nil, nil, fmt.Errorf("the merge %q is not in the vocabulary", m)
		}
		b.merges[[2]int32{left, right}] = rule{int32(rank), result}
	}
	return b, texts, nil
}

// symbol is a link in the chain of a word's tokens.
type symbol struct {
	id             int32
	previous, next int
}

// candidate is a merge of the symbol at a place with the next, valid while they are still this pair.
type candidate struct {
	rule
	at   int
	pair [2]int32
}

type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c candidates) Less(i, j int) bool {
	return c[i].rank < c[j].rank || c[i].rank == c[j].rank && c[i].at < c[j].at
}
func (c *candidates) Push(x any) { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

func (b *bpe) encode(ids []int32, word string) []int32 {
	if id, ok := b.whole[word]; ok {
		return append(ids, id)
	}
	chain := make([]symbol, 0, len(word))
	for _, value := range []byte(word) {
		// Some vocabularies lack a few control bytes, which are then dropped.
		if id := b.bytes[value]; id != none {
			chain = append(chain, symbol{id, len(chain) - 1, len(chain) + 1})
		}
	}
	pairAt := func(at int) [2]int32 {
		if at < 0 || chain[at].next == len(chain) {
			return [2]int32{none, none}
		}
		return [2]int32{chain[at].id, chain[chain[at].next].id}
	}
	var queue candidates
	consider := func(at int) {
		if r, ok := b.merges[pairAt(at)]; ok && at >= 0 && chain[at].next < len(chain) {
			heap.Push(&queue, candidate{r, at, pairAt(at)})
		}
	}
	for at := range chain {
		consider(at)
	}
	for len(queue) > 0 {
		c := heap.Pop(&queue).(candidate)
		if pairAt(c.at) != c.pair {
			continue
		}
		left, right := &chain[c.at], &chain[chain[c.at].next]
		left.id, left.next = c.result, right.next
		right.id, right.next = none, len(chain)
		if left.next < len(chain) {
			chain[left.next].previous = c.at
		}
		consider(left.previous)
		consider(c.at)
	}
	for at := 0; at < len(chain); at = chain[at].next {
		ids = append(ids, chain[at].id)
	}
	return ids
}
