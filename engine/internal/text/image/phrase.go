package image

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

var (
	articles    = english.Set("a an the")
	determiners = english.Set("a an the one some this that these those my your his her its our their every each another")
	joiners     = english.Set(", and yet but or")
	numerous    = english.Set("few hundred thousand million billion dozen")

	// kinds give way to a noun of their own domain before them: "an oak tree" is an oak.
	kinds = english.Set(`tree flower petal plant forest branch vine seed seedling shoot stalk festival celebration parade
	ceremony party dance music song symphony rhythm beat band ensemble fish bird rain wind cloud soup dish game match stone
	gem fabric boat mountain landscape water lamp fire season`)
	// classifiers only say what sort of thing the loanword before them is: "a fusuma door" is a fusuma.
	classifiers = english.Set(`door screen doll drum flute gate hut tent house basket mat carpet blanket robe garment shawl
	bread stew floor tile puppet sauce mask knot canoe ritual poem spirit pottery`)
	// bearers keep the plant before them in their name: "a maple leaf", "a mango tree".
	bearers = english.Set("leaf tree")
	// shapes are what the stuff before them comes in: "an ice cube" is ice.
	shapes = english.Set(`cube block stick ball drop grain starter zone bed field patch pile heap trail beam string needle
	trove circle`)
	// purposes can stand between two nouns of one phrase: "a clay cooking pot".
	purposes = english.Set(`cooking grinding fishing drinking walking talking spinning weaving singing rocking sewing
	watering dining hunting mixing serving sailing healing hanging stepping wedding threshing winnowing mooring bathing
	sleeping writing baking`)
	takeOf = english.Set("smelling tasting dreaming speaking singing whispering telling consisting thinking reeking")
	// earthen makes a clay pot of any of the pots.
	earthen = english.Set("clay earthen earthenware terracotta terra-cotta mud potter")
	pots    = english.Set("pot jar urn vessel pitcher")
	// placeWords open a name that is the image as a whole: "Mount Kenya".
	placeWords = map[string]string{"mount": "Mount", "mt": "Mount", "lake": "Lake"}
)

// A nounPhrase runs from any article to its head.
type nounPhrase struct {
	head term
	// before is the noun that stands just before the head, and star the first starred one.
	before, star term
	// owner is the noun with 's in "a dragon's breath", and ownersModifier the one before that.
	owner, ownersModifier term
	// first is its first token, and next the token after the head.
	first, next int
	// indefinite is set after "a" or "an".
	indefinite bool
}

// nounPhrase reads "a deep, winding river" out of "a deep, winding river flowing past".
func (p phrase) nounPhrase(i int) (found nounPhrase, ok bool) {
	if p.key(i) == "half" && articles[p.key(i+1)] {
		i++
	}
	found.first, found.indefinite = i, p.key(i) == "a" || p.key(i) == "an"
	singular := found.indefinite
	for determiners[p.key(i)] {
		i++
	}
	for i+3 < len(p) && p.key(i) == stop && p.key(i+1) == stop && p.key(i+2) == stop {
		i += 3
	}
	for first := i; i < len(p); {
		closed := found.head.class == noun && !p[found.next-1].possessive
		if joiners[p[i].key] && i > first && !closed && !p.endsAtJoiner(&found, i) {
			i++
			continue
		}
		t := p.termAt(i)
		if t.class == grammar || (closed || p.endsAtParticiple(&found, t)) && !p.goesOn(&found, t, singular) {
			break
		}
		singular = singular && !numerous[p[i].key] && !p[t.next-1].possessive
		owned := found.head.class > grammar && p[found.next-1].possessive
		heads := closed || owned || found.head.class <= unlikely || t.isAction() && p.key(t.next) == "of"
		if t.class >= ambiguous || t.class == unlikely && heads {
			if owned {
				found.owner, found.ownersModifier = found.head, found.before
			}
			found.add(t)
		}
		i = t.next
	}
	return found, found.head.class > modifier
}

