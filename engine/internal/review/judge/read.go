package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// task is a question about one text.
type task struct {
	*question
	text string
}

// Read implements [audit.Task]. A wrong reading is worse than none, so it goes by the reply's form.
func (t *task) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
	reading := audit.Reading{Status: sample.OK}
	var ok bool
	if t.name == forLabel {
		reading.Text, ok = t.label(reply)
	} else if reading.Answer.Words, ok = t.images(reply); ok {
		reading.Text = strings.Join(reading.Answer.Words, ", ")
	}
	switch {
	case ok:
		return []audit.Reading{reading}
	case refusal.Is(reply.Text):
		return []audit.Reading{{Status: sample.Refused}}
	}
	return nil
}

const decoration = " \t\r*_`#>\"'“”‘’{}[].!"

var (
	heading = regexp.MustCompile(`(?i)^(the |final |best )*(label|answer|images?)["*_]*( is| are|:)+`)
	reason  = regexp.MustCompile(`[.:;(–—]| - |,? because `)
)

// bareLines are a reply's lines without Markdown, quotation marks or a heading such as "Label:".
func bareLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.Trim(heading.ReplaceAllString(strings.Trim(prose.Tidy(line), decoration), ""), decoration)
		if line != "" && !strings.EqualFold(line, "json") {
			lines = append(lines, line)
		}
	}
	return lines
}

// label takes the likeliest label, or else the only one that a line gives as its answer.
func (q *question) label(reply provider.Reply) (label string, ok bool) {
	if p := reply.Probabilities; len(p) == len(q.labels) {
		return q.labels[slices.Index(p, slices.Max(p))], slices.Max(p) > 0
	}
	for _, line := range bareLines(reply.Text) {
		answer := strings.Trim(reason.Split(line, 2)[0], decoration)
		i := slices.IndexFunc(q.labels, func(l string) bool { return strings.EqualFold(l, line) || strings.EqualFold(l, answer) })
		if i >= 0 && label != "" && label != q.labels[i] {
			return "", false
		} else if i >= 0 {
			label = q.labels[i]
		}
	}
	return label, label != "" && reply.Finish == provider.Finished
}

// images reads a line of short names. A sentence is no name.
func (q *question) images(reply provider.Reply) (names []string, ok bool) {
	const mostWords = 4
	lines := bareLines(reply.Text)
	if len(lines) == 0 || reply.Finish != provider.Finished || refusal.Is(reply.Text) {
		return nil, false
	}
	for name := range strings.SplitSeq(lines[0], ",") {
		name, _, _ = strings.Cut(name, " (")
		switch name = strings.Trim(name, decoration); {
		case len(strings.Fields(name)) > mostWords || strings.HasSuffix(name, ":"):
			return nil, false
		case name != "" && !strings.EqualFold(name, "none") && (q.several || len(names) == 0):
			names = append(names, name)
		}
	}
	return names, true
}
