package transformer

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
)

// Encoder is a BERT network. It is safe for concurrent use, and each call runs on one core.
type Encoder struct {
	heads, headWidth int
	epsilon          float32

	words     *wordTable
	positions kernel.Matrix
	firstNorm layerNorm
	layers    []encoderLayer
	ones      []float32

	arena kernel.Arena
	spare sync.Pool
}

type layerNorm struct{ gain, bias []float32 }

type encoderLayer struct {
	q, k, v, o, up, down    *kernel.Weights
	attentionNorm, feedNorm layerNorm
}

type encoderSpace struct {
	input                                             input
	x, q, k, v, keys, scores, attended, inner, change kernel.Matrix
}

// NewEncoder loads a model whose config has passed [Config.CheckEncoder]. tensors must stay open.
func NewEncoder(ctx context.Context, c Config, tensors *safetensors.Set, precision Precision) (*Encoder, error) {
	e := &Encoder{heads: c.Heads, headWidth: c.headWidth(), epsilon: cmp.Or(c.NormEpsilon, 1e-12)}
	e.spare.New = func() any { return &encoderSpace{input: input{int8: precision == Int8}} }
	l := loader{ctx: ctx, tensors: tensors, arena: &e.arena, precision: precision, int8File: new(int8File)}
	norm := func(name string) layerNorm {
		return layerNorm{l.values(name+".LayerNorm.weight", c.Width), l.values(name+".LayerNorm.bias", c.Width)}
	}
	e.words = &wordTable{tensor: l.tensor("embeddings.word_embeddings.weight", c.Vocabulary, c.Width)}
	positions := l.values("embeddings.position_embeddings.weight", c.Positions, c.Width)
	types := l.values("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Width)
	e.firstNorm = norm("embeddings")
	for i := 0; i < c.Layers && l.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, encoderLayer{
			q:             l.linear(name+"attention.self.query", c.Width, c.Width),
			k:             l.linear(name+"attention.self.key", c.Width, c.Width),
			v:             l.linear(name+"attention.self.value", c.Width, c.Width),
			o:             l.linear(name+"attention.output.dense", c.Width, e.heads*e.headWidth),
			up:            l.linear(name+"intermediate.dense", c.InnerWidth, c.Width),
			down:          l.linear(name+"output.dense", c.Width, c.InnerWidth),
			attentionNorm: norm(name + "attention.output"),
			feedNorm:      norm(name + "output"),
		})
	}
	if l.err != nil {
		e.Close()
		return nil, l.err
	}
	e.positions, e.ones = kernel.Dense(positions, c.Positions, c.Width), ones(c.Width)
	for i := range c.Positions {
		kernel.Axpy(1, types[:c.Width], e.positions.Row(i))
	}
	return e, nil
}

// Close frees the weights. No call may be running.
func (e *Encoder) Close() { e.arena.Free() }

// Encode calls use with each sequence's index and its tokens' vectors, which are valid during that call.
// The sequences are computed as one batch, with no padding. None may be empty or too long for the model.
func (e *Encoder) Encode(ctx context.Context, sequences [][]int32, use func(i int, vectors kernel.Matrix)) error {
	s := e.spare.Get().(*encoderSpace)
	defer e.spare.Put(s)
	if err := e.embed(s, sequences); err != nil {
		return err
	}
	for i := range e.layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		// Every core may be doing this, and the interface should not wait to be scheduled.
		runtime.Gosched()
		e.runLayer(s, &e.layers[i], sequences)
	}
	first := 0
	for i, tokens := range sequences {
		use(i, s.x.View(first, 0, len(tokens), s.x.Cols))
		first += len(tokens)
	}
	return nil
}

func (e *Encoder) embed(s *encoderSpace, sequences [][]int32) error {
	rows := 0
	for _, tokens := range sequences {
		rows += len(tokens)
	}
	s.x.Resize(rows, e.positions.Cols)
	rows = 0
	for _, tokens := range sequences {
		for position, token := range tokens {
			if err := e.words.lookUp(s.x.Row(rows), token); err != nil {
				return err
			}
			e.addAndNormalize(s.x.Row(rows), e.positions.Row(position), e.firstNorm)
			rows++
		}
	}
	return nil
}

func (e *Encoder) runLayer(s *encoderSpace, layer *encoderLayer, sequences [][]int32) {
	s.input.set(s.x)
	s.apply(layer.q, &s.q)
	s.apply(layer.k, &s.k)
	s.apply(layer.v, &s.v)
	s.attended.ResizeSpaced(s.x.Rows, s.x.Cols)
	first := 0
	for _, tokens := range sequences {
		e.attend(s, first, len(tokens))
		first += len(tokens)
	}
	// The rest takes each row alone, and so many rows at once stay in the second-level cache.
	const most = 96
	parts := (s.x.Rows + most - 1) / most
	height := ((s.x.Rows+parts-1)/parts + 11) / 12 * 12
	for row := 0; row < s.x.Rows; row += height {
		rows := min(height, s.x.Rows-row)
		e.finishLayer(s, layer, s.x.View(row, 0, rows, s.x.Cols), s.attended.View(row, 0, rows, s.x.Cols))
	}
}

func (e *Encoder) finishLayer(s *encoderSpace, layer *encoderLayer, x, attended kernel.Matrix) {
	s.input.set(attended)
	s.apply(layer.o, &s.change)
	s.input.begin(x)
	for i := range x.Rows {
		e.addAndNormalize(x.Row(i), s.change.Row(i), layer.attentionNorm)
		s.input.setRow(i)
	}
	s.apply(layer.up, &s.inner)
	s.input.begin(s.inner)
	for i := range x.Rows {
		kernel.GELU(s.inner.Row(i))
		s.input.setRow(i)
	}
	s.apply(layer.down, &s.change)
	for i := range x.Rows {
		e.addAndNormalize(x.Row(i), s.change.Row(i), layer.feedNorm)
	}
}

// apply sets dst to the input's products with w.
func (s *encoderSpace) apply(w *kernel.Weights, dst *kernel.Matrix) {
	dst.ResizeSpaced(s.input.exact.Rows, w.Outputs)
	s.input.times(w, *dst, 0)
}

// attend serves the sequence that has the n rows from first on.
func (e *Encoder) attend(s *encoderSpace, first, n int) {
	padded, scale := panels(n)*kernel.Panel, inverseRoot(float32(e.headWidth))
	// So many rows' scores stay in the first-level cache.
	const height = 24
	s.keys.ResizeSpaced(e.headWidth, padded)
	for col := 0; col < s.k.Cols; col += e.headWidth {
		kernel.Transpose(s.keys, s.k.View(first, col, n, e.headWidth))
		for row := first; row < first+n; row += height {
			rows := min(height, first+n-row)
			s.scores.ResizeSpaced(rows, padded)
			kernel.Mul(s.scores, s.q.View(row, col, rows, e.headWidth), s.keys)
			weights := columns(s.scores, 0, n)
			kernel.Softmax(weights, scale)
			kernel.Mul(s.attended.View(row, col, rows, e.headWidth), weights, s.v.View(first, col, n, e.headWidth))
		}
	}
}

func (e *Encoder) addAndNormalize(x, change []float32, norm layerNorm) {
	n := float32(len(x))
	kernel.Axpy(1, change, x)
	kernel.Axpy(-kernel.Dot(x, e.ones)/n, e.ones, x)
	kernel.Scale(x, x, norm.gain, inverseRoot(kernel.Dot(x, x)/n+e.epsilon))
	kernel.Axpy(1, norm.bias, x)
}
