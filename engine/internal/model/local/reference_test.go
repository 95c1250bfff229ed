package local

import (
	"math"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/local/tokenizer"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

// The tolerances that the manual states.
const (
	logitTolerance      = 1e-3
	cosineTolerance     = 1e-4
	int8CosineTolerance = 3e-3
)

var tinyGenerators = []string{"llama", "qwen2", "qwen3", "smollm3"}

func TestTinyGeneratorsMatchTransformers(t *testing.T) {
	for _, name := range tinyGenerators {
		t.Run(name, func(t *testing.T) {
			folder := tinyModel(t, name)
			checkGenerator(t, generator(t, folder), readJSON[expected](t, folder, "expected.json"))
		})
	}
}

func TestTinyEmbeddersMatchTransformers(t *testing.T) {
	for _, name := range []string{"wordpiece", "unigram"} {
		t.Run(name, func(t *testing.T) {
			folder := tinyModel(t, name)
			checkEmbedder(t, folder, readJSON[expected](t, folder, "expected.json"))
		})
	}
}

func TestRealGeneratorsMatchTransformers(t *testing.T) {
	for _, name := range []string{"HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"} {
		t.Run(path.Base(name), func(t *testing.T) {
			want := published(t, name)
			checkGenerator(t, generator(t, name), want)
		})
	}
}

// The 3B model is too large for every run of the tests.
func TestSmolLM3MatchesTransformers(t *testing.T) {
	const name = "HuggingFaceTB/SmolLM3-3B"
	if os.Getenv("TROPOSCOPE_LARGE_MODELS") != "1" {
		t.Skip("TROPOSCOPE_LARGE_MODELS=1 runs it")
	}
	want := published(t, name)
	t.Run("exact", func(t *testing.T) { checkGenerator(t, generator(t, name), want) })
	t.Run("int8", func(t *testing.T) { checkInt8(t, name, want, 0.01) })
}

func TestRealEmbeddersMatchSentenceTransformers(t *testing.T) {
	for _, name := range []string{"all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"} {
		name = "sentence-transformers/" + name
		t.Run(path.Base(name), func(t *testing.T) { checkEmbedder(t, name, published(t, name)) })
	}
}

func checkTokens(t *testing.T, tokens *tokenizer.Tokenizer, want expected) {
	t.Helper()
	for _, c := range want.Tokens {
		if got := tokens.Encode(c.Text); !slices.Equal(got, c.IDs) {
			t.Errorf("%+q has the tokens\n%v, want\n%v", c.Text, got, c.IDs)
		}
	}
}

// logitReader is a walker that copies the first prediction and stops.
type logitReader struct{ logits []float32 }

func (r *logitReader) step(p *prediction) ([]int32, bool) {
	r.logits = slices.Clone(p.logits)
	return nil, false
}

func logitsAfter(t *testing.T, g *Generator, prompt []int32) []float32 {
	t.Helper()
	var reader logitReader
	must.Do(g.scheduler.run(t.Context(), []task{{prompt: prompt, walker: &reader, steps: 1}}))
	return reader.logits
}

func promptOf(t testing.TB, g *Generator, request provider.Request) []int32 {
	t.Helper()
	conversation, err := g.conversation(request, false)
	must.Do(err)
	prompt, err := g.encode(conversation, request.Settings.Start)
	must.Do(err)
	return prompt
}

func checkGenerator(t *testing.T, g *Generator, want expected) {
	t.Helper()
	checkTokens(t, g.chat.tokenizer, want)
	worst := 0.0
	for _, chat := range want.Chats {
		prompt := promptOf(t, g, chat.request())
		if !slices.Equal(prompt, chat.IDs) {
			t.Fatalf("the conversation is\n%v, want\n%v", prompt, chat.IDs)
		}
		logits := logitsAfter(t, g, prompt)
		for i, logit := range chat.Logits.values() {
			worst = max(worst, math.Abs(float64(logits[chat.Some[i]]-logit)))
		}
		reply, err := g.Generate(t.Context(), chat.request())
		must.Do(err)
		checkReply(t, reply, chat)
	}
	t.Logf("logits differ by up to %.1e", worst)
	if !(worst <= logitTolerance) {
		t.Fail()
	}
}

func checkReply(t *testing.T, reply provider.Reply, want expectedChat) {
	t.Helper()
	// Python marks each stray byte, and Go each run of them.
	squeezed := func(text string) []rune {
		return slices.CompactFunc([]rune(text), func(a, b rune) bool { return a == '\ufffd' && b == a })
	}
	if !slices.Equal(squeezed(reply.Text), squeezed(want.Start+want.Greedy)) {
		t.Errorf("the greedy reply is %q, want %q", reply.Text, want.Start+want.Greedy)
	}
	for i, p := range want.Probabilities {
		if got := reply.Probabilities[i]; !(math.Abs(got/p-1) <= logitTolerance) {
			t.Errorf("%q has the probability %g, want %g", want.Options[i], got, p)
		}
	}
}

func checkEmbedder(t *testing.T, name string, want expected) {
	t.Helper()
	for _, c := range []struct {
		ending, float32Only string
		tolerance           float64
	}{{"", "0", cosineTolerance}, {"", "1", cosineTolerance}, {Int8Suffix, "0", int8CosineTolerance}} {
		t.Setenv("TROPOSCOPE_FLOAT32", c.float32Only)
		e, worst := embedder(t, name+c.ending), 0.0
		checkTokens(t, e.tokenizer, want)
		for _, known := range want.Vectors {
			worst = max(worst, 1-cosine(embed(t, e, known.Text)[0].Vector, known.Vector.values()))
		}
		t.Logf("%+v: cosines fall short of 1 by up to %.1e", c, worst)
		if !(worst < c.tolerance) {
			t.Fail()
		}
	}
}
