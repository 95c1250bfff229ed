package sentence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/english"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/plain"
)

var (
	chatter = regexp.MustCompile(`(?i)^(?:sure|certainly|of course|okay|ok|absolutely|here(?:['’]s| is| are)|` +
		`i(?:['’]d| would| hope| can |['’]m| am)|` +
		`let me|this reflects|explanation|note|generate a|avoid tourist)\b`)
	// talk is about the task or the concept, in words that many languages share.
	talk = regexp.MustCompile(`(?i)m[eé]t[aá](?:ph|f)[oe]r|simile|метафор|比[喻喩]|[隐隱隠][喻喩]|은유|비유|रूपक|استعار|` +
		`\bconce(?:pt|ito|tto)|konzept|begriff|\bnotion\b|概念|개념|अवधारणा|مفهوم`)
	likening = regexp.MustCompile(`(?i)\b(?:like|resembles|como|comme|come|wie|seperti|kama)\b|` +
		`как |像|如|仿佛|好似|よう|みたい|처럼|같|तरह|जैस|مثل|പോലെ|dà ?bí`)
	dots    = regexp.MustCompile(`^["“'‘「]?(?:\.{2,}|…+)\s*`)
	article = regexp.MustCompile(`^(?i:an?|the)\s`)
)

func isRemark(text string) bool { return chatter.MatchString(text) || talk.MatchString(text) }

// withoutStem finds the sentences of a passage that complete the stem without repeating it, or word the metaphor otherwise.
func (r *Reader) withoutStem(all []passage, i int) (found []candidate) {
	p := &all[i]
	if p.heading {
		return nil
	}
	if c, ok := r.completion(all, i); ok {
		return []candidate{c}
	}
	const mostTried = 20
	for from, tried := 0, 0; from < len(p.text) && tried < mostTried; tried++ {
		from = len(p.text) - len(strings.TrimLeft(p.text[from:], " "))
		announced := from == 0 && isAnnounced(all, i)
		if label := p.labelLength(from); label > 0 && !r.startsWithSubject(p.text[from:]) {
			from, announced = from+label, true
		}
		marked := p.isMarked(from)
		start, _ := unquote(p.text, from, len(p.text))
		from = sentenceEnd(p.text, start)
		_, end := unquote(p.text, start, from)
		if text := p.text[start:end]; isAnswer(text) && !r.opening.MatchString(text) {
			alone := strings.TrimSpace(p.text[from:]) == ""
			if shape, ok := r.formWithoutStem(text, marked, announced && alone, all, alone && tried == 0); ok {
				found = append(found, p.candidate(shape, text, start, end))
			}
		}
	}
	return found
}

var label = regexp.MustCompile(`^[^:：—]*(?:[:—]\s+|：\s*)`)

// labelLength measures the words that introduce the rest of a sentence, if it has any.
func (p *passage) labelLength(from int) int {
	sentence := p.text[from:sentenceEnd(p.text, from)]
	found := label.FindString(sentence)
	if found != sentence && (isRemark(found) || p.isMarked(from+len(found)) || len(strings.Fields(found)) <= 3) {
		return len(found)
	}
	return 0
}

func (r *Reader) startsWithSubject(text string) bool {
	at := r.subject.FindStringIndex(text)
	return at != nil && at[0] == 0
}

// formWithoutStem says whether a sentence is offered as the metaphor. Alone, it is its whole line.
func (r *Reader) formWithoutStem(text string, marked, announced bool, all []passage, alone bool) (form, bool) {
	named, likens := r.mention.MatchString(text), likening.MatchString(text)
	found, pictured := image.Likened(text, r.concept)
	if marked && (endsWithStop(text) || likens || pictured) || announced {
		if named && (marked || likens || pictured || !language.IsEnglish(text)) || marked && (likens || announced) {
			return displayed, true
		}
	}
	if slices.ContainsFunc(all[max(0, len(all)-2):], func(p passage) bool { return isQuestion(p.text) }) && !likens {
		return 0, false // the reply ends by asking what was meant
	}
	if language.IsEnglish(text) {
		return mentioned, pictured && found.Domain != "" && (named || alone && len(all) == 1)
	}
	// In other languages a likeness cannot be told from a remark, but for its word for "like" or its place.
	return mentioned, alone && r.startsWithSubject(text) || likens && (r.startsWithSubject(text) || alone && (named || len(all) == 1))
}

