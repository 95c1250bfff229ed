package sentence

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// passage is a line of a reply, or several that were wrapped, without its Markdown.
type passage struct {
	text string
	// source holds, for each byte of text, where it stands in the reply.
	source []int
	// emphasis lists the places in text where bold or italics began or ended.
	emphasis []int
	heading  bool
}

var lineOpening = regexp.MustCompile(`^(?:[\s>]|#{1,6}\s|[-*+•]\s|\d{1,2}[.)]\s)*`)

func passages(reply string) []passage {
	var all []passage
	offset, joinable := 0, false
	for line := range strings.Lines(reply) {
		opening := lineOpening.FindString(line)
		next := strip(strings.TrimRightFunc(line[len(opening):], unicode.IsSpace), offset+len(opening))
		next.heading = strings.Contains(opening, "#")
		offset += len(line)
		switch {
		case !strings.ContainsFunc(next.text, unicode.IsLetter):
			joinable = false
		case joinable && runsOn(all[len(all)-1].text, next.text):
			all[len(all)-1].join(next)
		default:
			all, joinable = append(all, next), !next.heading
		}
	}
	return all
}

// runsOn reports whether a line goes on with the sentence of the line before.
func runsOn(before, line string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(line)
	return strings.ContainsRune(",;—", last) || unicode.IsLower(first) && !isStop(last) && last != ':'
}

func (p *passage) join(next passage) {
	p.text += " "
	p.source = append(p.source, next.source[0])
	for _, at := range next.emphasis {
		p.emphasis = append(p.emphasis, len(p.text)+at)
	}
	p.text += next.text
	p.source = append(p.source, next.source...)
}

func strip(line string, offset int) passage {
	var p passage
	text := make([]byte, 0, len(line))
	for i := range len(line) {
		if isMarkup(line, i) {
			if n := len(p.emphasis); n == 0 || p.emphasis[n-1] != len(text) {
				p.emphasis = append(p.emphasis, len(text))
			}
			continue
		}
		text = append(text, line[i])
		p.source = append(p.source, offset+i)
	}
	p.text = string(text)
	return p
}

func isMarkup(line string, i int) bool {
	if line[i] != '_' {
		return line[i] == '*' || line[i] == '`'
	}
	before, _ := utf8.DecodeLastRuneInString(line[:i])
	after, _ := utf8.DecodeRuneInString(line[i+1:])
	return !isWordRune(before) || !isWordRune(after)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// isStop reports whether a mark ends sentences in some script.
func isStop(r rune) bool { return strings.ContainsRune(".!?。！？।؟۔።", r) }

const (
	openingQuotes = `"“«「『‘'„`
	closingQuotes = `"”»」』’')`
)

var abbreviation = regexp.MustCompile(`(?:^|[^\pL.])(?:Mrs?|Ms|Dr|Prof|St|Mt|Sr|Sra|Jr|Ft|Rev|Gen|Capt|vs|cf|e\.g|i\.e|[A-HJ-Z]|(?:[A-Z]\.)+[A-Z])\.$`)

// sentenceEnd returns where the sentence that is under way at from ends, after any closing quote.
func sentenceEnd(text string, from int) int {
	for i, r := range text[from:] {
		if !isStop(r) {
			continue
		}
		stop := from + i + utf8.RuneLen(r)
		rest := strings.TrimLeft(text[stop:], closingQuotes)
		end := len(text) - len(rest)
		if r > unicode.MaxASCII || rest == "" {
			return end
		}
		following := strings.TrimLeftFunc(rest, unicode.IsSpace)
		next, _ := utf8.DecodeRuneInString(following)
		if following == rest || unicode.IsLower(next) || unicode.IsDigit(next) {
			continue
		}
		const longestAbbreviation = 12
		if end > stop || !abbreviation.MatchString(text[max(0, stop-longestAbbreviation):stop]) || opensSentence.MatchString(following) {
			return end
		}
	}
	return len(text)
}

// opensSentence tells "in the U.S. It flows" from "the U.S. Open".
var opensSentence = regexp.MustCompile(`^(?:It|This|The|They|These|In|You|We)\b`)

// unquote drops the quotation marks around a sentence, and a closing one that has no opening.
func unquote(text string, start, end int) (int, int) {
	inner := strings.TrimLeft(text[start:end], openingQuotes+" ")
	start = end - len(inner)
	for {
		inner = strings.TrimRightFunc(inner, unicode.IsSpace)
		last, size := utf8.DecodeLastRuneInString(inner)
		if !strings.ContainsRune(closingQuotes, last) || closesInner(inner[:len(inner)-size], last) {
			return start, start + len(inner)
		}
		inner = inner[:len(inner)-size]
	}
}

func closesInner(before string, quote rune) bool {
	switch quote {
	case '"':
		return strings.Count(before, `"`)%2 == 1
	case '\'':
		return strings.Contains(before, " '")
	}
	opening := map[rune]string{'”': "“", '»': "«", '」': "「", '』': "『", '’': "‘", ')': "("}[quote]
	return strings.Count(before, opening) > strings.Count(before, string(quote))
}