// endsAtJoiner tells "a giant, sleeping under the hill" and "gold, which" from "a giant, sleeping bear".
func (p phrase) endsAtJoiner(n *nounPhrase, at int) bool {
	if n.head.class != ambiguous || n.next != at || !n.head.isThing() {
		return false
	}
	t := p.termAt(at + 1)
	for t.class == modifier || t.class == unlikely {
		t = p.termAt(t.next)
	}
	return t.class == grammar
}

// endsAtParticiple is true of "a patient awaiting the doctor", whose head could have been an adjective.
func (p phrase) endsAtParticiple(n *nounPhrase, t term) bool {
	return n.head.class == ambiguous && n.next == t.first && t.participle && p.termAt(t.next).class == grammar
}

func (n *nounPhrase) add(t term) {
	n.before = term{}
	if n.next == t.first && n.head.class >= ambiguous {
		n.before = n.head
		// A name that no dictionary has may run to several words.
		if t.foreign && n.head.foreign && t.capital == n.head.capital && n.head.End+1 == t.Start {
			t.Name, t.Start, t.first = n.head.Name+" "+t.Name, n.head.Start, n.head.first
			n.before = term{}
		}
	}
	if t.starred && !n.star.starred {
		n.star = t
	}
	n.head, n.next = t, t.next
}

// goesOn tells "a mountain stream" from "a mountain standing tall" and "a river flows".
func (p phrase) goesOn(n *nounPhrase, t term, singular bool) bool {
	head, key, after := &n.head, p[t.next-1].key, p.termAt(t.next)
	hasObject := determiners[p.key(t.next)] && p.key(t.next) != "that" || p.key(t.next) == "no"
	leadsToNoun := after.class == noun && !after.participle
	leadsToVerb := english.Lookup(p.key(t.next)).Verb > 4 && !after.participle
	switch {
	case t.next > t.first+1:
		return !head.plural && !t.participle
	case t.isAction() && p.key(t.next) == "of":
		return !n.indefinite && !takeOf[key] // "the ritual breaking of a pot", but "the pot smelling of smoke"
	case t.class < ambiguous:
		return p.modifiesWhatFollows(head, t, after)
	case head.plural:
		return singular && t.class == noun && !t.plural && t.isThing() // "a martial arts teacher"
	case afterNouns[key]:
		return key == "well" && !after.participle && after.class == grammar
	case t.plural && singular:
		return leadsToNoun && !t.verb && !after.plural && !head.isThing()
	case t.plural && t.mayBeVerb && after.class >= ambiguous && !after.participle && !leadsToVerb:
		return false // "water hollows stone"
	case t.plural && t.mayBeVerb && openers[p.key(n.first-1)]:
		return leadsToVerb // "the way smoke curls", but "the way autumn leaves fall"
	case t.plural && t.Domain == "people" && leadsToVerb:
		return false // "the path pilgrims take"
	case t.plural:
		return (!t.verb || p.key(t.next) == "of") && !hasObject
	case t.participle || bareParticiples[key]:
		endsPhrase := t.Domain != "" && !hasObject && !leadIns[p.key(t.next)] && after.class == grammar // "an ink painting,"
		return endsPhrase || p.modifiesWhatFollows(head, t, after) || p.key(t.next) == "of" && !t.foreign
	}
	return t.class == noun || t.Domain != "" && (after.class != modifier || after.participle)
}

// modifiesWhatFollows reports whether a word after a noun still comes before the head: "a Maasai beaded collar".
func (p phrase) modifiesWhatFollows(head *term, t, after term) bool {
	if after.class != noun || after.participle {
		return false
	}
	ofPeople := head.capital && !head.listed && (head.foreign || head.Domain == "people" || head.Domain == "story and word")
	acts := head.Domain == "people" || head.Domain == "animal"
	return ofPeople && !head.plural || purposes[p[t.first].key] && !acts && !head.plural && !after.plural
}

