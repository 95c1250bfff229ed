package image

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
	"github.com/troposcope/troposcope/engine/internal/text/language"
)

var (
	// likers make a verb of the "like" that follows them, or deny it.
	likers = english.Set(`i we they you'd i'd we'd they'd he'd she'd would to do does did don't doesn't didn't might will
	really who nothing anything something someone anyone people not`)
	// notDegrees make a conjunction of "as … as".
	notDegrees = english.Set("well soon far much many often best")
	auxiliary  = english.Set("is are was were has have had do does did can could will would might should")
	// categories are nouns that "like" gives examples of.
	categories = english.Set(`feature trait quality characteristic wear attire clothing garment outfit accessory jewelry
	jewellery style color colour tone pastime hobby activity sport game pursuit interest thing item object material
	ingredient food dish cuisine meal snack drink crop tool instrument skill value virtue issue problem challenge topic
	subject field area industry profession job career role place country city region language tradition custom festival
	holiday event occasion celebration practice technique method resource product good animal creature genre art craft
	detail factor form type kind task chore supply necessity treat delicacy`)
	// ordinary marks a comparison with the usual run of people: "like any other girl".
	ordinary = english.Set("typical average ordinary normal regular other others usual rest")
)

// Similes returns the images of a long text's similes, in order: "sparkled like diamonds", "as tall as a tree".
func Similes(text string) (images []Image) {
	if !language.IsEnglish(text) {
		return nil
	}
	p := appendTokens(make(phrase, 0, len(text)/5), text, 0, len(text))
	for i := range p {
		if p[i].key != "like" && (p[i].key != "as" || p.key(i+2) != "as") {
			continue
		}
		if width := p.likeningAt(i); width > 0 {
			if found, ok := simileAt(p, i, i+width); ok {
				images = append(images, inContext(p, found).Image)
			}
		}
	}
	return images
}

// simileAt reads the likeness at start, which the word at i brought in.
func simileAt(p phrase, i, start int) (term, bool) {
	opener := p.key(start)
	// "Like her mother" and "like that" compare with something that is really there.
	if !articles[opener] && english.IsFunction(opener) || opener == stop || opener == comma {
		return term{}, false
	}
	found, ok := p.imageAt(start, 0)
	if !ok || vague[found.Name] || aspects[found.Name] || found.class < ambiguous || p.holds(start, found.next, ordinary) {
		return term{}, false
	}
	if copulas[p.key(i-1)] && p.afterGerund(start) > start {
		return found, true
	}
	n, ok := p.nounPhrase(start)
	switch {
	case !ok, n.head.class < ambiguous, auxiliary[p.key(n.next)] && i > 0 && !p[i].capital:
		return term{}, false
	case vague[n.head.Name], n.head.Name == "eternity", n.head.Name == "lifetime", !articles[opener] && p[n.next-1].capital:
		return term{}, false
	case p[i].key == "as":
		return found, p.key(i+1) != "long" || n.indefinite
	case strings.HasSuffix(opener, "ing") && (p.key(i-1) == "felt" || strings.HasPrefix(p.key(i-1), "feel")):
		return term{}, false
	case p.key(i-1) == "you":
		return found, p.key(i-2) != stop && !english.IsFunction(p.key(i-2)) || leadIns[p.key(i-2)]
	}
	return found, !givesExamples(p, i, &n, found)
}

// givesExamples tells "crops like maize and beans" from "eyes like emeralds".
func givesExamples(p phrase, like int, n *nounPhrase, first term) bool {
	at := like - 1
	if p.key(at) == comma || p.sign(at) == '(' || p.sign(at) == '—' {
		at--
	}
	if at < 0 {
		return false
	}
	kind := p.termAt(at)
	// A word that could be a verb is a noun only after an adjective or a determiner: "casual wear", but "it sounds like".
	before := p.termAt(max(0, at-1))
	modified := before.class == modifier || before.class == unlikely || determiners[p.key(at-1)] || auxiliary[p.key(at-1)]
	isNoun := kind.class == noun && (!kind.verb || modified)
	if !isNoun || kind.Domain == "body" && !categories[kind.Name] {
		return false
	}
	next := p.key(n.next)
	listed := next == "or" || next == "and" && isBareNoun(p, n.next+1) || next == comma && isBareNoun(p, n.next+1) && !n.indefinite
	switch {
	case categories[kind.Name] && (kind.plural || !kind.concrete || kind.Domain == "cloth" || kind.Domain == "food"):
		return listed || !n.indefinite || !first.isThing() || first.Domain == kind.Domain
	case !kind.plural:
		return false
	case n.indefinite:
		return next == "or" && !kind.isThing()
	}
	return kind.Domain == first.Domain && (kind.Domain != "" || !first.isThing()) || listed && !articles[p.key(like+1)] ||
		first.foreign || first.capital || !kind.isThing() && !first.isThing()
}

// isBareNoun reports whether a list goes on at a place, with one more noun and no verb for it.
func isBareNoun(p phrase, at int) bool {
	if p.termAt(at).participle {
		return false
	}
	n, ok := p.nounPhrase(at)
	after := p.termAt(n.next)
	loneVerb := n.head.verb && n.first+1 == n.next && !n.head.plural
	return ok && n.head.class == noun && !loneVerb && after.class == grammar && !auxiliary[p.key(n.next)]
}
