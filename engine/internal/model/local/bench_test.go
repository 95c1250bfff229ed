package local

import (
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
)

var (
	textsFile   = flag.String("texts", "", "a file for BenchmarkEmbed to embed, a text on each line")
	vectorsFile = flag.String("vectors", "", "where BenchmarkEmbed writes its vectors, as float32")
)

func BenchmarkEmbed(b *testing.B) {
	const name = "sentence-transformers/all-MiniLM-L6-v2"
	published(b, name)
	texts := make([]string, 1000)
	for i := range texts {
		texts[i] = fmt.Sprint("Time is like river number ", i, strings.Repeat(", which forgets its banks", i%9))
	}
	if *textsFile != "" {
		texts = strings.Split(string(readFile(b, *textsFile)), "\n")
	}
	e := embedder(b, name)
	var embeddings []provider.Embedding
	for b.Loop() {
		embeddings = embed(b, e, texts...)
	}
	if *vectorsFile == "" {
		return
	}
	var data []byte
	for _, embedding := range embeddings {
		data, _ = binary.Append(data, binary.LittleEndian, embedding.Vector)
	}
	must(b, os.WriteFile(*vectorsFile, data, 0o644))
}

// BenchmarkGenerate writes three cells of a grid at once.
func BenchmarkGenerate(b *testing.B) {
	const name = "HuggingFaceTB/SmolLM2-360M-Instruct"
	request := published(b, name).Chats[0].request()
	request.Settings = provider.Settings{Start: request.Settings.Start, MaxTokens: 24}
	g, tokens := generator(b, name), make([]int, 60)
	for b.Loop() {
		var calls sync.WaitGroup
		for i := range tokens {
			calls.Go(func() {
				reply, err := g.Generate(b.Context(), provider.Request{Prompt: fmt.Sprint(request.Prompt, i/20), Settings: request.Settings, Index: i})
				if tokens[i] += reply.Usage.Output; err != nil {
					b.Error(err)
				}
			})
		}
		calls.Wait()
	}
	total := 0
	for _, n := range tokens {
		total += n
	}
	b.ReportMetric(float64(total)/b.Elapsed().Seconds(), "tokens/s")
}
