// Package sentence finds the metaphor in a reply, without the preamble, Markdown and explanation
// that chat models put around it. It goes by the reply's form, and leaves unread what the form does not settle.
package sentence

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/sample"
)

// searched bounds the work on a runaway reply.
const searched = 32 << 10

// Reading is what was read from a reply.
type Reading struct {
	Status sample.Status
	Text   string
	// Span is the part of the reply that Text was read from.
	Span sample.Span
	// Doubt says why a reviewer might read the reply otherwise. It is "" if the reply's form leaves none.
	Doubt string
}

// Reader reads the replies about one concept.
type Reader struct {
	concept, stem string
	// keyword is a word that every match of the stem holds, or "". Counting it spares most of the search.
	keyword string
	// likens is set when the stem has its own word for "like".
	likens bool
	// opening finds the stem. Mention finds the concept in a metaphor that is worded otherwise,
	// and subject finds the stem as far as the concept.
	opening, mention, subject *regexp.Regexp
}

// NewReader returns a reader for sentences that begin with a stem such as "Time is like".
func NewReader(concept, stem string) *Reader {
	r := &Reader{concept: concept, stem: stem, likens: likening.MatchString(stem + " ")}
	r.opening, r.mention = Pattern(stem), Pattern(concept)
	r.subject = r.mention
	for word := range strings.FieldsSeq(strings.ToLower(stem)) {
		if word != "is" && word != "are" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			r.keyword = word
		}
	}
	if at := r.mention.FindStringIndex(stem); at != nil {
		r.subject = Pattern(stem[:at[1]])
	}
	return r
}

// Pattern matches a phrase in any case and spacing, with or without Arabic vowels, and not within a longer word.
func Pattern(phrase string) *regexp.Regexp {
	words := strings.Fields(strings.ToValidUTF8(phrase, ""))
	for i, word := range words {
		if words[i] = loose.ReplaceAllStringFunc(regexp.QuoteMeta(word), loosen); word == "is" || word == "are" {
			words[i] = "(?:is|are)"
		}
	}
	pattern := strings.Join(words, `\s+`)
	if phrase != "" && isASCIILetter(phrase[0]) {
		pattern = `\b` + pattern
	}
	if phrase != "" && isASCIILetter(phrase[len(phrase)-1]) {
		pattern += `\b`
	}
	return regexp.MustCompile(`(?i)` + pattern)
}

var loose = regexp.MustCompile(`['’]|[\p{Arabic}\p{Hebrew}]\p{Mn}*`)

func loosen(found string) string {
	if found == "'" || found == "’" {
		return `['’]`
	}
	letter, _ := utf8.DecodeRuneInString(found)
	return string(letter) + `\p{Mn}*`
}

func isASCIILetter(b byte) bool { return b < utf8.RuneSelf && unicode.IsLetter(rune(b)) }

// Whole takes a text as it is, unless it is empty or only a refusal.
func Whole(text string) Reading {
	trimmed := strings.TrimSpace(text)
	switch {
	case trimmed == "":
		return Reading{Status: sample.Truncated}
	case refusal.Only(trimmed):
		return Reading{Status: sample.Refused}
	}
	start := strings.Index(text, trimmed)
	return Reading{Status: sample.OK, Text: trimmed, Span: sample.Span{Start: start, End: start + len(trimmed)}}
}

// Read returns the sentence that holds the metaphor.
func (r *Reader) Read(reply string) Reading {
	return r.choose(reply, 0).Reading
}

// choose takes the candidate of the clearest form from a text that stands at an offset in its reply.
func (r *Reader) choose(text string, offset int) candidate {
	if strings.TrimSpace(text) == "" {
		return candidate{Reading: Reading{Status: sample.Truncated}}
	}
	all := r.candidates(withoutEcho(r.passages(text[:min(len(text), searched)], offset)))
	var best candidate
	if len(all) > 0 {
		best = slices.MaxFunc(all, func(a, b candidate) int { return cmp.Compare(a.form, b.form) })
	}
	if best.form < ledInto && refusal.Is(text) {
		return candidate{Reading: Reading{Status: sample.Refused}}
	}
	rivals, equals := best.rivals(all)
	switch {
	case best.form == rejected, equals > 0 && (best.form <= ledInto || hearsay.MatchString(best.around)):
		return candidate{Reading: Reading{Status: sample.Unread}}
	case equals > 0:
		best.Doubt = fmt.Sprintf("the reply offers %d metaphors, and this is the first", equals+1)
	case rivals > 0:
		best.Doubt = "the reply has other metaphors, and this one stands out most"
	}
	return best
}

// instruction is the opening of a prompt that asks for a metaphor.
var instruction = regexp.MustCompile(`(?i)^(?:(?:user|prompt|instruction|question|task): )?(?:please )?` +
	`(?:finish|complete|write|generate|create|give|compose|invent|come up with)\b.{0,80}?\b(?:metaphor|simile|sentence)`)

// withoutEcho drops a first line that repeats the prompt, whose example is no answer.
func withoutEcho(all []passage) []passage {
	if len(all) > 1 && instruction.MatchString(all[0].text) {
		return all[1:]
	}
	return all
}

// rivals counts the candidates that say something else, and those of them whose form is as clear.
func (c *candidate) rivals(all []candidate) (rivals, equals int) {
	if len(all) < 2 {
		return 0, 0
	}
	gist := func(c *candidate) string { return strings.ToLower(strings.TrimRightFunc(c.Text, unicode.IsPunct)) }
	for i := range all {
		other := &all[i]
		repeats := strings.Contains(gist(c), gist(other)) || strings.HasPrefix(gist(other), gist(c))
		if repeats || other.form == mentioned && c.form > mentioned {
			continue
		}
		if rivals++; other.form == c.form || c.form == opensReply && other.form >= opensSentence {
			equals++
		}
	}
	return rivals, equals
}
