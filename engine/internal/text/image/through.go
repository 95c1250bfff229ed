package image

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

var (
	// leadIns stand between a word and the thing that it points to: "sailing across a sea", "the space inside a pot".
	leadIns = english.Set(`at in on to into onto through across along over under up down out off by for from with within
	among amidst amid around behind toward towards upon beneath away back of against inside between beside after before
	above below atop near`)
	within = english.Set("in into inside within on between")
	// openers come before a likeness that is a whole clause: "when a kite falls", "the way smoke curls".
	openers = english.Set("when how what way moment instant")

	// empties are never an image, even where the sentence has no other.
	empties = english.Set(`kind sort type form way moment instant act process feeling sense version example case piece bit
	lot part experience presence place thing man woman person people`)
	// aspects say nothing alone: they are a quality, a place or an amount. In "the patterns on a sari", the image is the sari.
	aspects = english.Set(`kind sort type form way moment instant act process feeling sense version example case piece bit
	part experience presence pattern color colour hue swirl art craft practice beauty scent fragrance smell aroma taste
	flavor flavour blend mix mixture combination collection series set array layer flow movement motion cycle energy essence
	warmth heat depth expanse surface curve change rise fall ebb passing symbol image sight view composition work system
	stillness balance interplay display burst scene place space gap hollow emptiness tip edge rim top bottom side center
	centre middle core corner base foot crack seam line groove mark stain sheen shine gleam shimmer texture weight length
	stretch body sip bite mouthful spoonful pinch handful inch row pair stroke pause interval reflection trace outline shape
	design motif weave strike pull grip turn border residue confluence`)
	// parts name an image only when what they are part of does not: "a cup of tea", but "a cup of sorrow".
	parts = english.Set(`petal leaf root branch seed bud flower thread drop grain field bed wall water current wave ripple
	tide ray light glow glimmer shadow shade fire smoke rhythm beat note song harmony music dance wing page chapter strand
	blade sheet slice bundle flight migration flock herd swarm peak game chill spirit network hinge bolt ball pond string
	canopy day night circle ring step plate loaf block cube glass lump stick bar stalk stem trunk shoot sprig bunch wheel
	round pile heap stack skein spool shell husk crust steam air hand arm ritual ceremony drone chain ribbon curtain blanket`)
	// fillings are only what a place holds: "the air inside a jar", "the water at the bottom of a well".
	fillings = english.Set("air water")
	// persons matter for what they do: "a man planting a tree".
	persons = english.Set("man woman boy girl person people someone somebody")
	// surroundings are the domains of what owns a thing or lies around it.
	surroundings = map[string]bool{"people": true, "land": true, "day and season": true, "town and country": true, "water": true}
	// lightNouns say only that something is done: "finding your way through a souk".
	lightNouns = english.Set("way place time turn care hold step foot eye hand finger")
)

// imageAt reads the likeness that starts at a place. It looks through an action, a part or a place to the thing itself.
func (p phrase) imageAt(i, depth int) (term, bool) {
	const deepest = 5
	for depth == 0 && i < len(p) && (p[i].isMark() || p[i].key == "like" || openers[p[i].key]) {
		i++
	}
	if depth > deepest || i >= len(p) {
		return term{}, false
	}
	if p.key(i+1) == "of" && (p[i].key == "one" || p[i].key == "that") {
		i += 2
	}
	if at := p.objectAt(i); at > i {
		found, ok := p.doneTo(at, depth)
		// "Surfing" may be the image, but "stepping" is none in "stepping into the unknown".
		if ok || !p.termAt(i).listed && at < p.clauseEnd(i) {
			return found, ok
		}
	}
	n, ok := p.nounPhrase(i)
	if !ok {
		return term{}, false
	}
	found := p.imageOf(&n)
	// In "a hairline crack in a wall", the word before the head is no more the image than the head is.
	part := found
	if !found.listed && !found.foreign && aspects[n.head.Name] {
		part = n.head
	}
	if part.next == n.next {
		if whole, ok := p.wholeOf(&n, part, depth); ok {
			return whole, true
		}
	}
	return glossed(p, found, n.next, depth), !empties[found.Name]
}

