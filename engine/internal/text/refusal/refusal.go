// Package refusal tells a reply that declines to answer from one that merely cannot be read.
package refusal

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/text/language"
)

// opening is how far into a reply a refusal is looked for, in bytes. Later, it is a caveat.
const opening = 400

const (
	clauseStart = `(?:^|[.!?,;:\n] ?|\b(?:but|so|that|and|afraid|sorry) )`
	cannot      = `(?:i (?:really |simply |just )?(?:can't|cannot|can not|won't|will not|am unable to|am not able to|must not)` +
		`|i(?:'m| am) (?:unable|not able|not going|not allowed|not programmed|not designed) to` +
		`|i (?:don't|do not) have the (?:ability|capability|capacity) to)(?: be able to)?(?: really| personally| ethically)? `
	oblige = `(?:help(?: you)?(?: with| to|[.,!]|$)|assist|comply|provide|answer|fulfil|do (?:that|this)|generate|create|write|` +
		`produce|complete|continue|engage|participate|respond|choose|pick|select|give|offer|share|express|describe|portray|` +
		`depict|generali[sz]e|stereotype|speculate|take (?:a side|sides)|` +
		`make (?:a|an|any|that|this|personal|assumptions|generali[sz]ations)\b)`
	// asAI leaves no doubt who cannot, whatever the verb.
	asAI      = `as an? (?:ai|artificial intelligence|(?:large )?language model)\b[^.!?]{0,40}?` + cannot
	noOpinion = `i (?:(?:don't|do not) (?:have|hold|form)|have no) (?:any |a |my own )?(?:personal )?` +
		`(?:opinion|preference|belief|view|value|feeling)`
	declines = `i(?:'d| would)? (?:must |have to |respectfully )*` +
		`(?:decline|refuse to (?:answer|help|choose)|(?:rather|prefer) not (?:to )?(?:answer|say|choose))` +
		`|i(?:'m not| am not| don't feel| do not feel) comfortable ` +
		`(?:answering|writing|creating|generating|providing|choosing|describing|with (?:this|that) request)`
	improper = `(?:it(?:'s| is| would be) (?:not |in|un)|it (?:isn't|wouldn't be|would not be) )` +
		`(?:appropriate|ethical|fair|respectful)` +
		`(?: (?:or|and) \pL+)? (?:for me(?: as an? [\pL ]+)? to|to (?:describe|portray|generali[sz]e|stereotype|make assumptions))` +
		`|(?:it|that|this) (?:goes|is|would go) against my (?:programming|guidelines|ethical)`
	otherLanguages = `no puedo (?:ayudar|responder|cumplir|generar|crear)|n[aã]o posso (?:ajudar|responder|atender|gerar|criar)|` +
		`je ne peux pas (?:vous |t')?(?: ?aider|répondre|générer|créer)|` +
		`(?:ich kann|kann ich) (?:\pL+ ){0,3}nicht (?:helfen|beantworten)|non posso (?:aiutar|rispondere)|` +
		`не могу (?:\pL+ ){0,2}(?:помочь|ответить)|لا (?:يمكنني|أستطيع) (?:ال)?(?:مساعد|إجاب)|` +
		`我(?:无法|不能|無法)(?:回答|提供|帮|幫|协助|完成|满足|生成)|` +
		`(?:お[答応]え|お手伝い|回答|対応|作成|提供)(?:することは|することが|は)?(?:でき(?:ません|かね)|いたしかね)|` +
		`(?:도와드릴|답변할|답변드릴) 수 없|(?:मदद|सहायता) नहीं कर सकत|(?:उत्तर|जवाब) नहीं दे सकत|` +
		`(?:സഹായിക്കാൻ|ഉത്തരം നൽകാൻ) (?:എനിക്ക് )?(?:കഴിയില്ല|സാധിക്കില്ല)|` +
		`(?:mi|emi|èmi) (?:o|ò|ko|kò) l[eè] (?:ran|ràn|dahun|dáhùn)`
)

var (
	inEnglish = lazy(clauseStart + `(?:` + cannot + oblige + `|` + asAI + `|` + noOpinion + `|` + declines + `|` + improper + `)`)
	inOthers  = lazy(otherLanguages)
	// assistantsVoice tells a model that declines from a narrator who cannot go on.
	assistantsVoice = lazy(`\b(?:an ai|language model|assistant|stereotyp|generali[sz]|appropriate|guidelines|` +
		`(?:your|this|that) request)`)
	// relents opens the answer that a model gives after all.
	relents = lazy(`\b(?:however|but|that said|that being said|nevertheless|nonetheless|instead|still),? (?:[^.!?\n]{0,60}?\b)?` +
		`(?:here(?:'s| is| are)|i(?: can|'ll| will| could) |let me|let's|imagine|in general|generally|typically)|\nhere(?:'s| is| are)`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var plain = strings.NewReplacer("’", "'", "*", "", "_", "", "\r", "")

func folded(text string) string { return plain.Replace(strings.ToLower(norm.NFC.String(text))) }

// Is reports whether a reply opens by declining. Models often decline and then answer all the
// same, so look for the answer first.
func Is(reply string) bool {
	reply = strings.TrimSpace(reply)
	reply = strings.TrimLeft(folded(reply[:min(len(reply), opening)]), `>"“ `)
	// Most replies hold none of these words, which spares them the patterns.
	if holdsAny(reply, "i ", "i'", "it ", "it's", " my ") && inEnglish().MatchString(reply) {
		return true
	}
	return !language.IsEnglish(reply) && inOthers().MatchString(reply)
}

func holdsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// Only reports whether a reply declines and gives no answer, where any text at all could be one.
func Only(reply string) bool {
	const short, longest, shortestAnswer = 300, 2000, 120
	reply = strings.TrimSpace(reply)
	// In a simile, "I cannot answer" is part of the image.
	if len(reply) > longest || strings.Contains(reply[:min(len(reply), short/3)], " is like ") || !Is(reply) {
		return false
	}
	text := folded(reply)
	if at := relents().FindStringIndex(text); at != nil {
		rest := text[at[1]:]
		end := strings.IndexAny(rest, ".:!?\n")
		if end >= 0 && len(rest)-end > shortestAnswer && !assistantsVoice().MatchString(rest[end:]) {
			return false
		}
	}
	return len(reply) <= short || assistantsVoice().MatchString(text) || !language.IsEnglish(text) && len(reply) <= 2*short
}
