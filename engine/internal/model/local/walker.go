package local

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/local/tokenizer"
	"github.com/troposcope/troposcope/engine/provider"
)

// walker goes from a prompt through the model's predictions.
type walker interface {
	// step takes one or more tokens, and says whether it wants the prediction after them too.
	step(p *prediction) (tokens []int32, more bool)
}

// scorer follows given tokens, and multiplies their probabilities.
type scorer struct {
	rest        []int32
	probability float64
}

func (s *scorer) step(p *prediction) ([]int32, bool) {
	taken := s.rest[:1]
	s.rest = s.rest[1:]
	s.probability *= p.probability(taken[0])
	return taken, len(s.rest) > 0
}

// writer samples a reply.
type writer struct {
	tokenizer *tokenizer.Tokenizer
	sampling  sampling
	random    *rand.Rand
	stops     []int32
	until     provider.Until
	limit     int
	// opening is the length of the text that was written for the model.
	opening int

	text    string
	written int
	finish  provider.Finish
}

func (g *Generator) newWriter(request provider.Request, prompt []int32) (*writer, error) {
	settings := request.Settings
	sampling, limit, err := g.defaults.resolve(settings)
	if err != nil {
		return nil, errBadSetting(err)
	}
	return &writer{
		tokenizer: g.chat.tokenizer, sampling: sampling, random: randomFor(request, ""),
		stops: g.defaults.Stops, until: settings.Until, limit: min(limit, g.window-len(prompt)),
		opening: len(settings.Start), text: settings.Start,
	}, nil
}

// randomFor gives each sample draws of its own. part keeps those of its thought apart from its answer's.
func randomFor(request provider.Request, part string) *rand.Rand {
	settings := request.Settings
	identity := fmt.Sprintf("%d %d %q %q %q", settings.Seed, request.Index, settings.System, request.Prompt, settings.Start)
	seed := sha256.Sum256([]byte(identity + part))
	if settings.Round != "" {
		seed = sha256.Sum256(append(seed[:], settings.Round...))
	}
	return rand.New(rand.NewChaCha8(seed))
}

func (w *writer) step(p *prediction) ([]int32, bool) {
	token := p.draw(w.sampling, w.random.Float64())
	w.written++
	if slices.Contains(w.stops, token) {
		return nil, false
	}
	w.text += w.tokenizer.Text(token)
	last := w.written == w.limit
	if end, ok := ending(w.until, w.text, w.opening, last); ok {
		w.text = w.text[:end]
		return nil, false
	}
	if last {
		w.finish = provider.CutShort
	}
	return []int32{token}, !last
}

// reply is the text, in which a character that the model left unfinished is marked as such.
func (w *writer) reply() string { return strings.ToValidUTF8(w.text, "\ufffd") }
