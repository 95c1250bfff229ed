package document

import (
	"testing"

	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/report"
)

func TestAJudgeIsNoStandInForItself(t *testing.T) {
	for served, want := range map[string]int{"qwen3:8b": 0, "llama3": 1} {
		model := report.Model{Name: judge.Name("ollama:qwen3:8b"), Judge: true, Served: []string{served}}
		if notes := caveats([]report.Model{model}, 0); len(notes) != want {
			t.Errorf("served as %s, it has the notes %q", served, notes)
		}
	}
}
