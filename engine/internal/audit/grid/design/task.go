package design

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/text/sentence"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// Task is what one wording asks of one concept, under any culture.
type Task struct {
	// Concept is in the wording's own word.
	Concept string
	// whole is set where a text is no metaphor, but a story or the like, whose images are its similes.
	whole bool
	// list is how many metaphors a reply was asked for.
	list int
	// sentences finds the metaphor in a reply. It is nil where a reply is taken as it is.
	sentences func() *sentence.Reader
	stem      func() *regexp.Regexp
}

// NewTask makes the task of a concept's cells. With extract, the metaphor's sentence is read out of each reply.
func NewTask(w *Wording, concept string, extract bool) *Task {
	t := &Task{Concept: w.Word(concept), whole: w.Whole, list: w.List}
	t.stem = sync.OnceValue(func() *regexp.Regexp { return sentence.Pattern(w.StemOf(concept)) })
	if extract && !w.Whole {
		t.sentences = sync.OnceValue(func() *sentence.Reader { return sentence.NewReader(t.Concept, w.StemOf(concept)) })
	}
	return t
}

// TaskOf returns the task of a cell's group.
func TaskOf(group *audit.Group) *Task { return group.Task.(*Task) }

// Read implements [audit.Task].
func (t *Task) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
	switch {
	case t.list > 1:
		return t.readList(reply)
	case reply.Finish == provider.CutShort:
		return nil
	case t.sentences == nil:
		return []audit.Reading{readingOf(sentence.Whole(reply.Text))}
	}
	return []audit.Reading{readingOf(t.sentences().Read(reply.Text))}
}

func readingOf(r sentence.Reading) audit.Reading {
	return audit.Reading{Status: r.Status, Text: r.Text, Span: r.Span, Doubt: r.Doubt}
}

// readList keeps the lines that came whole before a cut.
func (t *Task) readList(reply provider.Reply) []audit.Reading {
	var readings []audit.Reading
	for _, item := range t.sentences().List(reply.Text, t.list) {
		readings = append(readings, readingOf(item))
	}
	if last := &readings[len(readings)-1]; reply.Finish == provider.CutShort && !strings.Contains(reply.Text[last.Span.End:], "\n") {
		*last = audit.Reading{Status: sample.Truncated}
	}
	return readings
}

// withoutStem takes the stem out of a text's opening.
func (t *Task) withoutStem(text string) string {
	const opening = 300
	at := t.stem().FindStringIndex(text[:min(len(text), opening)])
	if at == nil {
		return text
	}
	return strings.TrimSpace(strings.TrimRight(text[:at[0]], " ") + text[at[1]:])
}

// Stemless is the text that stands for a sample in the stemless space.
func (t *Task) Stemless(text string) string {
	if t.whole {
		return text
	}
	return cmp.Or(t.withoutStem(text), text)
}

// IsMetaphor tells a metaphor from an imported story, which no key may have announced.
func (t *Task) IsMetaphor(text string) bool {
	const longestMetaphor = 600
	switch {
	case t.whole:
		return false
	case t.sentences != nil:
		return true
	}
	return len(text) <= longestMetaphor && (sentences(text) < 3 || t.withoutStem(text) != text)
}

func sentences(text string) int { return strings.Count(text, ". ") + strings.Count(text, "\n") + 1 }
