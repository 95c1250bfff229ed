package image

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

var (
	articles    = english.Set("a an the")
	determiners = english.Set("a an the one some this that these those my your his her its our their every each another")
	joiners     = english.Set(", and yet but or")
	numerous    = english.Set("few hundred thousand million billion dozen")
	// leadIns stand between a verb and the thing that it is done to: "sailing out across a sea".
	leadIns = english.Set(`at in on to into onto through across along over under up down out off by for from with within among amidst
	around behind toward towards upon beneath away back of`)

	// aspects say nothing alone. In "the patterns on a sari", the image is the sari.
	aspects = english.Set(`pattern color colour hue swirl piece bit kind sort type form way moment instant act art process beauty scent fragrance
	aroma taste flavor flavour feeling sense blend mix mixture combination collection series set array layer flow movement motion cycle energy
	essence warmth depth expanse surface curve change rise fall ebb passing part version symbol image sight view composition artwork work system circle
	stillness balance interplay display burst scene experience presence`)
	// parts name an image only when what they are part of does not: "a cup of tea", but "a cup of sorrow".
	parts = english.Set(`petal leaf root branch seed bud blossom thread drop grain cup pot bowl glass bottle plate basket box bag field bed wall
	water current wave ripple tide ray light glow glimmer shadow shade flame rhythm beat note melody tune harmony song music
	dance embrace caress touch kiss heart breath gust wing page chapter strand blade sheet slice bundle flock herd swarm peak summit game chill
	spirit network hinge hand arm finger eye bolt ball pool string canopy day night`)
	// kinds give way to a noun of their own domain before them: "an oak tree" is an oak.
	kinds = english.Set(`tree flower blossom petal plant forest grove branch vine seed festival celebration parade procession ceremony party
	dance music song melody rhythm beat tune band ensemble fish bird rain wind cloud soup dish game match stone gem jewel cloth fabric
	boat mountain landscape peak water lamp flame season`)
	// bearers keep the plant before them in their name: "a maple leaf", "a mango tree".
	bearers = english.Set("leaf tree blossom")
)

// A nounPhrase runs from any article to its head.
type nounPhrase struct {
	head term
	// before is the noun that stands just before the head, and star the first starred one.
	before, star term
	// next is the token after the head.
	next int
}

// nounPhrase reads "a deep, winding river" out of "a deep, winding river flowing past".
func (p phrase) nounPhrase(i int) (found nounPhrase, ok bool) {
	singular := p.key(i) == "a" || p.key(i) == "an"
	for determiners[p.key(i)] {
		i++
	}
	for i+3 < len(p) && p.key(i) == stop && p.key(i+1) == stop && p.key(i+2) == stop {
		i += 3
	}
	for first := i; i < len(p); {
		closed := found.head.class == noun && !p[found.next-1].possessive
		if joiners[p[i].key] && !closed && i > first {
			i++
			continue
		}
		t := p.termAt(i)
		if t.class == grammar || closed && !p.goesOn(found.head, t, singular) {
			break
		}
		singular = singular && !numerous[p[i].key] && !p[t.next-1].possessive
		if t.class >= either || t.class == unlikely && (closed || found.head.class <= unlikely) {
			found.add(t, i)
		}
		i = t.next
	}
	return found, found.head.class > modifier
}

func (n *nounPhrase) add(t term, at int) {
	n.before = term{}
	if n.next == at && n.head.class == noun {
		n.before = n.head
		// A name that no dictionary has may run to several words.
		if t.foreign && n.head.foreign {
			t.Name, t.Start = n.head.Name+" "+t.Name, n.head.Start
		}
	}
	if t.starred && !n.star.starred {
		n.star = t
	}
	n.head, n.next = t, t.next
}

