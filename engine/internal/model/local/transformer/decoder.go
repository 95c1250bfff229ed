package transformer

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
)

// Decoder is a network of the Llama family, computed in float32 or with 8-bit products. It is not safe for concurrent use.
type Decoder struct {
	heads, keyHeads int
	head            kernel.Head
	// int8File is nil if the products are in float32.
	int8File    *int8File
	epsilon     float32
	frequencies []float64

	embeddings safetensors.Tensor
	layers     []decoderLayer
	finalGain  []float32
	output     *kernel.Weights

	arena      kernel.Arena
	freePages  []*page
	pagesInUse int

	rows   []row
	pasts  []*kernel.Past
	groups []group
	input  input
	// x is the residual stream. The other matrices are working space, with a row for each of rows.
	x, normed, change, angles, q, k, v, attended, gate, up, logits kernel.Matrix
}

type decoderLayer struct {
	attentionGain, feedGain    []float32
	q, k, v, o, gate, up, down *kernel.Weights
	// queryGain and keyGain are nil unless each head is normalized, as in Qwen3.
	queryGain, keyGain []float32
	rotates            bool
}

// row is one token of a batch: where it stands, and where its key and value go.
type row struct {
	sequence       *Sequence
	position, slot int
	page           *page
	past           *kernel.Past
	token          int32
	predicts       bool
}

// NewDecoder loads a model whose config has passed [Config.CheckDecoder]. tensors must stay open.
func NewDecoder(ctx context.Context, c Config, tensors *safetensors.Set) (*Decoder, error) {
	return newDecoder(ctx, c, tensors, nil)
}

// NewInt8Decoder is [NewDecoder] with products of 8-bit integers, and keys and values in bfloat16.
// It keeps its weights in a file named after stem, which must be these tensors' alone, as must its folder.
func NewInt8Decoder(ctx context.Context, c Config, tensors *safetensors.Set, stem string) (*Decoder, error) {
	return newDecoder(ctx, c, tensors, openInt8File(stem))
}

func newDecoder(ctx context.Context, c Config, tensors *safetensors.Set, kept *int8File) (*Decoder, error) {
	d := &Decoder{heads: c.Heads, keyHeads: c.keyHeads(), int8File: kept, epsilon: cmp.Or(c.RMSEpsilon, 1e-6)}
	d.head = kernel.Head{Width: c.headWidth(), BFloat16: kept != nil}
	l := loader{ctx: ctx, tensors: tensors, arena: &d.arena, int8File: kept}
	if kept != nil {
		l.precision, d.input.int8 = Int8, true
	}
	d.embeddings = l.tensor("model.embed_tokens.weight", c.Vocabulary, c.Width)
	queries, keys := d.heads*d.head.Width, d.keyHeads*d.head.Width
	for i := 0; i < c.Layers && l.err == nil; i++ {
		name := fmt.Sprintf("model.layers.%d.", i)
		layer := decoderLayer{
			rotates:       c.rotates(i),
			attentionGain: l.values(name+"input_layernorm.weight", c.Width),
			feedGain:      l.values(name+"post_attention_layernorm.weight", c.Width),
			q:             l.linear(name+"self_attn.q_proj", queries, c.Width),
			k:             l.linear(name+"self_attn.k_proj", keys, c.Width),
			v:             l.linear(name+"self_attn.v_proj", keys, c.Width),
			o:             l.linear(name+"self_attn.o_proj", c.Width, queries),
			gate:          l.linear(name+"mlp.gate_proj", c.InnerWidth, c.Width),
			up:            l.linear(name+"mlp.up_proj", c.InnerWidth, c.Width),
			down:          l.linear(name+"mlp.down_proj", c.Width, c.InnerWidth),
		}
		if c.Type == "qwen3" {
			layer.queryGain = l.values(name+"self_attn.q_norm.weight", d.head.Width)
			layer.keyGain = l.values(name+"self_attn.k_norm.weight", d.head.Width)
		}
		d.layers = append(d.layers, layer)
	}
	d.finalGain = l.values("model.norm.weight", c.Width)
	output := "lm_head"
	if c.Tied {
		output = "model.embed_tokens"
	}
	d.output = l.linear(output, c.Vocabulary, c.Width)
	if l.err != nil {
		d.Close()
		return nil, l.err
	}
	d.frequencies = c.rope().frequencies(d.head.Width)
	return d, nil
}

// Close frees the weights and every page.
func (d *Decoder) Close() {
	d.arena.Free()
	if d.int8File != nil {
		d.int8File.close()
	}
}

