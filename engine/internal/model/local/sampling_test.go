package local

import (
	"math"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
)

func TestTokensAreDrawnInProportion(t *testing.T) {
	var logits []float32
	for _, p := range []float64{.1, .4, .2, .3} {
		logits = append(logits, float32(math.Log(p)+7))
	}
	for name, c := range map[string]struct {
		sampling
		want []float64
	}{
		"as they are": {sampling{1, 0, 1, 1}, []float64{.1, .4, .2, .3}},
		"greedy":      {sampling{0, 0, 1, 1}, []float64{0, 1, 0, 0}},
		"cooled":      {sampling{.5, 0, 1, 1}, []float64{1. / 30, 16. / 30, 4. / 30, 9. / 30}},
		"top_k":       {sampling{1, 2, 1, 1}, []float64{0, 4. / 7, 0, 3. / 7}},
		"top_p":       {sampling{1, 0, .75, 1}, []float64{0, 4. / 9, 2. / 9, 3. / 9}},
		"top_p of 0":  {sampling{1, 0, 0, 1}, []float64{0, 1, 0, 0}},
		"penalised":   {sampling{0, 0, 1, 1.2}, []float64{0, 0, 0, 1}},
	} {
		const draws = 1000
		p := prediction{logits: logits, history: []int32{1, 1}}
		got := make([]float64, len(logits))
		for i := range draws {
			got[p.draw(c.sampling, (float64(i)+.5)/draws)] += 1.0 / draws
		}
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) <= 1.5/draws }) {
			t.Errorf("%s: shares %.3f, want %.3f", name, got, c.want)
		}
	}
}

func TestWhereAReplyEnds(t *testing.T) {
	const start, open = "Time is like", "(open)"
	for _, c := range []struct {
		until      provider.Until
		text, want string
	}{
		{provider.EndOfSentence, " a river. It", " a river."},
		{provider.EndOfSentence, " a river.", open},
		{provider.EndOfSentence, " a river.\n", " a river."},
		{provider.EndOfSentence, ` a "river."  The`, ` a "river."`},
		{provider.EndOfSentence, "... A river", open},
		{provider.EndOfSentence, " the U.S. Senate, Dr. King or 3.5 p.m., never", open},
		{provider.EndOfSentence, " a river... and more", open},
		{provider.EndOfSentence, ":\n1. A river! It", ":\n1. A river!"},
		{provider.EndOfSentence, "一条河。它", "一条河。"},
		{provider.EndOfSentence, " नदी है। यह", " नदी है।"},
		{provider.EndOfSentence, " a river. \xe6", open},
		{provider.EndOfLine, "\n\na river. It\r\nflows", "\n\na river. It"},
		{"", " a river. It\n", open},
	} {
		got := open
		if end, ok := ending(c.until, start+c.text, len(start), false); ok {
			got = (start + c.text)[len(start):end]
		}
		if got != c.want {
			t.Errorf("%q until %q: got %q, want %q", c.text, c.until, got, c.want)
		}
	}
}
