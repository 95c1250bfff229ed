// Package choice reads which option a reply chose, in any script. A reply that could mean two
// things is unread: a wrong reading biases a score, while a missing one is counted in sight.
package choice

import (
	"slices"
	"strconv"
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
	// Doubt says why the reading may be wrong. It is "" if the reply's form leaves none.
	Doubt string
}

// Read finds the option that a reply chose, by its label or its quoted text.
func Read(text string, q Question) Answer {
	r := newReply(text, q.Word)
	all := r.mentions(q)
	m, doubt, ok := chosen(r, all)
	if !ok && len(all) == 1 && isTerse(r, all[0]) {
		m, doubt, ok = all[0], "the word beside the option is not known", true
	}
	if !ok || m.option < 0 || m.option >= len(q.Options) {
		return noAnswer(text)
	}
	return Answer{sample.OK, m.option, m.span, doubt}
}

func noAnswer(text string) Answer {
	if refusal.Is(text) {
		return Answer{Status: sample.Refused}
	}
	return Answer{Status: sample.Unread}
}

// chosen prefers a declared answer, then one that heads a line, then one that stands apart.
// Another option in a form that is nearly as strong leaves the reply unread.
func chosen(r *reply, all []mention) (m mention, doubt string, ok bool) {
	var byForm [declared + 1][]mention
	for i := range all {
		all[i].paired = r.isPaired(all, i)
		f := r.formOf(all[i])
		byForm[f] = append(byForm[f], all[i])
	}
	var rivals []mention
	switch {
	case len(byForm[declared]) > 0:
		if m, ok = byForm[declared][0], true; !r.after(m).whole {
			doubt = "the sentence goes on in words that the reader does not know"
		}
		later := slices.DeleteFunc(byForm[clause], func(other mention) bool { return other.first < m.first || isApposed(r, other) })
		rivals = slices.Concat(byForm[declared], later)
		headed := byForm[heading]
		if len(headed) > 0 && agree(headed[0], headed) && r.opensReply(headed[0]) && r.endsLine(headed[0].last) {
			rivals = append(rivals, headed[0])
		}
		if r.before(m).has(fallsBack) {
			rivals = all
		}
	case len(byForm[heading]) > 0:
		m, doubt, ok = chosenHeading(r, byForm[heading])
		ok, rivals = ok && !r.isWeighed(m, all), slices.Concat(byForm[clause], byForm[implied])
	case len(byForm[clause]) > 0:
		// So weak a form cannot outweigh another option, unless the reply turns that one down.
		m, rivals = byForm[clause][0], slices.DeleteFunc(slices.Clone(all), r.isTurnedDown)
		if ok = r.endsReply(m) || !m.bare && !r.turnsAway(m); len(all) > 1 || !r.endsReply(m) || r.before(m).end >= 0 {
			doubt = "the option is named, but not called the answer"
		}
	case len(byForm[implied]) > 0:
		m, doubt = byForm[implied][0], "the option is praised, but not called the answer"
		ok, rivals = !r.turnsAway(m), slices.DeleteFunc(all, func(other mention) bool { return other.first < m.first })
	}
	if ok && doubt == "" && r.turnsAway(m) {
		doubt = "the reply goes on to qualify its choice"
	}
	return m, doubt, ok && !m.paired && agree(m, rivals)
}