// imageOf picks among the nouns of a phrase.
func (p phrase) imageOf(n *nounPhrase) term {
	head, before := n.head, n.before
	if title, ok := placeWords[p.key(before.first)]; ok && before.next == before.first+1 && before.capital && head.capital {
		before.Name, before.End, before.next = title+" "+p.spelling(head), head.End, head.next
		return before
	}
	if isPartOfOwner(head, n.owner) {
		return p.imageOf(&nounPhrase{head: n.owner, before: n.ownersModifier, first: n.first, next: n.owner.next})
	}
	owns := before.class > grammar && p[before.next-1].possessive
	switch {
	case n.star.starred && !p[n.star.next-1].possessive:
		return n.star
	case (pots[head.Name] || head.Domain == "vessel" && head.foreign) && p.holds(n.first, head.first, earthen):
		head.Name = "clay pot"
	case p.isLoanword(before) && !owns && (kinds[head.Name] || classifiers[head.Name]):
		before.Domain = cmp.Or(before.Domain, head.Domain)
		return before
	case head.isAction() && p.key(head.next) == "of":
	case !before.isThing(), before.class < noun, before.capital && !before.listed, before.Domain == "day and season":
	case before.foreign && (owns || head.isThing()):
	case head.foreign && before.listed && p.isLoanword(before) && !owns:
		head.Name, head.Start, head.Domain = before.Name+" "+head.Name, before.Start, before.Domain
	case owns && before.Domain == "people":
	case isAbstract(head), aspects[head.Name], shapes[head.Name] && !owns:
		return before
	case kinds[head.Name] && before.Domain == head.Domain && !owns, head.foreign && before.Name == "river":
		return before
	case head.Domain == "plant" && parts[head.Name] && !bearers[head.Name] && before.Domain == "food":
		return before
	case bearers[head.Name] && (before.Domain == "plant" || before.Domain == "food" || before.Domain == "") && !kinds[before.Name]:
		head.Name, head.Start = before.Name+" "+head.Name, before.Start
	}
	return head
}

// isPartOfOwner tells "a dragon's tail" and "a banyan's leaves" from "a weaver's thread" and "a stork's nest".
func isPartOfOwner(t, owner term) bool {
	if !owner.isThing() || owner.Domain == "people" || owner.capital && !owner.listed {
		return false
	}
	switch {
	case t.Domain == "plant":
		return parts[t.Name]
	case t.Domain == "body", t.Domain == "sound", aspects[t.Name], t.Name == "wing", t.Name == "track", t.Name == "shadow":
		return true
	}
	return owner.Domain == "animal" && !t.listed && !t.foreign
}

var abstractEndings = []string{"tion", "sion", "ment", "ance", "ence", "ity", "ness", "ure", "ing", "ship"}

// isAbstract is true of "culture" and "cultivation", and not of "landslide", which the dictionary cannot picture either.
func isAbstract(t term) bool {
	endsSo := slices.ContainsFunc(abstractEndings, func(ending string) bool { return strings.HasSuffix(t.Name, ending) })
	return !t.isThing() && t.Domain == "" && (endsSo || vague[t.Name] || t.verb)
}

// isLoanword reports whether a term is a word of another language, and no name.
func (p phrase) isLoanword(t term) bool {
	return t.class == noun && !t.capital && (t.foreign || t.listed && t.next == t.first+1 && !english.IsNative(p[t.first].key))
}

// spelling is a name's one word with its capital.
func (p phrase) spelling(t term) string {
	key := []rune(p[t.next-1].key)
	key[0] = unicode.ToUpper(key[0])
	return string(key)
}

// holds reports whether any of some words stands between two places.
func (p phrase) holds(from, to int, words map[string]bool) bool {
	for i := from; i < min(to, len(p)); i++ {
		if words[p[i].key] {
			return true
		}
	}
	return false
}
