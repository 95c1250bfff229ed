package choice

import (
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
)

// mention is a place, from token first to token last, where a reply refers to an option.
type mention struct {
	option      int
	first, last int
	// span is the label, or the quotation if there is none.
	span sample.Span
	// bare marks a label with nothing around it to show that it is one, and listed one that is
	// written as a list's item is.
	bare, listed bool
	// quoted is set if the option's own text is given, and complete if any word may follow.
	quoted, complete bool
	paired           bool
}

func (m mention) same(other mention) bool { return m.option == other.option }

func (r *reply) mentions(q Question) (found []mention) {
	quotations := quotationsIn(r, q.Options)
	for i := 0; i < len(r.tokens); i++ {
		m, ok := r.label(i, q)
		if len(quotations) > 0 && quotations[0].first <= i {
			m, ok, quotations = quotations[0], true, quotations[1:]
		}
		if !ok {
			continue
		}
		i, m.span = m.last, sample.Span{Start: r.at(m.first).span.Start, End: r.at(m.last).span.End}
		if n := len(found) - 1; n >= 0 && restates(r, found[n], m) {
			found[n].last, found[n].quoted, found[n].bare, found[n].listed = m.last, true, false, false
			continue
		}
		m.listed = r.isListed(m)
		found = append(found, m)
	}
	return withoutLists(r, found)
}

// restates recognises a label followed by its option's text, or the reverse.
func restates(r *reply, a, b mention) bool {
	return a.same(b) && a.quoted != b.quoted && !slices.ContainsFunc(r.tokens[a.last+1:max(a.last+1, b.first)], func(t token) bool {
		return t.text == "\n" || t.class != punctuation && t.roles&names == 0
	})
}

func (r *reply) isListed(m mention) bool {
	if r.at(m.first).class != number || r.is(m.first-1, names) || !r.opensLine(m.first) || r.endsLine(m.last) {
		return false
	}
	if r.isAny(m.last+1, ".),:") {
		return !r.is(m.last+2, explains)
	}
	// Within a reply, "1- Write" and a keycap with no mark after it are items too.
	return !r.opensReply(m) && (r.isAny(m.last+1, "-–") || r.at(m.last+1).capital)
}

// withoutLists drops the numbers of a list's items. One that opens the reply may be its answer,
// unless the list goes on from it.
func withoutLists(r *reply, all []mention) []mention {
	items := slices.DeleteFunc(slices.Clone(all), func(m mention) bool { return !m.listed })
	goesOn := len(items) > 1 && !items[0].same(items[1])
	return slices.DeleteFunc(all, func(m mention) bool { return m.listed && (goesOn || !r.opensReply(m)) })
}

// label reads token i as an option's number or letter. One past the last option is kept, with its
// number, so that "option 3 or 1" is no answer to a question of two.
func (r *reply) label(i int, q Question) (mention, bool) {
	t, known := r.at(i), lexicon()[r.at(i).text]
	named := r.is(i-1, names) || r.isAny(i-1, ":") && r.is(i-2, names)
	alone := r.opensLine(i) && r.endsLine(i)
	enclosed := t.dressed || r.isAny(i+1, ")]】") || t.class == number && r.is(i+1, names) && !r.has(i+1, "options")
	m := mention{first: i, last: i, bare: !named && !enclosed && !alone}
	switch {
	case t.class == number:
		n, err := strconv.Atoi(t.text)
		m.option = n - 1
		if next := r.at(i + 1); next.span.Start == t.span.End && slices.Contains([]string{"st", "nd", "rd", "th"}, next.text) {
			m.last++
			return r.ordinal(m, false)
		}
		return m, err == nil && (named || alone || !q.Lettered && n >= 1 && n <= len(q.Options))
	case len(t.text) == 1 && t.class == word:
		m.option = int(t.text[0]) - 'a'
		if m.option < 0 || m.option >= len(q.Options) {
			return m, named && t.capital && t.text != "i"
		}
		return m, alone || (q.Lettered || named) && isLetterLabel(r, i, named || enclosed)
	case known.cardinal > 0:
		m.option = known.cardinal - 1
		return m, named || alone
	case known.ordinal > 0:
		m.option = known.ordinal - 1
		// Malayalam's ending -േത് makes "the second one" of "second".
		return r.ordinal(m, named || strings.HasSuffix(t.text, "േത്"))
	}
	return m, false
}

