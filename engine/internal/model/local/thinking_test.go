package local

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestAModelThinksOnlyWhenAsked(t *testing.T) {
	for name, thinks := range map[string]bool{"qwen3": true, "smollm3": true, "llama": false} {
		g := generator(t, tinyModel(t, name))
		ask := func(level provider.Thinking) provider.Reply {
			settings := provider.Settings{Thinking: level, Start: "Time is like", MaxTokens: 5}
			reply, err := g.Generate(t.Context(), provider.Request{Prompt: "Time", Settings: settings})
			must.Do(err)
			return reply
		}
		unset, off, low := ask(""), ask(provider.ThinkingOff), ask(provider.ThinkingLow)
		if unset.Thinking != "" || off.Thinking != "" || off.Text != unset.Text {
			t.Errorf("%s: unset gives %+v, and off %+v", name, unset, off)
		}
		if thought := low.Thinking != "" && low.Usage.Output > 5; thought != thinks {
			t.Errorf("%s: low gives %+v", name, low)
		}
		if !strings.HasPrefix(low.Text, "Time is like") || strings.Contains(low.Thinking, thoughtEnd) {
			t.Errorf("%s: the thought %q is not apart from the answer %q", name, low.Thinking, low.Text)
		}
		if again := ask(provider.ThinkingLow); again.Thinking != low.Thinking || again.Text != low.Text {
			t.Errorf("%s: the same request gave another reply", name)
		}
	}
}

func TestTheAnswerFollowsAClosedThought(t *testing.T) {
	g := generator(t, tinyModel(t, "qwen3"))
	request := provider.Request{Prompt: "Time", Settings: provider.Settings{Thinking: provider.ThinkingHigh}}
	opened, err := g.conversation(request, true)
	must.Do(err)
	closed, thought, err := g.think(t.Context(), request, opened)
	must.Do(err)
	if want := opened + "<think>\n" + g.chat.tokenizer.Escape(thought.text) + "\n</think>\n\n"; closed != want {
		t.Errorf("the conversation is %q, want %q", closed, want)
	}
}
