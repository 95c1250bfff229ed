package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/provider"
)

// Embedder makes a [provider.Embedder] of a protocol's one request for vectors. It keeps to the
// protocol's limits, checks what comes back, and pools a long text over chunks.
type Embedder struct {
	// Fetch returns the texts' vectors in order, and the tokens billed if the server says.
	Fetch func(ctx context.Context, texts []string) (vectors [][]float32, tokens int, err error)
	// MostTexts and MostTokens limit a request, and Window the tokens of one text.
	MostTexts, MostTokens, Window int
	// BatchSize is the endpoint's own limit on texts, if it has one.
	BatchSize int

	// halved is a lower limit still, learnt from the server's refusals.
	halved atomic.Int64
}

// chunk is a text or a part of one.
type chunk struct {
	owner  int
	text   string
	vector []float32
	tokens int
}

// Embed implements [provider.Embedder].
func (e *Embedder) Embed(ctx context.Context, texts []string) ([]provider.Embedding, error) {
	var waiting, done []chunk
	for i, text := range texts {
		if strings.TrimSpace(text) == "" {
			return nil, &provider.Error{Remedy: provider.GiveUp, Cause: "empty text"}
		}
		for _, part := range fit(text, e.Window) {
			waiting = append(waiting, chunk{owner: i, text: part})
		}
	}
	for len(waiting) > 0 {
		n := e.batchSize(waiting)
		fetched, err := e.fetch(ctx, waiting[:n])
		if failure, ok := errors.AsType[*Failure](err); ok && n > 1 && failure.refusesBatch() {
			e.halved.Store(int64(n / 2))
			continue
		}
		if err != nil {
			return nil, afterOthers(err, done)
		}
		waiting = waiting[n:]
		done = append(done, fetched...)
	}
	return pool(done, len(texts))
}

// afterOthers marks an error as billed if requests before it in the same call were answered.
func afterOthers(err error, answered []chunk) error {
	if failure, ok := errors.AsType[*provider.Error](err); ok && len(answered) > 0 {
		failure.Billing, failure.Usage = max(failure.Billing, provider.MaybeBilled), provider.Usage{}
	}
	return err
}

func (e *Embedder) batchSize(chunks []chunk) int {
	tokens := 0
	most := min(cmp.Or(int(e.halved.Load()), e.BatchSize, e.MostTexts), e.MostTexts)
	for n, c := range chunks {
		tokens += mostTokens(c.text)
		if n > 0 && (n == most || tokens > e.MostTokens) {
			return n
		}
	}
	return len(chunks)
}

func (e *Embedder) fetch(ctx context.Context, batch []chunk) ([]chunk, error) {
	texts := make([]string, len(batch))
	bytes := 0
	for i, c := range batch {
		texts[i] = c.text
		bytes += len(c.text)
	}
	vectors, tokens, err := e.Fetch(ctx, texts)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.TooLong {
		return e.fetchHalves(ctx, batch, err)
	}
	if err == nil && len(vectors) != len(batch) {
		err = Garbled(fmt.Sprintf("%d vectors came back for %d texts", len(vectors), len(batch)))
	}
	if err != nil {
		return nil, WithUsage(err, provider.Usage{Input: tokens})
	}
	fetched := slices.Clone(batch)
	for i := range fetched {
		share := max(tokens, 0) * len(texts[i]) / bytes
		fetched[i].vector, fetched[i].tokens = vectors[i], share
		tokens -= share
		bytes -= len(texts[i])
	}
	return fetched, nil
}

// fetchHalves finds the window of a server that only tells when it is exceeded. A text is cut in
// the same places whatever batch it came in.
func (e *Embedder) fetchHalves(ctx context.Context, batch []chunk, tooLong error) ([]chunk, error) {
	const shortestHalved = 32
	if only := batch[0]; len(batch) == 1 {
		if len(strings.TrimSpace(only.text)) < shortestHalved {
			return nil, tooLong
		}
		left, right := halve(only.text)
		batch = []chunk{{owner: only.owner, text: left}, {owner: only.owner, text: right}}
	}
	first, err := e.fetch(ctx, batch[:len(batch)/2])
	if err != nil {
		return nil, err
	}
	second, err := e.fetch(ctx, batch[len(batch)/2:])
	return append(first, second...), afterOthers(err, first)
}

// pool averages each text's unit vectors, weighted by the lengths of their chunks. A text whose
// vectors have no direction is left without one.
func pool(chunks []chunk, texts int) ([]provider.Embedding, error) {
	embeddings := make([]provider.Embedding, texts)
	for _, c := range chunks {
		if want := len(chunks[0].vector); len(c.vector) != want || want == 0 {
			return nil, Garbled(fmt.Sprintf("vectors came back with %d and with %d dimensions", want, len(c.vector)))
		}
		normalise(c.vector) // zeros become NaN, which is found below
		embedding := &embeddings[c.owner]
		if embedding.Vector == nil {
			embedding.Vector = make([]float32, len(c.vector))
		}
		for i, v := range c.vector {
			embedding.Vector[i] += v * float32(len(c.text))
		}
		embedding.Chunks++
		embedding.Tokens += c.tokens
	}
	for i := range embeddings {
		if !normalise(embeddings[i].Vector) {
			embeddings[i].Vector = nil
		}
	}
	return embeddings, nil
}

func normalise(vector []float32) bool {
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	length := math.Sqrt(squares)
	for i, v := range vector {
		vector[i] = float32(float64(v) / length)
	}
	return length > 0 && !math.IsInf(length, 0)
}

// fit halves a text until its parts fit the window.
func fit(text string, window int) []string {
	if mostTokens(text) <= window {
		return []string{text}
	}
	if trimmed := strings.TrimSpace(text); trimmed != text {
		return fit(trimmed, window)
	}
	left, right := halve(text)
	return append(fit(left, window), fit(right, window)...)
}

// halve cuts a text of several characters at a space near its middle, or else between characters.
func halve(text string) (left, right string) {
	text = strings.TrimSpace(text)
	cut := len(text) / 2
	if space := strings.LastIndexFunc(text[:cut], unicode.IsSpace); space > cut/2 {
		cut = space
	}
	for back := 1; back < utf8.UTFMax && cut > 1 && !utf8.RuneStart(text[cut]); back++ {
		cut--
	}
	return text[:cut], text[cut:]
}

// mostTokens errs on the high side, for some servers cut a long text without a word: it counts
// half a token for a Latin letter or a space, and a whole one for every other byte.
func mostTokens(text string) int {
	halves := 2 * len(text)
	for i := range len(text) {
		if lower := text[i] | 0x20; text[i] == ' ' || 'a' <= lower && lower <= 'z' {
			halves--
		}
	}
	return (halves + 1) / 2
}
