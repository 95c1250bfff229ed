package local

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

// ownCaches moves the user's cache folder, where the 8-bit weights of a model in a folder are kept.
func ownCaches(t *testing.T, folder string) {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, folder)
	}
}

func tinyInt8(t *testing.T, name string) string {
	t.Helper()
	ownCaches(t, t.TempDir())
	return tinyModel(t, name) + Int8Suffix
}

func keptFile(t *testing.T) string {
	t.Helper()
	caches, err := os.UserCacheDir()
	must.Do(err)
	found, err := filepath.Glob(filepath.Join(caches, "troposcope", "models", "*", "*"))
	must.Do(err)
	if len(found) != 1 {
		t.Fatalf("the kept files are %q", found)
	}
	return found[0]
}

func someLogits(t *testing.T, name string) []float32 {
	t.Helper()
	g := generator(t, name)
	defer g.scheduler.close()
	return logitsAfter(t, g, []int32{5, 300, 41, 7})
}

// divergence is the Kullback–Leibler divergence of a prediction from the exact one.
func divergence(exact, other []float32) (sum float64) {
	p, q := prediction{logits: exact}, prediction{logits: other}
	for token := range int32(len(exact)) {
		sum += p.probability(token) * math.Log(p.probability(token)/q.probability(token))
	}
	return sum
}

func checkInt8(t *testing.T, name string, want expected, limit float64) {
	t.Helper()
	var requests []provider.Request
	var replies []string
	for _, chat := range want.Chats {
		requests = append(requests, chat.request())
		replies = append(replies, chat.Start+strings.ToValidUTF8(chat.Greedy, "")+" and so on")
	}
	plain, quantized := generator(t, name), generator(t, name+Int8Suffix)
	_, exact := follow(t, plain, requests, replies)
	_, rounded := follow(t, quantized, requests, replies)
	sum, tokens := 0.0, 0
	for i, f := range exact {
		size := len(f.logits) / f.taken
		for at := 0; at < len(f.logits); at, tokens = at+size, tokens+1 {
			sum += divergence(f.logits[at:][:size], rounded[i].logits[at:][:size])
		}
	}
	mean := sum / float64(tokens)
	t.Logf("the mean divergence over %d tokens is %.4f", tokens, mean)
	if !(mean > 0 && mean < limit) {
		t.Fail()
	}
	if quantized.served != plain.served+Int8Suffix {
		t.Errorf("it is served as %s", quantized.served)
	}
}

func TestTinyInt8GeneratorsStayNearTheExactOnes(t *testing.T) {
	for _, name := range tinyGenerators {
		folder := strings.TrimSuffix(tinyInt8(t, name), Int8Suffix)
		checkInt8(t, folder, readJSON[expected](t, folder, "expected.json"), 0.01)
	}
}

// Rounding costs this model .010, more than twice what it costs the 1.7B one, which the comparison script holds under .01.
func TestARealInt8GeneratorStaysNearTheExactOne(t *testing.T) {
	const name = "HuggingFaceTB/SmolLM2-135M-Instruct"
	checkInt8(t, name, published(t, name), 0.015)
}

func TestTheModelIsTheSameWhateverBecameOfItsKeptWeights(t *testing.T) {
	name := tinyInt8(t, "qwen2")
	want, file := someLogits(t, name), keptFile(t)
	sound := readFile(t, file)
	flipped := slices.Clone(sound)
	flipped[300] ^= 1
	for fate, content := range map[string][]byte{
		"sound": sound, "emptied": nil, "cut short": sound[:len(sound)/2+100],
		"one bit flipped": flipped, "zeroed": make([]byte, len(sound)),
	} {
		must.Do(os.WriteFile(file, content, 0o644))
		if !slices.Equal(someLogits(t, name), want) || !bytes.Equal(readFile(t, file), sound) {
			t.Errorf("%s: the logits differ, or the file was not mended", fate)
		}
	}
	ownCaches(t, file)
	if !slices.Equal(someLogits(t, name), want) {
		t.Error("with nowhere to keep the weights, the logits differ")
	}
}

func TestSeveralFirstUsesMayRace(t *testing.T) {
	name := tinyInt8(t, "llama")
	generators, errs := make([]*Generator, 4), make([]error, 4)
	var opening sync.WaitGroup
	for i := range generators {
		opening.Go(func() { generators[i], errs[i] = OpenGenerator(t.Context(), name, nil) })
	}
	opening.Wait()
	ownCaches(t, t.TempDir())
	want := someLogits(t, name)
	for i, g := range generators {
		must.Do(errs[i])
		if !slices.Equal(logitsAfter(t, g, []int32{5, 300, 41, 7}), want) {
			t.Error("the logits differ")
		}
		must.Do(g.Close())
	}
}

func TestRetrainedWeightsAreQuantizedAgain(t *testing.T) {
	name := tinyInt8(t, "qwen2")
	before, old := someLogits(t, name), keptFile(t)
	folder := strings.TrimSuffix(name, Int8Suffix)
	rewrite(t, folder, weightsFile, "layers.0.mlp.up_proj", "layers.x.mlp.up_proj")
	rewrite(t, folder, weightsFile, "layers.1.mlp.up_proj", "layers.0.mlp.up_proj")
	rewrite(t, folder, weightsFile, "layers.x.mlp.up_proj", "layers.1.mlp.up_proj")
	if slices.Equal(someLogits(t, name), before) || keptFile(t) == old {
		t.Error("the old weights were used or kept")
	}
}

func TestAnUnknownEndingIsNamed(t *testing.T) {
	must.Do(Check("acme/tiny@v2:int8"))
	for _, name := range []string{"acme/tiny:int4", "acme/tiny:INT8", "acme/tiny:int8:int8", "acme/tiny:int8@v2"} {
		if err := Check(name); err == nil || !strings.Contains(err.Error(), "the only ending") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
