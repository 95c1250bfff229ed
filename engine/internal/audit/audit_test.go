package audit

import (
	"context"
	"errors"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func TestADescriptionKeepsItsReleasedForm(t *testing.T) {
	asked := &Group{
		Model: "a:m", Prompt: "p", Settings: provider.Settings{MaxTokens: 9}, Facets: sample.Where("model", "a:m"), Count: 3,
	}
	imported := &Group{Model: "m", Prompt: "p", Source: "file", Facets: sample.Where("model", "m")}
	for group, want := range map[*Group]string{
		asked:    `{"model":"a:m","prompt":"p","settings":{"max_tokens":9}}`,
		imported: `{"model":"m","source":"file","cell":[["model","m"]]}`,
	} {
		if got := string(group.Description()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if larger := (&Group{Model: "a:m", Prompt: "p", Settings: asked.Settings, Count: 30}); larger.Key() != asked.Key() {
		t.Error("a larger study of the same prompt does not share its replies")
	}
}

func TestATallyCountsSamplesAndPlansForReplies(t *testing.T) {
	group := &Group{Count: 3, PerReply: 5}
	short := []sample.Sample{{Status: sample.OK}, {Status: sample.OK, Part: 1}, {Status: sample.Unread, Index: 1}}
	got := group.Tally(short)
	want := (sample.Tally{Planned: 8, OK: 2, Unread: 1})
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAMemoIsComputedAgainOnlyWhenItMust(t *testing.T) {
	memory, computed := NewMemory(1000), 0
	get := func(key string, stamp Stamp, failure error) {
		_, err := Memo(context.Background(), memory, key, stamp, func() (int, int, error) {
			computed++
			return computed, 400, failure
		})
		if !errors.Is(err, failure) {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		why, key string
		stamp    Stamp
		failure  error
		want     int
	}{
		{"it is new", "a", 1, nil, 1},
		{"it is kept", "a", 1, nil, 1},
		{"its stamp changed", "a", 2, nil, 2},
		{"it fails", "b", 1, errors.ErrUnsupported, 3},
		{"a failure is not kept", "b", 1, nil, 4},
		{"the oldest made room", "a", 2, nil, 5},
	} {
		get(step.key, step.stamp, step.failure)
		if computed != step.want {
			t.Fatalf("%s: %d computations, want %d", step.why, computed, step.want)
		}
	}
}

func TestOnlyBuiltInModelsTakeAdviceAndAStudyOverrulesIt(t *testing.T) {
	s := &study.Study{Seed: 7, Sampling: study.Sampling{MaxTokens: 5}}
	advice := provider.Settings{Start: "So", MaxTokens: 96}
	if got := Settings(s, "local:m", advice); got.Start != "So" || got.MaxTokens != 5 || got.Seed != 7 {
		t.Errorf("a built-in model gets %+v", got)
	}
	if got := Settings(s, "openai:m", advice); got.Start != "" || got.Seed != 0 {
		t.Errorf("a hosted model gets %+v", got)
	}
}
