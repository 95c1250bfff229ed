// Package transformer runs two networks on the kernels: a decoder of the Llama family, and a BERT encoder.
// What it computes for a sequence does not depend on the others in its batch, or on the number of cores.
package transformer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
)

// Config is what matters of a config.json.
type Config struct {
	Type          string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	Activation    string   `json:"hidden_act"`
	Vocabulary    int      `json:"vocab_size"`
	Width         int      `json:"hidden_size"`
	InnerWidth    int      `json:"intermediate_size"`
	Layers        int      `json:"num_hidden_layers"`
	Heads         int      `json:"num_attention_heads"`
	Positions     int      `json:"max_position_embeddings"`

	KeyHeads      int       `json:"num_key_value_heads"`
	HeadWidth     int       `json:"head_dim"`
	RMSEpsilon    float32   `json:"rms_norm_eps"`
	Tied          bool      `json:"tie_word_embeddings"`
	SlidingWindow bool      `json:"use_sliding_window"`
	RopeTheta     float64   `json:"rope_theta"`
	RopeScaling   *rope     `json:"rope_scaling"`
	Rope          *rope     `json:"rope_parameters"`
	Quantization  *struct{} `json:"quantization_config"`
	// RotatedLayers has 1 for each layer that rotates its queries and keys, despite its name in the file.
	RotatedLayers  []int `json:"no_rope_layers"`
	UnrotatedEvery int   `json:"no_rope_layer_interval"`

	NormEpsilon  float32 `json:"layer_norm_eps"`
	TokenTypes   int     `json:"type_vocab_size"`
	PositionType string  `json:"position_embedding_type"`
}

func (c Config) name() string {
	return cmp.Or(strings.Join(c.Architectures, ", "), c.Type, "unnamed")
}

var decoderTypes = []string{"llama", "qwen2", "qwen3", "smollm3"}

// CheckDecoder says why the decoder cannot run this model, if it cannot.
func (c Config) CheckDecoder() error {
	switch {
	case !slices.Contains(decoderTypes, c.Type):
		return fmt.Errorf("its architecture is %q, and the built-in generator runs Llama, Qwen2, Qwen3 and SmolLM3 only", c.name())
	case c.Activation != "silu":
		return fmt.Errorf("its activation %q is not supported", c.Activation)
	case c.SlidingWindow:
		return errors.New("sliding-window attention is not supported")
	case c.RotatedLayers != nil && len(c.RotatedLayers) < c.Layers:
		return fmt.Errorf("its no_rope_layers has %d entries for %d layers", len(c.RotatedLayers), c.Layers)
	case c.rope().kind() != "default" && c.rope().kind() != "llama3":
		return fmt.Errorf("its rope scaling %q is not supported", c.rope().kind())
	}
	return c.checkSizes()
}

// CheckEncoder says why the encoder cannot run this model, if it cannot.
func (c Config) CheckEncoder() error {
	switch {
	case c.Type != "bert":
		return fmt.Errorf("its architecture is %q, and the built-in embedder runs BERT only", c.name())
	case c.Activation != "gelu":
		return fmt.Errorf("its activation %q is not supported", c.Activation)
	case c.PositionType != "" && c.PositionType != "absolute":
		return fmt.Errorf("its positions are %q, which is not supported", c.PositionType)
	case c.HeadWidth != 0 || c.KeyHeads != 0 || c.TokenTypes < 1 || c.Width%max(1, c.Heads) != 0:
		return errors.New("its config.json is not that of a plain BERT")
	}
	return c.checkSizes()
}

func (c Config) checkSizes() error {
	const largest = 1 << 24
	for _, size := range []int{c.Vocabulary, c.Width, c.InnerWidth, c.Layers, c.Heads, c.Positions, c.keyHeads()} {
		if size <= 0 || size > largest {
			return fmt.Errorf("its config.json lacks a size or gives one of %d", size)
		}
	}
	switch head := c.headWidth(); {
	case c.Quantization != nil:
		return errors.New("its weights are quantised")
	case head <= 0 || head > largest || head%kernel.Panel != 0 || c.Heads%c.keyHeads() != 0:
		return fmt.Errorf("its %d heads of width %d are not supported", c.Heads, head)
	}
	return nil
}

func (c Config) keyHeads() int  { return cmp.Or(c.KeyHeads, c.Heads) }
func (c Config) headWidth() int { return cmp.Or(c.HeadWidth, c.Width/c.Heads) }

// Weights counts the entries of a decoder's matrices, each of which a token is multiplied by.
func (c Config) Weights() int64 {
	width := int64(c.Width)
	layer := width * int64(2*(c.Heads+c.keyHeads())*c.headWidth()+3*c.InnerWidth)
	return int64(c.Layers)*layer + width*int64(c.Vocabulary)
}

// ValuesPerToken counts the entries of the keys and values that a decoder keeps of a token.
func (c Config) ValuesPerToken() int { return 2 * c.Layers * c.keyHeads() * c.headWidth() }
