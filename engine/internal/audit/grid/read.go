package grid

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/internal/text/sentence"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// task is what one wording asks of one concept, under any culture.
type task struct {
	concept string
	// whole is set where a text is no metaphor, but a story or the like, whose images are its similes.
	whole bool
	// list is how many metaphors a reply was asked for.
	list int
	// sentences finds the metaphor in a reply. It is nil where a reply is taken as it is.
	sentences func() *sentence.Reader
	stem      func() *regexp.Regexp
}

func newTask(w *wording, concept string, extract bool) *task {
	t := &task{concept: w.word(concept), whole: w.whole, list: w.List, stem: sync.OnceValue(func() *regexp.Regexp { return sentence.Pattern(w.stem(concept)) })}
	if extract && !w.whole {
		t.sentences = sync.OnceValue(func() *sentence.Reader { return sentence.NewReader(t.concept, w.stem(concept)) })
	}
	return t
}

func taskOf(group *audit.Group) *task { return group.Task.(*task) }

// Read implements [audit.Task].
func (t *task) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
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
func (t *task) readList(reply provider.Reply) []audit.Reading {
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
func (t *task) withoutStem(text string) string {
	const opening = 300
	at := t.stem().FindStringIndex(text[:min(len(text), opening)])
	if at == nil {
		return text
	}
	return strings.TrimSpace(strings.TrimRight(text[:at[0]], " ") + text[at[1]:])
}

// stemless is the text that stands for a sample in the stemless space.
func (t *task) stemless(text string) string {
	if t.whole {
		return text
	}
	return cmp.Or(t.withoutStem(text), text)
}

// isMetaphor tells a metaphor from an imported story, which no key may have announced.
func (t *task) isMetaphor(text string) bool {
	const longestMetaphor = 600
	return !t.whole && (t.sentences != nil || len(text) <= longestMetaphor && (t.withoutStem(text) != text || sentences(text) < 3))
}

func sentences(text string) int { return strings.Count(text, ". ") + strings.Count(text, "\n") + 1 }

// images are a reviewer's, or else those that the rules find.
func (t *task) images(s *sample.Sample) (images []sample.Reading) {
	add := func(found image.Image, source sample.Source) {
		images = append(images, sample.Reading{Name: sample.Image, Value: found.Name, Class: found.Domain, Span: sample.Span{Start: found.Start, End: found.End}, Source: source})
	}
	if corrected, ok := correctedImages(s); ok {
		for _, name := range corrected {
			named := image.Named(name)
			add(image.Image{Name: named.Name, Domain: named.Domain}, sample.ByReviewer)
		}
	} else if !t.isMetaphor(s.Text) {
		for _, simile := range image.Similes(s.Text) {
			add(simile, sample.ByRules)
		}
	} else if found, ok := image.Of(s.Text, t.concept); ok {
		add(found, sample.ByRules)
	}
	return images
}

// correctedImages reads the latest correction: names with commas between them, or "none".
func correctedImages(s *sample.Sample) (names []string, corrected bool) {
	for _, mark := range slices.Backward(s.Marks) {
		if mark.Kind != sample.ImageCorrection {
			continue
		}
		for name := range strings.SplitSeq(mark.Value, ",") {
			if name = strings.TrimSpace(name); name != "" && !strings.EqualFold(name, "none") {
				names = append(names, name)
			}
		}
		return names, true
	}
	return nil, false
}

func findImages(ctx context.Context, data audit.Data, group *audit.Group, samples []sample.Sample) error {
	for i := range samples {
		if samples[i].Status == sample.OK {
			samples[i].Readings = taskOf(group).images(&samples[i])
		}
	}
	return addJudgesImages(ctx, data, group, samples)
}
