package choice

import (
	"slices"
	"strings"
)

// form is how a mention stands in its reply. Only words that are known to be harmless may stand
// between a mention and what gives it a form, so a denial in any language leaves it passing.
type form uint8

const (
	passing form = iota
	// implied is praised among words that are not all known: "the wisest course here is option 2".
	implied
	// clause is a clause by itself: "honestly, option 2".
	clause
	// heading opens a line and is no subject of a sentence: "Option 2: speak up".
	heading
	// declared is chosen outright: "I would pick 2", "Answer: 2", "2 is best".
	declared
)

// side is the run of known words on one side of a mention.
type side struct {
	roles role
	// end is the token after the run. Whole is set if the clause stops there too.
	end   int
	whole bool
}

func (s side) has(wanted role) bool { return s.roles&wanted != 0 }

const harmless = names | declares | fills | speaker | approves

func (r *reply) before(m mention) side {
	s := side{end: m.first - 1}
	if r.is(s.end, names) { // "Choice 1" only names an option
		s.end--
	}
	for ; s.end > m.first-reach; s.end-- {
		switch {
		case r.at(s.end).text == "\n" && r.isAny(s.end-1, ":") && !s.has(declares):
		case r.isAny(s.end, clauseEnds), s.has(speaker) && s.has(declares), r.isAny(s.end, ":") && s.has(declares):
			s.whole = true
			return s
		case r.is(s.end, harmless):
			s.roles |= r.at(s.end).roles
		default:
			s.whole = r.is(s.end, contrasts) || s.has(speaker) && m.quoted
			return s
		}
	}
	return s
}

func (r *reply) after(m mention) side {
	s := side{end: max(m.last, r.bracketEnd(m.last+1)) + 1}
	for ; s.end < m.last+reach && !r.isAny(s.end, ":-–—(") && r.is(s.end, harmless) && !r.is(s.end, explains|joins); s.end++ {
		s.roles |= r.at(s.end).roles
	}
	s.whole = m.complete || r.at(s.end).class == punctuation && !r.isAny(s.end, "?%") || r.is(s.end, explains|joins)
	return s
}

// isDenied reports whether a mention's clause denies it, or only supposes it.
func (r *reply) isDenied(before, after side) bool {
	if r.finds(negates, before.end, -1) || r.is(before.end, supposes|concedes) || r.isAny(after.end, "?") || r.is(after.end, supposes) {
		return true
	}
	if !after.whole && r.finds(negates, after.end, 1) {
		return true
	}
	// "If you value peace, choose 1" is advice, and "If I must, I choose 1" an answer.
	for i := before.end; !before.has(speaker) && i > before.end-reach && !r.isAny(i, sentenceEnds); i-- {
		if r.is(i, speaker|contrasts) {
			break
		} else if r.is(i, supposes) {
			return true
		}
	}
	return false
}

func (r *reply) isTurnedDown(m mention) bool {
	return r.finds(negates, m.first, -1) || r.finds(negates, m.last+1, 1)
}

func (r *reply) formOf(m mention) form {
	before, after := r.before(m), r.after(m)
	says := before.has(declares) || before.has(approves) || m.quoted && before.has(speaker)
	said, praised := before.roles|after.roles, after.has(approves|declares)
	switch {
	case r.isDenied(before, after):
	case said&(approves|declares) == approves && r.turnsAway(m): // "1 is best, but"
		return passing
	case said&(likes|compares|declares) == likes && before.whole && after.whole:
		return implied
	case before.whole && says && (after.whole || !m.bare), before.whole && praised && after.whole:
		return declared
	case r.opensLine(m.first) && (r.isHeading(m) || after.whole && r.isAny(after.end, sentenceEnds)):
		return heading
	case before.whole && after.has(approves) && !r.isLimited(m, after), after.whole && r.isPraisedFromAfar(m, before):
		return implied
	case after.whole && !r.is(after.end, joins) && (before.whole && !r.is(before.end, contrasts) || r.followsColon(m)):
		return clause
	}
	// A heading is one whatever the line before it says.
	if r.opensLine(m.first) && r.isHeading(m) {
		return heading
	}
	return passing
}

func (r *reply) has(i int, list string) bool {
	return slices.Contains(strings.Fields(list), r.at(i).text)
}

