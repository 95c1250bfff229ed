package local

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestAVectorDependsOnItsTextAlone(t *testing.T) {
	for _, ending := range []string{"", Int8Suffix} {
		checkVectorsAlone(t, embedder(t, tinyModel(t, "wordpiece")+ending))
	}
}

func checkVectorsAlone(t *testing.T, e *Embedder) {
	t.Helper()
	var texts []string
	for i := range 30 {
		texts = append(texts, strings.Repeat("time is like ", i))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	together := embed(t, e, texts...)
	runtime.GOMAXPROCS(1)
	for i, text := range texts {
		got := embed(t, e, text)[0].Vector
		if !slices.Equal(got, together[i].Vector) || math.Abs(float64(kernel.Dot(got, got))-1) > 1e-5 {
			t.Errorf("text %d has another vector alone, or not one of length 1", i)
		}
	}
}

func TestALongTextIsPooledOverItsChunks(t *testing.T) {
	e := embedder(t, tinyModel(t, "wordpiece"))
	first, second := strings.Repeat("a ", e.room()), strings.Repeat("3 ", e.room())
	got := embed(t, e, first, second, first+second)
	kernel.Axpy(1, got[1].Vector, got[0].Vector)
	if got[0].Chunks != 1 || got[2].Chunks != 2 || got[2].Tokens != 2*e.pooling.Window {
		t.Errorf("%d and %d chunks, %d tokens", got[0].Chunks, got[2].Chunks, got[2].Tokens)
	}
	both, one := cosine(got[2].Vector, got[0].Vector), cosine(got[2].Vector, got[1].Vector)
	if both < .999 || one > both-.01 {
		t.Errorf("its cosine is %.4f with the mean of its halves, and %.4f with one half", both, one)
	}
}

func TestEmbeddingNothingCancellingAndClosing(t *testing.T) {
	e := embedder(t, tinyModel(t, "unigram"))
	if got := embed(t, e); len(got) != 0 {
		t.Errorf("%d vectors for no text", len(got))
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Embed(ctx, []string{"time"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must.Do(e.Close())
	_, err := e.Embed(t.Context(), []string{"time"})
	wantFailure(t, err, provider.Misconfigured, "closed")
}