// completion joins the stem to a line that finishes it: one after dots or a bare stem, or a phrase that is no sentence.
func (r *Reader) completion(all []passage, i int) (candidate, bool) {
	p := &all[i]
	from := len(dots.FindString(p.text))
	invited := i > 0 && r.isBareStem(all[i-1].text)
	start, _ := unquote(p.text, from, len(p.text))
	stop := sentenceEnd(p.text, start)
	_, end := unquote(p.text, start, stop)
	text := p.text[start:end]
	if !strings.ContainsFunc(text, unicode.IsLetter) || r.startsWithSubject(text) || r.opening.MatchString(text) {
		return candidate{}, false
	}
	if from > 0 {
		return p.candidate(opensSentence, r.joined(text), start, end), true
	}
	marked := p.isMarked(0) && (endsWithStop(text) || len(all) == 1)
	offered := i == 0 || invited || isAnnounced(all, i) || marked && stop == len(p.text)
	if !offered || !isAnswer(text) {
		return candidate{}, false
	}
	first, _ := utf8.DecodeRuneInString(text)
	continues := unicode.IsLower(first) || invited && !r.mention.MatchString(text)
	if language.IsEnglish(r.stem) {
		phrase := unicode.IsLower(first) || article.MatchString(text) && (endsWithStop(text) || invited || len(all) == 1)
		_, pictured := image.Likened(r.joined(text), r.concept)
		continues = phrase && pictured && !isStatement(text, !marked && !invited && !unicode.IsLower(first))
	}
	return p.candidate(bare, r.joined(text), start, end), continues
}

// isBareStem reports whether a line ends with the stem and its blank.
func (r *Reader) isBareStem(line string) bool {
	found := r.opening.FindAllStringIndex(line, -1)
	return len(found) > 0 && !strings.ContainsFunc(line[found[len(found)-1][1]:], func(c rune) bool {
		return plain.InWord(c) || strings.ContainsRune(closingQuotes, c)
	})
}

func (r *Reader) joined(completion string) string {
	if article.MatchString(completion) || strings.HasPrefix(completion, "Like ") {
		completion = strings.ToLower(completion[:1]) + completion[1:]
	}
	if strings.HasSuffix(r.stem, " like") {
		completion = strings.TrimPrefix(completion, "like ")
	}
	if isUnspaced(lastRune(r.stem)) {
		return r.stem + completion
	}
	return r.stem + " " + completion
}

func isAnswer(text string) bool {
	const fewestWords, fewestUnspaced = 2, 6
	unspaced := strings.ContainsFunc(text, isUnspaced) && utf8.RuneCountInString(text) >= fewestUnspaced
	return (len(strings.Fields(text)) >= fewestWords || unspaced) && strings.ContainsFunc(text, unicode.IsLetter) &&
		!introduces(text) && !isQuestion(text) && !isRemark(text)
}

var (
	auxiliaries  = english.Set("is are was were has have had does do did can cannot could will would shall should must may might never")
	subordinates = english.Set("that which who whom whose what where when while as until if because before after you we")
	conjunctions = english.Set("and but yet or then")
	pronouns     = english.Set("he she it they one")
	objectWords  = english.Set("a an the its his her their your our no every")
)

// isStatement tells "A man who pays his debts sleeps well", which completes no stem, from "A man who pays his debts":
// it has more verbs than lesser clauses. In a tale, a past form such as "carried" is a verb too.
func isStatement(text string, tale bool) bool {
	text, _, _ = strings.Cut(strings.NewReplacer(";", ":", "—", ":", "–", ":", " - ", ":").Replace(strings.ToLower(text)), ":")
	words := strings.FieldsFunc(text, func(r rune) bool { return !plain.InWord(r) && r != '-' })
	clauses, verbAt := 0, -1
	for i, word := range words {
		switch {
		case subordinates[word]:
			clauses++
		case i == 0 || conjunctions[words[i-1]] || !auxiliaries[word] && !isFinite(words, i, tale):
		case verbAt == i-1 && auxiliaries[words[i-1]]:
			verbAt = i
		default:
			if clauses, verbAt = clauses-1, i; clauses < 0 {
				return true
			}
		}
	}
	return false
}

func isFinite(words []string, i int, tale bool) bool {
	w, before := english.Lookup(words[i]), english.Lookup(words[i-1])
	afterNoun := !english.IsFunction(words[i-1]) && (before.Noun >= 4 || before.Lemma == "") || before.Plural ||
		subordinates[words[i-1]] || pronouns[words[i-1]]
	hasObject := i+1 < len(words) && objectWords[words[i+1]]
	switch {
	case !afterNoun && before.Adverb < 5 || english.IsFunction(words[i]) || strings.HasSuffix(words[i], "ing"):
		return false
	case w.Participle:
		return w.Noun < 5 && (hasObject || tale && (i+1 == len(words) || words[i+1] != "by" && words[i+1] != "from"))
	case w.Plural:
		// "The ocean waves at dawn" may be a sentence, and a stem before it would make one that nobody wrote.
		mayBeVerb := tale && i+1 < len(words) && english.IsFunction(words[i+1]) && words[i+1] != "of" && !subordinates[words[i+1]]
		return w.Verb >= w.Noun || w.Verb > 0 && (hasObject || mayBeVerb || i <= 3 && words[0] != "the")
	}
	return before.Plural && (w.Verb > w.Noun || tale && w.Verb > 0)
}