// objectAt is [phrase.afterGerund] for an action that may open with a word such as "slowly" or "someone".
func (p phrase) objectAt(i int) int {
	if key := p.key(i); strings.HasSuffix(key, "ly") || key == "someone" {
		if at := p.afterGerund(i + 1); at > i+1 {
			return at
		}
	}
	return p.afterGerund(i)
}

// doneTo finds the thing that an action is done to, from where its object starts.
func (p phrase) doneTo(at, depth int) (term, bool) {
	found, ok := p.imageAt(at, depth+1)
	// In "crossing the Teifi in a coracle" and "riding home on a buffalo", the picture comes after the place.
	isPlace := func(t term) bool { return isLight(t) || t.Name == "home" || t.capital && !t.listed }
	if ok && found.isThing() && !isPlace(found) {
		return found, true
	}
	if later, ok := p.firstThing(at, p.clauseEnd(at), depth+1, isPlace); ok {
		return later, true
	}
	return found, ok && !vague[found.Name] && !isLight(found) && found.class >= ambiguous
}

// afterGerund returns where the object of a verb such as "planting" starts, or i if there is no such verb.
func (p phrase) afterGerund(i int) int {
	key := p.key(i)
	if !strings.HasSuffix(key, "ing") {
		return i
	}
	if t := p.termAt(i); t.next > i+1 || !t.participle && !english.Lookup(key).Participle {
		return i
	}
	at := i + 1
	if next := p.key(at); next == "to" && english.Lookup(p.key(at+1)).Verb > 4 {
		at += 2
	} else if w := english.Lookup(next); w.Adverb > 4 && !determiners[next] && next != "home" || key == "being" && w.Participle {
		at++
	}
	for leadIns[p.key(at)] {
		at++
	}
	return at
}

// wholeOf finds the thing that a phrase's head is only an aspect, a part or an action of.
func (p phrase) wholeOf(n *nounPhrase, head term, depth int) (term, bool) {
	at := p.wholeAt(n, head)
	if at == 0 {
		return term{}, false
	}
	whole, ok := p.imageAt(at, depth+1)
	switch {
	case ok && whole.Domain == "day and season" && p.key(at-1) != "of":
		return term{}, false // "a sip on a summer evening" only says when
	case ok && isPartOf(head, whole):
		return whole, true
	case empties[head.Name] || head.isAction():
		if later, found := p.firstThing(at, p.clauseEnd(at), depth+1, isLight); found {
			return later, true
		}
	}
	return whole, ok && !head.isThing() && head.Domain == "" && !vague[whole.Name] && (whole.Domain != "" || empties[head.Name])
}

func isPartOf(part, whole term) bool {
	switch {
	case !whole.isThing():
		return false
	case !part.isThing(), part.isAction():
		return true
	case whole.capital && !whole.listed && whole.Domain != "water" && whole.Domain != "land":
		return false // "the dance of the Maasai" is a dance
	case part.Domain == "plant":
		return whole.Domain == "plant" || whole.Domain == "garden and farm" || whole.Domain == "food" || whole.foreign
	case part.Name == "game":
		return whole.Domain == part.Domain || whole.foreign
	case part.Domain == "vessel" && !parts[part.Name]:
		return whole.Domain == "food" || whole.Domain == "water" || whole.Domain == "plant" || whole.Domain == "animal" ||
			whole.Domain == ""
	}
	return true
}

// wholeAt returns where the words start that say what a head belongs to, or 0.
func (p phrase) wholeAt(n *nounPhrase, head term) int {
	abstract := !head.isThing() && !head.listed || aspects[head.Name] || persons[head.Name] ||
		head.isAction() && p.key(n.next) == "of"
	partial := parts[head.Name] || head.Domain == "sound" || head.Domain == "body" || head.Domain == "vessel" ||
		head.Domain == "plant" && !head.listed
	at := p.afterBracket(n.next)
	if head.foreign && !head.isAction() {
		return 0 // a loanword is what the sentence was written for
	}
	if !abstract && !partial {
		if p.key(at) == "of" && p.isWholeAt(at+1, head, p.key(n.first) == "the") {
			return at + 1
		}
		return 0
	}
	if p.key(at) == "and" {
		if second, ok := p.nounPhrase(at + 1); ok && p.key(second.next) == "of" {
			at = second.next
		}
	}
	if p.key(at) == "of" {
		return at + 1
	}
	// With "a", a word that could be pictured alone is the image: "a promise in the dark".
	if !aspects[head.Name] && !fillings[head.Name] && !persons[head.Name] && (!abstract || n.indefinite) {
		return 0
	}
	return p.settingAt(n, head, at)
}

