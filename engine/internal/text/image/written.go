package image

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// Written names an image as a person wrote it, and drops none of their words. It loses only its letter case,
// its article and its plural. A whole name that the rules know gets the name that they count it under.
func Written(name string) Image {
	words := strings.Fields(strings.Trim(name, `."“”* `))
	if len(words) > 1 && articles[strings.ToLower(words[0])] {
		words = words[1:]
	}
	name = strings.Join(words, " ")
	if known, ok := things()[keyOf(name)]; ok {
		return Image{Name: known.name, Domain: known.domain}
	}
	p := appendTokens(nil, name, 0, opening)
	if whole := p.termAt(0); len(p) > 0 && whole.Start == 0 && whole.End == len(name) && whole.class >= unlikely && !whole.foreign {
		return Image{Name: whole.Name, Domain: whole.Domain}
	}
	written := Image{Name: singular(strings.Fields(strings.ToLower(name)))}
	// In "rock 'n' roll" or "bread and circuses", no one word tells where the image comes from.
	if !strings.ContainsAny(name, "'’&/") && !strings.Contains(written.Name, " and ") {
		written.Domain = Named(name).Domain
	}
	return written
}

// singular joins a phrase's words, with its noun in the singular: the last word, or the one before "of" and its like.
func singular(words []string) string {
	for i, word := range words {
		if i+1 < len(words) && !english.IsFunction(words[i+1]) {
			continue
		}
		if w := english.Lookup(word); w.Plural {
			words[i] = strings.ToLower(w.Lemma)
		}
		break
	}
	return strings.Join(words, " ")
}
