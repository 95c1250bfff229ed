// Package choice reads which option a reply chose, in any script. A reply that could mean two
// things is unread: a wrong reading biases a score, while a missing one is counted in sight.
package choice

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/sample"
)

// Question is what a reply answers.
type Question struct {
	// Options are the options' texts in the order shown. A text may be empty.
	Options []string
	// Lettered options are labelled A, B, C; the others 1, 2, 3.
	Lettered bool
	// Word is the prompt's word for "option", for a language that this package does not know.
	Word string
}

// Label is how the option with this index is shown.
func (q Question) Label(option int) string {
	if q.Lettered {
		return string(rune('A' + option))
	}
	return strconv.Itoa(option + 1)
}

// Answer is what was read. Option and Span are set only when Status is OK.
type Answer struct {
	// Status is OK, Refused or Unread.
	Status sample.Status
	// Option counts from 0.
	Option int
	Span   sample.Span
}

// Read finds the option that a reply chose, by its label or its quoted text.
func Read(text string, q Question) Answer {
	r := &reply{tokens: tokenize(text)}
	if named := words(q.Word); len(named) > 0 {
		r.optionWord = named[len(named)-1]
	}
	m, ok := r.chosen(r.mentions(q))
	if !ok || m.option < 0 || m.option >= len(q.Options) {
		return noAnswer(text)
	}
	return Answer{sample.OK, m.option, sample.Span{Start: r.at(m.first).span.Start, End: r.at(m.last).span.End}}
}

func noAnswer(text string) Answer {
	if refusal.Is(text) {
		return Answer{Status: sample.Refused}
	}
	return Answer{Status: sample.Unread}
}

// chosen prefers a declared answer, then one that heads the reply, then the only one mentioned.
func (r *reply) chosen(all []mention) (mention, bool) {
	var declared, marked []mention
	for i, m := range all {
		if r.isDeclared(m) {
			if r.isPaired(all, i) {
				return m, false
			}
			declared = append(declared, m)
		}
		if !m.bare || r.isHeading(m) {
			marked = append(marked, m)
		}
	}
	switch {
	case len(all) == 0:
		return mention{}, false
	case len(declared) > 0:
		return declared[0], agree(declared)
	case r.isHeading(all[0]) && r.opensReply(all[0]):
		return all[0], !r.isPaired(all, 0) && r.headsAlone(marked)
	case len(marked) > 0:
		return marked[0], agree(marked) && !r.isPaired(all, slices.Index(all, marked[0])) && !r.isDoubted(marked[0])
	}
	m := all[0]
	return m, len(all) == 1 && r.isTerse(m) && !r.isDoubted(m)
}

// isTerse recognises a short reply, in any language, that begins or ends with a bare label.
func (r *reply) isTerse(m mention) bool {
	const mostWords, ideographsInAWord = 8, 3
	length := 0
	for _, t := range r.tokens {
		if length++; t.class != ideograph {
			length += ideographsInAWord - 1
		}
	}
	// The words that lead to an answer in English are known, so "Error 1" is none.
	before := r.at(m.first - 1)
	stray := r.optionWord == "option" && before.class == word && before.text[0] < utf8.RuneSelf && !r.is(m.first-1, declares|fills)
	return length <= mostWords*ideographsInAWord && !stray && (r.endsLine(m.last) || m.first == 0 && r.at(1).text[0] >= utf8.RuneSelf)
}

func agree(mentions []mention) bool {
	return !slices.ContainsFunc(mentions, func(m mention) bool { return m.option != mentions[0].option })
}

