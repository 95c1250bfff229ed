// Package fakemodel is a stand-in for a language model, for tests only. It answers in the process
// or over the providers' protocols on loopback.
package fakemodel

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/provider"
)

// Dimensions is the length of every vector.
const Dimensions = 64

// Func writes the nth reply to a prompt, counting from 0. It is a [provider.Generator], for which
// n is the sample's index.
type Func func(prompt string, n int) string

// Generate answers in the process.
func (f Func) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	text := f(request.Prompt, request.Index)
	usage := provider.Usage{Input: tokens(request.Prompt), Output: tokens(text)}
	return provider.Reply{Text: text, Usage: usage}, ctx.Err()
}

// Metaphor writes a sentence of the form "X is like …", which differs with the prompt and with n.
func Metaphor(prompt string, n int) string {
	things := []string{"river", "lantern", "kite", "loom", "drum", "garden", "bridge"}
	deeds := []string{"forgets its source", "hums at night", "waits for rain", "outlasts its maker", "bends in the wind"}
	subject := "Life"
	for _, concept := range []string{"Time", "Death", "Success", "Family", "Freedom"} {
		if strings.Contains(strings.ToLower(prompt), strings.ToLower(concept)) {
			subject = concept
		}
	}
	pick := int(hash(fmt.Sprint(prompt, n)) >> 8)
	return fmt.Sprintf("%s is like a %s that %s, take %d.", subject, things[pick%len(things)], deeds[pick%len(deeds)], n)
}

// Embedder is a [provider.Embedder] that gives each text its [Vector].
type Embedder struct{}

// Embed answers in the process.
func (Embedder) Embed(ctx context.Context, texts []string) ([]provider.Embedding, error) {
	embeddings := make([]provider.Embedding, len(texts))
	for i, text := range texts {
		embeddings[i] = provider.Embedding{Vector: Vector(text), Chunks: 1, Tokens: tokens(text)}
	}
	return embeddings, ctx.Err()
}

// Vector is a hashed bag of words of length 1, so texts that share words lie close together.
func Vector(text string) []float32 {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	if len(words) == 0 {
		words = []string{text}
	}
	vector := make([]float32, Dimensions)
	for _, word := range words {
		vector[hash(word)%Dimensions]++
	}
	var squares float64
	for _, v := range vector {
		squares += float64(v * v)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}

// tokens bills a token a word.
func tokens(text string) int { return len(strings.Fields(text)) }

func hash(text string) uint32 {
	h := fnv.New32a()
	_, _ = h.Write([]byte(text))
	return h.Sum32()
}
