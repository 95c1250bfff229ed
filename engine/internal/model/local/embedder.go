package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/hub"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/engine/internal/model/local/tokenizer"
	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/provider"
)

// batchTokens is how many tokens a core encodes at once: enough to repay reading the weights,
// and few enough to stay in its cache.
const batchTokens = 120

// Embedder is a built-in sentence embedder. A text's vector does not depend on the texts beside it.
type Embedder struct {
	tokenizer *tokenizer.Tokenizer
	pooling   pooling
	tensors   *safetensors.Set

	mu      sync.RWMutex
	encoder *transformer.Encoder
}

// pooling is how a sentence-transformers model gets from a text to one vector.
type pooling struct {
	Window    int  `json:"max_seq_length"`
	Lowercase bool `json:"do_lower_case"`

	Mode  string `json:"pooling_mode"`
	Mean  bool   `json:"pooling_mode_mean_tokens"`
	First bool   `json:"pooling_mode_cls_token"`
	Max   bool   `json:"pooling_mode_max_tokens"`
}

// OpenEmbedder loads a sentence-transformers BERT model, and downloads it first if need be.
// With [Int8Suffix] its large products are in 8 bits. progress may be nil.
func OpenEmbedder(ctx context.Context, name string, progress func(Download)) (*Embedder, error) {
	model, err := hub.Find(strings.TrimSuffix(name, Int8Suffix), progress)
	if err != nil {
		return nil, err
	}
	f, e := files{model}, new(Embedder)
	var config transformer.Config
	if err := f.readJSON(ctx, "config.json", &config); err != nil {
		return nil, err
	}
	if err := config.CheckEncoder(); err != nil {
		return nil, f.cannotRun(err)
	}
	if e.pooling, err = f.pooling(ctx); err != nil {
		return nil, err
	}
	if e.tokenizer, err = f.tokenizer(ctx); err != nil {
		return nil, err
	}
	e.pooling.Window = min(cmp.Or(e.pooling.Window, config.Positions), config.Positions)
	if len(e.tokenizer.Before) == 0 || e.room() < 1 {
		return nil, f.cannotRun(errors.New("its tokenizer adds no opening token, or its window has no room for text"))
	}
	if e.tensors, err = f.weights(ctx); err != nil {
		return nil, err
	}
	if e.encoder, err = transformer.NewEncoder(ctx, config, e.tensors, embedderPrecision(name)); err != nil {
		return nil, errors.Join(f.damaged(ctx, err), e.tensors.Close())
	}
	return e, nil
}

func embedderPrecision(name string) transformer.Precision {
	switch {
	case strings.HasSuffix(name, Int8Suffix):
		return transformer.Int8
	case os.Getenv("TROPOSCOPE_FLOAT32") == "1":
		return transformer.Float32
	default:
		return transformer.Int16
	}
}

func (f files) pooling(ctx context.Context) (p pooling, err error) {
	var modules []struct{ Path, Type string }
	if err := f.readJSON(ctx, "modules.json", &modules); errors.Is(err, fs.ErrNotExist) {
		return p, f.cannotRun(errors.New("it has no modules.json, so it is not a sentence-transformers model"))
	} else if err != nil {
		return p, err
	}
	for _, module := range modules {
		switch kind := strings.TrimPrefix(path.Ext(module.Type), "."); kind {
		case "Transformer":
			err = optional(f.readJSON(ctx, "sentence_bert_config.json", &p))
		case "Pooling":
			err = f.readJSON(ctx, path.Join(module.Path, "config.json"), &p)
		case "Normalize":
		default:
			err = f.cannotRun(fmt.Errorf("its module %q is not supported", kind))
		}
		if err != nil {
			return p, err
		}
	}
	p.Mean, p.First = p.Mean || p.Mode == "mean", p.First || p.Mode == "cls"
	if p.Mean == p.First || p.Max {
		return p, f.cannotRun(errors.New("it pools by neither the mean nor the first token"))
	}
	return p, nil
}

// Close frees the model, once the calls in flight have returned.
func (e *Embedder) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.encoder != nil {
		e.encoder.Close()
		e.encoder = nil
	}
	return e.tensors.Close()
}

// room is how many of a text's tokens fit in the window.
func (e *Embedder) room() int {
	return e.pooling.Window - len(e.tokenizer.Before) - len(e.tokenizer.After)
}

// chunks cuts a text into as few pieces as fit the window, of nearly equal length.
func (e *Embedder) chunks(text string) [][]int32 {
	if e.pooling.Lowercase {
		text = strings.ToLower(text)
	}
	tokens := e.tokenizer.Encode(text)
	chunks := make([][]int32, max(1, (len(tokens)+e.room()-1)/e.room()))
	for i := range chunks {
		part := tokens[i*len(tokens)/len(chunks) : (i+1)*len(tokens)/len(chunks)]
		chunks[i] = slices.Concat(e.tokenizer.Before, part, e.tokenizer.After)
	}
	return chunks
}

// Embed implements [provider.Embedder], on all cores. The chunks of a long text count by their length.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([]provider.Embedding, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.encoder == nil {
		return nil, errClosed()
	}
	byText, err := parallel.Map(ctx, texts, func(text string) ([][]int32, error) { return e.chunks(text), nil })
	if err != nil {
		return nil, err
	}
	sums, err := e.encode(ctx, slices.Concat(byText...))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), errFailed(err))
	}
	embeddings := make([]provider.Embedding, len(texts))
	for i, chunks := range byText {
		embedding := provider.Embedding{Vector: sums[0], Chunks: len(chunks), Tokens: len(chunks[0])}
		for j := 1; j < len(chunks); j++ {
			kernel.Axpy(1, sums[j], embedding.Vector)
			embedding.Tokens += len(chunks[j])
		}
		length := float32(math.Sqrt(float64(kernel.Dot(embedding.Vector, embedding.Vector))))
		if !(length > 0 && length <= math.MaxFloat32) {
			return nil, &provider.Error{Remedy: provider.Misconfigured, Cause: "the model's weights give no usable vector"}
		}
		for j := range embedding.Vector {
			embedding.Vector[j] /= length
		}
		embeddings[i], sums = embedding, sums[len(chunks):]
	}
	return embeddings, nil
}

// encode returns each chunk's pooled vector, times its length in tokens.
func (e *Embedder) encode(ctx context.Context, chunks [][]int32) ([][]float32, error) {
	var starts []int
	tokens := batchTokens
	for i, chunk := range chunks {
		if tokens >= batchTokens {
			starts, tokens = append(starts, i), 0
		}
		tokens += len(chunk)
	}
	starts = append(starts, len(chunks))
	sums := make([][]float32, len(chunks))
	return sums, parallel.For(ctx, len(starts)-1, func(batch int) error {
		return e.encoder.Encode(ctx, chunks[starts[batch]:starts[batch+1]], func(i int, vectors kernel.Matrix) {
			sum := make([]float32, vectors.Cols)
			for token := range vectors.Rows {
				if e.pooling.First {
					token = 0
				}
				kernel.Axpy(1, vectors.Row(token), sum)
			}
			sums[starts[batch]+i] = sum
		})
	})
}
