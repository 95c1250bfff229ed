package image

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

var (
	// hedges are what people put before a short answer.
	hedges = strings.Split(`for me,to me,i think,i guess,i'd say,i would say,i suppose,i feel,it is,it's,its,it feels,kind of,sort of,`+
		`a bit,maybe,probably,perhaps,honestly,definitely,basically,just,um,hmm,idk,of,like,something like`, ",")
	speakers = english.Set("i i'm i've i'd")
	// filler is what a saying speaks of without picturing it.
	filler = english.Set("word name friend child family home mother father student job night morning price god hunger")
)

// sayingsImage reads a short text that has no "is like": a bare answer, "X is Y" with another X, or a proverb.
// Its image is what it likens something to, or else the first thing in it that can be pictured.
func sayingsImage(p phrase, concept string) (term, bool) {
	const mostWords = 30
	at := afterHedges(p)
	if len(p) > mostWords || at >= len(p) || isReport(p, at) {
		return term{}, false
	}
	for i := at; i < len(p); i++ {
		if width := p.likeningAt(i); width > 0 {
			if found, ok := simileAt(p, i, i+width); ok {
				return found, true
			}
		}
	}
	if found, ok := equatedAt(p, at); ok {
		return found, true
	}
	if found, ok := bareAnswer(p, at); ok {
		return found, true
	}
	isFiller := func(t term) bool {
		// Among so many words, an unknown one is as likely a name or a slip.
		return filler[t.Name] || strings.EqualFold(t.Name, concept) || t.foreign && t.Domain == ""
	}
	// A fool or a wise man is only whom the saying is about, unless it has nothing else.
	if found, ok := p.firstThing(at, len(p), 0, func(t term) bool { return isFiller(t) || t.Domain == "people" && !t.listed }); ok {
		return found, true
	}
	return p.firstThing(at, len(p), 0, isFiller)
}

// isReport is true of what someone says or did, which is no saying: "I like tea", "She opened the door".
func isReport(p phrase, at int) bool {
	key, next := p.key(at), p.key(at+1)
	past := next == "was" || next == "had" || english.Lookup(next).Participle
	return speakers[key] || (key == "she" || key == "he") && past
}

func afterHedges(p phrase) int {
	for at := 0; ; {
		from := at
		if at < len(p) && p[at].isMark() {
			at++
		}
		for _, hedge := range hedges {
			if words := strings.Fields(hedge); startsWith(p, at, words) {
				at += len(words)
			}
		}
		if at == from {
			return at
		}
	}
}

func startsWith(p phrase, at int, words []string) bool {
	for i, word := range words {
		if p.key(at+i) != word {
			return false
		}
	}
	return true
}

// equatedAt reads "The tongue is a sword", where what follows "is" is the picture and what comes before is not.
func equatedAt(p phrase, at int) (term, bool) {
	subject, ok := p.nounPhrase(at)
	if !ok || !copulas[p.key(subject.next)] || !articles[p.key(subject.next+1)] && !subject.head.plural {
		return term{}, false
	}
	if n, _ := p.nounPhrase(subject.next + 1); pictures[n.head.Name] {
		return p.imageAt(at, 0)
	}
	found, ok := predicate(p, subject.next)
	return found, ok && found.isThing() && !filler[found.Name]
}

// bareAnswer reads a phrase that stands alone: "a gamble", "going home".
func bareAnswer(p phrase, at int) (term, bool) {
	n, isPhrase := p.nounPhrase(at)
	alone := isPhrase && (p.termAt(n.next).class == grammar || p.termAt(n.next).participle) && !auxiliary[p.key(n.next)]
	if !alone && p.afterGerund(at) == at || !p.opensNounPhrase(p.termAt(at)) && p.clauseEnd(at) > at+1 {
		return term{}, false
	}
	found, ok := p.imageAt(at, 0)
	loneAction := found.isAction() && p.clauseEnd(at) == at+1
	pictured := p.isPictured(found) || loneAction || n.indefinite && found.class == noun && !remarks[found.Name]
	return found, ok && pictured && !vague[found.Name]
}
