package transformer

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
)

// lookUp reads a token's vector from the file. Most of a vocabulary is never needed, so it is not loaded.
func lookUp(dst []float32, table safetensors.Tensor, token int32) error {
	if token < 0 || int(token) >= table.Shape[0] {
		return fmt.Errorf("the tokenizer gave token %d, but the model knows only %d", token, table.Shape[0])
	}
	return table.Read(dst, int(token)*len(dst))
}

// wordTable remembers the vectors of some thousand tokens, for an encoder is fast enough to feel each read of the file.
// It is safe for concurrent use.
type wordTable struct {
	tensor safetensors.Tensor
	recent [1 << 13]atomic.Pointer[word]
}

type word struct {
	token  int32
	vector []float32
}

func (t *wordTable) lookUp(dst []float32, token int32) error {
	place := &t.recent[uint32(token)%uint32(len(t.recent))]
	if known := place.Load(); known != nil && known.token == token {
		copy(dst, known.vector)
		return nil
	}
	if err := lookUp(dst, t.tensor, token); err != nil {
		return err
	}
	place.Store(&word{token: token, vector: slices.Clone(dst)})
	return nil
}
