package local

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/internal/model/local/grammar"
	"github.com/troposcope/troposcope/engine/provider"
)

// filler is a writer that keeps to a form. The model is asked only where there is a choice,
// and the text between those places is read like a prompt.
type filler struct {
	*writer
	state *grammar.State
}

func newFiller(w *writer, form provider.Form) (*filler, error) {
	start, err := grammar.New(form)
	if err != nil {
		return nil, errBadSetting(err)
	}
	n, state := start.Take(w.text)
	if n < len(w.text) {
		return nil, errBadSetting(fmt.Errorf("the reply is to start with %q, which its form does not allow", w.text))
	}
	return &filler{writer: w, state: state}, nil
}

func (f *filler) step(p *prediction) ([]int32, bool) {
	choices := f.sampling.choices(f.sampling.penalize(p.logits, p.history), f.allows)
	if len(choices) == 0 {
		f.finish = provider.CutShort
		return nil, false
	}
	token := draw(choices, f.random.Float64())
	text := f.tokenizer.Text(token)
	if n, _ := f.state.Take(text); n < len(text) {
		return f.skipForced(text[:n])
	}
	f.write(token)
	forced, more := f.skipForced("")
	return append([]int32{token}, forced...), more
}

func (f *filler) allows(token int32) bool {
	n, _ := f.state.Take(f.tokenizer.Text(token))
	return n > 0
}

// skipForced writes chosen and all that must follow it. It returns their tokens, and whether there is more to choose.
func (f *filler) skipForced(chosen string) (tokens []int32, more bool) {
	_, next := f.state.Take(chosen)
	forced, ends := next.Forced()
	tokens = f.tokenizer.Encode(chosen + forced)
	if ends {
		f.text += chosen + forced
		f.written += len(tokens)
		return nil, false
	}
	// The last token is left to the model, which may know a longer one: ` []` where only ` [` is forced.
	if last := len(tokens) - 1; last >= 0 && len(f.tokenizer.Text(tokens[last])) <= len(forced) {
		tokens = tokens[:last]
	}
	for i, token := range tokens {
		// A tokenizer that normalizes may have changed the text.
		if !f.write(token) {
			tokens = tokens[:i]
			break
		}
	}
	if f.written >= f.limit || chosen != "" && len(tokens) == 0 {
		f.finish = provider.CutShort
		return nil, false
	}
	return tokens, true
}

// write adds a token to the reply, if the form allows all of it.
func (f *filler) write(token int32) bool {
	text := f.tokenizer.Text(token)
	n, next := f.state.Take(text)
	if n < len(text) {
		return false
	}
	f.state = next
	f.text += text
	f.written++
	return true
}
