package transformer

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/testdata/must"
)

// These tests hold what the package promises of batches and memory. Package local compares its numbers with transformers'.

var small = Config{
	Type: "smollm3", Activation: "silu", Vocabulary: 50, Width: 64, InnerWidth: 96, Layers: 2,
	Heads: 4, KeyHeads: 1, HeadWidth: 32, Positions: 256, Tied: true, UnrotatedEvery: 2,
}

func smallShapes() map[string][]int {
	shapes := map[string][]int{"model.embed_tokens": {50, 64}, "model.norm": {64}}
	for layer := range small.Layers {
		for name, shape := range map[string][]int{
			"input_layernorm": {64}, "post_attention_layernorm": {64},
			"self_attn.q_proj": {128, 64}, "self_attn.k_proj": {32, 64},
			"self_attn.v_proj": {32, 64}, "self_attn.o_proj": {64, 128},
			"mlp.gate_proj": {96, 64}, "mlp.up_proj": {96, 64}, "mlp.down_proj": {64, 96},
		} {
			shapes[fmt.Sprintf("model.layers.%d.%s", layer, name)] = shape
		}
	}
	return shapes
}

// smallWeights writes seeded weights, and opens them.
func smallWeights(t *testing.T) *safetensors.Set {
	t.Helper()
	type entry struct {
		Type    string `json:"dtype"`
		Shape   []int  `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	var data []byte
	header := map[string]entry{}
	for name, shape := range smallShapes() {
		var seed [32]byte
		copy(seed[:], strings.TrimPrefix(name, "model."))
		random := rand.New(rand.NewChaCha8(seed))
		start := len(data)
		count := 1
		for _, size := range shape {
			count *= size
		}
		for range count {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(random.NormFloat64()/3)))
		}
		header[name+".weight"] = entry{"F32", shape, [2]int{start, len(data)}}
	}
	text, err := json.Marshal(header)
	must.Do(err)
	path := filepath.Join(t.TempDir(), "model.safetensors")
	must.Do(os.WriteFile(path, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data), 0o644))
	tensors, err := safetensors.Open(path)
	must.Do(err)
	t.Cleanup(func() { must.Do(tensors.Close()) })
	return tensors
}

func eachDecoder(t *testing.T, test func(t *testing.T, d *Decoder)) {
	t.Helper()
	tensors := smallWeights(t)
	exact, err := NewDecoder(t.Context(), small, tensors)
	must.Do(err)
	defer exact.Close()
	t.Run("exact", func(t *testing.T) { test(t, exact) })
	quantized, err := NewInt8Decoder(t.Context(), small, tensors, "")
	must.Do(err)
	defer quantized.Close()
	t.Run("int8", func(t *testing.T) { test(t, quantized) })
}

func someTokens(seed uint64, n int) []int32 {
	random := rand.New(rand.NewPCG(seed, 1))
	tokens := make([]int32, n)
	for i := range tokens {
		tokens[i] = random.Int32N(int32(small.Vocabulary))
	}
	return tokens
}

// oneByOne returns the logits after some tokens, each of which was a batch of its own.
func oneByOne(t *testing.T, d *Decoder, tokens []int32) (last []float32) {
	t.Helper()
	var s Sequence
	defer d.Release(&s)
	for _, token := range tokens {
		d.Add(&s, []int32{token}, true)
		logits, err := d.Run(t.Context())
		must.Do(err)
		last = slices.Clone(logits.Row(0))
	}
	return last
}

func TestLogitsDoNotDependOnTheBatchItsForksOrTheCores(t *testing.T) {
	eachDecoder(t, func(t *testing.T, d *Decoder) {
		const forks = 12
		prefix, stem := someTokens(0, 61), new(Sequence)
		shared := func(fork int) int { return len(prefix) - fork%3*13 }
		var want [][]float32
		for i := range forks {
			want = append(want, oneByOne(t, d, slices.Concat(prefix[:shared(i)], someTokens(uint64(i+1), i+1))))
		}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
		d.Add(stem, prefix, false)
		sequences := []*Sequence{stem}
		for i := range forks {
			fork := stem.Fork(shared(i))
			d.Add(fork, someTokens(uint64(i+1), i+1), true)
			sequences = append(sequences, fork)
		}
		logits, err := d.Run(t.Context())
		must.Do(err)
		for i := range forks {
			if !slices.Equal(logits.Row(i), want[i]) {
				t.Errorf("fork %d has other logits in a batch", i)
			}
		}
		for _, s := range sequences {
			d.Release(s)
		}
		if d.PagesInUse() != 0 {
			t.Errorf("%d pages are still held", d.PagesInUse())
		}
	})
}

func TestAForkTakesNoPageUntilItDiffers(t *testing.T) {
	eachDecoder(t, func(t *testing.T, d *Decoder) {
		stem := new(Sequence)
		d.Add(stem, someTokens(1, 2*PageTokens+1), false)
		first, second := stem.Fork(stem.Len()), stem.Fork(stem.Len())
		d.Add(first, []int32{1}, false)
		if d.PagesInUse() != 3 {
			t.Errorf("the first fork makes %d pages, and should fill the last", d.PagesInUse())
		}
		d.Add(second, []int32{2}, false)
		if d.PagesInUse() != 4 || !second.HoldsAlone() || first.HoldsAlone() {
			t.Errorf("the second fork makes %d pages, and should have one of its own", d.PagesInUse())
		}
	})
}

func TestRunReportsAnUnknownTokenAndCancellation(t *testing.T) {
	eachDecoder(t, func(t *testing.T, d *Decoder) {
		d.Add(new(Sequence), []int32{50}, true)
		if _, err := d.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "token 50") {
			t.Errorf("an unknown token gives %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		d.Add(new(Sequence), []int32{1}, true)
		if _, err := d.Run(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled run gives %v", err)
		}
	})
}

func TestRowsAreGroupedByTheLongPrefixesThatTheyShare(t *testing.T) {
	page := func() []uint32 { return make([]uint32, 1) }
	pages := func(n int) (some [][]uint32) {
		for range n {
			some = append(some, page())
		}
		return some
	}
	template, first, second := pages(2), pages(30), pages(40)
	var pasts []*kernel.Past
	var rows []int
	for i := range 21 {
		instructions := [][][]uint32{first, second, nil}[i/10]
		past := new(kernel.Past)
		past.Reset(1)
		for _, p := range slices.Concat(template, instructions, pages(2)) {
			past.Add(p, PageTokens)
		}
		pasts, rows = append(pasts, past), append(rows, i)
	}
	groups, _ := shareOut(pasts, rows, 0, 4)
	want := []group{{rows[:10], 32}, {rows[10:20], 42}, {rows[20:], 0}}
	if fmt.Sprint(groups) != fmt.Sprint(want) {
		t.Errorf("the groups are %v, want %v", groups, want)
	}
}

func TestWhichLayersRotate(t *testing.T) {
	for _, c := range []struct {
		config Config
		want   []bool
	}{
		{Config{Type: "llama", RotatedLayers: []int{0, 0, 0, 0}}, []bool{true, true, true, true}},
		{Config{Type: "smollm3"}, []bool{true, true, true, false}},
		{Config{Type: "smollm3", UnrotatedEvery: 2}, []bool{true, false, true, false}},
		{Config{Type: "smollm3", UnrotatedEvery: 2, RotatedLayers: []int{0, 1, 1, 1}}, []bool{false, true, true, true}},
	} {
		for layer, want := range c.want {
			if c.config.rotates(layer) != want {
				t.Errorf("layer %d of %+v: want %v", layer, c.config, want)
			}
		}
	}
	short := small
	short.RotatedLayers = []int{1}
	if err := short.CheckDecoder(); err == nil || !strings.Contains(err.Error(), "no_rope_layers") {
		t.Errorf("too short a list gives %v", err)
	}
}