// goesOn tells "a mountain stream" from "a mountain standing tall" and "a river flows".
func (p phrase) goesOn(head, t term, singular bool) bool {
	key := p[t.next-1].key
	hasObject := determiners[p.key(t.next)] && p.key(t.next) != "that"
	switch {
	case t.next > head.next+1:
		return true
	case t.class < either || head.plural || afterNouns[key]:
		return false
	case t.plural:
		return !singular && !t.verb && !hasObject
	case t.participle || bareParticiples[key]:
		return t.Domain != "" && !hasObject && !leadIns[p.key(t.next)] || p.key(t.next) == "of"
	}
	return t.class == noun || t.Domain != ""
}

// image picks among the nouns of the phrase.
func (n *nounPhrase) image() term {
	head, before := n.head, n.before
	switch {
	case n.star.starred:
		return n.star
	case before.Domain == "" || before.Domain == "town and country":
		return head
	case aspects[head.Name] || head.Domain == "" && !head.foreign:
		return before
	case kinds[head.Name] && before.Domain == head.Domain, head.foreign && before.Name == "river":
		return before
	case bearers[head.Name] && (before.Domain == "plant" || before.Domain == "food") && !kinds[before.Name]:
		head.Name, head.Start = before.Name+" "+head.Name, before.Start
	}
	return head
}

// imageAt reads the likeness that starts at a place, looking through a verb or an empty head to the thing itself.
func (p phrase) imageAt(i, depth int) (term, bool) {
	const deepest = 4
	for depth == 0 && i < len(p) && (p[i].isMark() || p[i].key == "like" || p[i].key == "when" || p[i].key == "how") {
		i++
	}
	if depth > deepest || i >= len(p) {
		return term{}, false
	}
	if p.key(i+1) == "of" && (p[i].key == "one" || p[i].key == "that") {
		i += 2
	}
	if object := p.afterGerund(i); object > i {
		if found, ok := p.imageAt(object, depth+1); ok {
			return found, true
		}
	}
	n, ok := p.nounPhrase(i)
	if !ok {
		return term{}, false
	}
	found := n.image()
	if whole := p.wholeOf(found, n.next); whole > 0 && found.next == n.next {
		inner, ok := p.imageAt(whole, depth+1)
		// The leaves of a hill are no part of it.
		ok = ok && (found.Domain != "plant" || inner.Domain == "plant" || inner.Domain == "garden and farm" || inner.foreign)
		if ok && (inner.isThing() || found.Domain == "" && !found.foreign && inner.Domain != "") {
			return inner, true
		}
	}
	return found, true
}

// isThing reports whether a term can be pictured better than a part of it can.
func (t *term) isThing() bool {
	return t.foreign || t.Domain != "" && t.Domain != "mind" && t.Domain != "town and country" && !aspects[t.Name]
}

// afterGerund returns where the object of a verb such as "planting" starts, or i if there is no such verb.
func (p phrase) afterGerund(i int) int {
	key := p.key(i)
	if !strings.HasSuffix(key, "ing") || !english.Lookup(key).Participle || p.termAt(i).next > i+1 {
		return i
	}
	at := i + 1
	if next := p.key(at); next == "to" && english.Lookup(p.key(at+1)).Verb > 4 {
		at += 2
	} else if w := english.Lookup(next); w.Adverb > 4 && !determiners[next] || key == "being" && w.Participle {
		at++
	}
	for leadIns[p.key(at)] {
		at++
	}
	return at
}

// wholeOf returns where the thing starts that a head is only an aspect or a part of, or 0.
func (p phrase) wholeOf(head term, next int) int {
	empty := aspects[head.Name] || head.class == unlikely && head.participle || head.Domain == "" && !head.foreign
	if !empty && !parts[head.Name] && head.Domain != "sound" {
		return 0
	}
	if p.key(next) == "and" {
		if second, ok := p.nounPhrase(next + 1); ok && p.key(second.next) == "of" {
			next = second.next
		}
	}
	switch key := p.key(next); {
	case key == "of", empty && key == "between", aspects[head.Name] && (key == "on" || key == "in" || key == "when"):
		return next + 1
	case aspects[head.Name] && articles[key]:
		return next
	}
	return 0
}
