package sentence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/plain"
)

// passage is a line of a reply, or several that were wrapped, without its Markdown.
type passage struct {
	text string
	// source holds, for each byte of text, where it stands in the reply.
	source []int32
	// emphasis lists the places in text where bold or italics began or ended.
	emphasis []int
	// heading is set for a line under #, and quoted for one under >.
	heading, quoted bool
}

// longestSentence, in bytes, keeps the work on a reply with no stops in step with its length.
const longestSentence = 2000

var lineOpening = regexp.MustCompile(`^(?:[\s>]|#{1,6}\s|[-*+•]\s|\d{1,3}(?:[.)]\s|[．、）])|[(（][\pL\d][)）]|【[^】]{1,6}】)*`)

func (r *Reader) passages(reply string, offset int) []passage {
	var all []passage
	joinable := false
	for line := range strings.Lines(reply) {
		opening := lineOpening.FindString(line)
		next := strip(strings.TrimRightFunc(line[len(opening):], unicode.IsSpace), offset+len(opening))
		next.heading, next.quoted = strings.Contains(opening, "#"), strings.Contains(opening, ">")
		listed := strings.Trim(opening, " \t>") != ""
		offset += len(line)
		switch {
		case !strings.ContainsFunc(next.text, unicode.IsLetter):
			joinable = false
		case joinable && !listed && len(all[len(all)-1].text) < longestSentence &&
			(runsOn(all[len(all)-1].text, next.text) || r.isVerse(&all[len(all)-1], &next)):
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
	return strings.ContainsRune(",;—、，،", last) || unicode.IsLower(first) && !isStop(last) && last != ':'
}

// isVerse reports whether a short line finishes a metaphor that the line before left without a stop.
func (r *Reader) isVerse(before, line *passage) bool {
	const longestLine, longestPoem = 60, 400
	last, _ := utf8.DecodeLastRuneInString(before.text)
	first, _ := utf8.DecodeRuneInString(line.text)
	closed := len(before.emphasis)%2 == 0 && slices.Contains(before.emphasis, len(before.text)) && !slices.Contains(line.emphasis, 0)
	unfinished := plain.InWord(last) || last == ':' && unicode.IsLower(first)
	return unfinished && unicode.IsLetter(first) && !closed && len(before.text) < longestPoem &&
		utf8.RuneCountInString(line.text) <= longestLine && !strings.ContainsAny(line.text, ":：") &&
		r.opening.MatchString(before.text) && !r.opening.MatchString(line.text) &&
		!isRemark(line.text) && !newSubject.MatchString(line.text)
}

func (p *passage) join(next passage) {
	if last, _ := utf8.DecodeLastRuneInString(p.text); !isUnspaced(last) {
		p.text += " "
		p.source = append(p.source, next.source[0])
	}
	for _, at := range next.emphasis {
		p.emphasis = append(p.emphasis, len(p.text)+at)
	}
	p.text += next.text
	p.source = append(p.source, next.source...)
}

const (
	chance   = `\**(?:[01]?\.\d+|0,\d+|\d+(?:[.,]\d+)? ?%)\**`
	labelled = `\**\pL[\pL\pM]*\**\s*[:：=]\**\s*` + chance
)

// aside is no part of a metaphor: its probability, a citation's number, or a tag.
var aside = regexp.MustCompile(`\s*[(\[（]\s*(?:` + labelled + `|(?:\pL+ )?` + chance + `(?: \pL+)?)\s*[)\]）]:?|` +
	`\s*(?:[-–—|,;]\s*)?` + labelled + `\.?$|` +
	`\s*[-–—|:]\s+` + chance + `$|^(?:` + labelled + `|` + chance + `)\s*[-–—|:]|\[\d+\]|</?[a-z]+>`)

// mayHoldAside spares most lines the pattern, which costs more than all the rest of reading.
func mayHoldAside(line string) bool {
	for i := 1; i < len(line); i++ {
		if '0' <= line[i] && line[i] <= '9' && strings.IndexByte(".,[", line[i-1]) >= 0 {
			return true
		}
	}
	return strings.ContainsAny(line, "%<")
}

func strip(line string, offset int) passage {
	p, text := passage{source: make([]int32, 0, len(line))}, make([]byte, 0, len(line))
	var asides [][]int
	if mayHoldAside(line) {
		asides = aside.FindAllStringIndex(line, -1)
	}
	for i := 0; i < len(line); i++ {
		if len(asides) > 0 && i == asides[0][0] {
			i, asides = asides[0][1]-1, asides[1:]
			continue
		}
		if len(text) == 0 && line[i] == ' ' {
			continue
		}
		if isMarkup(line, i) {
			if n := len(p.emphasis); n == 0 || p.emphasis[n-1] != len(text) {
				p.emphasis = append(p.emphasis, len(text))
			}
			continue
		}
		text = append(text, line[i])
		p.source = append(p.source, int32(offset+i))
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
	return !plain.InWord(before) || !plain.InWord(after)
}

// isUnspaced is true of the letters and marks of Chinese and Japanese.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("、，ー", r))
}

// isStop reports whether a mark ends sentences in some script.
func isStop(r rune) bool { return strings.ContainsRune(".!?。！？।؟۔።", r) }

const (
	openingQuotes = `"“«»「『‘'„`
	closingQuotes = `"”“»」』’')）`
	spaces        = " \u00a0\u202f"
)

var abbreviation = regexp.MustCompile(`(?:^| )\p{Arabic}\.$|` +
	`(?:^|[^\pL.])(?:[A-Z][b-df-hj-np-tv-z]|Mrs|Prof|[SD]ra|St[ao]|Mme|Ave|Rev|Gen|Capt|` +
	`vs|cf|e\.g|i\.e|lit|approx|bzw|[A-HJ-Zb-z]|EE|(?:d(?:er|ie|as|e[mns])|vom|[aiz]u?m) \d\d?|(?:[A-Z]\.)+[A-Z])\.$`)

// closers pairs each mark that opens an inner quotation or a bracket with the one that closes it.
var closers = map[rune]string{'(': ")", '（': "）", '「': "」", '『': "』", '“': "”", '„': "“", '«': "»", '"': `"`}

// sentenceEnd returns where the sentence that is under way at from ends, after any closing quote.
// A stop inside brackets or quotes that open on the way ends it only if they close there.
func sentenceEnd(text string, from int) int {
	inner := 0
	for i, r := range text[from:] {
		at, stop := from+i, from+i+utf8.RuneLen(r)
		if r == ' ' || 'a' <= r && r <= 'z' {
			continue
		}
		if closer, opens := closers[r]; opens && at >= inner && (r != '"' && r != '“' || opensQuote(text, at)) {
			if length := strings.Index(text[stop:min(len(text), stop+longestSentence/4)], closer); length >= 0 {
				inner = stop + length + len(closer)
			}
		}
		if !isStop(r) {
			continue
		}
		end := len(text) - len(strings.TrimLeft(text[stop:], closingQuotes+"«"))
		if strings.HasSuffix(text[stop:end], "“") && r > unicode.MaxASCII {
			end -= len("“") // in Chinese, it opens the next sentence
		}
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text[end:], spaces), "»"); ok {
			end = len(text) - len(rest)
		}
		if end >= inner && endsSentence(text, stop, end, inner > at) {
			return end
		}
	}
	return len(text)
}