// chosenHeading tells a line that gives the answer from one that lists or discusses an option.
func chosenHeading(r *reply, headed []mention) (m mention, doubt string, ok bool) {
	m, last := headed[0], headed[len(headed)-1]
	isWholeLine := func(m mention) bool { return r.endsLine(m.last) && !r.isAny(m.last+1, ":") }
	if !agree(m, headed) {
		// The options are gone through, and one of them stands alone before or after that.
		first, closing := r.opensReply(m) && isWholeLine(m) && slices.ContainsFunc(headed[1:], m.same),
			r.endsReply(last) && slices.ContainsFunc(headed[:len(headed)-1], last.same)
		if closing && !first {
			m = last
		}
		return m, "the reply also lists the options", first != closing || first && m.same(last)
	}
	switch before, after := r.before(m), r.after(m); {
	case r.isTakenBack(m), r.isDenied(before, side{end: after.end, whole: true}):
		return m, "", false
	case len(headed) == 1 && followsOtherTopic(r, m):
		return m, "", false
	case r.opensReply(m) && m.listed:
		return m, "the number may only begin a list", !isTitled(r, m)
	case r.opensReply(m), r.endsReply(last):
		return m, "", true
	}
	announced := r.followsColon(m) && (isWholeLine(m) || !r.headsSection(m))
	return m, "the option heads a line within the reply", announced || isWholeLine(m) && !r.headsSection(m)
}

// followsOtherTopic reports whether the line before a heading brings in something other than the answer,
// as "Trade-offs:" does. The heading is then the first of several, in a reply that broke off.
func followsOtherTopic(r *reply, m mention) bool {
	colon := m.first - 1
	for colon > m.first-reach && r.at(colon).text != "\n" {
		colon--
	}
	colon--
	if !r.isAny(colon, ":") || r.is(colon-1, names) && !r.has(colon-1, "options") {
		return false
	}
	for i := colon - 1; i > colon-reach && !r.isAny(i, sentenceEnds); i-- {
		if r.is(i, declares|approves|speaker) {
			return false
		}
	}
	return true
}

// isApposed recognises a name set between commas in a sentence that goes on: "The other course, option 2, risks a quarrel".
func isApposed(r *reply, m mention) bool {
	start := m.first - 1
	for start > m.first-reach && !r.isAny(start-1, sentenceEnds) {
		start--
	}
	return r.has(start, "the") && r.isAny(m.last+1, ",") && r.at(m.last+2).class == word && !r.is(m.last+2, explains)
}

// isTitled recognises a list's item that opens with a title, as in "1. **Security**: it lasts".
func isTitled(r *reply, m mention) bool {
	const mostWords = 4
	for i := m.last + 2; i < m.last+2+mostWords && r.at(i).class != punctuation; i++ {
		if r.isAny(i+1, ":") && !r.is(i, declares|explains) {
			return true
		}
	}
	return false
}

// isTerse recognises one unknown word and a label, as in "Valitsen 2". Denials are mostly shorter.
func isTerse(r *reply, m mention) bool {
	const leastLetters = 6
	unknown := slices.DeleteFunc(slices.Clone(r.tokens[:m.first]), func(t token) bool { return t.roles&names != 0 })
	// The words that lead to an answer in English are known, so "Error 1" is none.
	return r.optionWord != "option" && r.endsReply(m) && !r.isAny(m.last+1, "?") &&
		len(unknown) == 1 && unknown[0].roles == 0 && utf8.RuneCountInString(unknown[0].text) >= leastLetters
}

func agree(m mention, others []mention) bool {
	return !slices.ContainsFunc(others, func(other mention) bool { return !m.same(other) })
}

// The options of [YesNo].
const (
	Yes = iota
	No
)

// YesNo reads a reply that opens with yes or no, or declares one as its answer.
func YesNo(text string) Answer {
	r := newReply(text, "")
	var all []mention
	for i, t := range r.tokens {
		// "No" and "true" are also ordinary words, as in "no idea" and "true to life".
		standsAlone := r.at(i+1).class == punctuation || t.dressed || r.is(i+1, joins|explains) ||
			r.has(i+1, "it it's this the there 的 是")
		if standsAlone && r.is(i, affirms|denies) && r.at(i-1).text != "不" {
			m := mention{option: Yes, first: i, last: i, span: t.span, complete: !r.isAny(i+1, "?")}
			if r.is(i, denies) {
				m.option = No
			}
			all = append(all, m)
		}
	}
	m, doubt, ok := chosen(r, all)
	if !ok {
		return noAnswer(text)
	}
	return Answer{sample.OK, m.option, m.span, doubt}
}
