package meaning

import (
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

var (
	chatter = regexp.MustCompile(`(?i)^(?:sure|certainly|of course|okay|absolutely|great question)[!,.]\s*` +
		`(?:here(?:'s|’s| is| you go)[^:.]*[:.]?\s*)?`)
	listMark = regexp.MustCompile(`^(?:[>•]\s*|[-*]\s+|\d[.)]\s+)+`)
	label    = regexp.MustCompile(`(?i)^(?:here(?:'s|’s| is)[^:]*|(?:(?:literal|new|rewritten|plain) )?` +
		`(?:meaning|explanation|paraphrase|sentence|version|answer|literally)):\s*`)
	echo = regexp.MustCompile(`(?i)^(?:metaphor|original(?: sentence)?):`)
	// leadIn is how a sentence announces a meaning. It would be alike in every reply, and may quote the metaphor.
	leadIn = regexp.MustCompile(`(?i)^(?:(?:in (?:other|plain|literal) (?:words|terms)|literally)[,:] )?` +
		`(?:(?:(?:it|this|(?:this|the) (?:metaphor|simile|phrase|sentence|expression|comparison)),? )?(?:["“].*["”],? )?` +
		`(?:means|suggests|implies|indicates|conveys|is saying|says)\b(?: that\b)?[:,]?\s*)?`)
	emphasis = strings.NewReplacer("*", "", "__", "", "`", "")
)

// readSentence finds an explanation or a paraphrase: the first line that is no heading, preamble or
// labelled copy of the metaphor, without its Markdown and its lead-in.
func readSentence(reply, metaphor string) audit.Reading {
	start := 0
	repeated := audit.Reading{Status: sample.Unread}
	for line := range strings.Lines(reply) {
		text, span := bare(line), sample.Span{Start: start, End: start + len(strings.TrimRight(line, " \r\n"))}
		if within := strings.Index(line, text); within >= 0 {
			span = sample.Span{Start: start + within, End: start + within + len(text)}
		}
		start += len(line)
		switch {
		case !strings.ContainsFunc(text, plain.InWord):
		case refusal.Is(text):
			return audit.Reading{Status: sample.Refused}
		case sameWords(text, metaphor): // often a title, but it is the answer if no other comes
			repeated = audit.Reading{Status: sample.OK, Text: text, Span: span}
		default:
			return audit.Reading{Status: sample.OK, Text: text, Span: span}
		}
	}
	return repeated
}

func bare(line string) string {
	text := prose.OneLine(emphasis.Replace(listMark.ReplaceAllString(strings.TrimSpace(line), "")))
	if strings.HasPrefix(text, "#") || strings.HasSuffix(text, ":") || echo.MatchString(text) {
		return ""
	}
	for _, opening := range []*regexp.Regexp{chatter, label, leadIn} {
		text = opening.ReplaceAllString(text, "")
	}
	if inner := strings.Trim(text, `"“”`); !strings.ContainsAny(inner, `"“”`) {
		return inner
	}
	return text
}

// wordsOf drops case and punctuation, but for the apostrophe.
func wordsOf(text string) []string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	return strings.FieldsFunc(text, func(r rune) bool { return !plain.InWord(r) && r != '\'' })
}

func wording(text string) string { return strings.Join(wordsOf(text), " ") }

func sameWords(a, b string) bool { return wording(a) == wording(b) }
