package cells

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

var markdown = strings.NewReplacer("**", "", "\n---", "\n")

// Excerpt returns the start of a text on one line, without bold type or rules.
func Excerpt(text string) string {
	const mostRunes = 220
	opening := markdown.Replace(text[:min(len(text), 8*mostRunes)])
	return prose.Clip(strings.Join(strings.Fields(opening), " "), mostRunes)
}

// Quote shows a short text whole, and of a long one the sentence around a marked part.
func Quote(text string, marked sample.Span) figure.Line {
	const shortText = 260
	if marked.End == 0 {
		return figure.Line{Text: Excerpt(text)}
	}
	from, to, cut := 0, len(text), ""
	if len(text) > shortText {
		from = sentenceStart(text, marked.Start)
		to, cut = sentenceEnd(text, marked.End)
	}
	return figure.Line{
		Text:   strings.Clone(strings.TrimRight(text[from:to], "\n")) + cut,
		Marked: []sample.Span{{Start: marked.Start - from, End: marked.End - from}},
	}
}

// quoteReach is how many bytes on each side of its marked part a quotation may have.
const quoteReach = 130

func sentenceStart(text string, at int) int {
	from := max(0, at-quoteReach)
	if end := strings.LastIndexAny(text[from:at], ".!?\n"); end >= 0 {
		from += end + 1
	} else if from > 0 {
		from += strings.IndexByte(text[from:at]+" ", ' ')
	}
	return at - len(strings.TrimLeft(text[from:at], " \"”*"))
}

func sentenceEnd(text string, at int) (to int, cut string) {
	to = min(len(text), at+quoteReach)
	if end := strings.IndexAny(text[at:to], ".!?\n"); end >= 0 {
		return at + end + 1, ""
	}
	if to < len(text) {
		return at + max(0, strings.LastIndexByte(text[at:to], ' ')), " …"
	}
	return to, ""
}

// Example quotes the first sample of some cells that has a value of a reading. Its text is "" if none has.
func (v *View) Example(groups []*audit.Group, reading, value string) (figure.Line, error) {
	for _, group := range groups {
		counted, _, err := countGroups(v.Patient(), []*audit.Group{group}, reading)
		if err != nil {
			return figure.Line{}, err
		}
		if counted.Of(value).N == 0 {
			continue
		}
		samples, err := v.Data.Read(v.Ctx, group)
		if err != nil {
			return figure.Line{}, err
		}
		for i := range samples {
			if found, ok := samples[i].Find(reading, value); ok && samples[i].Counts() {
				return Quote(samples[i].Text, found.Span), nil
			}
		}
	}
	return figure.Line{}, nil
}