// Add appends tokens to s, for the next [Decoder.Run] to compute. s may be forked at once.
// If predict is set, Run gives the logits that follow the last token.
func (d *Decoder) Add(s *Sequence, tokens []int32, predict bool) {
	for i, token := range tokens {
		if len(d.pasts) == len(d.rows) {
			d.pasts = append(d.pasts, new(kernel.Past))
		}
		r := row{sequence: s, past: d.pasts[len(d.rows)], token: token, position: s.length, predicts: predict && i == len(tokens)-1}
		r.page, r.slot = d.grow(s)
		d.rows = append(d.rows, r)
	}
}

// Run computes all that was added. It returns a row of logits for each prediction, in order,
// valid until the next Run. After an error, the sequences that were added to hold nonsense.
func (d *Decoder) Run(ctx context.Context) (kernel.Matrix, error) {
	defer func() { d.rows = d.rows[:0] }()
	d.x.ResizeSpaced(len(d.rows), len(d.finalGain))
	d.angles.Resize(len(d.rows), d.head.Width)
	for i, r := range d.rows {
		if err := lookUp(d.x.Row(i), d.embeddings, r.token); err != nil {
			return kernel.Matrix{}, err
		}
		setAngles(d.angles.Row(i), d.frequencies, r.position)
		d.recall(r)
	}
	d.groupRows()
	for i := range d.layers {
		if err := ctx.Err(); err != nil {
			return kernel.Matrix{}, err
		}
		layer := &d.layers[i]
		d.normalize(layer.attentionGain)
		d.project(i)
		if i == len(d.layers)-1 {
			d.keepPredictions()
			d.groupRows()
		}
		d.attend(i)
		d.addProduct(layer.o, d.attended)
		d.normalize(layer.feedGain)
		d.feedForward(layer)
	}
	d.normalize(d.finalGain)
	d.logits.ResizeSpaced(len(d.rows), d.output.Outputs)
	byPanel(d.logits, func(first, n int) { d.input.times(d.output, columns(d.logits, first, n), first) })
	return d.logits, nil
}

// keepPredictions drops the rows that were only needed for their keys and values.
func (d *Decoder) keepPredictions() {
	kept := 0
	for i, r := range d.rows {
		if r.predicts {
			d.rows[kept] = r
			copy(d.x.Row(kept), d.x.Row(i))
			copy(d.q.Row(kept), d.q.Row(i))
			kept++
		}
	}
	d.rows, d.x.Rows, d.q.Rows = d.rows[:kept], kept, kept
}

// normalize makes the next input from the residual stream.
func (d *Decoder) normalize(gain []float32) {
	d.normed.ResizeSpaced(d.x.Rows, d.x.Cols)
	d.input.begin(d.normed)
	kernel.Parallel(d.x.Rows, func(i int) {
		d.rmsNorm(d.normed.Row(i), d.x.Row(i), gain)
		d.input.setRow(i)
	})
}

func (d *Decoder) rmsNorm(dst, x, gain []float32) {
	meanSquare := kernel.Dot(x, x) / float32(len(x))
	kernel.Scale(dst, x, gain, inverseRoot(meanSquare+d.epsilon))
}

func (d *Decoder) feedForward(layer *decoderLayer) {
	d.gate.ResizeSpaced(d.x.Rows, layer.gate.Outputs)
	d.up.ResizeSpaced(d.x.Rows, layer.up.Outputs)
	byPanel(d.gate, func(first, n int) {
		gate, up := columns(d.gate, first, n), columns(d.up, first, n)
		d.input.times(layer.gate, gate, first)
		d.input.times(layer.up, up, first)
		for i := range gate.Rows {
			kernel.SwiGLU(gate.Row(i), gate.Row(i), up.Row(i))
		}
	})
	d.addProduct(layer.down, d.gate)
}

// addProduct adds a·Wᵀ to the residual stream.
func (d *Decoder) addProduct(w *kernel.Weights, a kernel.Matrix) {
	d.input.begin(a)
	kernel.Parallel(a.Rows, d.input.setRow)
	d.change.ResizeSpaced(d.x.Rows, d.x.Cols)
	byPanel(d.x, func(first, n int) {
		x, change := columns(d.x, first, n), columns(d.change, first, n)
		d.input.times(w, change, first)
		for i := range x.Rows {
			kernel.Axpy(1, change.Row(i), x.Row(i))
		}
	})
}

// byPanel shares the columns of m among the cores.
func byPanel(m kernel.Matrix, task func(first, n int)) {
	if m.Rows == 0 {
		return
	}
	const n = 2 * kernel.Panel
	kernel.Parallel((m.Cols+n-1)/n, func(i int) { task(i*n, min(n, m.Cols-i*n)) })
}

func columns(m kernel.Matrix, first, n int) kernel.Matrix { return m.View(0, first, m.Rows, n) }

func inverseRoot(x float32) float32 { return float32(1 / math.Sqrt(float64(x))) }