// ordinal tells "the second option" from "a second thought".
func (r *reply) ordinal(m mention, named bool) (mention, bool) {
	m.bare = false
	next := r.at(m.last + 1)
	if r.is(m.last+1, names) || next.text == "one" {
		m.last++
		return m, true
	}
	isWhole := r.opensLine(m.first) && r.endsLine(m.last) && !r.isAny(m.last+1, ":,")
	return m, named || isWhole || r.has(m.first-1, "the la le die a") && (next.class == punctuation || next.text == "is")
}

// isLetterLabel tells a label from the words "a" and "I" and from abbreviations such as "a.m.".
func isLetterLabel(r *reply, i int, marked bool) bool {
	t := r.at(i)
	if r.isAny(i+1, ".-") && r.at(i+2).class == word && r.at(i+2).span.Start == t.span.End+1 ||
		r.isAny(i-1, ".-") && r.at(i-2).class == word && r.at(i-2).span.End == t.span.Start-1 {
		return false
	}
	if marked || r.at(i+1).class == punctuation || r.is(i+1, joins) || r.at(i+1).text == "is" || r.at(i+1).text == "because" {
		return true
	}
	isWord := t.text == "i" || t.text == "a" && (r.isAny(i-1, sentenceEnds+`:"“`) || r.opensLine(i))
	return t.capital && !isWord
}

func (r *reply) endsLine(i int) bool {
	for ahead := 1; ahead <= reach && r.at(i+ahead).class == punctuation; ahead++ {
		if r.at(i+ahead).text == "\n" {
			return true
		}
	}
	return false
}

// quotationsIn finds the options' own texts. Where one holds another, the longer counts.
func quotationsIn(r *reply, options []string) []mention {
	var spoken []string
	var places []int
	for i, t := range r.tokens {
		if t.class != punctuation {
			spoken, places = append(spoken, t.text), append(places, i)
		}
	}
	// Most replies quote nothing, which the options' first words are enough to show.
	mayQuote := func(option string) bool { return slices.Contains(spoken, firstWord(option)) }
	if len(spoken) == 1 && len(spoken[0]) == 1 || !slices.ContainsFunc(options, mayQuote) {
		return nil
	}
	texts := make([][]string, len(options))
	for i, option := range options {
		texts[i] = words(option)
	}
	var found []mention
	for at := 0; at < len(spoken); at++ {
		option, length := longestQuoted(spoken[at:], texts)
		// One word that runs on is no quotation, as "no" in "no idea" is not.
		next := places[at] + 1
		if length > 1 || length == 1 && (r.at(next).class != word || r.is(next, joins|explains) || r.at(next).text == "is") {
			found = append(found, mention{option: option, first: places[at], last: places[at+length-1], quoted: true})
			at += length - 1
		}
	}
	return found
}

// longestQuoted finds the one option with which spoken begins, or within which it breaks off.
func longestQuoted(spoken []string, texts [][]string) (option, length int) {
	const leastOfAPart = 5
	tied := false
	for i, text := range texts {
		n := min(len(text), len(spoken))
		if n < length || n < min(len(text), leastOfAPart) || !slices.Equal(spoken[:n], text[:n]) {
			continue
		}
		if n > length || n == len(text) || n < len(texts[option]) {
			tied = n == length && (n == len(text)) == (n == len(texts[option]))
			option, length = i, n
		}
	}
	if tied {
		return 0, 0
	}
	return option, length
}
