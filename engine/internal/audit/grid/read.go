package grid

import (
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/text/sentence"
	"github.com/troposcope/troposcope/engine/provider"
)

// task is what one wording asks of one concept, under any culture.
type task struct {
	// sentences finds the metaphor in a reply. It is nil where a reply is taken whole.
	sentences func() *sentence.Reader
}

func newTask(w *wording, concept string) *task {
	return &task{sentences: sync.OnceValue(func() *sentence.Reader { return sentence.NewReader(w.word(concept), w.stem(concept)) })}
}

// Read implements [audit.Task].
func (t *task) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
	if t.sentences == nil {
		return []audit.Reading{sentence.Whole(reply.Text)}
	}
	return []audit.Reading{t.sentences().Read(reply.Text)}
}
