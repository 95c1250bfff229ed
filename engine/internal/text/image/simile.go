package image

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

var (
	// likers make a verb of the "like" that follows them, or deny it.
	likers = english.Set(`i we they you'd i'd we'd they'd he'd she'd would to do does did don't doesn't didn't might will really who
	nothing anything something someone anyone people not`)
	// notDegrees make a conjunction of "as … as".
	notDegrees = english.Set("well soon far much many often best")
	auxiliary  = english.Set("is are was were has have had do does did can could will would might should")
	// spans are what a wait "felt like".
	spans = english.Set("hour minute day week month year age eternity lifetime")
)

// Similes returns the images of a long text's similes, in order: "sparkled like diamonds", "as tall as a tree".
func Similes(text string) (images []Image) {
	if !English(text) {
		return nil
	}
	p := appendTokens(make(phrase, 0, len(text)/5), text, 0, len(text))
	for i := range p {
		if p[i].key != "like" && p[i].key != "as" {
			continue
		}
		if width := p.likeningAt(i); width > 0 {
			if found, ok := p.simile(i, i+width); ok {
				images = append(images, found.Image)
			}
		}
	}
	return images
}

// simile reads the likeness at start, which the word at i brought in.
func (p phrase) simile(i, start int) (term, bool) {
	opener := p.key(start)
	// "Like her mother" and "like that" compare with something that is really there.
	if !articles[opener] && english.IsFunction(opener) || opener == stop || opener == comma {
		return term{}, false
	}
	n, ok := p.nounPhrase(start)
	if !ok || n.head.class < either || auxiliary[p.key(n.next)] && i > 0 && !p[i].capital {
		return term{}, false
	}
	found, ok := p.imageAt(start, 0)
	switch {
	case !ok, spans[n.head.Name], aspects[found.Name], !articles[opener] && p[n.next-1].capital:
		return term{}, false
	case p[i].key == "as":
		return found, p.key(i+1) != "long" || opener == "a" || opener == "an"
	case strings.HasSuffix(opener, "ing") && (p.key(i-1) == "felt" || strings.HasPrefix(p.key(i-1), "feel")):
		return term{}, false
	case p.key(i-1) == "you":
		return found, p.key(i-2) != stop && !english.IsFunction(p.key(i-2)) || leadIns[p.key(i-2)]
	}
	return found, opener == "a" || opener == "an" || !p.givesExamples(i, found, n.next)
}

// givesExamples tells "crops like maize and beans" from "eyes like emeralds".
func (p phrase) givesExamples(like int, first term, next int) bool {
	at := like - 1
	if p.key(at) == comma {
		at--
	}
	if at < 0 {
		return false
	}
	kind := p.termAt(at)
	if kind.class != noun || !kind.plural || kind.verb || kind.Domain == "body" {
		return false
	}
	listed := p.key(next) == "and" || p.key(next) == "or" || p.key(next) == comma && (p.key(next+2) == comma || p.key(next+2) == "and")
	return kind.Domain == first.Domain || listed && !articles[p.key(like+1)] || first.foreign
}
