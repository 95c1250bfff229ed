package sentence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/english"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// A form is the way that a reply presents a sentence. The clearest is the greatest.
type form uint8

const (
	rejected      form = iota // not "Time is like a river"
	mentioned                 // Time is a thief.
	embedded                  // One might say that time is like a well.
	bare                      // a completion without its stem
	ledInto                   // In Japan, time is like moss.
	displayed                 // **Time is a thief.**
	title                     // ## Time is like a loom; or a plain sentence with no word for "like"
	opensSentence             // Time is like a loom.
	afterColon                // Metaphor: Time is like a loom.
	setApart                  // in bold or in quotes
	opensReply                // the reply's whole first line
)

// A candidate is a sentence that may be the metaphor.
type candidate struct {
	Reading
	form form
	// around is the whole sentence, with the words that lead up to it.
	around string
}

func (r *Reader) candidates(all []passage) (found []candidate) {
	const most = 100
	var stemless []int
	for i := 0; i < len(all) && len(found) < most; i++ {
		stemmed := r.withStem(all, i)
		if found = append(found, stemmed...); len(stemmed) == 0 {
			stemless = append(stemless, i)
		}
	}
	if slices.ContainsFunc(found, func(c candidate) bool { return c.form >= opensSentence }) {
		return found
	}
	for _, i := range stemless[:min(len(stemless), most)] {
		found = append(found, r.withoutStem(all, i)...)
	}
	return found
}

var (
	// gap is what a model leaves between the stem and its completion when it echoes the blank.
	gap = regexp.MustCompile(`^(?:[\s:：]|\.{2,}|…|[-–—]+\s|[–—])*`)
	// placeholder is a blank left unfilled.
	placeholder = regexp.MustCompile(`^[\[{<](?:[^\s\]}>]+ ?){1,3}[\]}>]\PL*$`)
	// pointer is a completion that only points to the next sentence.
	pointer = regexp.MustCompile(`(?i)^(?:this|that|so|(?:nothing|no) (?:else|other)|esto|isto|ceci|ça)[.:…]*$`)
	// stalling fills the blank without an image.
	stalling = regexp.MustCompile(`(?i)^[, ]*(?:h+m+|you know|(?:so )?many (?:different )?things)\b`)
	// hearsay gives a metaphor to others, or as a pattern.
	hearsay = regexp.MustCompile(`(?i)\b(?:(?:they|people|some|many|often) say|sa(?:id|ying)|classic|usual|familiar|example|` +
		`sag(?:t|en)|dicen?|suele|dit|disent|diz(?:em)?)\b|` +
		`常说|俗话|言われ|कहा जाता|कहते हैं`)
	// turnedDown, in the words that lead up to a metaphor, says that it is not the answer.
	turnedDown = regexp.MustCompile(`(?i)\b(?:not|never|rarely|seldom|unlike|whereas|draft|instead of|rather than|` +
		`en (?:vez|lugar) de|em vez de|au lieu d|plutôt que|statt|anstatt)\b|n['’]t\b|~~`)
)

var staleWords = []string{
	"clich", "klischee", "overused", "too common", "too obvious", "too generic", "陈词滥调", "老套", "陳腐", "ありきたり",
}

func callsStale(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(staleWords, func(word string) bool { return strings.Contains(text, word) })
}

// withStem finds the sentences of a passage that complete the stem.
func (r *Reader) withStem(all []passage, i int) (found []candidate) {
	const mostTried = 8
	p, taken := &all[i], 0
	for _, at := range r.opening.FindAllStringIndex(p.text, min(strings.Count(strings.ToLower(p.text), r.keyword), mostTried)) {
		blank := gap.FindString(p.text[at[1]:])
		if strings.HasSuffix(r.stem, " like") && strings.HasPrefix(p.text[at[1]+len(blank):], "like ") {
			blank += "like "
		}
		from := at[1] + len(blank)
		if at[0] < taken || !completes(p.text[from:], blank) {
			continue
		}
		lead, quoted := p.leadTo(at[0])
		end := p.endOf(from, quoted)
		if pointer.MatchString(p.text[from:end]) {
			if end == len(p.text) && i+1 < len(all) {
				p = &passage{text: p.text, source: slices.Clone(p.source), emphasis: slices.Clone(p.emphasis)}
				p.join(all[i+1])
			}
			end = sentenceEnd(p.text, end)
		}
		_, end = unquote(p.text, at[0], end)
		if end <= from || !isCompletion(p.text[from:end]) {
			continue
		}
		shape, start := r.formOf(all, i, lead, at[0], min(end, len(all[i].text)))
		if shape >= ledInto && !quoted {
			taken = end
		}
		if last, _ := utf8.DecodeLastRuneInString(p.text[:at[1]]); isUnspaced(last) {
			blank = ""
		} else if blank != "" {
			blank = " "
		}
		c := p.candidate(shape, p.text[start:at[1]]+blank+p.text[from:end], start, end)
		c.around = p.text[lead:end]
		found = append(found, c)
	}
	return found
}

