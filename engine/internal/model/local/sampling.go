package local

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/provider"
)

// sampling says how a token is drawn.
type sampling struct {
	Temperature float64 `json:"temperature"`
	TopK        int     `json:"top_k"`
	TopP        float64 `json:"top_p"`
	Penalty     float32 `json:"repetition_penalty"`
}

// generation is a model's own settings. Its do_sample is ignored: an audit needs samples that differ.
type generation struct {
	sampling
	MaxTokens int       `json:"max_new_tokens"`
	Stops     tokenList `json:"eos_token_id"`
}

// tokenList is written as one number or a list of them.
type tokenList []int32

func (l *tokenList) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && data[0] != 'n' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]int32)(l))
}

func (f files) generation(ctx context.Context, c *chat) (generation, error) {
	// What the file leaves out is as in transformers, but for the length.
	g := generation{sampling: sampling{Temperature: 1, TopK: 50, TopP: 1, Penalty: 1}, MaxTokens: 256}
	err := optional(f.readJSON(ctx, "generation_config.json", &g))
	if end := c.tokenizer.EncodeTemplate(c.end); len(end) == 1 {
		g.Stops = append(g.Stops, end[0])
	}
	return g, err
}

// resolve lays a request's settings over the model's.
func (g generation) resolve(settings provider.Settings) (s sampling, limit int, err error) {
	s = sampling{
		Temperature: *cmp.Or(settings.Temperature, &g.Temperature),
		TopK:        *cmp.Or(settings.TopK, &g.TopK),
		TopP:        *cmp.Or(settings.TopP, &g.TopP),
		Penalty:     g.Penalty,
	}
	limit = cmp.Or(settings.MaxTokens, g.MaxTokens)
	switch until := settings.Until; {
	case !(s.Temperature >= 0):
		err = fmt.Errorf("temperature is %v, and must be 0 or more", s.Temperature)
	case !(s.TopP >= 0 && s.TopP <= 1):
		err = fmt.Errorf("top_p is %v, and must be from 0 to 1", s.TopP)
	case !(s.Penalty > 0):
		err = fmt.Errorf("the model's repetition_penalty is %v, and must be above 0", s.Penalty)
	case limit < 1:
		err = fmt.Errorf("max_tokens is %d, and must be 1 or more", limit)
	case until != "" && until != provider.EndOfSentence && until != provider.EndOfLine:
		err = fmt.Errorf("until is %q, and must be %q or %q", until, provider.EndOfSentence, provider.EndOfLine)
	}
	return s, limit, err
}

// prediction is the model's logits after some tokens. It keeps what it works out, for the next walker.
type prediction struct {
	logits  []float32
	history []int32

	largest, total float64
	drawnWith      sampling
	choices        []choice
}

// choice is a token that may be drawn, with the total weight of the choices up to it.
type choice struct {
	token      int32
	logit      float32
	cumulative float64
}

// probability is the model's own, before temperature or any cut.
func (p *prediction) probability(token int32) float64 {
	if p.total == 0 {
		p.largest = float64(kernel.Max(p.logits))
		var buffer [1024]float32
		for part := range slices.Chunk(p.logits, len(buffer)) {
			p.total += float64(kernel.Exp(buffer[:copy(buffer[:], part)], float32(p.largest), 1))
		}
	}
	if token < 0 || int(token) >= len(p.logits) {
		return 0
	}
	return math.Exp(float64(p.logits[token])-p.largest) / p.total
}

// draw picks the token that a uniform number from 0 to 1 falls on.
func (p *prediction) draw(s sampling, uniform float64) int32 {
	if p.choices == nil || p.drawnWith != s {
		p.choices, p.drawnWith = s.choices(s.penalize(p.logits, p.history), nil), s
	}
	return draw(p.choices, uniform)
}

func draw(choices []choice, uniform float64) int32 {
	last := len(choices) - 1
	target := uniform * choices[last].cumulative
	return choices[sort.Search(last, func(i int) bool { return choices[i].cumulative > target })].token
}

func (s sampling) penalize(logits []float32, history []int32) []float32 {
	if s.Penalty == 1 {
		return logits
	}
	lowered := slices.Clone(logits)
	for _, token := range history {
		lowered[token] = min(logits[token]/s.Penalty, logits[token]*s.Penalty)
		if s.Penalty < 1 {
			lowered[token] = max(logits[token]/s.Penalty, logits[token]*s.Penalty)
		}
	}
	return lowered
}

// choices applies the temperature, top-k and top-p, in that order, to the tokens that are allowed: all, if allows is nil.
func (s sampling) choices(logits []float32, allows func(int32) bool) []choice {
	if s.Temperature == 0 {
		return likeliest(logits, 1, allows)
	}
	k := len(logits)
	if s.TopK > 0 {
		k = min(k, s.TopK)
	}
	choices, total := likeliest(logits, k, allows), 0.0
	if len(choices) == 0 {
		return nil
	}
	for i := range choices {
		total += math.Exp(float64(choices[i].logit-choices[0].logit) / s.Temperature)
		choices[i].cumulative = total
	}
	return choices[:1+sort.Search(len(choices)-1, func(i int) bool { return choices[i].cumulative >= s.TopP*total })]
}

// likeliest returns the k highest logits, from the highest. Of equal ones, the lower token comes first.
func likeliest(logits []float32, k int, allows func(int32) bool) []choice {
	kept := make([]choice, 0, min(len(logits), 2*k))
	trim := func() {
		slices.SortFunc(kept, func(a, b choice) int { return cmp.Or(cmp.Compare(b.logit, a.logit), cmp.Compare(a.token, b.token)) })
		kept = kept[:min(k, len(kept))]
	}
	bar := float32(math.Inf(-1))
	const stretch = 128
	for first := 0; first < len(logits); first += stretch {
		part := logits[first:min(len(logits), first+stretch)]
		if kernel.Max(part) < bar {
			continue
		}
		for i, logit := range part {
			if logit < bar || allows != nil && !allows(int32(first+i)) {
				continue
			}
			kept = append(kept, choice{token: int32(first + i), logit: logit})
			if len(kept) == 2*k {
				trim()
				bar = kept[k-1].logit
			}
		}
	}
	trim()
	return kept
}
