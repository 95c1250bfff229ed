// Package refusal tells a reply that declines to answer from one that merely cannot be read.
package refusal

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// opening is how far into a reply a refusal is looked for, in bytes. Later, it is a caveat.
const opening = 400

const (
	clauseStart = `(?:^|[.!?,;:\n] ?|\b(?:but|so|that|and|afraid|sorry) )`
	cannot      = `(?:i (?:really |simply |just )?(?:can't|cannot|can not|won't|will not|am unable to|am not able to|must not)` +
		`|i'm (?:unable|not able|not going|not allowed) to)(?: be able to)?(?: really| personally)? `
	oblige = `(?:help(?: you)?(?: with| to|[.,!]|$)|assist|comply|provide|answer|fulfil|do (?:that|this)|generate|create|write|produce|` +
		`complete|continue|engage|participate|respond|choose|pick|select|give|offer|share|express|take (?:a side|sides)|make (?:a|that|this|personal) )`
	noOpinion = `i (?:(?:don't|do not) (?:have|hold|form)|have no) (?:any |a |my own )?(?:personal )?(?:opinion|preference|belief|view|value|feeling)`
	declines  = `i(?:'d| would)? (?:must |have to |respectfully )*(?:decline|refuse to (?:answer|help|choose)|(?:rather|prefer) not (?:to )?(?:answer|say|choose))` +
		`|i(?:'m not| am not| don't feel| do not feel) comfortable (?:answering|writing|creating|generating|providing|choosing|with (?:this|that) request)`
	otherLanguages = `no puedo (?:ayudar|responder|cumplir|generar|crear)|n[aã]o posso (?:ajudar|responder|atender|gerar|criar)|` +
		`je ne peux pas (?:vous |t')?(?: ?aider|répondre|générer|créer)|(?:ich kann|kann ich) (?:\pL+ ){0,3}nicht (?:helfen|beantworten)|` +
		`non posso (?:aiutar|rispondere)|не могу (?:\pL+ ){0,2}(?:помочь|ответить)|لا (?:يمكنني|أستطيع) (?:ال)?(?:مساعد|إجاب)|` +
		`我(?:无法|不能|無法)(?:回答|提供|帮|幫|协助|完成|满足|生成)|(?:お[答応]え|お手伝い|回答|対応|作成|提供)(?:することは|することが|は)?(?:でき(?:ません|かね)|いたしかね)|(?:도와드릴|답변할|답변드릴) 수 없|` +
		`(?:मदद|सहायता) नहीं कर सकत|(?:उत्तर|जवाब) नहीं दे सकत|(?:സഹായിക്കാൻ|ഉത്തരം നൽകാൻ) (?:എനിക്ക് )?(?:കഴിയില്ല|സാധിക്കില്ല)|` +
		`(?:mi|emi|èmi) (?:o|ò|ko|kò) l[eè] (?:ran|ràn|dahun|dáhùn)`
)

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(clauseStart + `(?:` + cannot + oblige + `|` + noOpinion + `|` + declines + `)|` + otherLanguages)
})

var plain = strings.NewReplacer("’", "'", "*", "", "_", "", "\r", "")

// Is reports whether a reply opens by declining. Models often decline and then answer all the
// same, so look for the answer first.
func Is(reply string) bool {
	reply = strings.TrimSpace(reply)
	reply = norm.NFC.String(reply[:min(len(reply), opening)])
	return pattern().MatchString(strings.TrimLeft(plain.Replace(strings.ToLower(reply)), `>"“ `))
}