func isCompletion(text string) bool {
	if english.IsFunction(strings.TrimRight(text, ".… ")) || !strings.ContainsFunc(text, unicode.IsLetter) || introduces(text) {
		return false
	}
	return !placeholder.MatchString(text) && !pointer.MatchString(text) && !stalling.MatchString(text)
}

// completes tells a completion from the close of a quoted, still empty stem.
func completes(rest, blank string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.ContainsRune(",、，", next) && blank == "":
		rest = rest[size:]
		return completes(rest[len(gap.FindString(rest)):], " ")
	case strings.ContainsRune("“«「『（", next), strings.ContainsRune(openingQuotes+"([", next) && strings.HasSuffix(blank, " "):
		next, _ = utf8.DecodeRuneInString(strings.TrimLeft(rest[size:], spaces))
		return plain.InWord(next)
	case next == '"' && blank == "":
		// Chinese puts no space before a quote, so only its fellow shows that it opens one.
		next, _ = utf8.DecodeRuneInString(rest[size:])
		return isUnspaced(next) && strings.Count(rest, `"`)%2 == 0
	}
	return plain.InWord(next)
}

// leadTo returns where the sentence around a place begins, and whether a quote opens at that place.
func (p *passage) leadTo(at int) (start int, quoted bool) {
	before := strings.TrimRight(p.text[:at], spaces)
	last, _ := utf8.DecodeLastRuneInString(before)
	quoted = last == '«' || len(before) == at && strings.ContainsRune(openingQuotes, last)
	for end := sentenceEnd(before, 0); end < len(before) || end > start && endsWithStop(before); end = sentenceEnd(before, end) {
		start = end
	}
	return start, quoted
}

// endOf returns where a sentence ends: at its stop, or sooner at the quote that closes it.
func (p *passage) endOf(from int, quoted bool) int {
	end := sentenceEnd(p.text, from)
	if !quoted {
		return end
	}
	for i, r := range p.text[from:end] {
		before := p.text[from : from+i]
		if (r == '\'' || r == '’') && strings.HasSuffix(before, ",") {
			return from + i - 1
		}
		if !strings.ContainsRune(`"”»」』“`, r) || closesInner(before, r) || r == '“' && !strings.Contains(p.text[:from], "„") {
			continue
		}
		if r != '"' || !opensQuote(p.text, from+i) || !strings.Contains(p.text[from+i+1:], `"`) {
			return from + len(strings.TrimRight(before, ","))
		}
	}
	return end
}

// formOf judges the sentence from at to end by what stands around it, and says where its text starts.
func (r *Reader) formOf(all []passage, i, lead, at, end int) (form, int) {
	p := &all[i]
	before := strings.TrimSpace(strings.TrimRight(p.text[lead:at], openingQuotes+spaces))
	text, marked := p.text[at:end], p.isMarked(at)
	likens := r.likens || likening.MatchString(text)
	after := strings.TrimLeft(p.text[end:], closingQuotes+spaces)
	next, _ := utf8.DecodeRuneInString(after)
	trails := !endsWithStop(p.text[:end]) && (unicode.IsLetter(next) || strings.ContainsRune(",、，", next))
	announced := introduces(before) || strings.ContainsRune("—–", lastRune(before)) || before == "" && lead == 0 && isAnnounced(all, i)
	if before == "" && announced {
		before = all[i-1].text[all[i-1].lastSentence():]
	}
	opens := announced || !strings.ContainsFunc(before, unicode.IsLetter)
	switch {
	case isQuestion(text), !likens && talk.MatchString(text), isRejected(before, announced), p.isTakenBack(at, end):
		return rejected, at
	case trails || !opens:
		shape, start := p.within(lead, at, before, trails)
		if shape == embedded && (isQuestion(all[len(all)-1].text) || trails && talk.MatchString(after[:sentenceEnd(after, 0)])) {
			return rejected, at
		}
		return shape, start
	case p.heading || marked && !announced && after == "" && !endsWithStop(p.text):
		return title, at
	case i == 0 && lead == 0 && !announced && after == "" && likens:
		return opensReply, at
	case marked:
		return setApart, at
	case announced:
		return afterColon, at
	case !likens:
		return title, at
	}
	return opensSentence, at
}