func opensQuote(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	return at == 0 || before == ' ' || before == '(' || before == '：' || isUnspaced(before)
}

// endsSentence decides by what follows a stop, and any quotes after it, which run to end
// and may close an inner quotation.
func endsSentence(text string, stop, end int, inner bool) bool {
	following := strings.TrimLeftFunc(text[end:], unicode.IsSpace)
	next, _ := utf8.DecodeRuneInString(following)
	switch {
	case following == "":
		return true
	case end > stop && (unicode.IsLower(next) || strings.ContainsRune("とのをがにっ的,、，", next)):
		return false
	case end > stop && isUnspaced(next) && !strings.HasSuffix(text[:stop], "。") && inner:
		return false
	case text[stop-1] == '.' && unicode.Is(unicode.Devanagari, next) && strings.Contains(following, "।"):
		return false // where sentences end in a danda, a dot ends an abbreviation
	case text[stop-1] >= utf8.RuneSelf:
		return true
	case following == text[end:] || unicode.IsLower(next) || unicode.IsDigit(next):
		return false
	}
	const longestAbbreviation = 12
	return end > stop || !abbreviation.MatchString(text[max(0, stop-longestAbbreviation):stop]) || newSubject.MatchString(following)
}

// newSubject tells "in the U.S. It flows" from "the U.S. Open".
var newSubject = regexp.MustCompile(`^(?:It|This|The|They|These|In|You|We)\b`)

// unquote drops the quotation marks around a sentence, and a closing one that has no opening.
func unquote(text string, start, end int) (int, int) {
	inner := strings.TrimLeft(text[start:end], openingQuotes+spaces)
	start = end - len(inner)
	for {
		inner = strings.TrimRightFunc(inner, unicode.IsSpace)
		last, size := utf8.DecodeLastRuneInString(inner)
		if !strings.ContainsRune(closingQuotes+"«", last) || closesInner(inner[:len(inner)-size], last) {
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
	opening := map[rune]string{'”': "“", '“': "„", '»': "«", '«': "»", '」': "「", '』': "『", '’': "‘", ')': "(", '）': "（"}[quote]
	return strings.Count(before, opening) > strings.Count(before, string(quote))
}
