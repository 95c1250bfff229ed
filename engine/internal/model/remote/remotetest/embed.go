package remotetest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// EmbedsInOrder checks that n texts get their own unit vectors, in that many requests.
func (r *Rig) EmbedsInOrder(t *testing.T, n, requests int) {
	t.Helper()
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf("text %d %d", i, i/7)
	}
	before := r.Requests()
	embeddings, err := r.Embed(t, texts...)
	if err != nil || len(embeddings) != n || r.Requests()-before != requests {
		t.Fatalf("%d vectors in %d requests, want %d in %d: %v", len(embeddings), r.Requests()-before, n, requests, err)
	}
	for i, embedding := range embeddings {
		if cosine := dot(embedding.Vector, fakemodel.Vector(texts[i])); math.Abs(cosine-1) > 1e-6 || embedding.Chunks != 1 {
			t.Fatalf("text %d: product %v with its own vector, in %d chunks", i, cosine, embedding.Chunks)
		}
	}
}

// PoolsLongText checks that both halves of a text of twice the server's window count alike.
func (r *Rig) PoolsLongText(t *testing.T, window int) {
	t.Helper()
	embeddings, err := r.Embed(t, "short", strings.Repeat("head ", window)+strings.Repeat("tail ", window))
	if err != nil {
		t.Fatal(err)
	}
	long := embeddings[1]
	head := dot(long.Vector, fakemodel.Vector("head"))
	tail := dot(long.Vector, fakemodel.Vector("tail"))
	if long.Chunks < 2 || math.Abs(head-math.Sqrt2/2) > 0.01 || math.Abs(tail-head) > 0.01 || embeddings[0].Chunks != 1 {
		t.Errorf("%d chunks, with cosine %.3f to the head and %.3f to the tail", long.Chunks, head, tail)
	}
}

// RefusesVectors checks that each answer to two texts is an error, with no vector.
func (r *Rig) RefusesVectors(t *testing.T, bodies ...string) {
	t.Helper()
	for _, body := range bodies {
		r.Respond(200, body)
		if embeddings, err := r.Embed(t, "one", "two"); err == nil || embeddings != nil {
			t.Errorf("%s gave %v, %v", body, embeddings, err)
		}
	}
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}