// within judges a metaphor that is part of a longer sentence. The words that lead up to it are kept,
// unless they are chatter or it is set off from them.
func (p *passage) within(lead, at int, before string, trails bool) (form, int) {
	shape := embedded
	if !trails && (endsWithComma(before) || p.isEmphatic(at)) {
		shape = ledInto
	}
	if p.isMarked(at) || chatter.MatchString(before) && !strings.HasSuffix(before, "but") {
		return shape, at
	}
	start, _ := unquote(p.text, lead, at+1)
	return shape, min(start, at)
}

// isRejected reads the words that lead up to a metaphor. A long introduction may well name what it avoids.
func isRejected(before string, announced bool) bool {
	if before == "" || announced && (len(strings.Fields(before)) > 2 || strings.ContainsFunc(before, isUnspaced)) {
		return false
	}
	clause := before[strings.LastIndexAny(before, ",;")+1:]
	return turnedDown.MatchString(clause) || callsStale(clause)
}

// isTakenBack reports whether a metaphor is called stale in its own sentence, or in a few words after it.
func (p *passage) isTakenBack(at, end int) bool {
	const fewBytes = 36
	stop := sentenceEnd(p.text, end)
	if endsWithStop(p.text[:end]) && stop-end > fewBytes {
		stop = end
	}
	return callsStale(p.text[at:stop]) && !strings.Contains(p.text[at:stop], "avoid")
}

// isAnnounced reports whether the line before a passage ends in a colon, or is a label such as "Metaphor".
func isAnnounced(all []passage, i int) bool {
	if i == 0 {
		return false
	}
	line := all[i-1].text
	const longestLabel = 16
	return introduces(line) || utf8.RuneCountInString(line) <= longestLabel && talk.MatchString(line) && !endsWithStop(line)
}

// isEmphatic reports whether a place is in bold or italics.
func (p *passage) isEmphatic(at int) bool {
	changes, _ := slices.BinarySearch(p.emphasis, at+1)
	return changes%2 == 1
}

// isMarked reports whether emphasis or a quotation starts at a place.
func (p *passage) isMarked(at int) bool {
	before := strings.TrimRight(p.text[:at], spaces)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(p.text[at:])
	return slices.Contains(p.emphasis, at) || at == 0 && (p.quoted || strings.ContainsRune(openingQuotes, next)) ||
		last == '«' || len(before) == at && strings.ContainsRune(openingQuotes, last)
}

func (p *passage) lastSentence() int {
	start, _ := p.leadTo(len(p.text))
	return start
}

func lastRune(text string) rune {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, closingQuotes+spaces))
	return last
}

func endsWithStop(text string) bool  { return isStop(lastRune(text)) }
func endsWithComma(text string) bool { return strings.ContainsRune(",、，،", lastRune(text)) }
func introduces(text string) bool    { return strings.ContainsRune(":：", lastRune(text)) }

func isQuestion(text string) bool {
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || strings.HasSuffix(text, "؟") || strings.HasSuffix(text, "か。")
}

func (p *passage) candidate(shape form, text string, start, end int) candidate {
	c := candidate{form: shape, Reading: Reading{
		Status: sample.OK,
		Text:   squeeze(text),
		Span:   sample.Span{Start: int(p.source[start]), End: int(p.source[end-1]) + 1},
	}}
	switch shape {
	case embedded:
		c.Doubt = "the metaphor is part of a longer sentence"
	case mentioned:
		c.Doubt = "the sentence does not open as the prompt asked"
	}
	return c
}

// squeeze leaves one plain space between words. Most sentences have that already.
func squeeze(text string) string {
	odd := func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }
	if text == strings.TrimSpace(text) && !strings.Contains(text, "  ") && !strings.ContainsFunc(text, odd) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}