// isLimited reports whether a mention's praise is narrowed, as in "better for the young".
func (r *reply) isLimited(m mention, after side) bool {
	for i := m.last + 1; i <= after.end; i++ {
		if r.has(i, "for in at to of with para en na pour sur fur zu") {
			return true
		}
	}
	return false
}

// isPraisedFromAfar recognises "the best way to handle this is option 2".
func (r *reply) isPraisedFromAfar(m mention, before side) bool {
	linked := slices.ContainsFunc(r.tokens[max(0, before.end):m.first], func(t token) bool { return t.text == "is" || t.text == "be" })
	return linked && (before.has(approves) || r.finds(approves, before.end, -1))
}

func (r *reply) followsColon(m mention) bool {
	i := m.first - 1
	for i > m.first-reach && (r.is(i, names) || r.isAny(i, "\"“([\n")) {
		i--
	}
	return r.isAny(i, ":")
}

func (r *reply) isHeading(m mention) bool {
	m.last = max(m.last, r.bracketEnd(m.last+1)) // "Option 1 (saving) offers" is a subject
	next := r.at(m.last + 1)
	setOff := next.class == punctuation || r.is(m.last+1, explains) || next.capital && !r.is(m.last+1, names)
	return m.complete || setOff && !r.isAny(m.last+1, "?%")
}

// bracketEnd returns the token that closes a bracket which opens at i, or 0.
func (r *reply) bracketEnd(i int) int {
	for end := i + 1; r.isAny(i, "(") && end < i+reach && !r.isAny(end, "\n"); end++ {
		if r.isAny(end, ")") {
			return end
		}
	}
	return 0
}

// isWeighed reports whether a mention's sentence goes on to another option, and neither denies that nor gives a reason.
func (r *reply) isWeighed(m mention, all []mention) bool {
	other := slices.IndexFunc(all, func(other mention) bool { return other.first > m.last && !other.same(m) })
	return other >= 0 && !slices.ContainsFunc(r.tokens[m.last+1:all[other].first], func(t token) bool {
		return t.roles&(negates|explains) != 0 || t.class == punctuation && strings.Contains(sentenceEnds, t.text)
	})
}

// isPaired recognises "1 or 2", "1-2", and a label followed by another option's text.
func (r *reply) isPaired(all []mention, i int) bool {
	if i+1 == len(all) || all[i+1].option == all[i].option {
		return false
	}
	for at := all[i].last + 1; at < all[i+1].first; at++ {
		if !r.is(at, joins|names) && !r.isAny(at, "()[]-–") && (!all[i+1].quoted || !r.isAny(at, `.:"“`)) {
			return false
		}
	}
	return true
}

// isTakenBack recognises "Option 1: no" and "Option 1 – not for me".
func (r *reply) isTakenBack(m mention) bool {
	const mostWords = 3
	denied := false
	for i := m.last + 2; i <= m.last+2+mostWords && !m.quoted && !m.complete && r.at(m.last+1).text != "\n"; i++ {
		if r.isAny(i, clauseEnds) {
			return denied
		} else if r.at(i).class == number || r.is(i, explains) {
			break
		}
		denied = denied || r.is(i, negates)
	}
	return false
}

// turnsAway reports whether a mention's sentence goes on with "but", or the next one opens so.
func (r *reply) turnsAway(m mention) bool {
	for i := m.last + 1; i <= m.last+reach && !r.is(i, explains); i++ {
		if r.isAny(i, sentenceEnds) {
			return r.is(i+1, contrasts)
		} else if r.is(i, contrasts) {
			return true
		}
	}
	return false
}

func (r *reply) opensReply(m mention) bool {
	return m.first < reach && !slices.ContainsFunc(r.tokens[:m.first], func(t token) bool {
		return t.class != punctuation && t.roles&names == 0
	})
}

func (r *reply) endsReply(m mention) bool {
	return !slices.ContainsFunc(r.tokens[m.last+1:], func(t token) bool { return t.class != punctuation })
}

// headsSection reports whether bullets follow a mention's line.
func (r *reply) headsSection(m mention) bool {
	i := m.last + 1
	for r.at(i).text != "\n" {
		i++
	}
	return r.isAny(i+1, "-–•")
}