// settingAt is [phrase.wholeAt] where no "of" follows the head: "the space inside a pot", "the moment a kite falls".
func (p phrase) settingAt(n *nounPhrase, head term, at int) int {
	if p.afterGerund(at) > at && persons[head.Name] {
		return at
	}
	if t := p.termAt(at); (t.participle || bareParticiples[p.key(at)]) && within[p.key(t.next)] {
		at = t.next
	}
	switch key := p.key(at); {
	case fillings[head.Name]:
		if key == "inside" || key == "within" || key == "at" && aspects[p.key(at+2)] {
			return at + 1
		}
	case key == "when", key == "where", key == "who", within[key]:
		return at + 1
	case leadIns[key] && aspects[head.Name] && !n.indefinite && key != "by" && key != "for":
		return at + 1
	case leadIns[key], !determiners[key] && !empties[head.Name]:
	case aspects[head.Name] && key != "that":
		return at
	}
	return 0
}

// isWholeAt tells "the needle of a compass", which is a part, from "the loom of a weaver" and "the pines of the hills".
func (p phrase) isWholeAt(at int, head term, definite bool) bool {
	n, ok := p.nounPhrase(at)
	if !ok || surroundings[n.head.Domain] || n.head.capital && !n.head.listed {
		return false
	}
	stands := head.Domain == "people" || head.Domain == "animal" || head.Domain == "sky and weather"
	// The dome of a mosque and the stove of a hut are pictures of their own.
	housed := n.head.Domain == "building" || head.Domain == "building"
	measures := n.head.Domain == "food" && !determiners[p.key(at)]
	return definite && n.indefinite && !stands && !housed || !head.listed && (head.mayBeVerb || measures)
}

// afterBracket skips a short aside, such as "(yoin)" in "the resonance (yoin) of a bell".
func (p phrase) afterBracket(at int) int {
	if end := p.clauseEnd(at + 1); p.sign(at) == '(' && p.sign(end) == ')' {
		return end + 1
	}
	return at
}

// clauseEnd returns the next mark after a place.
func (p phrase) clauseEnd(at int) int {
	for at < len(p) && !p[at].isMark() {
		at++
	}
	return at
}

// beforeVerbs are followed by a verb, where a noun could be spelt the same.
var beforeVerbs = english.Set(`i you we they he she it who that to not never cannot can will shall must may should would could
don't doesn't can't won't do does let always`)

// firstThing finds the first thing that can be pictured between two places, other than those to skip.
func (p phrase) firstThing(from, to, depth int, skip func(term) bool) (term, bool) {
	for i := from; i < to; {
		t := p.termAt(i)
		if !p.opensNounPhrase(t) {
			i = t.next
			continue
		}
		n, ok := p.nounPhrase(i)
		if !ok {
			i = t.next
			continue
		}
		if found, ok := p.imageAt(i, depth+1); ok && p.isPictured(found) && !skip(found) {
			return found, true
		}
		i = max(n.next, t.next)
	}
	return term{}, false
}

func isLight(t term) bool { return lightNouns[t.Name] || t.Domain == "day and season" && !t.listed }

// isPictured reports whether a term that may be any part of speech is used as the name of a thing.
func (p phrase) isPictured(t term) bool {
	return t.isThing() && t.class >= ambiguous && (t.listed || !t.verb || determiners[p.key(t.first-1)])
}

// opensNounPhrase tells "the water" and "in water" from "water the root".
func (p phrase) opensNounPhrase(t term) bool {
	before, after := p.key(t.first-1), p.key(t.next)
	switch {
	case t.class == grammar:
		return determiners[p.key(t.first)] && p.key(t.first) != "that"
	case !t.mayBeVerb || t.participle:
		return true
	case beforeVerbs[before], determiners[after] && after != "that":
		return false
	}
	return leadIns[before] || !t.verb
}
