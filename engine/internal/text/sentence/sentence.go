// Package sentence finds the metaphor in a reply, without the preamble, Markdown and explanation
// that chat models put around it.
package sentence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/sample"
)

// searched bounds the work on a runaway reply.
const searched = 32 << 10

// Reader reads the replies about one concept.
type Reader struct {
	stem string
	// opening finds the stem, and mention finds the concept in a metaphor that is worded otherwise.
	opening, mention *regexp.Regexp
}

// NewReader returns a reader for sentences that begin with a stem such as "Time is like".
func NewReader(concept, stem string) *Reader {
	return &Reader{stem: stem, opening: Pattern(stem), mention: Pattern(concept)}
}

// Pattern matches a phrase in any case and spacing, and not within a longer word.
func Pattern(phrase string) *regexp.Regexp {
	words := strings.Fields(strings.ToValidUTF8(phrase, ""))
	for i, word := range words {
		if words[i] = regexp.QuoteMeta(word); word == "is" || word == "are" {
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

func isASCIILetter(b byte) bool { return b < utf8.RuneSelf && unicode.IsLetter(rune(b)) }

var (
	chatter = regexp.MustCompile(`(?i)^(?:sure|certainly|of course|okay|ok|absolutely|here(?:['’]s| is| are)|i(?:['’]d| would| hope| can |['’]m| am)|` +
		`let me|this (?:metaphor|reflects)|explanation|note|generate a|avoid tourist)\b`)
	// gap is what a model leaves between the stem and its completion when it echoes the blank.
	gap     = regexp.MustCompile(`^(?:[\s:]|\.{2,}|…|[-–—]+\s|[–—])*`)
	dots    = regexp.MustCompile(`^["“'‘]?(?:\.{2,}|…)\s*`)
	article = regexp.MustCompile(`^(?i:an?|the)\s`)
	// comment finds talk about a metaphor, which without the stem is not taken for one.
	comment = regexp.MustCompile(`(?i)\b(?:the|this|that|my) (?:metaphor|simile)`)
	likens  = regexp.MustCompile(`(?i)\b(?:is|are|like|as)\b`)
	simile  = regexp.MustCompile(`(?i)\blike\b`)
	// firstVerb captures "is" or its kin, unless a word that opens a lesser clause comes before it.
	firstVerb = regexp.MustCompile(`\b(?:(is|are|was|were)|that|which|who|whom|whose|where|when|while|as|and|but|it|we|you)\b|[:;—–]`)
)

// Whole takes a text as it is, unless it is empty or only a refusal.
func Whole(text string) audit.Reading {
	trimmed := strings.TrimSpace(text)
	const longestRefusal = 300
	switch {
	case trimmed == "":
		return audit.Reading{Status: sample.Truncated}
	case len(trimmed) <= longestRefusal && mayRefuse(trimmed) && refusal.Is(trimmed):
		return audit.Reading{Status: sample.Refused}
	}
	start := strings.Index(text, trimmed)
	return audit.Reading{Status: sample.OK, Text: trimmed, Span: sample.Span{Start: start, End: start + len(trimmed)}}
}

// mayRefuse is false for a simile, in which "I cannot answer" is part of the image.
func mayRefuse(text string) bool { return !strings.Contains(text, " is like ") }

// Read returns the sentence that holds the metaphor.
func (r *Reader) Read(reply string) audit.Reading {
	if strings.TrimSpace(reply) == "" {
		return audit.Reading{Status: sample.Truncated}
	}
	all := passages(reply[:min(len(reply), searched)])
	// A heading often gives a short form of the sentence that follows it.
	body := slices.DeleteFunc(slices.Clone(all), func(p passage) bool { return p.heading })
	if reading, ok := first(body, r.fromStem, r.fromDots); ok {
		return reading
	}
	if reading, ok := first(all, r.fromStem); ok {
		return reading
	}
	if refusal.Is(reply) {
		return audit.Reading{Status: sample.Refused}
	}
	if reading, ok := first(body, r.fromMention); ok {
		return reading
	}
	if reading, ok := r.fromBareAnswer(body); ok {
		return reading
	}
	return audit.Reading{Status: sample.Unread}
}

func first(all []passage, rules ...func(*passage) (audit.Reading, bool)) (audit.Reading, bool) {
	for i := range all {
		for _, rule := range rules {
			if reading, ok := rule(&all[i]); ok {
				return reading, true
			}
		}
	}
	return audit.Reading{}, false
}

func (r *Reader) fromStem(p *passage) (audit.Reading, bool) {
	const mostTried = 8
	for _, at := range r.opening.FindAllStringIndex(p.text, mostTried) {
		blank := gap.FindString(p.text[at[1]:])
		if strings.HasSuffix(r.stem, " like") && strings.HasPrefix(p.text[at[1]+len(blank):], "like ") {
			blank += "like "
		}
		from := at[1] + len(blank)
		if !completes(p.text[from:], blank) {
			continue
		}
		start, quoted := p.startOf(at[0])
		start, end := unquote(p.text, start, p.endOf(from, quoted))
		if end <= from || !strings.ContainsFunc(p.text[from:end], unicode.IsLetter) || strings.HasSuffix(p.text[:end], ":") {
			continue
		}
		if blank != "" {
			blank = " "
		}
		return p.reading(p.text[start:at[1]]+blank+p.text[from:end], start, end), true
	}
	return audit.Reading{}, false
}

// completes tells a completion from the close of a quoted, still empty stem.
func completes(rest, blank string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune(openingQuotes+"([", next) && strings.HasSuffix(blank, " ") {
		next, _ = utf8.DecodeRuneInString(rest[size:])
	}
	return isWordRune(next) || next == ',' && blank == ""
}

// startOf returns where the sentence around a place begins, and whether it is set off by quotes or
// emphasis from what leads up to it.
func (p *passage) startOf(at int) (start int, setOff bool) {
	last, _ := utf8.DecodeLastRuneInString(p.text[:at])
	if strings.ContainsRune(openingQuotes, last) {
		return at, true
	}
	for end := sentenceEnd(p.text, 0); end <= at; end = sentenceEnd(p.text, end) {
		start = end
	}
	if colon := strings.LastIndex(p.text[start:at], ": "); colon >= 0 {
		start += colon + 1
	}
	if slices.Contains(p.emphasis, at) || chatter.MatchString(strings.TrimSpace(p.text[start:at])) {
		start = at
	}
	return start, false
}

// endOf returns where a sentence ends: at its stop, or sooner at the quote that closes it.
func (p *passage) endOf(from int, quoted bool) int {
	end := sentenceEnd(p.text, from)
	if !quoted {
		return end
	}
	for i, r := range p.text[from:end] {
		if !strings.ContainsRune(`"”»」`, r) {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(p.text[from+i+utf8.RuneLen(r):]); !isWordRune(next) && !closesInner(p.text[from:from+i], r) {
			return from + i
		}
	}
	return end
}

func (r *Reader) fromDots(p *passage) (audit.Reading, bool) {
	from := len(dots.FindString(p.text))
	if from == 0 {
		return audit.Reading{}, false
	}
	return r.joined(p, from)
}

// joined completes the stem with the sentence that starts at from.
func (r *Reader) joined(p *passage, from int) (audit.Reading, bool) {
	start, end := unquote(p.text, from, sentenceEnd(p.text, from))
	completion := p.text[start:end]
	if !strings.ContainsFunc(completion, unicode.IsLetter) {
		return audit.Reading{}, false
	}
	if article.MatchString(completion) {
		completion = strings.ToLower(completion[:1]) + completion[1:]
	}
	if !strings.HasPrefix(completion, "like ") || !strings.HasSuffix(r.stem, " like") {
		completion = " " + completion
	} else {
		completion = strings.TrimPrefix(completion, "like")
	}
	return p.reading(r.stem+completion, start, end), true
}

// fromMention finds a metaphor that names the concept without the stem, as in "Time is a river".
func (r *Reader) fromMention(p *passage) (audit.Reading, bool) {
	for from := 0; from < len(p.text); {
		stop := sentenceEnd(p.text, from)
		start, end := unquote(p.text, from, stop)
		text := p.text[start:end]
		if at := r.mention.FindStringIndex(text); at != nil && likens.MatchString(text[at[1]:]) && r.isAnswer(text) {
			return p.reading(text, start, end), true
		}
		from = stop
	}
	return audit.Reading{}, false
}

// fromBareAnswer takes the first line that is not chatter: a completion without its stem, or a
// reply of one sentence that is a simile, or is in a script in which we could not tell.
func (r *Reader) fromBareAnswer(body []passage) (audit.Reading, bool) {
	for i := range body {
		p := &body[i]
		stop := sentenceEnd(p.text, 0)
		start, end := unquote(p.text, 0, stop)
		text := p.text[start:end]
		if !r.isAnswer(text) {
			continue
		}
		opening, _ := utf8.DecodeRuneInString(text)
		named := r.mention.MatchString(text)
		switch {
		case (unicode.IsLower(opening) || article.MatchString(text) && !isStatement(text)) && !named:
			return r.joined(p, start)
		// Only in English can we tell a likeness from a mere mention.
		case named && (simile.MatchString(text) || !likens.MatchString(r.stem)),
			len(body) == 1 && stop == len(p.text) && (strings.Contains(text, " like ") || !unicode.Is(unicode.Latin, opening) && unicode.IsLetter(opening)):
			return p.reading(text, start, end), true
		}
		break
	}
	return audit.Reading{}, false
}

// isStatement tells "The city was quiet", which completes no stem, from "The city that was quiet".
func isStatement(text string) bool {
	found := firstVerb.FindStringSubmatch(text)
	return found != nil && found[1] != ""
}

func (r *Reader) isAnswer(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	const fewestWords, fewestUnspaced = 2, 6
	unspaced := len(text) >= 2*utf8.RuneCountInString(text) && utf8.RuneCountInString(text) >= fewestUnspaced
	return (len(strings.Fields(text)) >= fewestWords || unspaced) && strings.ContainsFunc(text, unicode.IsLetter) &&
		!strings.ContainsRune(":：?？", last) && !chatter.MatchString(text) && !comment.MatchString(text) && !r.opening.MatchString(text)
}

func (p *passage) reading(text string, start, end int) audit.Reading {
	return audit.Reading{
		Status: sample.OK,
		Text:   strings.Join(strings.Fields(text), " "),
		Span:   sample.Span{Start: p.source[start], End: p.source[end-1] + 1},
	}
}
