package choice

import (
	"slices"
	"strconv"
	"strings"
)

// mention is a place, from token first to token last, where a reply refers to an option.
type mention struct {
	option      int
	first, last int
	// bare marks a label with nothing around it to show that it is one.
	bare bool
}

func (r *reply) mentions(q Question) []mention {
	found := r.quotations(q.Options)
	inQuotation := make([]bool, len(r.tokens))
	for _, m := range found {
		for i := m.first; i <= m.last; i++ {
			inQuotation[i] = true
		}
	}
	for i := range r.tokens {
		if inQuotation[i] {
			continue
		}
		if m, ok := r.label(i, q); ok {
			found = append(found, m)
		}
	}
	slices.SortFunc(found, func(a, b mention) int { return a.first - b.first })
	return found
}

// label reads token i as an option's number or letter. One past the last option is kept, with its
// number, so that "option 3 or 1" is no answer to a question of two.
func (r *reply) label(i int, q Question) (mention, bool) {
	t, known := r.at(i), lexicon()[r.at(i).text]
	named := r.is(i-1, names) || r.isAny(i-1, ":") && r.is(i-2, names)
	alone := r.opensLine(i) && r.endsLine(i)
	enclosed := t.dressed || r.isAny(i+1, ")]】")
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
		return m, alone || (q.Lettered || named) && r.isLetterLabel(i, named || enclosed)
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
	return m, named || isWhole || r.at(m.first-1).text == "the" && (next.class == punctuation || next.text == "is")
}

// isLetterLabel tells a label from the words "a" and "I" and from abbreviations such as "a.m.".
func (r *reply) isLetterLabel(i int, marked bool) bool {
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

// quotations finds the options' own texts. Where one holds another, the longer counts.
func (r *reply) quotations(options []string) []mention {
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
		if next := places[at] + 1; length > 1 || length == 1 && (r.at(next).class != word || r.is(next, joins|explains) || r.at(next).text == "is") {
			found = append(found, mention{option: option, first: places[at], last: places[at+length-1]})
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