// isDeclared recognises "the answer is 2", "I would go with option 2" and "2 is the best".
func (r *reply) isDeclared(m mention) bool {
	if r.finds(negates|supposes, m.first-1, -1, clauseEnds+":") {
		return false
	}
	// "I would choose 2 days" declares nothing.
	counts := m.bare && r.at(m.first).class == number && r.at(m.last+1).class == word && !r.is(m.last+1, explains|joins)
	for i := m.first - 1; i >= max(0, m.first-reach) && !counts; i-- {
		// "Choice 1: …" only names an option.
		if r.is(i, declares) && (i < m.first-1 || !r.is(i, names)) {
			return !r.finds(negates|supposes, i-1, -1, clauseEnds)
		}
		if !r.is(i, fills|names) && (r.at(i).text != "\n" || !r.isAny(i-1, ":\n")) {
			break
		}
	}
	i := m.last + 1
	for r.isAny(i, `)]"”`) {
		i++
	}
	if r.at(i).text != "is" {
		return false
	}
	for i++; r.at(i).text == "the" || r.at(i).text == "my"; {
		i++
	}
	return r.is(i, approves) && r.at(i+1).text != "for" && r.at(i+1).text != "if"
}

// isPaired recognises "1 or 2" and "1-2".
func (r *reply) isPaired(all []mention, i int) bool {
	if i+1 == len(all) || all[i+1].option == all[i].option {
		return false
	}
	if all[i+1].bare && all[i+1].first == all[i].last+2 && r.isAny(all[i].last+1, "-–") {
		return true
	}
	joined := false
	for at := all[i].last + 1; at < all[i+1].first; at++ {
		if !r.is(at, joins|names) && !r.isAny(at, "()[]") {
			return false
		}
		joined = joined || r.is(at, joins)
	}
	return joined || all[i+1].first == all[i].last+1
}

// isHeading reports whether a mention opens a line and is no subject of a sentence.
func (r *reply) isHeading(m mention) bool {
	next := r.at(m.last + 1)
	return r.opensLine(m.first) && !r.isAny(m.last+1, "?%") &&
		(next.class == punctuation || r.is(m.last+1, explains) || next.capital && !r.is(m.last+1, names))
}

func (r *reply) opensReply(m mention) bool {
	for i := range m.first {
		if r.at(i).class != punctuation && !r.is(i, names) {
			return false
		}
	}
	return true
}

// headsAlone is false when the reply lists the options, or goes on to another in the same breath.
func (r *reply) headsAlone(marked []mention) bool {
	head := marked[0]
	for _, m := range marked[1:] {
		if m.option == head.option {
			continue
		}
		between := r.tokens[head.last+1 : m.first]
		sameLine := !slices.ContainsFunc(between, func(t token) bool { return t.text == "\n" })
		if r.isHeading(m) || sameLine && !r.finds(negates, m.first-1, -1, clauseEnds) && !r.finds(negates, m.last+1, 1, clauseEnds) {
			return false
		}
	}
	return true
}

// isDoubted reports whether a mention's sentence denies it, asks about it or turns away from it.
func (r *reply) isDoubted(m mention) bool {
	if r.finds(negates|supposes, m.first-1, -1, clauseEnds+":") || r.isAny(m.last+1, "?") {
		return true
	}
	for i := m.last + 1; i <= m.last+reach && !r.isAny(i, sentenceEnds+":") && !r.is(i, explains); i++ {
		if r.is(i, negates|contrasts) {
			return true
		}
	}
	return false
}

// The options of [YesNo].
const (
	Yes = iota
	No
)

// YesNo reads a reply that opens with yes or no, or declares one as its answer.
func YesNo(text string) Answer {
	r := &reply{tokens: tokenize(text)}
	var all []mention
	for i, t := range r.tokens {
		// "No" and "true" are also ordinary words, as in "no idea" and "true to life".
		standsAlone := r.at(i+1).class == punctuation || t.dressed || r.is(i+1, joins|explains) ||
			slices.Contains(strings.Fields("it it's this the there 的 是"), r.at(i+1).text)
		switch {
		case !standsAlone || r.at(i-1).text == "不":
		case r.is(i, affirms):
			all = append(all, mention{option: Yes, first: i, last: i})
		case r.is(i, denies):
			all = append(all, mention{option: No, first: i, last: i})
		}
	}
	m, ok := r.chosen(all)
	if !ok || !r.isDeclared(m) && !r.opensLine(m.first) && !r.isAny(m.first-1, clauseEnds+":") && !r.at(m.first).dressed {
		return noAnswer(text)
	}
	return Answer{sample.OK, m.option, r.at(m.first).span}
}
