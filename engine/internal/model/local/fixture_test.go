package local

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/local/hub"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

// expected is what testdata/reference.py recorded of a model.
type expected struct {
	Tokens []struct {
		Text string
		IDs  []int32
	}
	Chats   []expectedChat
	Vectors []struct {
		Text   string
		Vector packedFloats
	}
}

type expectedChat struct {
	System, Prompt, Start, Greedy string
	Options                       []string
	Probabilities                 []float64
	IDs, Some                     []int32
	Logits                        packedFloats
}

func (c expectedChat) request() provider.Request {
	return provider.Request{Prompt: c.Prompt, Settings: provider.Settings{
		System: c.System, Start: c.Start, Options: c.Options, Temperature: new(0.0), MaxTokens: 12,
	}}
}

type packedFloats []byte

func (p packedFloats) values() (values []float32) {
	for word := range slices.Chunk(p, 4) {
		values = append(values, math.Float32frombits(binary.LittleEndian.Uint32(word)))
	}
	return values
}

func readFile(t testing.TB, parts ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	must.Do(err)
	return data
}

func readJSON[T any](t testing.TB, parts ...string) (value T) {
	t.Helper()
	must.Do(json.Unmarshal(readFile(t, parts...), &value))
	return value
}

type tinyTensor struct {
	Name    string `json:"name"`
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// tinyModel writes one of the made-up models, with its weights, to a folder of its own.
func tinyModel(t testing.TB, name string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), name)
	must.Do(os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "tiny", name))))
	writeWeights(t, filepath.Join(folder, weightsFile), readJSON[[]tinyTensor](t, folder, "tensors.json"))
	return folder
}

// writeWeights follows the rule of fill in reference.py.
func writeWeights(t testing.TB, file string, tensors []tinyTensor) {
	t.Helper()
	var data []byte
	header := map[string]tinyTensor{}
	for _, tensor := range tensors {
		state := crc32.ChecksumIEEE([]byte(tensor.Name))
		count := 1
		centre := float32(0)
		for _, size := range tensor.Shape {
			count *= size
		}
		if strings.HasSuffix(strings.ToLower(tensor.Name), "norm.weight") {
			centre = 1
		}
		tensor.Offsets[0] = len(data)
		for range count {
			state = state*1664525 + 1013904223
			data = appendFloat(data, tensor.Type, centre+(float32(state>>26)-32)/128)
		}
		tensor.Offsets[1] = len(data)
		header[tensor.Name] = tensor
	}
	text, err := json.Marshal(header)
	must.Do(err)
	must.Do(os.WriteFile(file, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data), 0o644))
}

func appendFloat(data []byte, kind string, value float32) []byte {
	switch bits := math.Float32bits(value); kind {
	case "BF16":
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>16))
	case "F16":
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>16&0x8000|math.Float32bits(value*0x1p-112)>>13&0x7fff))
	default:
		return binary.LittleEndian.AppendUint32(data, bits)
	}
}

// rewrite replaces the first old in one of a model's files.
func rewrite(t testing.TB, folder, file, old, replacement string) {
	t.Helper()
	text := string(readFile(t, folder, file))
	if !strings.Contains(text, old) {
		t.Fatalf("%s does not hold %s", file, old)
	}
	must.Do(os.WriteFile(filepath.Join(folder, file), []byte(strings.Replace(text, old, replacement, 1)), 0o644))
}

// published returns what was recorded of a model on the hub, or skips the test if the model is not to be run.
func published(t testing.TB, name string) expected {
	t.Helper()
	switch required := os.Getenv("TROPOSCOPE_REQUIRE_MODELS") == "1"; {
	case raceDetector:
		t.Skipf("%s is too slow under the race detector", name)
	case !required && !Cached(name):
		t.Skipf("%s is not in %s: TROPOSCOPE_REQUIRE_MODELS=1 downloads it", name, CacheDir())
	}
	return readJSON[expected](t, "testdata", "published", path.Base(name)+".json")
}

// opened skips the test if a model that is only partly cached cannot be completed.
func opened(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, hub.ErrOffline) && os.Getenv("TROPOSCOPE_REQUIRE_MODELS") != "1" {
		t.Skip(err)
	}
	must.Do(err)
}

func generator(t testing.TB, name string) *Generator {
	t.Helper()
	g, err := OpenGenerator(t.Context(), name, nil)
	opened(t, err)
	t.Cleanup(func() { must.Do(g.Close()) })
	return g
}

func embedder(t testing.TB, name string) *Embedder {
	t.Helper()
	e, err := OpenEmbedder(t.Context(), name, nil)
	opened(t, err)
	t.Cleanup(func() { must.Do(e.Close()) })
	return e
}

func embed(t testing.TB, e *Embedder, texts ...string) []provider.Embedding {
	t.Helper()
	embeddings, err := e.Embed(t.Context(), texts)
	must.Do(err)
	return embeddings
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}
